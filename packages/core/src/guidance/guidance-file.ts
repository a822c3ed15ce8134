import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod/mini";
import { RalphError } from "../errors.ts";
import { checkValue, type SourceDocument } from "../source-text/document.ts";
import { rewriteJson } from "../source-text/edit-json.ts";
import { parseJsonDocument } from "../source-text/json.ts";
import { plainKey } from "../source-text/keys.ts";
import { readSource } from "../source-text/read.ts";
import { splitBom } from "../source-text/splice.ts";
import { writeAtomic } from "../system/atomic-write.ts";
import { type Fields, isFields, nestsTooDeep, parseJson, textOf } from "../system/fields.ts";
import { readTextIfPresent } from "../system/files.ts";
import { commonGitDir, gitDirAt } from "../system/git-dirs.ts";
import { withLock } from "../system/lock.ts";
import { GUIDANCE_FILE } from "./own-files.ts";

const VERSION = "3.0.0";
const LARGEST_BYTES = 10_000_000;

/** Keys that tell our file from another tool's, where no version does. */
const TELLING_KEYS = [
  "guidance",
  "constraint_scan",
  "constraint_review",
  "skip_constraint_scan",
  "production_mode",
  "loop_limits",
  "loop_detection",
  "poc_mode",
];

/** Older tools wrote null for an empty list, and a list of one as its item. */
const list = z.pipe(
  z.transform((value) => [value ?? []].flat().filter((item) => typeof item !== "string" || item.trim()) as string[]),
  z.array(z.string()),
);
const flag = z._default(z.boolean(), false);

function section<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniType<z.output<z.ZodMiniObject<Shape>>> {
  return z.pipe(
    z.transform((value) => value ?? {}),
    z.looseObject(shape) as never,
  );
}

const schema = z.looseObject({
  guidance: section({ forbidden: list, encouraged: list, timestamp: z._default(z.nullable(z.string()), "") }),
  constraint_scan: z._default(z.nullable(z.looseObject({})), null),
  /** Ids of findings: those that the user accepts, and those that were put to them already. */
  constraint_review: section({ acknowledged: list, seen: list }),
  skip_constraint_scan: flag,
  production_mode: flag,
});

export type GuidanceFile = z.infer<typeof schema>;

/** The file is sound, but some other tool keeps it. */
export class ForeignFileError extends RalphError {}

/** The project's guidance file, or null where it has none. */
export function readGuidanceFile(root: string): GuidanceFile | null {
  return read(join(root, GUIDANCE_FILE))?.file ?? null;
}

/** Lets `edit` change the file under its lock. Nothing is written, or made, where nothing changed. */
export async function updateGuidanceFile<T>(root: string, edit: (file: GuidanceFile) => T): Promise<T> {
  const path = join(root, GUIDANCE_FILE);
  function attempt(): { result: T; changed: string | null } {
    const { source, stored, file } = read(path) ?? { source: "", stored: {}, file: schema.parse({}) };
    const before = JSON.stringify(file);
    const result = edit(file);
    if (JSON.stringify(file) === before) return { result, changed: null };
    const version = String(file.version).startsWith("3.") ? file.version : VERSION;
    const [bom, text] = splitBom(source);
    // The earlier parts give the keys their order; the later ones, their values.
    return { result, changed: bom + rewriteJson(text, stored, Object.assign({ version }, stored, file, { version })) };
  }
  // Taking the lock would make `.claude/`, so look first.
  const preview = attempt();
  if (!preview.changed) return preview.result;
  return withLock(path, () => {
    const { result, changed } = attempt();
    if (!changed) return result;
    const isNew = !existsSync(path);
    writeAtomic(path, changed);
    const { guidance, constraint_review } = readGuidanceFile(root) as GuidanceFile;
    const isUsers = [guidance.forbidden, guidance.encouraged, constraint_review.acknowledged].some(
      ({ length }) => length > 0,
    );
    if (isUsers || isNew) hideFromGit(root, !isUsers);
    return result;
  });
}

const EXCLUSION = `# Ralph's record of its last scan. This goes once the file holds guidance of yours.\n/${GUIDANCE_FILE}\n`;

/** A scan must not leave the project with an untracked file, while the user's guidance is theirs to commit. */
function hideFromGit(root: string, hidden: boolean): void {
  const gitDir = gitDirAt(root);
  if (!gitDir) return;
  const path = join(commonGitDir(gitDir), "info", "exclude");
  const text = readTextIfPresent(path) ?? "";
  if (text.includes(EXCLUSION) !== hidden) writeAtomic(path, hidden ? EXCLUSION + text : text.replace(EXCLUSION, ""));
}

function read(path: string): { source: string; stored: Fields; file: GuidanceFile } | null {
  const source = readSource(path, path, LARGEST_BYTES);
  if (source === null) return null;
  const [, text] = splitBom(source);
  // The file is read at each iteration, and the parser that forgives commas and knows lines is far slower.
  const located = (): SourceDocument => parseJsonDocument(path, text);
  const quick = text.trim() ? parseJson(text) : {};
  const stored = quick === undefined || nestsTooDeep(quick) ? located().value : quick;
  if (!isOurs(stored)) {
    throw new ForeignFileError(
      `${path} is not a Ralph guidance file of version 2 or 3; it may be another tool's, or a later Ralph's.`,
      {
        hint: "Ralph has not changed it. To use guidance here, upgrade Ralph or move the file away.",
      },
    );
  }
  const hint = "Correct that line. Ralph has not changed the file.";
  const slip = misspeltKey(stored);
  if (slip) {
    const problem = `unknown key "${slip.path.at(-1)}". Did you mean "${slip.meant}"?`;
    throw new RalphError(`${path}:${located().lineOf(slip.path)}: ${problem}`, { hint });
  }
  const file = schema.safeParse(stored).data ?? checkValue(schema, stored, { document: located(), path: [], hint });
  return { source, stored, file };
}

/** Other tools read this file too, so "Forbidden" is refused rather than taken for "forbidden". */
function misspeltKey(stored: Fields): { path: string[]; meant: string } | undefined {
  const inner = Object.keys(isFields(stored.guidance) ? stored.guidance : {}).map((key) => ["guidance", key]);
  const known = [...Object.keys(schema.shape), "forbidden", "encouraged"];
  for (const path of [...Object.keys(stored).map((key) => [key]), ...inner]) {
    const key = path.at(-1) ?? "";
    const meant = known.find((name) => name !== key && plainKey(name) === plainKey(key));
    if (meant) return { path, meant };
  }
  return undefined;
}

function isOurs(value: unknown): value is Fields {
  if (!isFields(value)) return false;
  if ("version" in value) return /^[23]\.\d+\.\d+$/.test(textOf(value.version) ?? "");
  return Object.keys(value).length === 0 || Object.keys(value).some((key) => TELLING_KEYS.includes(key.toLowerCase()));
}
