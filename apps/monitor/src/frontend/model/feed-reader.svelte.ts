import { tick } from "svelte";
import type { FeedWindow } from "./feed-window.svelte.ts";

/** Rounding leaves a feed that is at its end a pixel or two short of it. */
const SLACK_PX = 3;
/** More rows are asked for this far from either end. */
const NEAR_PX = 300;
/** How far one key moves through an open row. */
const STEP_PX = 60;

/** Moves through a feed's element: keeps it at its end until someone scrolls up or opens a row, and then keeps it still. */
export class FeedReader {
  scroller = $state<HTMLElement>();

  readonly #feed: FeedWindow;
  #lastTop = 0;
  #held: { row: HTMLElement; offsetTop: number } | null = null;

  constructor(feed: FeedWindow) {
    this.#feed = feed;
  }

  follow(): void {
    // A row that has the focus will soon scroll out of the page, and would take the focus with it.
    if (this.scroller?.contains(document.activeElement)) this.scroller.focus({ preventScroll: true });
    this.#feed.follow();
  }

  /** To be called before other rows are drawn. */
  hold(): void {
    const row = this.#feed.isPaused ? this.#rows().find((row) => this.#isInSight(row)) : undefined;
    this.#held = row ? { row, offsetTop: row.offsetTop } : null;
  }

  /** To be called after that, or after a change of size. */
  settle(): void {
    if (!this.scroller) return;
    if (!this.#feed.isPaused) this.scroller.scrollTop = this.scroller.scrollHeight;
    else if (this.#held?.row.isConnected && this.#held.row.offsetTop !== this.#held.offsetTop)
      this.scroller.scrollTop += this.#held.row.offsetTop - this.#held.offsetTop;
    this.#held = null;
    this.#lastTop = this.scroller.scrollTop;
  }

  /** To be called after the feed's element has been moved. */
  restore(): void {
    if (this.scroller) this.scroller.scrollTop = this.#lastTop;
    this.settle();
  }

  /** Brings the row that the keyboard is at into sight, if it is not. */
  showCurrent(): void {
    const row = this.#current();
    if (!row || !this.scroller || this.#isInSight(row)) return;
    this.scroller.scrollTop = row.offsetTop - this.scroller.clientHeight / 3;
    this.#lastTop = this.scroller.scrollTop;
  }

  /** A wheel turns before anything has scrolled. Waiting for the scroll would let the next redraw undo it. */
  onWheel({ deltaY, ctrlKey }: WheelEvent): void {
    if (deltaY >= 0 || ctrlKey) return;
    if (this.scroller?.scrollTop) this.#feed.pause();
    else void this.#feed.loadOlder();
  }

  onScroll(): void {
    if (!this.scroller) return;
    const feed = this.#feed;
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    const below = scrollHeight - scrollTop - clientHeight;
    const moved = scrollTop - this.#lastTop;
    this.#lastTop = scrollTop;
    if (moved < 0 && below > SLACK_PX) {
      feed.pause();
      if (scrollTop < NEAR_PX) void feed.loadOlder();
    } else if (moved > 0 && feed.isBehind && below < NEAR_PX) void feed.loadNewer();
    else if (moved > 0 && below <= SLACK_PX && feed.isPaused && !this.#isStillReading()) this.follow();
    const current = moved === 0 ? undefined : this.#current();
    if (current && !this.#isInSight(current)) feed.currentId = null;
  }

  /** One row up or down, from where the reader is; or some lines on in an open row. */
  async step(direction: 1 | -1): Promise<void> {
    this.#feed.pause();
    await tick();
    const current = this.#current();
    if (current && this.#beyondEdge(current, direction) > SLACK_PX) return this.#moveTo(current, direction);
    if (current && current === this.#rows().at(direction > 0 ? -1 : 0)) {
      await (direction > 0 ? this.#feed.loadNewer() : this.#feed.loadOlder());
      await tick();
    }
    const rows = this.#rows();
    const next = current
      ? (rows[rows.indexOf(current) + direction] ?? current)
      : rows.findLast((row) => this.#isInSight(row));
    if (next) this.#moveTo(next, direction);
  }

  async goToOldest(): Promise<void> {
    await this.#feed.showOldest();
    await tick();
    const [first] = this.#rows();
    if (!first || !this.scroller) return;
    this.scroller.scrollTop = 0;
    this.#moveTo(first, -1);
  }

  #moveTo(row: HTMLElement, direction: 1 | -1): void {
    this.#feed.currentId = row.dataset.id ?? null;
    row.querySelector("button")?.focus({ preventScroll: true });
    this.scroller?.scrollBy(0, direction * Math.max(0, Math.min(this.#beyondEdge(row, direction), STEP_PX)));
  }

  #rows(): HTMLElement[] {
    return [...(this.scroller?.querySelectorAll<HTMLElement>("li[data-id]") ?? [])];
  }

  #current(): HTMLElement | undefined {
    const { currentId } = this.#feed;
    return currentId === null ? undefined : this.#rows().find((row) => row.dataset.id === currentId);
  }

  /** How far a row reaches past the lower or the upper edge. */
  #beyondEdge({ offsetTop, offsetHeight }: HTMLElement, direction: 1 | -1): number {
    const { scrollTop = 0, clientHeight = 0 } = this.scroller ?? {};
    return direction > 0 ? offsetTop + offsetHeight - scrollTop - clientHeight : scrollTop - offsetTop;
  }

  #isInSight(row: HTMLElement): boolean {
    return Math.max(this.#beyondEdge(row, 1), this.#beyondEdge(row, -1)) < row.offsetHeight - SLACK_PX;
  }

  /** At the end of an open row, of a feed that has fallen behind, or of a walk by keyboard. */
  #isStillReading(): boolean {
    return Boolean(this.#feed.isBehind || this.#feed.open.size > 0 || this.scroller?.querySelector(":focus-visible"));
  }
}
