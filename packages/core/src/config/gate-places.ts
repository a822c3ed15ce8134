import { existsSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { RalphError } from "../errors.ts";
import { isFolder } from "../system/files.ts";
import { insideRoot } from "../system/paths.ts";
import { oneLine } from "../system/text.ts";
import type { Config } from "./schema.ts";

/** The file and line of a key in the `[[gates.check]]` at that index. */
export type PlaceOfCheck = (index: number, key: string) => string;

/** Holds each check's `cwd` and `paths` against the project's folders. */
export function checkGatePlaces(
  root: string,
  checks: Config["gates"]["check"],
  placeOf: PlaceOfCheck,
): { missingFolder: RalphError | null; warnings: string[] } {
  let missingFolder: RalphError | null = null;
  const warnings: string[] = [];
  for (const [index, { cwd, paths = [] }] of checks.entries()) {
    if (cwd === undefined) continue;
    const dir = join(root, cwd);
    if (!isFolder(dir) || insideRoot(realpathSync(root), realpathSync(dir)) === null) {
      missingFolder ??= new RalphError(`${placeOf(index, "cwd")}: the project has no folder "${oneLine(cwd, 80)}".`, {
        hint: "Correct cwd, or make the folder. Its path is from the project's root.",
      });
    }
    const fromCwd = paths.find((glob) => {
      const top = /^[^/]+(?=\/)/.exec(glob)?.[0];
      return top && existsSync(join(dir, top)) && !existsSync(join(root, top));
    });
    if (fromCwd)
      warnings.push(
        `${placeOf(index, "paths")}: paths are from the project's root. Did you mean "${join(cwd, fromCwd)}"?`,
      );
  }
  return { missingFolder, warnings };
}
