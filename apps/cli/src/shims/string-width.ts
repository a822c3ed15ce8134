// The build puts this in front of string-width, whose Unicode tables take longer to load than Node to start.
export default function stringWidth(text: string): number {
  if (/^[ -~…·─↳]*$/.test(text)) return text.length;
  return (require("string-width") as { default: (text: string) => number }).default(text);
}
