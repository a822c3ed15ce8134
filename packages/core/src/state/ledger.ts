import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { resolve } from "node:path";
import { RalphError } from "../errors.ts";
import { writeAtomic } from "../system/atomic-write.ts";
import { unlessMissing } from "../system/errno.ts";
import { corruptCopyPath, fileStamp } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { orRalphError } from "../system/problems.ts";
import { draftTask } from "../task-list/directives.ts";
import { readListText, writeListText } from "../task-list/folder-text.ts";
import { readTaskList } from "../task-list/locate.ts";
import { requireKnownFormat } from "../task-list/no-tasks.ts";
import { parseTaskList } from "../task-list/parse.ts";
import type { Task, TaskList } from "../task-list/task.ts";
import type { Workspace } from "../workspace.ts";
import { type Entry, pairWithRecords, shortHash } from "./entries.ts";
import { listIsGuarded, runNotes } from "./journal.ts";
import { type Source, sourceKey } from "./lane.ts";
import { matchTasks } from "./match-tasks.ts";
import { NOTHING_SPENT, type RunState, type Spent, type TaskRecord } from "./schema.ts";
import { emptyState, readStateFile, stateFileOf } from "./state-file.ts";
import { storePath } from "./store.ts";

export interface LedgerView {
  state: RunState;
  /** Null for a prompt. */
  list: TaskList | null;
  entries: Entry[];
  /** This source's part of `state.spent`. */
  spent: Spent;
}

export interface LedgerDraft extends LedgerView {
  /** Edits the list, both the trusted one and the file, which may hold an agent's unchecked edits. */
  editList(edit: (list: TaskList, idOf: (task: Task) => string) => TaskList): void;
  /** Makes `list` the trusted one without touching the file. `moved` says what became of each old id. */
  trustList(list: TaskList, moved?: ReadonlyMap<string, Task>): void;
}

const SOURCES_KEPT = 20;

/** state.json; or the store's copy where that is corrupt, or a run is going on or has crashed. */
export function loadState(workspace: Workspace, running = false): RunState {
  const storeFirst = running || runNotes.all(workspace).length > 0;
  const [visible, kept] = [stateFileOf(workspace.root), storePath(workspace, "state.json")];
  const state = readStateFile(storeFirst ? kept : visible);
  // Deleting state.json between runs is the way to start afresh.
  if (state === "missing" && !storeFirst) return emptyState();
  const found = typeof state === "string" ? readStateFile(storeFirst ? visible : kept) : state;
  return typeof found === "string" ? emptyState() : found;
}

/** Where a list is on disk, from the root: in its place, unless its last task has moved it. */
export function placeOfList(root: string, { moved_list: moved }: RunState, file: string): string {
  return moved?.from === file && !existsSync(resolve(root, file)) && existsSync(resolve(root, moved.to))
    ? moved.to
    : file;
}

/**
 * The trusted task list and state of one checkout. While a run is going, or after it crashed, the
 * files in the working tree are open to an agent, so the truth is the store's copy of each.
 */
export class Ledger {
  readonly workspace: Workspace;
  readonly source: Source;
  readonly #statePath: string;
  readonly #trustedListPath: string;
  /** A run has started on this ledger, so the store is known to be current. */
  #running = false;
  #cache: { stamp: string; view: LedgerView } | null = null;

  constructor(workspace: Workspace, source: Source) {
    this.workspace = workspace;
    this.source = source;
    this.#statePath = storePath(workspace, "state.json");
    this.#trustedListPath = storePath(workspace, "lists", shortHash(sourceKey(source)));
  }

  /** Changes nothing. The caller must not edit what it gets. */
  read(): LedgerView {
    const stamp = this.#stamp();
    if (this.#running && this.#cache?.stamp === stamp) return this.#cache.view;
    const state = loadState(this.workspace, this.#running);
    const view = this.#pair(state, this.#loadList(state));
    this.#cache = { stamp, view };
    return view;
  }

  /** The absolute path of the list's file or folder. */
  listPath(): string {
    const { root } = this.workspace;
    return resolve(root, placeOfList(root, this.read().state, sourceKey(this.source)));
  }

  /** Runs `action` while nobody else changes the ledger or takes a task. */
  exclusively<T>(action: () => T): Promise<T> {
    return withLock(this.#statePath, action);
  }

  /** Changes the state and the list as one step among all processes. */
  update<T>(change: (draft: LedgerDraft) => T): Promise<T> {
    return this.exclusively(() => {
      if (!this.#running) this.#setAsideCorruptState();
      return this.#apply(change);
    });
  }

  /**
   * Copies state and list into the store, then calls `announce`, after which the store is the truth.
   * Gives where a corrupt state.json was put, if there was one.
   */
  begin(announce: () => void, { current }: { current: boolean }): Promise<string | null> {
    return this.exclusively(() => {
      const setAside = this.#setAsideCorruptState();
      this.#apply((draft) => {
        if (draft.list) draft.trustList(draft.list);
        if (current) makeCurrent(draft.state, sourceKey(this.source));
      });
      announce();
      this.#running = true;
      return setAside;
    });
  }

  #apply<T>(change: (draft: LedgerDraft) => T): T {
    const view = this.read();
    this.#cache = null;
    const draft: LedgerDraft = {
      ...view,
      editList: (edit) => {
        if (!draft.list) return;
        const edited = edit(draft.list, (task) => task.id);
        this.#editFile(draft.state, draft.list, edited, edit);
        draft.trustList(edited);
      },
      trustList: (list, moved) => {
        writeAtomic(this.#trustedListPath, list.text);
        for (const { task, record } of draft.entries) {
          const now = moved?.get(task.id);
          if (now) Object.assign(record, { id: now.id, title: now.title });
        }
        const records = draft.entries.map((entry) => entry.record);
        Object.assign(draft, { list, entries: pairWithRecords(list.tasks, records, list.format) });
      },
    };
    const result = change(draft);
    const { state, list, entries, spent } = draft;
    this.#saveState(draft);
    this.#cache = { stamp: this.#stamp(), view: list ? { state, list, entries, spent } : this.#pair(state, null) };
    return result;
  }

  #stamp(): string {
    return `${fileStamp(this.#statePath)} ${fileStamp(this.#trustedListPath)}`;
  }

  #loadList(state: RunState): TaskList | null {
    if (this.source.kind === "prompt") return null;
    const guarded = this.#running || listIsGuarded(this.workspace, this.source);
    const text = guarded ? unlessMissing(() => readFileSync(this.#trustedListPath, "utf8")) : null;
    const [{ root }, { file }] = [this.workspace, this.source];
    if (!text) return requireKnownFormat(readTaskList(root, file, this.source, placeOfList(root, state, file)));
    const cached = this.#cache?.view.list;
    return cached?.text === text ? cached : parseTaskList(file, text, this.source);
  }

  #pair(state: RunState, list: TaskList | null): LedgerView {
    const key = sourceKey(this.source);
    // State from another tool names no source, and is about the list.
    const isCurrent = state.source === key || (state.source === null && list !== null);
    const records = Object.values((isCurrent ? state.tasks : state.other_sources[key]) ?? {});
    if (isCurrent) state.source = key;
    const tasks = list?.tasks ?? (this.source.kind === "prompt" ? [promptTask(this.source.title, records[0])] : []);
    const entries = pairWithRecords(tasks, records, list?.format ?? "json");
    return { state, list, entries, spent: state.spent[key] ?? NOTHING_SPENT };
  }

  #saveState({ state, entries, spent }: LedgerView): void {
    const key = sourceKey(this.source);
    const records = Object.fromEntries(entries.map(({ record }) => [record.id, record]));
    if (state.source === key) state.tasks = records;
    else
      state.other_sources = Object.fromEntries(
        Object.entries({ ...state.other_sources, [key]: records }).slice(-SOURCES_KEPT),
      );
    const { [key]: _, ...spentOnOthers } = state.spent;
    const isNothing = spent.cost_usd === null && spent.tokens === 0;
    state.spent = isNothing ? spentOnOthers : { ...spentOnOthers, [key]: spent };
    state.last_update = new Date().toISOString();
    state.start_time ??= state.last_update;
    const bytes = Buffer.from(`${JSON.stringify(state, null, 2)}\n`);
    writeAtomic(this.#statePath, bytes);
    writeAtomic(stateFileOf(this.workspace.root), bytes, { durable: false, followsLink: false });
  }

  #setAsideCorruptState(): string | null {
    const path = stateFileOf(this.workspace.root);
    if (readStateFile(path) !== "corrupt") return null;
    const copy = corruptCopyPath(path);
    copyFileSync(path, copy);
    return copy;
  }

  #editFile(state: RunState, trusted: TaskList, edited: TaskList, edit: Parameters<LedgerDraft["editList"]>[0]): void {
    const { root } = this.workspace;
    const path = resolve(root, placeOfList(root, state, trusted.file));
    const text = readListText(path) || trusted.text;
    if (text === edited.text) return;
    const next = text === trusted.text ? edited : editUnchecked(trusted, text, edit);
    if (next) writeListText(path, next.text);
  }
}

/** Null where the edit does not fit the file as it is now; the loop then puts the trusted list back. */
function editUnchecked(trusted: TaskList, text: string, edit: Parameters<LedgerDraft["editList"]>[0]): TaskList | null {
  const edited = orRalphError(() => {
    const list = parseTaskList(trusted.file, text, trusted);
    const pairs = matchTasks(trusted.tasks, list.tasks, list.format);
    return edit(list, (task) => {
      const match = pairs.get(task);
      if (!match) throw new RalphError(`Task ${task.id} is gone.`, { hint: "Put it back." });
      return match.id;
    });
  });
  return edited instanceof RalphError ? null : edited;
}

function makeCurrent(state: RunState, key: string): void {
  if (state.source === key) return;
  const { [key]: _, ...others } = state.other_sources;
  state.other_sources = state.source === null ? others : { ...others, [state.source]: state.tasks };
  state.source = key;
}

function promptTask(title: string, record: TaskRecord | undefined): Task {
  return { ...draftTask("prompt", title, 1), status: record?.completed ? "done" : "open", checkpoint: false };
}
