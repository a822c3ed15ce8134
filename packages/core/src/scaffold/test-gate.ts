import { namesIn } from "../system/files.ts";
import { Folder } from "./toolchains/folder.ts";
import { readCommand } from "./toolchains/read-command.ts";

/** True where every gate is known to check only types or style. One that is not understood may be the tests. */
export function lacksTestGate(root: string, gates: readonly string[]): boolean {
  const folder = Folder.root(root, namesIn(root));
  const runs = gates.flatMap((gate) => readCommand(gate, folder).runs);
  return gates.length === 0 || (runs.length > 0 && runs.every(({ kind }) => kind === "lint" || kind === "typecheck"));
}
