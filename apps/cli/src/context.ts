import { homedir } from "node:os";
import { passedOverFolders } from "@ralph/core/projects/passed-over";
import { resolveWorkspace, type Workspace } from "@ralph/core/workspace";
import type { Output } from "./output/output.ts";

/** Everything that a command may know about its surroundings. */
export interface Context {
  cwd: string;
  home: string;
  env: NodeJS.ProcessEnv;
  output: Output;
  /** A person is there to answer questions. */
  interactive: boolean;
  /** The argv that starts this very `ralph`. */
  ralphArgv: [node: string, script: string];
  /** The project around `cwd`, resolved on first use. */
  workspace(): Workspace;
  /** The checkouts that the command has asked for so far, by root. */
  visited: Map<string, Workspace>;
}

export function createContext(output: Output): Context {
  const cwd = process.cwd();
  let workspace: Workspace | undefined;
  const visited = new Map<string, Workspace>();
  return {
    visited,
    cwd,
    home: homedir(),
    env: process.env,
    output,
    get interactive() {
      return Boolean(process.stdin.isTTY && process.stdout.isTTY);
    },
    ralphArgv: [process.execPath, require.main?.filename ?? ""],
    workspace() {
      if (workspace) return workspace;
      workspace = resolveWorkspace(cwd);
      visited.set(workspace.root, workspace);
      for (const folder of passedOverFolders(cwd, workspace.root)) {
        output.warn(`${folder} is not used: the project's root is ${workspace.root}.`);
      }
      return workspace;
    },
  };
}

/** Notes that the command works on the checkout at `root`. */
export function visit({ visited }: Context, root: string): Workspace {
  const workspace = resolveWorkspace(root);
  visited.set(workspace.root, workspace);
  return workspace;
}

/** The same surroundings, for work on the checkout at `root`. */
export function inProject(context: Context, root: string): Context {
  const workspace = visit(context, root);
  return { ...context, workspace: () => workspace };
}
