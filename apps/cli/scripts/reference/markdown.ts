export const code = (text: string): string => `\`${text}\``;

/** A line of help as Markdown. A word with a flag or with Markdown's own signs becomes code, so that it shows as it is. */
export const prose = (text: string): string =>
  text
    .replace(/[^\s,;]*[^\s,;.:]/g, (word) => (/^--|[*<[{_|]/.test(word) && !word.includes("`") ? code(word) : word))
    .replace(/\.?$/, ".");
