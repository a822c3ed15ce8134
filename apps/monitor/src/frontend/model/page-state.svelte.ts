import { createContext } from "svelte";
import { SvelteSet } from "svelte/reactivity";
import { type Category, Filter } from "./filter.ts";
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
  /** VMs whose feeds are paused and in sight. */
  readonly paused = new SvelteSet<string>();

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
