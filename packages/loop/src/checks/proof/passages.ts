import { diffLines } from "diff";

/** A file, or a part of one, in its two versions. */
export type Texts = Record<"before" | "after", string>;

const MOST_DIFF_STEPS = 2000;

/** A file as the passages that changed and those between them. A rewrite is one passage. */
export function passagesOf(texts: Texts): Texts[] {
  const parts = diffLines(texts.before, texts.after, { maxEditLength: MOST_DIFF_STEPS, stripTrailingCr: true });
  if (!parts) return [texts];
  const passages: Texts[] = [];
  for (const [index, { added, removed, value }] of parts.entries()) {
    const replaced = added && parts[index - 1]?.removed ? passages.pop()?.before : "";
    passages.push({ before: added ? (replaced ?? "") : value, after: removed ? "" : value });
  }
  return passages;
}

/** Two texts that are the same here differ only in version numbers. */
export const withoutVersions = (text: string): string => text.replace(/\d+(?:\.\d+)+(?:[-.]?[a-z]+\.?\d*)?/gi, "0.0");
