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
import { attempt, type Finding, findingOf, ok } from "./finding.ts";
import { checkDisk, checkLocks, checkWorktrees } from "./leftovers.ts";
import { checkList, checkState } from "./records.ts";
import { checkAgents, checkConfig, checkGates, checkGit } from "./setup.ts";

interface DiagnoseRequest extends Omit<Environment, "config" | "configFiles"> {
  /** Throws for a broken file, which is then a finding like any other. */
  readConfig(): LoadedConfig;
  signal: AbortSignal;
  listFile?: string;
  testGates: boolean;
  fix: boolean;
}

export interface Diagnosis {
  area: string;
  level: Finding["level"] | "fixed";
  message: string;
  hint: string | null;
  fixable: boolean;
}

type Check = () => Finding[] | Promise<Finding[]>;

/** Looks a project over. Without `fix` it changes nothing, beyond what the gates do when they are run. */
export async function diagnose(request: DiagnoseRequest): Promise<Diagnosis[]> {
  const mayFix = request.fix && !foreignLoop(request.workspace.projectRoot);
  const results: Diagnosis[] = [];
  for (const [area, check] of Object.entries(checksFor(request))) {
    let findings = await attempt(check);
    const tried = mayFix ? findings.flatMap((finding) => (finding.level !== "ok" && finding.fix ? finding : [])) : [];
    const failures: Finding[] = [];
    for (const { fix } of tried)
      await Promise.resolve()
        .then(fix)
        .catch((thrown) => failures.push(findingOf(thrown)));
    // Only a second look can say that a problem is gone.
    if (tried.length > 0) findings = [...(await attempt(check)), ...failures];
    for (const { message } of tried) {
      if (!findings.some((finding) => finding.message === message))
        results.push({ area, level: "fixed", message, hint: null, fixable: false });
    }
    for (const finding of findings) {
      const { hint = null, fix = null } = finding.level === "ok" ? {} : finding;
      results.push({ area, level: finding.level, message: finding.message, hint, fixable: fix !== null });
    }
  }
  return results;
}

function checksFor(request: DiagnoseRequest): Record<string, Check> {
  const { workspace, listFile, readConfig } = request;
  const { root } = workspace;
  const loaded = orProblem(root, [], readConfig);
  const config = loaded?.config ?? configSchema.parse({});
  const environment = { ...request, config, configFiles: loaded?.files ?? [] };
  const openLedger = (): Ledger =>
    new Ledger(workspace, findSource(workspace, { listFile, configured: config.files.prd }));
  const soundLedger = (): Ledger | null =>
    orProblem(root, [], () => {
      const ledger = openLedger();
      ledger.read();
      return ledger;
    });
  const hasPromptOnly = (): boolean =>
    !listFile &&
    !findTaskList(root, config.files.prd) &&
    Boolean(config.loop.prompt || existsSync(resolve(root, config.loop.prompt_file)));
  return {
    git: () =>
      checkGit(
        environment,
        orProblem(root, [], () => openLedger().source),
      ),
    config: () => checkConfig(environment, readConfig),
    // With a broken config, the defaults would name the wrong agent and no gates.
    ...(loaded && {
      agents: () => checkAgents(environment),
      gates: () => checkGates(environment, request.testGates),
    }),
    tasks: () =>
      hasPromptOnly() ? [ok("no list, so a run works on the project's prompt")] : checkList(environment, openLedger()),
    state: () => checkState(environment, soundLedger()),
    locks: () => checkLocks(environment),
    worktrees: () => checkWorktrees(environment),
    disk: () => checkDisk(environment),
  };
}
