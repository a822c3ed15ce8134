import { readFileSync } from "node:fs";
import { relative, resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { isGuidanceArtifact } from "@ralph/core/guidance/own-files";
import { newLoopId } from "@ralph/core/loops/presence";
import { EMPTY_LISTS } from "@ralph/core/scaffold/starter-files";
import { listIsGuarded } from "@ralph/core/state/journal";
import { addCost } from "@ralph/core/state/schema";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { unlessMissing } from "@ralph/core/system/errno";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { count, oneLine } from "@ralph/core/system/text";
import { formatOf } from "@ralph/core/task-list/problems";
import type { TaskList } from "@ralph/core/task-list/task";
import { consult } from "../../agent/consult.ts";
import { AgentPool } from "../../agent/pool.ts";
import { type Tab, withTab } from "../../agent/spending.ts";
import { inform, warn } from "../../events.ts";
import type { Bench } from "../../exec/shell-command.ts";
import { Checkout } from "../../git/checkout.ts";
import { compareFile } from "../../git/file-copies.ts";
import { withTreeUnchanged } from "../../git/read-only.ts";
import { keepCopy } from "../../journal/saved-copy.ts";
import { specs } from "../../prompt/project-context.ts";
import type { Surroundings } from "../../request.ts";
import { withRun } from "../../run/open-run.ts";
import type { Run, Site } from "../../run/run.ts";
import { inPlaceLane, onErrand, openSite } from "../../run/site.ts";
import { recoverProject } from "../../run/start.ts";
import { quoteTitles } from "../../tasks/edits-in-words.ts";
import { planNotes, undoCrashedPlans, undoPlan } from "../../tasks/undo-plan.ts";
import { withIdleCheckout } from "../idle-checkout.ts";
import { checkPlan, type Plan } from "./check-plan.ts";
import { planPrompt } from "./plan-prompt.ts";

export interface PlanRequest extends Surroundings {
  /** Null to plan from the specifications alone. */
  goal: string | null;
  /** From the root. It need not exist. */
  file: string;
}

export interface PlanResult extends Plan {
  costUsd: number | null;
  /** The agent's last message. */
  said: string;
}

const MOST_DRAFTS = 3;

/** Has the agent add tasks to the list. Where it throws, the list is as it was. */
export async function plan(request: PlanRequest): Promise<PlanResult> {
  const { workspace, config, goal, file } = request;
  if (goal === null && specs(request) === "") {
    throw new RalphError(
      `There is nothing to plan from: no description, and no .md file in ${config.files.specs_dir}.`,
      {
        hint: 'Say what you want built: ralph plan "Add a shopping cart", or ralph plan --desc-file idea.md',
      },
    );
  }
  new AgentPool(request);
  const say = (text: string | null): void => {
    if (text) request.listener({ type: "notice", level: "warning", text }, 0);
  };

  return withIdleCheckout(workspace, async () => {
    undoCrashedPlans(workspace).forEach(say);
    const source = { kind: "list", file } as const;
    const path = resolve(workspace.root, file);
    const found = unlessMissing(() => readFileSync(path, "utf8"));
    const isNew = !found?.trim() && !listIsGuarded(workspace, source);
    const loopId = newLoopId();
    const note = (text: string | null): void =>
      planNotes.put(workspace, { id: file, loopId, owner: ownIdentity(), text });
    const label = `Plan: ${oneLine(goal ?? "what the specifications ask for")}`;
    try {
      if (isNew) {
        note(found);
        writeAtomic(path, EMPTY_LISTS[formatOf(file)]);
      }
      const opening = {
        source,
        prompt: null,
        loopId,
        primary: true,
        placement: "in-place",
        label,
      } as const;
      return await withRun(request, opening, async (run) => {
        await recoverProject(run);
        const noteTrusted = (): void => {
          const list = trustedList(run);
          if (!isNew || list.tasks.length > 0) note(list.text);
        };
        noteTrusted();
        // The user may add a task meanwhile, and a failed plan must not take it along.
        const result = await onErrand(planningSite(run, file), "plan", (bench) => draftPlan(bench, goal)).finally(
          noteTrusted,
        );
        await run.ledger.update((draft) => {
          writeAtomic(path, result.list.text);
          draft.trustList(result.list);
          planNotes.remove(workspace, file);
        });
        run.ending = { reason: "completed", message: `Planned ${count(result.added.length, "task")}` };
        return result;
      });
    } finally {
      const left = planNotes.get(workspace, file);
      if (left?.loopId === loopId) say(undoPlan(workspace, left));
    }
  });
}

const trustedList = ({ ledger }: Run): TaskList => ledger.read().list as TaskList;

/** A builder may edit specs and notes in .ralph/. A planner may not, so here they count as the project's files. */
function planningSite(run: Run, file: string): Site {
  const site = openSite(run, inPlaceLane(run));
  const has = (path: string): boolean => path === file || path === ".ralph/state.json" || isGuidanceArtifact(path);
  return { ...site, checkout: new Checkout(site.checkout.dir, { ...site.checkout.own, has }, run.copies) };
}

async function draftPlan(bench: Bench, goal: string | null): Promise<PlanResult> {
  const { run, emit } = bench.site;
  let problems: string[] = [];
  for (let drafts = 1; ; drafts++) {
    inform(
      emit,
      `${run.agents.main.name} is ${drafts === 1 ? "planning" : `fixing its draft (try ${drafts} of ${MOST_DRAFTS})`}.`,
    );
    const said = await askPlanner(bench, planPrompt(run, trustedList(run), goal, problems));
    const result = checkPlan(run.workspace.root, trustedList(run));
    if (!("problems" in result)) {
      if (result.remarked.length > 0)
        warn(emit, `A plan marks no task, so the mark on ${quoteTitles(result.remarked)} was undone.`);
      return { ...result, said, costUsd: run.costUsd };
    }
    problems = result.problems;
    if (drafts === MOST_DRAFTS) {
      throw new RalphError(`The plan was still not valid after ${MOST_DRAFTS} tries: ${problems.join(" ")}`, {
        hint: `${said.trim() && `The agent said: ${oneLine(said, 400)}\n`}Its log is ${logOf(bench)}. Reword the description, or try another --agent.`,
      });
    }
    for (const problem of problems) warn(emit, problem);
  }
}

const logOf = ({ site, recorder }: Bench): string => relative(site.run.workspace.root, recorder.logFile);

/** One call, with its cost booked and all but the list put back. Gives the agent's last message. */
async function askPlanner(bench: Bench, prompt: string): Promise<string> {
  const { site, env, recorder } = bench;
  const { run } = site;
  const tab: Tab = { costUsd: null, tokens: 0 };
  const result = await withSettingsUnchanged(site, () =>
    withTreeUnchanged(site, "plan", () => consult(site, { role: "plan", prompt, env, recorder, tab })),
  ).finally(() =>
    run.ledger.update((draft) => {
      const { state } = draft;
      const earlier = typeof state.planning_cost_usd === "number" ? state.planning_cost_usd : null;
      state.planning_cost_usd = addCost(earlier, tab.costUsd);
      draft.spent = withTab(draft.spent, tab);
    }),
  );
  if (!result) {
    const reason = run.control.stopReason ?? "max_runtime";
    run.ending ??= {
      reason,
      message: reason === "max_runtime" ? "The time limit was reached" : `The plan was ${reason}`,
    };
    throw new RalphError(`${run.ending.message.replace(/\.$/, "")}.`, {
      hint: run.ending.hint ?? "No task was added.",
    });
  }
  const trouble = result.timedOut ?? result.failure?.message;
  if (trouble)
    throw new RalphError(`The planning agent failed: ${oneLine(trouble, 400)}`, {
      hint: `Its log is ${logOf(bench)}.`,
    });
  return result.finalText;
}

/** Git cannot show an edit to Ralph's settings where it ignores them. */
async function withSettingsUnchanged<T>({ run, emit }: Site, action: () => Promise<T>): Promise<T> {
  const notes = run.settings.files.settings.map((path) => [path, run.copies.keep(path)] as const);
  const result = await action();
  for (const [path, note] of notes) {
    if (!note.hash || compareFile(path, note) !== "changed") continue;
    const copy = keepCopy(run.ledger, path, readFileSync(path));
    run.copies.putBack(path, note);
    warn(
      emit,
      `The plan agent changed ${relative(run.workspace.root, path)}, which it may not. Undone; a copy is in ${copy}.`,
    );
  }
  run.backups.tend();
  return result;
}
