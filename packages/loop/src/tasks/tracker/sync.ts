import { type Entry, shortHash } from "@ralph/core/state/entries";
import type { Ledger } from "@ralph/core/state/ledger";
import { markAnswered } from "@ralph/core/state/outcomes";
import type { IssueRecord } from "@ralph/core/state/remote";
import { storePath } from "@ralph/core/state/store";
import { withLockInTurn } from "@ralph/core/system/lock-in-turn";
import { Refused } from "@ralph/forge/errors";
import { type Emit, inform, warn } from "../../events.ts";
import { quoteTitles } from "../edits-in-words.ts";
import { entryIn, findEntry } from "../entries.ts";
import { planMirror, writeMirror } from "./mirror.ts";
import { isAsking, noteOn, STARTED } from "./notes.ts";
import type { Tracked, Tracker } from "./tracker.ts";

const REFUSAL_HOLDS_MS = 5 * 60_000;

/** Keeps the ledger and a tracker in step. It works from what both say now, so a pass that was cut off is simply repeated. */
export class TrackerSync {
  readonly #tracker: Tracker;
  readonly #ledger: Ledger;
  readonly #emit: Emit;
  readonly #followRequests: () => Promise<unknown>;
  /** Tasks whose claim the tracker has refused, and until when they are left alone. */
  readonly #refused = new Map<string, number>();
  /** Why issues with the label are no tasks, as of the last reading. */
  passedOver: string[] = [];

  /** `followRequests` books the pull requests that were merged. */
  constructor(tracker: Tracker, ledger: Ledger, emit: Emit, followRequests: () => Promise<unknown>) {
    this.#followRequests = followRequests;
    this.#tracker = tracker;
    this.#ledger = ledger;
    this.#emit = emit;
  }

  pass(): Promise<void> {
    return this.#alone(async () => {
      await this.#read();
      const claimed = this.#ledger.read().entries.filter(({ record }) => record.issue?.claimed);
      for (const { record } of claimed) await this.#takeAnswer(record.key);
      for (const { record } of claimed) await this.#report(record.key);
      // Seen closed at once, an issue counts as reopened whenever it is next seen open.
      if (claimed.some(({ task }) => task.status === "done")) await this.#read();
    });
  }

  /** Tells the tracker what has changed here, and reads nothing. */
  tell(): Promise<void> {
    return this.#alone(async () => {
      for (const { record } of this.#ledger.read().entries) if (record.issue?.claimed) await this.#report(record.key);
    });
  }

  claim(key: string): Promise<boolean> {
    return this.#alone(async () => {
      const entry = findEntry(this.#ledger, key);
      if (entry?.task.status !== "open" || entry.record.issue?.claimed) return entry !== undefined;
      if (await this.#tracker.claim(entry.task.id, STARTED).catch(this.#orWarn(entry))) {
        await this.#note(key, { claimed: true, told: shortHash(STARTED) });
        return true;
      }
      this.#refused.set(entry.task.id, Date.now() + REFUSAL_HOLDS_MS);
      await this.#read();
      return false;
    });
  }

  #alone<T>(action: () => Promise<T>): Promise<T> {
    return withLockInTurn(storePath(this.#ledger.workspace, "tracker"), action);
  }

  /** One issue that takes no change, such as a locked one, must not end the run. */
  #orWarn({ task }: Entry): (error: unknown) => false {
    return (error) => {
      if (!(error instanceof Refused) || error.status === 401) throw error;
      warn(this.#emit, `Issue ${task.id}: ${error.message}`);
      return false;
    };
  }

  #note(key: string, facts: Partial<IssueRecord>): Promise<unknown> {
    return this.#ledger.update(({ entries }) => Object.assign(entryIn(entries, key)?.record.issue ?? {}, facts));
  }

  async #read(): Promise<void> {
    const ledger = this.#ledger;
    const known = ledger.read().entries.map(({ task, record }) => ({
      id: task.id,
      isDone: task.status === "done",
      approval: record.issue?.approval,
    }));
    const tracked = (await this.#tracker.read(known)).map((each): Tracked => {
      const isTaken = each.state === "open" && Date.now() < (this.#refused.get(each.id) ?? 0);
      if (!isTaken) this.#refused.delete(each.id);
      return isTaken ? { id: each.id, state: "withdrawn", reason: "it could not be claimed" } : each;
    });
    this.passedOver = tracked.flatMap((each) =>
      each.state === "withdrawn" && each.needsPerson ? `Issue ${each.id} is passed over: ${each.reason}.` : [],
    );
    const closed = tracked.flatMap(({ id, state }) => (state === "done" ? id : []));
    // A merge closes its issue too, and must not be taken for someone's calling the work off.
    if (
      ledger
        .read()
        .entries.some(({ task, record }) => closed.includes(task.id) && task.status === "open" && record.submission)
    )
      await this.#followRequests();
    if (!planMirror(ledger.read().entries, tracked)) return;
    await ledger.update((draft) => {
      const rows = planMirror(draft.entries, tracked);
      if (rows) writeMirror(draft, ledger.workspace.root, rows);
    });
  }

  async #takeAnswer(key: string): Promise<void> {
    const entry = findEntry(this.#ledger, key);
    const since = entry?.record.issue?.last_reply;
    if (!entry || !isAsking(entry) || since === undefined) return;
    const replies = (await this.#tracker.replies(entry.task.id, { ifChanged: true })).filter(({ id }) => id > since);
    if (replies.length === 0) return;
    const answer = replies.map(({ text }) => text).join("\n\n");
    await this.#ledger.update((draft) => markAnswered(draft, key, answer, entry.record.blocked?.branch ?? undefined));
    inform(this.#emit, `${quoteTitles([entry.task])} has an answer in the tracker, and goes on.`);
  }

  async #report(key: string): Promise<void> {
    const entry = findEntry(this.#ledger, key) as Entry;
    const { task, record } = entry;
    const request = this.#ledger.read().state.pull_requests?.[record.submission?.branch ?? ""];
    // On record before the question shows, so that no answer to it is missed.
    if (isAsking(entry) && record.issue?.last_reply === undefined) {
      const replies = await this.#tracker.replies(task.id, { ifChanged: false });
      await this.#note(key, { last_reply: replies.at(-1)?.id ?? 0 });
    } else if (!isAsking(entry) && record.issue?.last_reply !== undefined)
      await this.#note(key, { last_reply: undefined });

    const text = noteOn(entry, request);
    const release = task.status === "done" || (task.status === "deferred" && request?.state !== "open");
    if (!release && shortHash(text) === record.issue?.told) return;
    if (task.status === "done" && record.completed_at) await this.#tracker.close(task.id).catch(this.#orWarn(entry));
    await this.#tracker.note(task.id, text, { release }).catch(this.#orWarn(entry));
    await this.#note(key, { told: shortHash(text), claimed: !release });
  }
}
