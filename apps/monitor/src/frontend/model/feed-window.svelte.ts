import { SvelteSet } from "svelte/reactivity";
import { type MonitorEvent, SNAPSHOT_SIZE } from "../../lib/protocol.ts";
import { FEED_SIZE, type LiveRows, withNews } from "./feed.ts";
import { Filter } from "./filter.ts";
import type { VmView } from "./fleet.ts";
import { type Found, fetchEvents, idIn, loopRoute, vmRoute } from "./history.ts";

/** Every row of a paused feed is drawn. */
export const MOST_PAUSED_ROWS = 1000;
/** Long enough for the next letter of a search, or the next part of a backlog. */
const RELOAD_AFTER_MS = 200;

type Ask = (query: Record<string, string>, onSome?: (events: MonitorEvent[]) => void) => Promise<Found>;

/** A run of neighbouring rows out of a VM's logs, or one loop's: the newest, or wherever a reader has gone. */
export class FeedWindow {
  rows = $state.raw<readonly MonitorEvent[]>([]);
  /** What lies above `rows`. "cut": lines that have been deleted. */
  above = $state<"more" | "nothing" | "cut">("more");
  /** `rows` do not reach the newest. */
  isBehind = $state(false);
  /** No row moves or leaves while it is paused, whatever comes. */
  isPaused = $state(false);
  /** Rows that have come since the pause. */
  added = $state(0);
  isLoading = $state(false);
  problem = $state<string | null>(null);
  /** The one loop that it is narrowed to. */
  loopId = $state<string | null>(null);
  onScreen = $state(false);
  /** The row that the keyboard goes on from. */
  currentId = $state<string | null>(null);
  /** The ids of open rows. */
  readonly open = new SvelteSet<string>();

  #view: VmView | null = null;
  #aim = { filter: new Filter("All", ""), loopId: null as string | null };
  #seq = 0;
  /** The live rows alone may be too few, or out of order. */
  #needsReload = true;
  #reload: ReturnType<typeof setTimeout> | undefined;
  #request = new AbortController();
  #lastOpened: string | null = null;

  /** To be called whenever its VM, the filter, `loopId` or `onScreen` has changed. */
  update(view: VmView, filter: Filter): void {
    const [before, aim] = [this.#view, this.#aim];
    this.#view = view;
    this.#aim = { filter, loopId: view.loops.some(({ loopId }) => loopId === this.loopId) ? this.loopId : null };
    if (!before || filter !== aim.filter || this.#aim.loopId !== aim.loopId) {
      const hit = aim.filter.isActive && !filter.isActive ? this.#lastOpened : null;
      this.#lastOpened = null;
      this.#startOver();
      if (hit) void this.showAround(hit);
    } else if (view.live !== before.live) this.#takeIn(view.live, before.live);
    if (before && before.loops !== view.loops) this.#dropRemovedLoops(view);
    if (before && view.vm.connection === "connected" && before.vm.connection !== "connected") this.#needsReload = true;
    this.#reloadIfDue();
  }

  pause(): void {
    if (this.rows.length > 0) this.isPaused = true;
  }

  follow(): void {
    if (this.isBehind) this.#startOver();
    else this.#unpause();
    this.#reloadIfDue();
  }

  toggle({ id, cursor }: MonitorEvent): void {
    this.pause();
    this.currentId = id;
    if (this.open.delete(id)) return;
    this.open.add(id);
    this.#lastOpened = cursor;
  }

  async loadOlder(): Promise<void> {
    const { rows } = this;
    if (this.isLoading || this.above !== "more" || !rows[0]) return;
    const before = rows[0].cursor;
    this.pause();
    await this.#load(async (ask) => {
      const prepend = (events: MonitorEvent[]): void => {
        const known = new Set(this.rows.map(({ id }) => id));
        const all = [...events.filter(({ id }) => !known.has(id)), ...this.rows];
        this.isBehind ||= all.length > MOST_PAUSED_ROWS;
        this.rows = all.slice(0, MOST_PAUSED_ROWS);
      };
      // Each part is older than all before it.
      const found = await ask({ before }, prepend);
      prepend(found.events);
      this.#noteAbove(found);
    });
  }

  async loadNewer(): Promise<void> {
    const after = this.rows.at(-1)?.cursor;
    if (this.isLoading || !this.isBehind || !after) return;
    await this.#load(async (ask) => this.#append(this.rows, await ask({ after })));
  }

  async showOldest(): Promise<void> {
    this.pause();
    if (this.above !== "more") return;
    await this.#load(async (ask) => {
      const found = await ask({ after: "start" });
      const first = found.events[0]?.cursor;
      if (!first) return;
      const earlier = await ask({ before: first });
      this.#noteAbove(earlier);
      this.#append(earlier.events, found);
    });
  }

  /** Goes to a row, and opens it among its neighbours. */
  async showAround(cursor: string): Promise<void> {
    this.isPaused = true;
    await this.#load(async (ask) => {
      const [earlier, own, later] = await Promise.all([
        ask({ before: cursor }),
        ask({ at: cursor }),
        ask({ after: cursor }),
      ]);
      this.#noteAbove(earlier);
      this.#append([...earlier.events, ...own.events], later);
      this.currentId = idIn(cursor);
      this.open.add(this.currentId);
    });
  }

  stop(): void {
    this.#needsReload ||= this.isLoading;
    this.#request.abort();
    clearTimeout(this.#reload);
    this.#reload = undefined;
    this.isLoading = false;
  }

  #unpause(): void {
    [this.isPaused, this.isBehind, this.added, this.currentId] = [false, false, 0, null];
    this.open.clear();
  }

  #startOver(): void {
    this.stop();
    this.#unpause();
    const live = this.#view?.live.rows ?? [];
    this.rows = withNews([], this.#matching(live), true);
    this.#seq = Math.max(0, ...live.map(({ seq }) => seq));
    [this.above, this.problem, this.#needsReload] = ["more", null, true];
  }

  #matching(rows: readonly MonitorEvent[]): readonly MonitorEvent[] {
    const { filter, loopId } = this.#aim;
    return this.#view ? filter.rowsAmong(rows, this.#view.loops, loopId) : [];
  }

  #takeIn(live: LiveRows, before: LiveRows): void {
    const isBroken = live.stretch !== before.stretch;
    const hasMissed = isBroken || live.droppedSeq > this.#seq;
    if (isBroken) this.#seq = 0;
    const fresh = live.rows.filter(({ seq }) => seq > this.#seq);
    for (const { seq } of fresh) this.#seq = Math.max(this.#seq, seq);
    const news = this.#matching(fresh);
    const isNarrowed = this.#aim.filter.isActive || this.#aim.loopId !== null;
    this.#needsReload ||= isBroken || (hasMissed && isNarrowed) || fresh.some(({ late }) => late);
    if (this.isPaused) {
      const known = new Set(this.rows.map(({ id }) => id));
      const added = news.filter(({ id }) => !known.has(id)).length;
      this.added += added;
      this.isBehind ||= hasMissed || this.rows.length + added > MOST_PAUSED_ROWS;
      this.rows = withNews(this.rows, this.isBehind ? news.filter(({ id }) => known.has(id)) : news, false);
    } else if (news.length > 0 || hasMissed) {
      const rows = withNews(hasMissed && !isNarrowed ? [] : this.rows, news, true);
      if (hasMissed || rows.length > FEED_SIZE) this.above = "more";
      this.rows = rows.slice(-FEED_SIZE);
    }
  }

  #dropRemovedLoops({ loops }: VmView): void {
    const listed = new Set(loops.map(({ loopId }) => loopId));
    const isListed = ({ loopId }: MonitorEvent): boolean => listed.has(loopId);
    if (!this.isPaused && !this.rows.every(isListed)) this.rows = this.rows.filter(isListed);
  }

  #reloadIfDue(): void {
    // A search decides which VMs are shown, so it is run for those that are out of sight too.
    const isWanted = this.onScreen || this.#aim.filter.search !== "";
    if (!this.#needsReload || !isWanted || this.isPaused || this.isLoading || this.#view?.loops.length === 0) return;
    this.isLoading = true;
    this.#reload = setTimeout(() => this.#loadNewest(), RELOAD_AFTER_MS);
  }

  async #loadNewest(): Promise<void> {
    this.stop();
    this.#needsReload = false;
    const [since, shown] = [this.#seq, this.rows];
    const show = (events: MonitorEvent[], asOf = since): void => {
      const known = new Set(events.map(({ id }) => id));
      const live = this.#view?.live.rows.filter(({ id, seq }) => seq > asOf || known.has(id)) ?? [];
      const kept = this.#matching(live);
      this.rows = withNews(events, kept, true);
    };
    await this.#load(async (ask) => {
      // Rows that are there already stay until all of the answer is, so that the feed does not flicker.
      const found = await ask({}, (events) => events.length > shown.length && !this.isPaused && show(events));
      // A burst has overtaken the answer, or someone has begun to read what was there.
      const isTooLate = (this.#view?.live.droppedSeq ?? 0) > since && !this.#aim.filter.isActive;
      const ids = new Set(found.events.map(({ id }) => id));
      if (isTooLate || (this.isPaused && (this.isBehind || !ids.has(this.rows[0]?.id ?? "")))) return;
      show(found.events, found.seq);
      this.#noteAbove(found);
    });
  }

  #noteAbove({ more, cut }: Found): void {
    this.above = more ? "more" : cut ? "cut" : "nothing";
  }

  #append(rows: readonly MonitorEvent[], { events, more, seq }: Found): void {
    const live = more ? [] : this.#matching(this.#view?.live.rows.filter((row) => row.seq > seq) ?? []);
    const all = withNews(rows, [...events, ...live], false);
    if (all.length > MOST_PAUSED_ROWS) this.above = "more";
    this.rows = all.slice(-MOST_PAUSED_ROWS);
    this.isBehind = more;
  }

  /** One request at a time: a new one ends the last, and the server stops reading for it. */
  async #load(action: (ask: Ask) => Promise<void>): Promise<void> {
    this.stop();
    this.#request = new AbortController();
    const { signal } = this.#request;
    const { filter, loopId } = this.#aim;
    const route = loopId ? loopRoute(loopId) : vmRoute(this.#view?.vm.name ?? "");
    const asked = { q: filter.search, only: filter.category, limit: `${SNAPSHOT_SIZE}` };
    [this.isLoading, this.problem] = [true, null];
    try {
      await action((query, onSome) => fetchEvents(route, { ...asked, ...query }, { signal, onSome }));
    } catch (error) {
      if (!signal.aborted)
        this.problem = error instanceof TypeError ? "The monitor cannot be reached." : (error as Error).message;
    }
    if (signal.aborted) return;
    this.isLoading = false;
    this.#reloadIfDue();
  }
}
