import { realpathSync } from "node:fs";
import { resolve } from "node:path";
import { RalphError } from "../errors.ts";
import { isFolder } from "../system/files.ts";
import { listSome } from "../system/text.ts";
import { resolveWorkspace } from "../workspace.ts";
import type { KnownProject } from "./store.ts";

/** The root of the project that a name, or a path from `fromDir`, stands for. Throws where none does, or several. */
export function findProject(projects: readonly KnownProject[], nameOrPath: string, fromDir: string): string {
  const exact = projects.filter(({ name }) => name === nameOrPath);
  const named =
    exact.length > 0 ? exact : projects.filter(({ name }) => name.toLowerCase() === nameOrPath.toLowerCase());
  if (named.length > 1) {
    throw new RalphError(`${named.length} projects are named "${nameOrPath}".`, {
      hint: `Give the path of one:\n${named.map(({ path }) => `  ${path}`).join("\n")}`,
    });
  }
  if (named[0]) return named[0].path;

  const path = resolve(fromDir, nameOrPath);
  if (nameOrPath !== "" && isFolder(path)) {
    const { projectRoot, gitDir } = resolveWorkspace(path);
    // A mistyped name that happens to be a subfolder must not reach the project around it.
    const meantAsPath = /\/|^\.\.?$/.test(nameOrPath) || realpathSync(path) === projectRoot;
    const isKnown = projects.some((project) => project.path === projectRoot);
    if (meantAsPath && (gitDir || isKnown || isFolder(resolve(projectRoot, ".ralph")))) return projectRoot;
  }
  const names = listSome([...new Set(projects.map(({ name }) => name))], 10);
  throw new RalphError(`No project is named "${nameOrPath}", and none is at ${path}.`, {
    hint: names ? `Known projects: ${names}.` : "A project becomes known with `ralph run` or `ralph projects add`.",
  });
}
