import { rmSync } from "node:fs";
import { join } from "node:path";
import { deniedPaths } from "@ralph/core/permissions/permissions";
import type { Attempt, Baseline, FileNote } from "@ralph/core/state/lane";
import { keepCopy } from "@ralph/core/state/saved-copy";
import { bytesOf } from "@ralph/core/system/files";
import { git, splitNul } from "@ralph/core/system/git";
import { insideRoot } from "@ralph/core/system/paths";
import { listSome } from "@ralph/core/system/text";
import { warn } from "../events.ts";
import type { Survey } from "../git/checkout.ts";
import { compareFile } from "../git/file-copies.ts";
import { dropFromCommits, pathsTouchedBy, resetPaths } from "../git/history.ts";
import { saveWork } from "../git/refs.ts";
import type { Guards, OpenLane } from "./workplace.ts";

type Guarded = OpenLane & { guards: Guards };

type Denial = ReturnType<typeof deniedPaths>[number];

/** Denied files that a survey does not see: ignored ones such as .env, and Ralph's own settings, notes and specs. */
async function hiddenDenials({ workspace, config, checkout, guards }: Guarded): Promise<Denial[]> {
  const { permissions, backups } = guards;
  if (!permissions) return [];
  const listed = async (...args: string[]): Promise<string[]> =>
    splitNul(await git(checkout.dir, ["ls-files", "-z", "--others", ...args]));
  const ignored = await listed("--ignored", "--exclude-standard");
  const { agents, specs_dir } = config.files;
  const notes = [agents, specs_dir, ".ralph/templates"].flatMap((file) => insideRoot(workspace.root, file) || []);
  const paths = [
    ...ignored.filter((path) => !checkout.own.has(path) && !/(?:^|\/)node_modules\/|\/$/.test(path)),
    ...(await listed("--cached", "--", ...notes)).filter(checkout.own.has),
    ...backups.settings.flatMap((file) => insideRoot(workspace.root, file) ?? []),
  ];
  // A rule that denies everything is about the project's sources, not about what a build leaves.
  return deniedPaths(permissions, paths).filter(({ pattern }) => !/^[*/]+$/.test(pattern));
}

export async function noteHiddenFiles(place: Guarded): Promise<Attempt["hidden"]> {
  const { dir, copies } = place.checkout;
  const notes = (await hiddenDenials(place)).map(({ path }) => [path, copies.keep(join(dir, path))]);
  return place.guards.permissions ? Object.fromEntries(notes) : undefined;
}

/** Holds an iteration's changes to permissions.json. Where it undid some, it gives the explanation. */
export async function enforcePermissions(
  place: Guarded,
  baseline: Baseline,
  survey: Survey,
  hiddenBefore: Attempt["hidden"],
): Promise<string | null> {
  const { config, checkout, emit } = place;
  const { permissions } = place.guards;
  if (!permissions) return null;
  const notes = new Map(Object.entries(hiddenBefore ?? {}));
  const hiddenNow = hiddenBefore ? (await hiddenDenials(place)).map(({ path }) => path) : [];
  const hidden = [...new Set([...notes.keys(), ...hiddenNow])].filter((path) => {
    const note = notes.get(path) ?? { stamp: "missing" };
    return compareFile(join(checkout.dir, path), note) !== (note.stamp === "missing" ? "missing" : "same");
  });
  // A file that one commit adds and the next removes is in the history all the same.
  const committed =
    survey.head === baseline.head
      ? []
      : await pathsTouchedBy(checkout.dir, [`${baseline.head}..HEAD`, "--not", "--remotes"]);
  const passing = committed.filter((path) => !checkout.own.has(path) && !checkout.isUntouched(baseline, path));
  const denials = deniedPaths(permissions, [...new Set([...survey.changes, ...passing, ...hidden])]);
  if (denials.length === 0) return null;

  const what = listSome(denials.map(({ path, pattern, reason }) => `${path} (${reason || `rule ${pattern}`})`));
  if (permissions.mode === "warn") {
    warn(emit, `The agent changed what the permissions deny: ${what}.`);
    return null;
  }
  const denied = denials.map(({ path }) => path);
  const visible = denied.filter((path) => !hidden.includes(path));
  const copies = visible.length > 0 ? [await saveWork(checkout.dir, visible, "denied")] : [];
  if (survey.head === baseline.head) await resetPaths(checkout.dir, baseline.head, visible);
  else await dropFromCommits(checkout.dir, baseline, denied);
  await checkout.restoreFiles(baseline, visible);
  for (const path of hidden) copies.push(...undoHidden(place, path, notes.get(path)));
  const kept = copies.length > 0 ? ` They are kept in ${listSome(copies)}.` : "";
  warn(emit, `Undid changes that the permissions deny: ${what}.${kept}`);
  return `it changed files that ${config.authorization.permissions_file} denies, and those changes were undone: ${what}`;
}

/** These may hold secrets, so the agent's version is kept as a plain file and not in git. */
function undoHidden({ workspace, checkout }: OpenLane, file: string, note: FileNote | undefined): string[] {
  const path = join(checkout.dir, file);
  const bytes = bytesOf(path);
  const copies = bytes ? [keepCopy(workspace, file, bytes)] : [];
  if (note && note.stamp !== "missing") checkout.copies.putBack(path, note);
  else rmSync(path, { force: true });
  return copies;
}
