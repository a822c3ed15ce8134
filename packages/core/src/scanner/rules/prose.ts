import { isConfig } from "../file-role.ts";
import { lineBefore, type Piece } from "./rule.ts";

const EXAMPLE = /\b(?:e\.g\.|eg[:.]|example[:, ]|for instance|such as|usage:|placeholder\b)|^\s*(?:iex>|>>>) /i;
/** Several plain words, among them one that no command has. */
const SENTENCE =
  /\b(?:the|an|is|are|be|was|of|your|this|that|like|must|should|will|can|not)\b(?: [a-z]+)*:? [^\s"']?$/i;
/** Languages in which a path needs no quotes. */
const UNQUOTED =
  /(?:^|\/)(?:\.?[^./]+|(?:Make|Docker)file[^/]*)$|\.(?:(?:ba|z|fi|c|k)?sh|bat|cmd|psm?1|ma?k|make|cmake|am|ac|in|nix|sbatch|slurm|service|timer|desktop|cron|pbxproj|xcconfig|j2|tm?pl|s?css|less)$/i;
/** An open string or element, or the start of a script. */
const OPENED = /(?<!\\)["'`](?!\(\\)|>\s*$|\bq[qw]?[({]|^#!/;

/** True where the path at `index` is part of a help text or a doc string. Those make people up. */
export function isProse({ file, text, isLink }: Piece, index: number): boolean {
  const before = lineBefore(text, index);
  if (EXAMPLE.test(before) || SENTENCE.test(before)) return true;
  return !(isLink || OPENED.test(before) || UNQUOTED.test(file) || isConfig(file) || text.startsWith("#!"));
}
