import { join } from "node:path";
import * as z from "zod/mini";
import { RalphError } from "../errors.ts";
import { writeJsonAtomic } from "../system/atomic-write.ts";
import { messageOf } from "../system/errno.ts";
import { readTextIfPresent } from "../system/files.ts";
import { parseUserJson } from "../system/json-file.ts";
import { withLock } from "../system/lock.ts";
import { GUIDANCE_FILE } from "./own-files.ts";

const VERSION = "3.0.0";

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

const list = z.pipe(
  z.nullish(z.union([z.string(), z.array(z.string())], "a list of texts")),
  z.transform((value) => [value ?? []].flat().filter((item) => item.trim())),
);
const flag = z._default(z.boolean("true or false"), false);

function section<Shape extends z.core.$ZodLooseShape>(shape: Shape): z.ZodMiniType<z.output<z.ZodMiniObject<Shape>>> {
  return z.pipe(
    z.transform((value) => value ?? {}),
    z.looseObject(shape, "an object") as never,
  );
}

const schema = z.looseObject({
  guidance: section({ forbidden: list, encouraged: list, timestamp: z._default(z.nullable(z.string("a text")), "") }),
  constraint_scan: z._default(z.nullable(z.looseObject({}, "an object or null")), null),
  /** Ids of findings: those that the user accepts, and those that were put to them already. */
  constraint_review: section({ acknowledged: list, seen: list }),
  skip_constraint_scan: flag,
  production_mode: flag,
});

export type GuidanceFile = z.infer<typeof schema>;

/** The file is sound, but some other tool keeps it. */
export class ForeignFileError extends RalphError {}

export const emptyGuidanceFile = (): GuidanceFile => schema.parse({});

/** The project's guidance file, or null where it has none. */
export function readGuidanceFile(root: string): GuidanceFile | null {
  const path = join(root, GUIDANCE_FILE);
  const stored = readStored(path);
  return stored && validate(stored, path);
}

/** Lets `edit` change the file under its lock. Nothing is written, or made, where nothing changed. */
export async function updateGuidanceFile<T>(root: string, edit: (file: GuidanceFile) => T): Promise<T> {
  const path = join(root, GUIDANCE_FILE);
  function attempt(): { result: T; changed: object | null } {
    const stored = readStored(path) ?? {};
    const file = validate(stored, path);
    const before = JSON.stringify(file);
    const result = edit(file);
    if (JSON.stringify(file) === before) return { result, changed: null };
    const version = majorVersion(stored) === 3 ? stored.version : VERSION;
    // The earlier parts give the keys their order; the later ones, their values.
    return { result, changed: Object.assign({ version }, stored, file, { version }) };
  }
  // Taking the lock would make `.claude/`, so look first.
  const preview = attempt();
  if (!preview.changed) return preview.result;
  return withLock(path, () => {
    const { result, changed } = attempt();
    if (changed) writeJsonAtomic(path, changed);
    return result;
  });
}

function readStored(path: string): Record<string, unknown> | null {
  let text: string | null;
  try {
    text = readTextIfPresent(path);
  } catch (cause) {
    throw new RalphError(`Cannot read ${path}: ${messageOf(cause)}`, { hint: "Make it a readable file.", cause });
  }
  if (text === null) return null;
  const value = text.trim() ? parseUserJson(text, path) : {};
  if (isOurs(value)) return value;
  throw new ForeignFileError(`${path} is not a Ralph guidance file of version 2 or 3; it may be another tool's.`, {
    hint: "Ralph has not changed it. Move it away to use guidance in this project.",
  });
}

const majorVersion = (stored: Record<string, unknown>): number => Number.parseInt(String(stored.version), 10);

function isOurs(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  if ("version" in value) return /^[23]\.\d+\.\d+$/.test(String(value.version));
  return Object.keys(value).length === 0 || TELLING_KEYS.some((key) => key in value);
}

function validate(stored: Record<string, unknown>, path: string): GuidanceFile {
  const parsed = schema.safeParse(stored);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map((issue) => `${issue.path.join(".")} must be ${issue.message}`);
  throw new RalphError(`${path}: ${problems.join("; ")}.`, { hint: "Mend that. Ralph has not changed the file." });
}
