import { realpathSync } from "node:fs";
import { join } from "node:path";
import { REPO_ROOT } from "@ralph/testkit/paths";

const installed = (path) => realpathSync(join(REPO_ROOT, "apps/cli/node_modules", path));

/** The files of a project whose Husky hook runs commitlint with its conventional rules, and `rules` on top. */
export const commitlintFiles = (rules = {}) => ({
  ".commitlintrc.json": JSON.stringify({ extends: [installed("@commitlint/config-conventional/lib/index.js")], rules }),
  ".husky/commit-msg": `node '${installed("@commitlint/cli/cli.js")}' --edit "$1"\n`,
});

/** Husky puts the hooks that git runs into a folder that ignores itself. */
export const installHusky = (project) => project.spawn(["node", installed("husky/bin.js")]).finished;
