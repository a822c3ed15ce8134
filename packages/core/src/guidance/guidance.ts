import { RalphError } from "../errors.ts";
import { oneLine } from "../system/text.ts";
import { type GuidanceFile, readGuidanceFile, updateGuidanceFile } from "./guidance-file.ts";

export { GUIDANCE_FILE } from "./own-files.ts";

export interface Guidance {
  forbidden: string[];
  encouraged: string[];
}

export type GuidanceList = keyof Guidance;

/** Every item is in every prompt, so each is paid for again and again. */
const LONGEST_ITEM = 1000;

/** A prompt holds this much of each list, as bullets. */
export const GUIDANCE_BYTES: Record<GuidanceList, number> = { forbidden: 3000, encouraged: 1500 };

export const fitsPrompt = (list: GuidanceList, items: readonly string[]): boolean =>
  Buffer.byteLength(items.map((item) => `- ${item}`).join("\n")) <= GUIDANCE_BYTES[list];

const keyOf = (item: string): string => item.trim().replace(/\s+/g, " ").toLowerCase();

export const sameItem = (a: string, b: string): boolean => keyOf(a) === keyOf(b);

/** What the prompt carries. `root` is the main checkout. An item on both lists is only forbidden. */
export function readGuidance(root: string): Guidance {
  const { forbidden, encouraged } = readStoredGuidance(root);
  const banned = new Set(forbidden.map(keyOf));
  return { forbidden, encouraged: encouraged.filter((item) => !banned.has(keyOf(item))) };
}

/** Both lists as the file has them. */
export function readStoredGuidance(root: string): Guidance {
  const { forbidden = [], encouraged = [] } = readGuidanceFile(root)?.guidance ?? {};
  return { forbidden, encouraged };
}

/** Why `item` cannot be guidance, if it cannot. */
export function itemProblem(item: string): string | undefined {
  if (!oneLine(item)) return "An item cannot be empty.";
  return item.length > LONGEST_ITEM ? `An item can have at most ${LONGEST_ITEM} characters.` : undefined;
}

/** Appends the items that are not there yet, and gives them back. */
export function appendItems(file: GuidanceFile, list: GuidanceList, items: readonly string[]): string[] {
  const added: string[] = [];
  for (const item of items.map((text) => oneLine(text, LONGEST_ITEM))) {
    if (file.guidance[list].some((known) => sameItem(known, item))) continue;
    file.guidance[list].push(item);
    file.guidance.timestamp = new Date().toISOString();
    added.push(item);
  }
  return added;
}

/** False where the list had the item already. */
export async function addGuidance(root: string, list: GuidanceList, item: string): Promise<boolean> {
  const problem = itemProblem(item);
  if (problem) throw new RalphError(problem, { hint: "Say it in a sentence. Longer notes go in .ralph/FEEDBACK.md." });
  return (await updateGuidanceFile(root, (file) => appendItems(file, list, [item]))).length > 0;
}

/** Removes the item with this text or, failing that, this number (from 1). Null where there is none. */
export function removeGuidance(root: string, list: GuidanceList, textOrNumber: string): Promise<string | null> {
  return updateGuidanceFile(root, ({ guidance }) => {
    const byNumber = /^\d+$/.test(textOrNumber) ? guidance[list][Number(textOrNumber) - 1] : undefined;
    const removed = guidance[list].find((item) => sameItem(item, textOrNumber)) ?? byNumber;
    if (removed === undefined) return null;
    guidance[list] = guidance[list].filter((item) => !sameItem(item, removed));
    guidance.timestamp = new Date().toISOString();
    return removed;
  });
}

/** Empties the list, and gives what it held. */
export function clearGuidance(root: string, list: GuidanceList): Promise<string[]> {
  return updateGuidanceFile(root, ({ guidance }) => {
    const removed = guidance[list].splice(0);
    if (removed.length > 0) guidance.timestamp = new Date().toISOString();
    return removed;
  });
}
