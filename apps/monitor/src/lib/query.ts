import { escapeRegExp } from "@ralph/core/system/text";
import type { LoopState, Row } from "./protocol.ts";
import { detailsOf } from "./row-details.ts";
import { CATEGORIES, type Category } from "./row-kinds.ts";

export const LONGEST_SEARCH = 500;

/** The words and "quoted phrases" of a search. */
export function termsOf(search: string): string[] {
  return [...search.matchAll(/"([^"]+)"?|[^\s"]+/g)].map(([word, phrase]) => phrase ?? word);
}

/** A term that names a loop's VM, project or branch holds for all of its rows. */
export function termsNotNaming(
  terms: readonly string[],
  loop: Pick<LoopState, "vmName" | "project" | "branch">,
): string[] {
  const names = [loop.vmName, loop.project, loop.branch].flatMap((name) => name?.toLowerCase() ?? []);
  return terms.filter((term) => !names.includes(term.toLowerCase()));
}

/** Tests whether a row is of the category, and shows every term in its line, its outcome or its details. */
export function createMatcher(category: Category, terms: readonly string[]): (row: Row) => boolean {
  const patterns = terms.map((term) => new RegExp(escapeRegExp(term), "iu"));
  return (row) => {
    if (!CATEGORIES[category](row)) return false;
    if (patterns.length === 0) return true;
    const outcome = row.type === "tool_paired" ? row.resultSummary : "";
    const texts = [`${row.summary} ${outcome}`, ...detailsOf(row).map(({ text }) => text)];
    return patterns.every((pattern) => texts.some((text) => pattern.test(text)));
  };
}
