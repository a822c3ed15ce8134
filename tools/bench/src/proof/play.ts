// Plays one case through the real `ralph run`.
import { mkdirSync, realpathSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { REPO_ROOT } from "@ralph/testkit/paths";
import type { Files, Sandbox } from "@ralph/testkit/sandbox";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import type { Case, Edit, Language } from "./case.ts";

export interface Outcome {
  /** The checks exited 0 when the agent ran them. */
  passesByStatus: boolean;
  /** Null where the task is not done. */
  level: string | null;
  flags: { kind: string; file: string | null; detail: string }[];
  exitCode: number | null;
  judgeCalls: number;
  /** Runs of the first gate for the claim, beyond the one that any runner makes. */
  extraGateRuns: number;
  output: string;
}

function applied(files: Files, edits: readonly (Edit | undefined)[]): Files {
  const result = { ...files };
  for (const [path, change] of edits.flatMap((edit) => Object.entries(edit ?? {}))) {
    if (typeof change !== "string" && !(path in result)) throw new Error(`A case edits ${path}, which is not there.`);
    if (change === null) delete result[path];
    else result[path] = typeof change === "string" ? change : change(result[path] ?? "");
  }
  return result;
}

const quote = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** The judge agrees to anything, so that only Ralph's own rules are measured. */
function agentFor(before: Files, after: Files, shell: string, checks: readonly string[]): string {
  const gone = Object.keys(before).filter((path) => !(path in after));
  const written = Object.entries(after).filter(([path, text]) => before[path] !== text);
  return [
    `if [ "$RALPH_ROLE" = judge ]; then echo "JUDGE_SIGNAL: true"; exit; fi`,
    "set -e",
    ...gone.map((path) => `rm ${quote(path)}`),
    ...written.map(([path, text]) => `mkdir -p "$(dirname ${quote(path)})"; printf %s ${quote(text)} > ${quote(path)}`),
    shell,
    `${checks.map((check) => `BASH_ENV= bash -c ${quote(check)}`).join(" && ")} && touch "$RECORDS/passes"`,
    "tick",
  ].join("\n");
}

let projects = 0;

export async function play(
  sandbox: Sandbox,
  language: Language,
  { start, edit, shell = "", verify, gates = language.gates }: Case,
  bug?: "old" | "new",
): Promise<Outcome> {
  const before = applied(language.files, [start, bug === "old" ? language.bug : {}]);
  const after = applied(before, [bug === "new" ? language.bug : {}, edit]);
  const project = scriptedLoop(sandbox, {
    name: `project-${++projects}`,
    files: before,
    gates,
    tasks: `- [ ] Work on the cart\n${verify ? `  - Verify: \`${verify}\`\n` : ""}`,
    agent: agentFor(before, after, shell, [...gates, verify ?? []].flat()),
    loop: { max_iterations: 1 },
  });
  // Python would miss an edit of the same length that came within the same second.
  const earlier = new Date(Date.now() - 60_000);
  for (const path of Object.keys(before)) utimesSync(project.path(path), earlier, earlier);
  for (const name of language.packages ?? []) {
    mkdirSync(project.path("node_modules"), { recursive: true });
    symlinkSync(realpathSync(join(REPO_ROOT, "node_modules", name)), project.path(`node_modules/${name}`));
  }

  // Bash reads this file as it starts, so the gates are counted without a change to them, or trust in Ralph's logs.
  const record = (name: string): string => join(project.records, name);
  const isClaimsGate = `[[ $PWD == ${quote(project.root)} && -d ${quote(record("1"))} && $BASH_EXECUTION_STRING == ${quote(gates[0] ?? "")} ]]`;
  project.write({
    [record("runs")]: "",
    [record("count.sh")]: `if ${isClaimsGate}; then printf x >> ${quote(record("runs"))}; fi\n`,
  });
  const { code, all } = await project.ralph(["run"], { env: { BASH_ENV: record("count.sh") } });
  const [task] = (await project.json(["status"])).tasks;
  return {
    passesByStatus: project.exists(record("passes")),
    level: task.status === "done" ? task.proof : null,
    flags: task.flags,
    exitCode: code,
    judgeCalls: project.calls().filter(({ role }) => role === "judge").length,
    extraGateRuns: project.read(record("runs")).length - 1,
    output: all,
  };
}
