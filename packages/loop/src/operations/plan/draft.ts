import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { keepCopy } from "@ralph/core/state/saved-copy";
import { addCost } from "@ralph/core/state/schema";
import { oneLine } from "@ralph/core/system/text";
import type { TaskList } from "@ralph/core/task-list/task";
import type { Agents } from "../../agent/agents.ts";
import { addUsage, type Usage } from "../../agent/budget.ts";
import { inform, warn } from "../../events.ts";
import type { ExecContext } from "../../exec/executor.ts";
import type { Lifetime } from "../../exec/lifetime.ts";
import { compareFile } from "../../git/file-copies.ts";
import { withTreeUnchanged } from "../../git/read-only.ts";
import type { Backups } from "../../journal/backups.ts";
import { quoteTitles } from "../../tasks/edits-in-words.ts";
import type { OpenLane } from "../../workplace/workplace.ts";
import { checkPlan, type Plan } from "./check-plan.ts";

export interface PlanResult extends Plan {
  costUsd: number | null;
  /** The agent's last message. */
  said: string;
}

interface Planner {
  place: OpenLane;
  agents: Agents;
  lifetime: Lifetime;
  backups: Backups;
  /** `problems` are those of the last draft. */
  promptFor(list: TaskList, problems: readonly string[]): string;
}

const MOST_DRAFTS = 3;

export const trustedList = ({ ledger }: Pick<OpenLane, "ledger">): TaskList => ledger.read().list as TaskList;

/** Has the agent write into the list until that is a valid plan. */
export async function draftPlan(planner: Planner, context: ExecContext): Promise<PlanResult> {
  const { place, agents, promptFor } = planner;
  const { workspace, emit } = place;
  const log = `Its log is ${relative(workspace.root, context.recorder.logFile)}.`;
  let problems: string[] = [];
  for (let drafts = 1; ; drafts++) {
    const doing = drafts === 1 ? "planning" : `fixing its draft (try ${drafts} of ${MOST_DRAFTS})`;
    inform(emit, `${agents.pool.main.name} is ${doing}.`);
    const said = await askPlanner(planner, promptFor(trustedList(place), problems), context, log);
    const result = checkPlan(workspace.root, trustedList(place));
    if (!("problems" in result)) {
      if (result.remarked.length > 0)
        warn(emit, `A plan marks no task, so the mark on ${quoteTitles(result.remarked)} was undone.`);
      return { ...result, said, costUsd: agents.costUsd };
    }
    problems = result.problems;
    if (drafts === MOST_DRAFTS) {
      throw new RalphError(`The plan was still not valid after ${MOST_DRAFTS} tries: ${problems.join(" ")}`, {
        hint: `${said.trim() && `The agent said: ${oneLine(said, 400)}\n`}${log} Reword the description, or try another --agent.`,
      });
    }
    for (const problem of problems) warn(emit, problem);
  }
}

/** One call, with its cost booked and all but the list put back. Gives the agent's last message. */
async function askPlanner(planner: Planner, prompt: string, context: ExecContext, log: string): Promise<string> {
  const { place, agents, lifetime } = planner;
  const usage: Usage = { costUsd: null, tokens: 0 };
  const reply = await withSettingsUnchanged(planner, () =>
    withTreeUnchanged(place, { name: "plan", who: "The plan agent" }, () =>
      agents.ask({ role: "plan", prompt, account: { usage } }, context),
    ),
  ).finally(() =>
    place.ledger.update((draft) => {
      const { state } = draft;
      const earlier = typeof state.planning_cost_usd === "number" ? state.planning_cost_usd : null;
      state.planning_cost_usd = addCost(earlier, usage.costUsd);
      draft.spent = addUsage(draft.spent, usage);
    }),
  );
  if (!reply) {
    const reason = lifetime.control.stopReason ?? "max_runtime";
    const why = reason === "max_runtime" ? "The time limit was reached" : `The plan was ${reason}`;
    lifetime.ending ??= { reason, message: why };
    const { message, hint = "No task was added." } = lifetime.ending;
    throw new RalphError(`${message.replace(/\.$/, "")}.`, { hint });
  }
  const trouble = reply.timedOut ?? reply.failure?.message;
  if (trouble) throw new RalphError(`The planning agent failed: ${oneLine(trouble, 400)}`, { hint: log });
  return reply.finalText;
}

/** Git cannot show an edit to Ralph's settings where it ignores them. */
async function withSettingsUnchanged<T>({ place, backups }: Planner, action: () => Promise<T>): Promise<T> {
  const { workspace, checkout, emit } = place;
  const notes = backups.settings.map((path) => [path, checkout.copies.keep(path)] as const);
  const result = await action();
  for (const [path, note] of notes) {
    if (!note.hash || compareFile(path, note) !== "changed") continue;
    const [file, copy] = [relative(workspace.root, path), keepCopy(workspace, path, readFileSync(path))];
    checkout.copies.putBack(path, note);
    warn(emit, `The plan agent changed ${file}, which it may not. Undone; a copy is in ${copy}.`);
  }
  backups.sync();
  return result;
}
