import { oneLine } from "@ralph/core/system/text";

/** A line by which a loop.sh tells of itself. */
export type Marker =
  | { type: "iteration"; number: number }
  | { type: "mode" | "branch"; value: string }
  | { type: "end"; succeeded: boolean; message: string };

const FRAMED_ITERATION = /=\s*LOOP\s+(\d{1,9})\s*=/i;
const BARE_ITERATION = /^[^\p{L}\d]*LOOP\s+#?(\d{1,9})(?:\s*(?:\/|of)\s*\d+)?[^\p{L}\d]*$/iu;

/** Only for lines that are not JSON: an agent that reads loop.sh repeats these words in its own lines. */
export function readMarker(line: string): Marker | null {
  const text = oneLine(line, 300);
  const number = (text.match(FRAMED_ITERATION) ?? text.match(BARE_ITERATION))?.[1];
  if (number) return { type: "iteration", number: Number(number) };
  const [, label, value] = text.match(/^(mode|branch): ?(.+)/i) ?? [];
  if (label && value) return { type: label.toLowerCase() as "mode" | "branch", value };
  if (/^(?:Reached max iterations|Loop finished)\b/i.test(text)) return { type: "end", succeeded: true, message: text };
  return /^Loop stopped\b/i.test(text) ? { type: "end", succeeded: false, message: text } : null;
}
