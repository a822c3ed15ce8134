import { createContext } from "svelte";
import type { Category } from "../../lib/row-kinds.ts";
import { FeedWindow } from "./feed-window.svelte.ts";
import { Filter } from "./filter.ts";
import { Live } from "./live.svelte.ts";
import { Preferences } from "./preferences.svelte.ts";

/** What all components share: the fleet, and how the reader is looking at it. */
export class PageState {
  readonly live = new Live();
  readonly preferences = new Preferences();
  category = $state<Category>("All");
  search = $state("");
  readonly filter = $derived(new Filter(this.category, this.search));
  /** The VM that has the whole page to itself. */
  zoomed = $state<string | null>(null);
  /** The VM that the reader was last in. Keys act on it while the focus is elsewhere. */
  lastVm: string | null = null;
  /** The server's time, for what need not be drawn anew each second. */
  readonly minute = $derived(this.live.now - (this.live.now % 60_000));
  readonly #feeds = new Map<string, FeedWindow>();

  /** It outlasts the VM's panel, which a search or a zoom may hide. */
  feedOf(vmName: string): FeedWindow {
    const feed = this.#feeds.get(vmName) ?? new FeedWindow();
    this.#feeds.set(vmName, feed);
    return feed;
  }

  /** Someone is reading its feed, so it must not move. */
  isHeld(vmName: string): boolean {
    const { isPaused, onScreen } = this.feedOf(vmName);
    return isPaused && onScreen;
  }

  get offline(): boolean {
    return this.live.offlineSince !== null;
  }

  toggleZoom(vmName: string): void {
    this.zoomed = this.zoomed === vmName ? null : vmName;
  }

  clearFilter(): void {
    this.category = "All";
    this.search = "";
  }
}

export const [usePage, providePage] = createContext<PageState>();
