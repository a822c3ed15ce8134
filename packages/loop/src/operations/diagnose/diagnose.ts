import { existsSync } from "node:fs";
import { resolve } from "node:path";
import type { LoadedConfig } from "@ralph/core/config/load";
import { configSchema } from "@ralph/core/config/schema";
import { foreignLoop } from "@ralph/core/loops/registry";
import { Ledger } from "@ralph/core/state/ledger";
import { findSource } from "@ralph/core/state/status";
import { orProblem } from "@ralph/core/system/problems";
import { findTaskList } from "@ralph/core/task-list/locate";
import type { Environment } from "../../project.ts";
import { collect, type Finding, findingOf, ok } from "./finding.ts";
import { checkDisk, checkLocks, checkWorktrees, describeWorktrees } from "./leftovers.ts";
import { checkList, checkState, describeState } from "./records.ts";
import { checkAgents, checkConfig, checkGates, checkGit, checkSandbox } from "./setup.ts";

interface DiagnoseRequest extends Omit<Environment, "config" | "configFiles"> {
  /** Throws for a broken file, which is then a finding like any other. */
  readConfig(): LoadedConfig;
  signal: AbortSignal;
  listFile?: string;
  testGates: boolean;
  fix: boolean;
}

export interface Diagnosis extends Pick<Finding, "message" | "hint"> {
  area: string;
  level: Finding["level"] | "fixed";
  fixable: boolean;
}

/** Looks a project over. Without `fix` it changes nothing, beyond what the gates do when they are run. */
export async function diagnose(request: DiagnoseRequest): Promise<Diagnosis[]> {
  const mayFix = request.fix && !foreignLoop(request.workspace.projectRoot);
  const results: Diagnosis[] = [];
  for (const [area, check] of Object.entries(checksFor(request))) {
    let findings = await collect(...check);
    const tried = findings.filter(({ fix }) => mayFix && fix);
    const failures: Finding[] = [];
    for (const { fix } of tried) {
      try {
        await fix?.();
      } catch (thrown) {
        failures.push(findingOf(thrown));
      }
    }
    // Only a second look can say that a problem is gone.
    if (tried.length > 0) findings = [...(await collect(...check)), ...failures];
    for (const { message } of tried.filter((old) => !findings.some((now) => now.message === old.message)))
      results.push({ area, level: "fixed", message, hint: null, fixable: false });
    for (const { fix, ...finding } of findings) results.push({ area, ...finding, fixable: fix !== undefined });
  }
  return results;
}

function checksFor(request: DiagnoseRequest): Record<string, Parameters<typeof collect>> {
  const { workspace, listFile, readConfig } = request;
  const { root } = workspace;
  const unlessBroken = <T>(read: () => T): T | null => orProblem(root, [], read);
  const loaded = unlessBroken(readConfig);
  const config = loaded?.config ?? configSchema.parse({});
  const project = { ...request, config, configFiles: loaded?.files ?? [] };
  const open = (): Ledger => new Ledger(workspace, findSource(workspace, config.files, listFile));
  const soundLedger = (): Ledger | null =>
    unlessBroken(() => {
      const ledger = open();
      ledger.read();
      return ledger;
    });
  const hasPromptOnly = (): boolean =>
    !listFile &&
    !findTaskList(root, config.files.prd) &&
    Boolean(config.loop.prompt || existsSync(resolve(root, config.loop.prompt_file)));
  return {
    git: [() => checkGit(project, unlessBroken(open)?.source)],
    config: [() => checkConfig(project, () => loaded ?? readConfig())],
    // With a broken config, the defaults would name the wrong agent and no gates.
    ...(config.sandbox.enabled && { sandbox: [() => checkSandbox(project)] }),
    ...(loaded && { agents: [() => checkAgents(project)], gates: [() => checkGates(project, request.testGates)] }),
    tasks: [
      () => (hasPromptOnly() ? [ok("no list, so a run works on the project's prompt")] : checkList(project, open())),
    ],
    state: [() => checkState(project, soundLedger()), () => describeState(project)],
    locks: [() => checkLocks(project), () => "none is held, and no loop is running"],
    worktrees: [() => checkWorktrees(project), () => describeWorktrees(project)],
    disk: [() => checkDisk(project)],
  };
}
