import { randomBytes } from "node:crypto";
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { dirname } from "node:path";
import { RalphError } from "../errors.ts";
import { isInside } from "../loops/checkouts.ts";
import { refuseBesideForeignLoop } from "../loops/registry.ts";
import { writeAtomic } from "../system/atomic-write.ts";
import { unlessMissing } from "../system/errno.ts";
import { withLock } from "../system/lock.ts";
import { EMPTY_MEMORIES, formatMemory, insertEntry, type Memory, removeEntries, trimBlankLines } from "./format.ts";
import { dayOf, LARGEST_MEMORIES_BYTES, memoriesFile, readMemoriesFile } from "./read.ts";

const LONGEST_CONTENT_BYTES = 64 * 1024;
const BOM = Buffer.from("\ufeff");
const EMPTY_FILE = Buffer.from(EMPTY_MEMORIES);

const isBlank = (file: Buffer): boolean => file.toString().trim() === "";

export async function addMemory(
  projectRoot: string,
  draft: Pick<Memory, "type" | "content" | "tags">,
): Promise<Memory> {
  const content = trimBlankLines(draft.content.replace(/\r\n?/g, "\n"));
  checkDraft(content, draft.tags);
  const memory = { ...draft, id: "", content, created: dayOf(Date.now()) };
  await editMemories(projectRoot, (file) => {
    do memory.id = `mem-${Math.floor(Date.now() / 1000)}-${randomBytes(2).toString("hex")}`;
    while (file.includes(memory.id));
    return insertEntry(isBlank(file) ? EMPTY_FILE : file, memory.type, formatMemory(memory));
  });
  return memory;
}

/** False where no memory has this id. */
export async function deleteMemory(projectRoot: string, id: string): Promise<boolean> {
  return existsSync(memoriesFile(projectRoot)) && editMemories(projectRoot, (file) => removeEntries(file, id));
}

/** Makes an empty memories file. One that is there stays, unless `replace` is set: then the path of its copy is given. */
export async function initMemories(projectRoot: string, replace: boolean): Promise<{ copy: string | null }> {
  const path = memoriesFile(projectRoot);
  let copy: string | null = null;
  await editMemories(projectRoot, (file) => {
    if (isBlank(file) || (replace && file.equals(EMPTY_FILE))) return EMPTY_FILE;
    if (!replace) {
      throw new RalphError(`${path} already exists.`, { hint: "--force starts it afresh, and keeps a copy." });
    }
    copy = `${path}.${Date.now()}.bak`;
    writeAtomic(copy, readFileSync(path));
    return EMPTY_FILE;
  });
  return { copy };
}

function checkDraft(content: string, tags: readonly string[]): void {
  if (!content) throw new RalphError("The memory is empty.", { hint: 'Give its text: ralph tools memory add "…"' });
  if (Buffer.byteLength(content) > LONGEST_CONTENT_BYTES) {
    throw new RalphError(`The memory is longer than ${LONGEST_CONTENT_BYTES / 1024} KB.`, {
      hint: "Put the text in a file, and remember where that is.",
    });
  }
  const badTag = tags.find((tag) => /[|,\r\n]|-->/.test(tag));
  if (badTag === undefined) return;
  throw new RalphError(`The tag ${JSON.stringify(badTag)} cannot be stored.`, {
    hint: 'A tag is one line, without "|", "," or "-->".',
  });
}

/** `edit` gets the file without its BOM. False where it changed nothing. */
function editMemories(projectRoot: string, edit: (file: Buffer) => Buffer): Promise<boolean> {
  const path = memoriesFile(projectRoot);
  refuseBesideForeignLoop(projectRoot);
  refuseLinkOutside(projectRoot, path);
  return withLock(path, () => {
    const before = readMemoriesFile(path);
    const start = before.subarray(0, BOM.length).equals(BOM) ? BOM.length : 0;
    const after = Buffer.concat([before.subarray(0, start), edit(before.subarray(start))]);
    if (after.length > LARGEST_MEMORIES_BYTES) {
      throw new RalphError(`${path} is full: it may hold ${LARGEST_MEMORIES_BYTES / 1e6} MB.`, {
        hint: "Delete the memories that no longer hold.",
      });
    }
    if (after.equals(before)) return false;
    writeAtomic(path, after);
    return true;
  });
}

/** A link can come with a clone, and point at any file of the user's. */
function refuseLinkOutside(projectRoot: string, path: string): void {
  const realPathOf = (link: string): string | null => unlessMissing(() => realpathSync(link));
  const target = realPathOf(path) ?? realPathOf(dirname(path));
  const allowed = [realPathOf(projectRoot), realPathOf(dirname(dirname(path)))];
  if (!target || allowed.some((folder) => folder && isInside(folder, target))) return;
  throw new RalphError(`${path} leads out of the project, to ${target}.`, {
    hint: "Ralph writes nothing there. Replace the link with a file of the project's own.",
  });
}
