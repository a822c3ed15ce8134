/** What editors do to any text file. None of it changes the meaning. */
const WAYS_TO_SAVE: Record<string, (text: string) => string> = {
  "as Notepad does, with a BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "with blank lines, trailing spaces and no last line end": (text) =>
    `\n \n${text.replace(/^((?!>).*)\n/gm, "$1  \n").trimEnd()}`,
};

export const SAVED = Object.entries(WAYS_TO_SAVE);

/** The BOM and the kinds of line end that a text has. */
export function habitsOf(text: string): { bom: boolean; lineEnds: string[] } {
  return { bom: text.startsWith("\ufeff"), lineEnds: [...new Set(text.match(/\r\n|\n|\r/g))].sort() };
}
