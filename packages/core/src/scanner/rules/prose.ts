import { isConfig, isGenerated } from "../file-role.ts";
import { lineBefore, type Piece } from "./rule.ts";

const EXAMPLE =
  /\b(?:e\.g\.|eg[:.]|(?<![./-])example[:, ]|for instance|such as|usage:|placeholder\b)|^\s*(?:iex>|>>>) /i;
/** Several plain words, among them one that no command has. */
const SENTENCE =
  /\b(?:the|an|is|are|be|was|of|your|this|that|like|must|should|will|can|not)\b(?: [a-z]+)*:? [^\s"']?$/i;
/** A whole sentence earlier on the line, as in a table of options and their help. */
const HELP_BEFORE = /[A-Z][a-z]*(?: [\w-]+){3,}\.["'`]\s*,\s*["'`]$/;
/** Where a compiler, a bundler or npm notes where a file came from. */
const ORIGIN_NOTE =
  /(?:\b_jsxFileName\d* ?=|\b__file"? ?[:=]|\bfileName: ?|"_(?:where|resolved|from|spec)":|\bsource(?:Mapping)?URL=) ?["']?(?:file:\/*)?$/;
/** Languages in which a path needs no quotes. */
const UNQUOTED =
  /(?:^|\/)(?:\.?[^./]+|(?:Make|Docker)file[^/]*)$|\.(?:(?:ba|z|fi|c|k)?sh|bat|cmd|psm?1|ma?k|make|cmake|am|ac|in|nix|sbatch|slurm|service|timer|desktop|cron|pbxproj|xcconfig|j2|tm?pl|s?css|less)$/i;
/** An open string or element, or the start of a script. */
const OPENED = /(?<!\\)["'`](?!\(\\)|>\s*$|\bq[qw]?[({]|^#!/;

/** True where the path at `index` is given as an example, or as a note of origin. Nothing opens it. */
export function isMention(text: string, index: number): boolean {
  const before = lineBefore(text, index);
  return EXAMPLE.test(before) || ORIGIN_NOTE.test(before);
}

/** True also where it is part of a help text, a doc string, generated code or one of autoconf's trial programs. */
export function isProse({ file, text, isLink }: Piece, index: number): boolean {
  const before = lineBefore(text, index);
  if (isMention(text, index) || SENTENCE.test(before) || HELP_BEFORE.test(before)) return true;
  if (isGenerated(file, text) || file.endsWith(".m4")) return true;
  return !(isLink || OPENED.test(before) || UNQUOTED.test(file) || isConfig(file) || text.startsWith("#!"));
}
