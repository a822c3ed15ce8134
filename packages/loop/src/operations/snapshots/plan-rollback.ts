import { isDeepStrictEqual } from "node:util";
import { RalphError } from "@ralph/core/errors";
import { git, splitNul } from "@ralph/core/system/git";
import { listSome } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import { obstaclesTo } from "../../git/obstacles.ts";
import { differingPaths, isIgnored } from "../../git/status.ts";
import { captureMoment, type Moment, SNAPSHOTS_FOLDER } from "./moment.ts";
import type { RawGit } from "./raw-git.ts";

interface FileChange {
  path: string;
  action: "restore" | "change" | "delete";
}

export interface CommitLine {
  commit: string;
  subject: string;
}

export interface RollbackPlan {
  present: Moment;
  target: Moment;
  files: FileChange[];
  /** Commits, newest first, that leave the snapshot's branch, and that come back to it. */
  leaving: CommitLine[];
  returning: CommitLine[];
  /** How many of those leaving a remote has. */
  pushed: number;
  /** Something is staged now, or was then, and the two differ. */
  restages: boolean;
  /** The checkout is as the snapshot has it. */
  idle: boolean;
}

const SUBMODULE = "160000";
const MEMORIES = ".ralph/agent/memories.md";

/** Works out what a rollback to `target` would do. `present` then holds everything that it would destroy. */
export async function planRollback(workspace: Workspace, rawGit: RawGit, target: Moment): Promise<RollbackPlan> {
  const { root } = workspace;
  const branches = target.tips.map(([name]) => name);
  let present = await captureMoment(workspace, rawGit, { paths: target.named, branches });
  let files = await fileChanges(root, present, target);

  const restored = files.filter(({ action }) => action === "restore").map(({ path }) => path);
  const obstacles = restored.flatMap((path) => obstaclesTo(root, path));
  const repositories = obstacles.flatMap((path) => /^(.+?)\/\.git(?:\/|$)/.exec(path)?.[1] ?? []);
  if (repositories.length > 0) {
    const names = listSome([...new Set(repositories)]);
    const hint = "Move it away, then try again.";
    throw new RalphError(`The snapshot has a file where there is now a repository: ${names}.`, { hint });
  }
  const unseen = [...restored, ...obstacles].filter((path) => isIgnored(present.ignored, path));
  if (unseen.length > 0) {
    present = await captureMoment(workspace, rawGit, { paths: [...target.named, ...unseen], branches });
    files = await fileChanges(root, present, target);
  }

  const tips = new Map(present.tips);
  const from = target.branch ? (tips.get(target.branch) ?? target.head) : present.branch ? target.head : present.head;
  const log = async (...range: string[]): Promise<CommitLine[]> =>
    splitNul(await git(root, ["log", "-z", "--no-show-signature", "--format=%H %s", ...range, "--"])).map((line) => {
      const gap = line.indexOf(" ");
      return { commit: line.slice(0, gap), subject: line.slice(gap + 1) };
    });
  const [leaving, returning, unpushed] = await Promise.all([
    log(`${target.head}..${from}`),
    log(`${from}..${target.head}`),
    log(`${target.head}..${from}`, "--not", "--remotes"),
  ]);
  const hasStaged = async ({ head, index }: Moment): Promise<boolean> =>
    (await differingPaths(root, head, index)).length > 0;
  const restages = present.index !== target.index && ((await hasStaged(present)) || (await hasStaged(target)));
  const idle =
    files.length === 0 &&
    target.tips.every(([name, tip]) => tips.get(name) === tip) &&
    (["head", "branch", "index", "vault", "intended"] as const).every((key) =>
      isDeepStrictEqual(present[key], target[key]),
    );
  return { present, target, files, leaving, returning, pushed: leaving.length - unpushed.length, restages, idle };
}

async function fileChanges(root: string, present: Moment, target: Moment): Promise<FileChange[]> {
  const args = ["diff-tree", "-r", "-z", "--no-renames", "--ignore-submodules=none", present.files, target.files];
  const fields = splitNul(await git(root, args));
  const named = new Set(target.named);
  const changes: FileChange[] = [];
  for (let at = 0; at < fields.length; at += 2) {
    const [oldMode, newMode, , , letter] = (fields[at] ?? "").slice(1).split(" ");
    const path = fields[at + 1] ?? "";
    if (oldMode === SUBMODULE || newMode === SUBMODULE || path.startsWith(`${SNAPSHOTS_FOLDER}/`)) continue;
    // What agents have learnt is no less true after a rollback, and may be why there is one.
    if (path === MEMORIES && letter !== "A") continue;
    // Logs and receipts stay, and so does the file that hides them from git.
    const stays = path === ".ralph/.gitignore" || (isIgnored(target.ignored, path) && !named.has(path));
    if (letter !== "D") changes.push({ path, action: letter === "A" ? "restore" : "change" });
    else if (!stays) changes.push({ path, action: "delete" });
  }
  return changes;
}
