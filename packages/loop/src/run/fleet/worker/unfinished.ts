import type { Work } from "@ralph/core/state/lane";
import { git } from "@ralph/core/system/git";
import { editTree, RALPH_IDENTITY, stageFiles } from "@ralph/core/system/git-snapshot";
import { readStatus } from "../../../git/status.ts";
import { findUnfitFiles } from "../../../git/unfit-files.ts";
import type { Worktree } from "../../../workplace/worktree.ts";

/** One commit of the task's changes so far, without keys and local settings. Null where there are none. */
export async function commitUnfinished({ checkout }: Worktree, work: Work): Promise<string | null> {
  const { dir } = checkout;
  const { baseline, title } = work;
  const { changes } = await checkout.survey(baseline, await readStatus(dir));
  const unfit = (await findUnfitFiles(dir, baseline.head, changes)).filter(({ isNeverMeant }) => isNeverMeant);
  const paths = changes.filter((path) => !unfit.some((file) => file.path === path));
  if (paths.length === 0) return null;
  const tree = await editTree(dir, baseline.head, (call) => stageFiles(call, dir, paths));
  return git(dir, ["commit-tree", tree, "-p", baseline.head], { stdin: `Unfinished: ${title}`, env: RALPH_IDENTITY });
}

export interface Saver {
  stop(): Promise<void>;
}

/** Saves what the agent has changed, now and then. Not during the checks, which exchange files. */
export function keepSaving(place: Worktree, everyMs: number, save: (commit: string) => Promise<void>): Saver {
  const { lane } = place;
  let savedTree = "";
  let saving: Promise<void> | null = null;
  const isWorking = (): boolean => lane.state.phase === "working";

  async function saveOnce(): Promise<void> {
    const commit = isWorking() && lane.work && (await commitUnfinished(place, lane.work));
    const tree = commit && isWorking() && (await git(lane.dir, ["rev-parse", `${commit}^{tree}`]));
    if (!commit || !tree || tree === savedTree) return;
    await save(commit);
    savedTree = tree;
  }

  const timer = setInterval(() => {
    // A file may vanish while it is read, and the remote may be away. The next turn tries again.
    saving ??= saveOnce()
      .catch(() => {})
      .finally(() => {
        saving = null;
      });
  }, everyMs);
  return {
    async stop() {
      clearInterval(timer);
      await saving;
    },
  };
}
