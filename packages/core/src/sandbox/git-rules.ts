// What of a repository can be written. All that names a program for git to run stays read-only.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn, readTextIfPresent, statsOf } from "../system/files.ts";
import { worktreesOf } from "../system/git-dirs.ts";
import { withoutSecrets } from "./machine.ts";
import { forbidden, type Rule, readOnly, shown, writable } from "./rules.ts";

/** What a commit writes in the folder that all checkouts share. */
const FOR_A_COMMIT = ["objects", "refs", "logs", "reftable", "lfs", "rr-cache"];
const FOR_READING = ["HEAD", "config", "packed-refs", "shallow", "hooks", "info", "modules", "worktrees", "ralph"];

function settingsOf(gitDir: string): Rule[] {
  const at = (name: string): string => join(gitDir, name);
  return [
    ...["config", "config.worktree", "commondir", "hooks"].map(at).map(forbidden),
    ...["info", "objects/info", "ralph"].map(at).map(readOnly),
    ...withoutSecrets(at("config")),
    ...submodulesIn(at("modules")).flatMap(settingsOf),
  ];
}

/** A submodule's name may hold slashes. */
function submodulesIn(folder: string): string[] {
  if (!statsOf(folder)?.isDirectory()) return [];
  return existsSync(join(folder, "HEAD"))
    ? [folder]
    : namesIn(folder).flatMap((name) => submodulesIn(join(folder, name)));
}

/** For Ralph's own git calls, which also add and remove worktrees. */
export const repositoryRules = (commonDir: string): Rule[] => [
  writable(commonDir),
  ...FOR_A_COMMIT.map((name) => writable(join(commonDir, name))),
  ...settingsOf(commonDir),
];

/** For the project's code, in the checkout at `root`. */
export function checkoutRules(root: string, gitDir: string, commonDir: string): Rule[] {
  const at = (name: string): string => join(commonDir, name);
  const dotGit = join(root, ".git");
  const others = worktreesOf(commonDir).filter((other) => other.gitDir !== gitDir);
  const everywhere = [
    ...(dotGit === gitDir ? [] : [readOnly(dotGit)]),
    ...others.map((other) => readOnly(other.root)),
    ...["refs/ralph", "worktrees"].map(at).map(readOnly),
  ];
  if (gitDir === commonDir) return [...repositoryRules(commonDir), ...everywhere];
  const branch = readTextIfPresent(join(gitDir, "HEAD"))?.match(/^ref: (refs\/heads\/.+)/)?.[1] ?? "";
  return [
    // Git takes locks in this folder, also for what it does not go on to write.
    { path: commonDir, access: "private" },
    ...FOR_READING.map(at).map(shown),
    ...FOR_A_COMMIT.map(at).map(writable),
    ...withoutSecrets(at("config")),
    readOnly(at("objects/info")),
    ...(branch.startsWith("refs/heads/ralph/") ? [readOnly(at("refs/heads")), writable(at("refs/heads/ralph"))] : []),
    writable(gitDir),
    readOnly(join(gitDir, "gitdir")),
    ...settingsOf(gitDir),
    ...everywhere,
  ];
}

/** Git's settings inside: no key is there to sign with, and no daemon may outlive a command. */
export const INSIDE_SETTINGS = {
  "commit.gpgSign": "false",
  "tag.gpgSign": "false",
  "core.fsmonitor": "false",
  "maintenance.auto": "false",
  "gc.auto": "0",
};

export function gitSettingsAsEnv(settings: Record<string, string>): NodeJS.ProcessEnv {
  const entries = Object.entries(settings).flatMap(([key, value], index) => [
    [`GIT_CONFIG_KEY_${index}`, key],
    [`GIT_CONFIG_VALUE_${index}`, value],
  ]);
  return { GIT_CONFIG_COUNT: String(entries.length / 2), ...Object.fromEntries(entries) };
}
