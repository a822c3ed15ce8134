// The local branches behind pull requests. A worktree that starts from one of them delivers as a pull request.
import { randomBytes } from "node:crypto";
import type { Task } from "@ralph/core/task-list/task";
import { safeName } from "../../git/refs.ts";

export const REQUEST_BRANCHES = "ralph/pr/";
const BASES = `${REQUEST_BRANCHES}base/`;
/** Each holds a worktree's checked commit until its pull request has it. */
export const CHECKED_BRANCHES = `${REQUEST_BRANCHES}checked/`;

export const isRequestBranch = (branch: string): boolean => branch.startsWith(REQUEST_BRANCHES);

/** The copy of the forge's branch that tasks start from. */
export const copyOfBase = (base: string): string => `${BASES}${base}`;

export const baseOfCopy = (branch: string): string | null =>
  branch.startsWith(BASES) ? branch.slice(BASES.length) : null;

/** Never used before, so that neither an older request nor another loop's is taken for this one. */
export function newRequestBranch({ id, title }: Pick<Task, "id" | "title">): string {
  const words = title.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return (
    REQUEST_BRANCHES +
    [safeName(id), words.join("-").slice(0, 40).replace(/-$/, ""), randomBytes(3).toString("hex")]
      .filter(Boolean)
      .join("-")
  );
}
