import type { Config } from "@ralph/core/config/schema";
import type { Workspace } from "@ralph/core/workspace";
import { type ExecContext, sideRuns } from "../../exec/executor.ts";
import { withGateSlot } from "../../exec/gate-slots.ts";
import { type CommandResult, runShellCommand } from "../../exec/shell-command.ts";
import type { Edits } from "../../git/changed-files.ts";
import { mayBeBuilt } from "../../git/ignored-kinds.ts";
import { withTreeUnchanged } from "../../git/read-only.ts";
import { AS_BEFORE, canSwap, type StandIns, withStandIns } from "../../git/swap.ts";
import { reflogStamp } from "../../git/tree-watch.ts";
import { type Change, CUT_SHORT, type Interruption, MOVED } from "../pipeline.ts";

/** Ends a proof early. */
export class Interrupted extends Error {
  readonly why: Interruption;

  constructor(why: Interruption) {
    super(why);
    this.why = why;
  }
}

const PURPOSES = {
  "old-code": "the new checks on the old code",
  "old-checks": "the old checks on the new code",
  "no-ignored": "the checks without the files that git ignores",
  before: "the gates as they were before the task",
  rebuild: "the checks again, to build the new code",
};

interface Trial {
  purpose: keyof typeof PURPOSES;
  standIns: StandIns;
  commands: readonly CommandResult[];
  /** True for a result that makes the remaining commands needless. */
  settles?(result: CommandResult): boolean;
}

/** Runs a change's checks again, with other versions of some of its files. */
export class Comparison {
  readonly #project: { workspace: Workspace; config: Config };
  readonly #change: Change;
  readonly #edits: Edits;
  readonly #context: ExecContext;
  /** Every check as it ran on the change itself. */
  readonly results: readonly CommandResult[];
  #before: Promise<CommandResult[] | null> | undefined;
  /** The last to run did so on other code. */
  #staleBuild: readonly CommandResult[] = [];

  constructor(
    project: { workspace: Workspace; config: Config },
    change: Change,
    edits: Edits,
    context: ExecContext,
    results: readonly CommandResult[],
  ) {
    this.#project = project;
    this.#change = change;
    this.#edits = edits;
    this.#context = context;
    this.results = results;
  }

  /** Whether one check may use what another has built. Git does not see that, so it is not exchanged. */
  async hasBuildOutput(): Promise<boolean> {
    const { checkout } = this.#change;
    const { ignored } = await checkout.status({ fresh: true });
    return ignored.some((path) => mayBeBuilt(path) && !checkout.own.has(path));
  }

  /** Null where the files cannot be exchanged. */
  async run({ purpose, standIns, commands, settles }: Trial): Promise<CommandResult[] | null> {
    const { checkout, lane } = this.#change;
    const { emit } = this.#context;
    if (!canSwap(checkout.dir, standIns)) return null;
    emit({ type: "check_started", kind: "proof", command: PURPOSES[purpose] });
    const results: CommandResult[] = [];
    const runAll = async (context: ExecContext): Promise<boolean> => {
      const reflog = reflogStamp(checkout.dir);
      for (const command of commands) {
        const result = await runShellCommand(sideRuns(context, purpose), command, this.#project.config);
        results.push(result);
        if (result.cutShort || settles?.(result)) break;
      }
      return reflogStamp(checkout.dir) !== reflog;
    };
    const place = { workspace: this.#project.workspace, checkout, lane, emit };
    const watcher = { name: "proof", who: `Running ${PURPOSES[purpose]}`, ownFiles: this.#edits.paths };
    const usedGit = await withGateSlot(this.#context, (inSlot) =>
      withTreeUnchanged(place, watcher, () =>
        withStandIns(place, this.#edits.baseline, standIns, () => runAll(inSlot)),
      ),
    );
    if (results.some(({ cutShort }) => cutShort)) throw new Interrupted(CUT_SHORT);
    if (usedGit && this.#change.claim) throw new Interrupted(MOVED);
    this.#staleBuild = purpose === "old-code" || purpose === "before" ? commands.slice(0, results.length) : [];
    return results;
  }

  /** A gate as it does on the baseline itself, here and now. Run only to confirm what a remembered result suggests. */
  async before(command: string): Promise<CommandResult | undefined> {
    const standIns = new Map(this.#edits.paths.map((path) => [path, AS_BEFORE] as const));
    const commands = this.results.filter(({ kind }) => kind === "gate");
    this.#before ??= this.run({ purpose: "before", standIns, commands });
    return (await this.#before)?.find((result) => result.command === command);
  }

  /** Leaves nothing behind that was built from the old code, for a commit hook or the user to run. */
  async rebuild(): Promise<CommandResult[]> {
    if (this.#staleBuild.length === 0 || !(await this.hasBuildOutput())) return [];
    return (await this.run({ purpose: "rebuild", standIns: new Map(), commands: this.#staleBuild })) ?? [];
  }
}
