import { SvelteSet } from "svelte/reactivity";
import type { Row } from "./feed.ts";
import { catchUp, type PausedFeed, pause } from "./paused-feed.ts";

/** Rounding leaves a feed that is at its end a pixel or two short of it. */
const SLACK_PX = 3;

/** Keeps a feed at its end until someone scrolls up or opens a row, and then keeps it still. */
export class FeedReader {
  paused = $state.raw<PausedFeed | null>(null);
  /** The ids of open rows. */
  readonly open = new SvelteSet<string>();
  scroller = $state<HTMLElement>();

  #liveRows: () => readonly Row[];
  #lastTop = 0;

  constructor(liveRows: () => readonly Row[]) {
    this.#liveRows = liveRows;
  }

  pause(): void {
    if (this.#liveRows().length > 0) this.paused ??= pause(this.#liveRows());
  }

  resume(): void {
    // A row that has the focus will soon scroll out of the page, and would take the focus with it.
    if (this.scroller?.contains(document.activeElement)) this.scroller.focus({ preventScroll: true });
    this.paused = null;
    this.open.clear();
    this.pin();
  }

  toggle(id: string): void {
    this.pause();
    if (!this.open.delete(id)) this.open.add(id);
  }

  /** To be called before new rows are drawn. */
  takeIn(rows: readonly Row[]): void {
    if (this.paused) this.paused = catchUp(this.paused, rows);
  }

  pin(): void {
    if (this.paused || !this.scroller) return;
    this.scroller.scrollTop = this.scroller.scrollHeight;
    this.#lastTop = this.scroller.scrollTop;
  }

  /** To be called after the feed's element has been moved. */
  restore(): void {
    if (this.scroller) this.scroller.scrollTop = this.#lastTop;
    this.pin();
  }

  /** A wheel turns before anything has scrolled. Waiting for the scroll would let the next redraw undo it. */
  onWheel({ deltaY, ctrlKey }: WheelEvent): void {
    if (deltaY < 0 && !ctrlKey && this.scroller?.scrollTop) this.pause();
  }

  onScroll(): void {
    if (!this.scroller) return;
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    const atEnd = scrollHeight - scrollTop - clientHeight <= SLACK_PX;
    const moved = scrollTop - this.#lastTop;
    this.#lastTop = scrollTop;
    if (moved < 0 && !atEnd) this.pause();
    else if (moved > 0 && atEnd && this.paused && !this.#isStillReading()) this.resume();
  }

  /** At the end of an open row, of a feed that has fallen behind, or of a walk by keyboard. */
  #isStillReading(): boolean {
    return Boolean(this.paused?.behind || this.open.size > 0 || this.scroller?.querySelector(":focus-visible"));
  }
}
