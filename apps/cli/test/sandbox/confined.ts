import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createLoop } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";

export function addPrograms(context, { sandbox }, ...names) {
  for (const name of names) symlinkSync(requireProgram(context, name), join(sandbox.bin, name));
}

/** A loop in the sandbox. Its agent can write to $RECORDS, and `settings` are more lines of [sandbox]. */
export function confinedLoop(context, { write = [], settings = "", config = "", ...options } = {}) {
  const table = `[sandbox]\nenabled = true\nwrite = ${JSON.stringify(["../records-app", ...write])}\n${settings}`;
  const project = createLoop({ ...options, config: `${config}\n${table}` });
  addPrograms(context, project, "bwrap");
  return { ...project, noted: (name) => project.read(`../records-app/${name}`).trim() };
}

/** Bash that notes the names of those commands that succeed. */
export const trying = (note, commands) =>
  [
    `: > "$HOME/../records-app/${note}"`,
    ...Object.entries(commands).map(
      ([name, command]) => `( ${command} ) >/dev/null 2>&1 && echo ${name} >> "$HOME/../records-app/${note}" || true`,
    ),
  ].join("\n");

export const PLACEMENTS = [[[]], [["--parallel"]]];
