// A snapshot is one ref. Its commit's tree is the files, and its parents keep everything else from being collected.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { loadState } from "@ralph/core/state/ledger";
import { writeAtomic, writeJsonAtomic } from "@ralph/core/system/atomic-write";
import { parseJson } from "@ralph/core/system/fields";
import { FORMAT_VERSION, refuseLaterFormat } from "@ralph/core/system/format-version";
import { git } from "@ralph/core/system/git";
import { RALPH_IDENTITY } from "@ralph/core/system/git-snapshot";
import { orProblem } from "@ralph/core/system/problems";
import { listSome, oneLine } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import * as z from "zod/mini";
import { requireGit } from "../../git/preflight.ts";
import { commitOf } from "../../git/refs.ts";
import { captureMoment, type Moment, momentSchema, SNAPSHOTS_FOLDER } from "./moment.ts";
import { withRawGit } from "./raw-git.ts";

const REFS = "refs/ralph/snapshots/";

const snapshotSchema = z.object({
  name: z.string(),
  timestamp: z.string(),
  description: z.string(),
  git_commit: z.string(),
  branch: z.nullable(z.string()),
  /** Null for one of ralph-gold's. */
  ref: z.nullable(z.string()),
});

export type Snapshot = z.infer<typeof snapshotSchema>;

const anyText = z.catch(z.string(), "");
const goldSchema = z.object({ name: z.string(), timestamp: anyText, description: anyText, git_commit: anyText });

export async function createSnapshot(workspace: Workspace, name: string, description: string): Promise<Snapshot> {
  requireGit(workspace);
  if (!/^\w[\w-]{0,99}$/.test(name)) {
    throw new RalphError(`"${oneLine(name, 120)}" is no name for a snapshot.`, {
      hint: "Use up to 100 letters, digits, - and _, such as before-refactor.",
    });
  }
  // Refs are files, and some file systems do not tell letter cases apart.
  const twin = (await listSnapshots(workspace)).find(
    (other) => other.ref && other.name.toLowerCase() === name.toLowerCase(),
  );
  if (twin) {
    throw new RalphError(`There is already a snapshot named ${twin.name}.`, {
      hint: `Choose another name, or first run: ralph snapshot --delete ${twin.name}`,
    });
  }
  const moment = await withRawGit(workspace.root, (rawGit) =>
    captureMoment(workspace, rawGit, { paths: [], branches: [] }),
  );
  return saveSnapshot(workspace, name, description, moment);
}

export async function saveSnapshot(
  { root }: Workspace,
  name: string,
  description: string,
  moment: Moment,
): Promise<Snapshot> {
  const { head, branch, tips, baseline } = moment;
  const ref = REFS + name;
  const snapshot = { name, timestamp: new Date().toISOString(), description, git_commit: head, branch, ref };
  const commit = (tree: string, parents: (string | null)[], subject: string, body: object = {}): Promise<string> => {
    const parentFlags = [...new Set(parents)].flatMap((parent) => (parent ? ["-p", parent] : []));
    const stdin = `${subject} ${name}\n\n${JSON.stringify({ version: FORMAT_VERSION, ...body })}\n`;
    return git(root, ["commit-tree", tree, ...parentFlags], { stdin, env: RALPH_IDENTITY });
  };
  const kept = [head, baseline, ...tips.map(([, tip]) => tip)];
  const record = await commit(moment.vault, kept, "Ralph's state in", moment);
  const index = await commit(moment.index, [head], "Index of");
  await git(root, ["update-ref", ref, await commit(moment.files, [head, index, record], "Snapshot", snapshot), ""]);
  // The folder hides itself, so that taking a snapshot changes nothing that git can see.
  writeAtomic(join(root, SNAPSHOTS_FOLDER, name, ".gitignore"), "*\n");
  writeJsonAtomic(join(root, SNAPSHOTS_FOLDER, name, "metadata.json"), snapshot);
  return snapshot;
}

/** Oldest first. It goes by the refs, so it also finds those whose folder was deleted. */
export async function listSnapshots(workspace: Workspace): Promise<Snapshot[]> {
  requireGit(workspace);
  const bodies = await git(workspace.root, ["for-each-ref", "--format=%(contents:body)", REFS]);
  const own = bodies.split("\n").flatMap((line) => snapshotSchema.safeParse(parseJson(line)).data ?? []);
  const listed = orProblem(workspace.root, [], () => loadState(workspace).snapshots);
  const gold = (Array.isArray(listed) ? listed : [])
    .flatMap((entry) => goldSchema.safeParse(entry).data ?? [])
    .filter(({ name }) => !own.some((other) => other.name === name))
    .map((entry) => ({ ...entry, branch: null, ref: null }));
  return [...gold, ...own].sort((a, b) => Date.parse(a.timestamp) - Date.parse(b.timestamp));
}

export async function findSnapshot(workspace: Workspace, name: string): Promise<Snapshot> {
  const all = await listSnapshots(workspace);
  const found = all.find((snapshot) => snapshot.name === name);
  if (found) return found;
  const names = listSome(all.map((snapshot) => snapshot.name).reverse(), 10);
  throw new RalphError(`There is no snapshot named "${oneLine(name)}".`, {
    hint: names ? `The snapshots are: ${names}` : "There are none yet. Take one with: ralph snapshot <name>",
  });
}

export async function readMoment({ root }: Workspace, { name, ref, git_commit }: Snapshot): Promise<Moment> {
  if (!ref) {
    const commit = /^[\da-f]+$/.test(git_commit) && (await commitOf(root, git_commit));
    const why = "It names its files only by their place in the stash, which may since have changed";
    const hint = `Look for its files with: git stash list${commit ? `\nIt was taken at the commit ${commit}.` : ""}`;
    throw new RalphError(`${name} is a snapshot of ralph-gold's. ${why}, so it cannot be restored safely.`, { hint });
  }
  const body = await git(root, ["log", "-1", "--no-show-signature", "--format=%b", `${ref}^3`, "--"]);
  const stored = parseJson(body);
  refuseLaterFormat(`The snapshot ${name}`, stored);
  const moment = momentSchema.safeParse(stored).data;
  if (moment) return moment;
  throw new RalphError(`${ref} is not in a form that this Ralph can restore.`, {
    hint: `Its files are there: git diff ${ref}`,
  });
}

/** Gives the commit, by which the files can be had until git collects it. */
export async function deleteSnapshot(workspace: Workspace, name: string): Promise<string> {
  const { root } = workspace;
  const { ref } = await findSnapshot(workspace, name);
  if (!ref) {
    const message = `${name} is a snapshot of ralph-gold's, whose files are in your stash. Ralph leaves the stash alone.`;
    const hint = 'Find it with git stash list and drop it, then take it out of "snapshots" in .ralph/state.json.';
    throw new RalphError(message, { hint });
  }
  const commit = await git(root, ["rev-parse", REFS + name]);
  await git(root, ["update-ref", "-d", REFS + name]);
  rmSync(join(root, SNAPSHOTS_FOLDER, name), { recursive: true, force: true });
  return commit;
}
