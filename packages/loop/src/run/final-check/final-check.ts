import type { Entry } from "@ralph/core/state/entries";
import { markSentBack } from "@ralph/core/state/outcomes";
import { oneLine } from "@ralph/core/system/text";
import { joinFailures } from "../../checks/pipeline.ts";
import { warn } from "../../events.ts";
import { gistOf } from "../../exec/excerpt.ts";
import { faultWithin } from "../../prompt/sections.ts";
import { type Workplace, withLog } from "../../workplace/workplace.ts";
import { goodTip } from "../../workplace/worktree/good-tip.ts";
import type { Run } from "../run.ts";
import { type Breakage, examineBranch } from "./examine.ts";
import { Stopped } from "./trials.ts";

/** How often one task is sent back. Each time it has all of its attempts. */
const MOST_REPAIRS = 2;
const KEPT_OUTPUT_BYTES = 8000;

const nameOf = ({ task }: Entry): string => `task ${task.id} (${oneLine(task.title, 60)})`;

function describe({ result: { command, output }, victim }: Breakage): string {
  const fault = `\`${oneLine(command, 120)}\` fails on a clean checkout: ${oneLine(gistOf(output), 160).replace(/\.$/, "")}`;
  return victim
    ? `broke ${nameOf(victim)}, whose check ${fault}`
    : `broke a gate, though perhaps not in this folder. ${fault}`;
}

/** Ends a run with its checks on a clean checkout, and sends back the tasks that have broken any. */
export class FinalCheck {
  readonly #run: Pick<Run, "workspace" | "ledger" | "gates">;
  readonly #place: Workplace;
  readonly #branch: string;
  readonly #since: string;
  /** The key of the task that each commit was made for, also of those that a repair has since followed. */
  readonly #owners = new Map<string, string>();
  readonly #repairs: string[] = [];
  /** False from a stop in the middle of it. */
  isComplete = true;
  /** What is still broken, where no agent is going to mend it. */
  verdict: string | null = null;

  /** It is about the tasks that were done after `since`. */
  constructor(run: Pick<Run, "workspace" | "ledger" | "gates">, place: Workplace, branch: string, since: string) {
    this.#run = run;
    this.#place = place;
    this.#branch = branch;
    this.#since = since;
  }

  /** True where a task was sent back, so that there is work again. */
  async run(): Promise<boolean> {
    const { workspace, ledger, gates } = this.#run;
    const tasks = ledger
      .read()
      .entries.filter(
        ({ task, record }) => task.status === "done" && record.commit && (record.completed_at ?? "") >= this.#since,
      );
    const isNew = tasks.some(({ record }) => !this.#owners.has(record.commit ?? ""));
    const tip = isNew && (await goodTip(workspace, this.#branch));
    if (!tip) return false;
    // Of tasks that share a commit, the one that was worked on answers for it.
    for (const { record } of tasks.toSorted((a, b) => a.record.attempts - b.record.attempts))
      this.#owners.set(record.commit ?? "", record.key);

    const branch = { name: this.#branch, tip, tasks, taskCommits: new Set(this.#owners.keys()), gates };
    try {
      const broken = await withLog(this.#place, "final", (context) => examineBranch(this.#place, branch, context));
      return await this.#sendBack(broken, tasks);
    } catch (error) {
      if (!(error instanceof Stopped)) throw error;
      this.isComplete = false;
      return false;
    }
  }

  async #sendBack(broken: readonly Breakage[], tasks: readonly Entry[]): Promise<boolean> {
    const { emit } = this.#place;
    const repairsBefore = this.#repairs.length;
    this.verdict = null;
    for (const commit of new Set(broken.map((each) => each.commit))) {
      const its = broken.filter((each) => each.commit === commit);
      const key = this.#owners.get(commit);
      const culprit = this.#run.ledger.read().entries.find(({ record }) => record.key === key);
      const failure = joinFailures(
        its.map((each) => ({
          reason: `its commit ${commit.slice(0, 7)} ${describe(each)}`,
          output: `$ ${each.result.command}\n${faultWithin(each.result.output, KEPT_OUTPUT_BYTES)}`,
        })),
      );
      const news = `${culprit ? `T${nameOf(culprit).slice(1)}` : `The commits up to ${commit.slice(0, 7)}, which are no task's,`} ${its.map(describe)[0]}`;
      const mayRepair = this.#repairs.filter((other) => other === key).length < MOST_REPAIRS;
      if (!culprit || !failure || !mayRepair || !tasks.some(({ record }) => record.key === key)) {
        this.verdict ??= news;
        continue;
      }
      warn(emit, `${news}. It goes back to an agent.`);
      const broke = its.flatMap(({ result, victim }) =>
        victim ? { command: result.command, task: nameOf(victim) } : [],
      );
      await this.#run.ledger.update((draft) => markSentBack(draft, culprit.record.key, broke, failure));
      this.#repairs.push(culprit.record.key);
    }
    return this.#repairs.length > repairsBefore;
  }
}
