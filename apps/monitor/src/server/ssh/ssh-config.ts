import { join, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { messageOf } from "@ralph/core/system/errno";
import { readTextIfPresent } from "@ralph/core/system/files";
import { parse } from "ssh-config";
import { globSync } from "tinyglobby";
import { expandHome } from "../config/settings.ts";

/** A host's values for a keyword, which is given in lower case. */
export type HostOptions = (keyword: string) => string[];

/** OpenSSH's own limit. */
const DEEPEST_INCLUDE = 16;

/** Reads ~/.ssh/config. `Match exec` is never run, and never matches. */
export function readSshConfig(home: string): (host: string, user: string | undefined) => HostOptions {
  const file = join(home, ".ssh/config");
  try {
    const config = parse(linesWithIncludes(file, home, "Host *", 0).join("\n"));
    return (Host, User) => {
      const values = config.compute({ Host, User }, { ignoreCase: true, matchExec: false });
      return (keyword) => [values[keyword] ?? []].flat();
    };
  } catch (cause) {
    const hint = 'Run "ssh -G <host>" to see which line is at fault.';
    throw new RalphError(`${file} cannot be read: ${messageOf(cause)}`, { hint, cause });
  }
}

/** The library ignores `Include`, so the files are put in place, each followed by the block that it interrupted. */
function linesWithIncludes(file: string, home: string, enclosingBlock: string, depth: number): string[] {
  if (depth > DEEPEST_INCLUDE) throw new Error(`${file} includes itself`);
  let block = enclosingBlock;
  return (readTextIfPresent(file) ?? "").split(/\r?\n/).flatMap((line) => {
    if (/^\s*(host|match)[\s=]/i.test(line)) block = line;
    const patterns = line.match(/^\s*include[\s=]+([^#]+)/i)?.[1]?.match(/"[^"]+"|\S+/g);
    if (!patterns) return [line];
    return patterns
      .map((pattern) => resolve(home, ".ssh", expandHome(pattern.replaceAll('"', ""), home)))
      .flatMap((path) => (/[*?[]/.test(path) ? globSync(path, { cwd: home, absolute: true }).sort() : [path]))
      .flatMap((included) => [...linesWithIncludes(included, home, block, depth + 1), block]);
  });
}
