import { resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { isGuidanceArtifact } from "@ralph/core/guidance/own-files";
import { newLoopId } from "@ralph/core/loops/presence";
import { EMPTY_LISTS } from "@ralph/core/scaffold/starter-files";
import { shortHash } from "@ralph/core/state/entries";
import { listIsGuarded, planNotes } from "@ralph/core/state/journal";
import { IN_PLACE } from "@ralph/core/state/lane";
import type { LedgerDraft } from "@ralph/core/state/ledger";
import { undoCrashedPlans, undoPlan } from "@ralph/core/state/undo-plan";
import { writeAtomic } from "@ralph/core/system/atomic-write";
import { ownIdentity } from "@ralph/core/system/process-identity";
import { clip, count, oneLine } from "@ralph/core/system/text";
import { addTask } from "@ralph/core/task-list/edit";
import { readListText } from "@ralph/core/task-list/folder-text";
import { listSource } from "@ralph/core/task-list/locate";
import { requireKnownFormat } from "@ralph/core/task-list/no-tasks";
import { parseTaskList } from "@ralph/core/task-list/parse";
import { formatOf } from "@ralph/core/task-list/problems";
import type { TaskList } from "@ralph/core/task-list/task";
import { AgentPool } from "../../agent/pool.ts";
import { Checkout } from "../../git/checkout.ts";
import { emptyLane, Lane } from "../../journal/lane.ts";
import { specs } from "../../prompt/project-context.ts";
import { openInPlace } from "../../run/open-lane.ts";
import { withRun } from "../../run/open-run.ts";
import { recoverProject } from "../../run/recover-project.ts";
import type { Surroundings } from "../../run/request.ts";
import { type OpenLane, withLog } from "../../workplace/workplace.ts";
import { withIdleCheckout } from "../idle-checkout.ts";
import { draftPlan, type PlanResult, trustedList } from "./draft.ts";
import { planPrompt } from "./plan-prompt.ts";

interface PlanRequest extends Surroundings {
  /** Null to plan from the specifications alone. */
  goal: string | null;
  /** From the root. It need not exist. */
  file: string;
}

/** Has the agent add tasks to the list. Where it throws, the list is as it was. */
export async function plan(request: PlanRequest): Promise<PlanResult> {
  const { workspace, config, goal, file } = request;
  if (goal === null && specs(request) === "") {
    const lack = `no description, and no .md file in ${config.files.specs_dir}`;
    throw new RalphError(`There is nothing to plan from: ${lack}.`, {
      hint: 'Say what you want built: ralph plan "Add a shopping cart", or ralph plan --desc-file idea.md',
    });
  }
  // A missing agent is refused here, before a list is started.
  new AgentPool(request);
  const say = (text: string | null): void => {
    if (text) request.listener({ type: "notice", level: "warning", text }, 0);
  };

  return withIdleCheckout(workspace, async () => {
    undoCrashedPlans(workspace).forEach(say);
    const loopId = newLoopId();
    try {
      return await planInCheckout(request, loopId);
    } finally {
      const left = planNotes.get(workspace, file);
      if (left?.loopId === loopId) say(undoPlan(workspace, left));
    }
  });
}

function planInCheckout(request: PlanRequest, loopId: string): Promise<PlanResult> {
  const { workspace, goal, file } = request;
  const source = listSource(workspace.root, file, request.config.files.prd_dialect);
  const path = resolve(workspace.root, file);
  const found = readListText(path);
  // A list that takes no new task refuses here, before anything is written or paid for.
  if (found?.trim() && !listIsGuarded(workspace, source))
    addTask(requireKnownFormat(parseTaskList(file, found, source)), { title: "A task" });
  const isNew = !found?.trim() && !listIsGuarded(workspace, source);
  const note = (text: string | null): void =>
    planNotes.put(workspace, { id: file, loopId, owner: ownIdentity(), text });
  if (isNew) {
    note(found);
    writeAtomic(path, EMPTY_LISTS[formatOf(file)]);
  }
  const label = `Plan: ${oneLine(goal ?? "what the specifications ask for")}`;
  return withRun(request, { source, prompt: null, loopId, primary: true, label }, async (run) => {
    const { ledger, agents, lifetime, prompts, steering, guards } = run;
    await recoverProject(run);
    const noteTrusted = (): void => {
      const list = trustedList(run);
      if (!isNew || list.tasks.length > 0) note(list.text);
    };
    noteTrusted();
    const lane = new Lane(workspace, emptyLane(IN_PLACE, workspace.root, source));
    const { place } = openInPlace(run, { lane });
    const promptFor = (list: TaskList, problems: readonly string[]): string =>
      planPrompt(prompts, { directions: steering.directions(), list, goal, problems });
    const planner = { place: forPlanning(place, file), agents, lifetime, backups: guards.backups, promptFor };
    // The user may add a task meanwhile, and a failed plan must not take it along.
    const result = await withLog(place, "plan", (context) => draftPlan(planner, context)).finally(noteTrusted);
    await ledger.update((draft) => {
      writeAtomic(path, result.list.text);
      draft.trustList(result.list);
      rememberPlan(draft, result, goal, request.config.prompt.max_introduction_chars);
      planNotes.remove(workspace, file);
    });
    lifetime.ending = { reason: "completed", message: `Planned ${count(result.added.length, "task")}` };
    return result;
  });
}

/** For the prompts of the tasks that it added. Plans whose tasks are all done are forgotten. */
function rememberPlan(
  { state, entries }: LedgerDraft,
  { added, said }: PlanResult,
  goal: string | null,
  room: number,
): void {
  const id = shortHash(`${goal}${said}`);
  for (const { task, record } of entries) if (added.some((other) => other.id === task.id)) record.plan = id;
  const records = [
    ...entries.map(({ record }) => record),
    ...Object.values(state.other_sources).flatMap(Object.values),
  ];
  const plans = { ...state.plans, [id]: { goal: clip(goal ?? "", room), assumptions: clip(said.trim(), room) } };
  state.plans = Object.fromEntries(
    Object.entries(plans).filter(([key]) => records.some(({ plan, completed }) => plan === key && !completed)),
  );
}

/** A builder may edit specs and notes in .ralph/. A planner may not, so here they count as the project's files. */
function forPlanning(place: OpenLane, file: string): OpenLane {
  const { dir, own, copies } = place.checkout;
  const has = (path: string): boolean => path === file || path === ".ralph/state.json" || isGuidanceArtifact(path);
  return { ...place, checkout: new Checkout(dir, { ...own, has }, copies) };
}
