import type { Entry } from "@ralph/core/state/entries";
import type { Ledger, LedgerDraft } from "@ralph/core/state/ledger";
import { markBlocked } from "@ralph/core/state/outcomes";
import type { PullRequestRecord } from "@ralph/core/state/remote";
import { count } from "@ralph/core/system/text";
import type { Emit, RunEvent } from "../../events.ts";
import type { Project } from "../../project.ts";
import { refOf } from "../../tasks/entries.ts";
import { progressIn } from "../../tasks/progress.ts";
import type { Repair } from "./assess.ts";
import { tasksOf } from "./records.ts";

type State = Extract<RunEvent, { type: "pull_request" }>["state"];

export interface Books extends Project {
  ledger: Ledger;
  emit: Emit;
}

/** One pull request's entry in the ledger, and its tasks. It always reads what the ledger holds now. */
export class Request {
  readonly branch: string;
  readonly books: Books;

  constructor(books: Books, branch: string) {
    this.books = books;
    this.branch = branch;
  }

  get record(): Readonly<PullRequestRecord> {
    return this.books.ledger.read().state.pull_requests?.[this.branch] as PullRequestRecord;
  }

  get tasks(): Entry[] {
    return tasksOf(this.books.ledger.read(), this.branch);
  }

  /** Its tasks that are open, and with no agent. */
  get waiting(): Entry[] {
    return this.tasks.filter(({ task, record }) => task.status === "open" && record.submission?.waits);
  }

  async update(change: (record: PullRequestRecord, tasks: Entry[], draft: LedgerDraft) => unknown): Promise<void> {
    await this.books.ledger.update((draft) =>
      change(draft.state.pull_requests?.[this.branch] as PullRequestRecord, tasksOf(draft, this.branch), draft),
    );
  }

  note(facts: Partial<PullRequestRecord>): Promise<void> {
    return this.update((record) => Object.assign(record, facts));
  }

  announce(state: State, detail: string | null = null): void {
    const { number, url } = this.record;
    if (number !== null && url !== null)
      this.books.emit({ type: "pull_request", tasks: this.tasks.map(refOf), number, url, state, detail });
  }

  async waitFor(what: string): Promise<void> {
    if (what === this.record.waits_for) return;
    await this.note({ waits_for: what });
    this.announce("waiting", what);
  }

  /** `also` is done in the same step. `saved` is the branch from which a task starts when it is answered. */
  async block(
    entries: readonly Entry[],
    reason: string,
    saved: string | null,
    also?: Parameters<Request["update"]>[0],
  ): Promise<void> {
    const { ledger, emit } = this.books;
    await this.update((record, tasks, draft) => {
      also?.(record, tasks, draft);
      for (const entry of entries) markBlocked(draft, entry.record.key, reason, saved);
    });
    const { url } = this.record;
    for (const entry of entries) {
      const news = {
        reason: url ? `${reason} (${url})` : reason,
        branch: null,
        files: [],
        progress: progressIn(ledger),
      };
      emit({ type: "task_blocked", task: refOf(entry), ...news });
    }
  }

  /** Gives the newest task back to an agent, for an ordinary iteration on the request's branch. */
  async sendBack({ reason, feedback, seen }: Repair): Promise<void> {
    const last = this.waiting.at(-1);
    if (!last) return;
    const reopen = (request: PullRequestRecord, tasks: Entry[]): void => {
      const { record } = tasks.find((entry) => entry.record.key === last.record.key) ?? {};
      if (!record?.submission) return;
      request.seen.push(...seen);
      Object.assign(record.submission, { waits: false, stacks: undefined, feedback });
      // As for any task that is sent back, every gate runs, and no new test is demanded.
      Object.assign(record, { broke: [], failure: { reason, output: "" } });
    };
    const { attempts, iterations } = last.record;
    const { max_attempts_per_task, max_iterations_per_task } = this.books.config.loop;
    if (attempts >= max_attempts_per_task || iterations >= max_iterations_per_task)
      return this.block([last], `${reason}, and it has had its ${count(attempts, "attempt")}`, null, reopen);
    await this.update(reopen);
    this.announce("repairing", reason);
  }
}
