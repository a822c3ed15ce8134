<!-- biome-ignore-all lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard -->
<script lang="ts">
import { type Snippet, untrack } from "svelte";
import type { LoopState } from "../../lib/protocol.ts";
import { FeedReader } from "../model/feed-reader.svelte.ts";
import type { FeedWindow } from "../model/feed-window.svelte.ts";
import { runShortcut } from "../model/keys.ts";
import { hasEnded } from "../model/loop-status.ts";
import { usePage } from "../model/page-state.svelte.ts";
import FeedEdge from "./feed-edge.svelte";
import FeedRow from "./feed-row.svelte";

interface Props {
  /** Its VM's. */
  name: string;
  feed: FeedWindow;
  loops: readonly LoopState[];
  /** Names by loop id, where the feed mixes loops. */
  sources: ReadonlyMap<string, string> | null;
  /** Changes when panels are moved, which makes a browser forget how far they were scrolled. */
  arrangement: string;
  /** It is the page's only feed. */
  takesAllKeys?: boolean;
  empty: Snippet;
}

/** Less than the height of any row, so that too many are drawn and never too few. */
const LOWEST_ROW_PX = 16;

const { name, feed, loops, sources, arrangement, takesAllKeys = false, empty }: Props = $props();
const page = usePage();
let height = $state(0);
let drawnArrangement: string | undefined;
const reader = new FeedReader(untrack(() => feed));
const ended = $derived(new Set(loops.filter(hasEnded).map(({ loopId }) => loopId)));

// A feed that follows draws only its last screenful, with a space in place of the rows above.
const drawn = $derived(feed.onScreen ? Math.ceil(height / LOWEST_ROW_PX) : 0);
const skipped = $derived(feed.isPaused ? 0 : Math.max(0, feed.rows.length - drawn));
const shown = $derived(feed.rows.slice(skipped));
// The column of names must not come or go under a reader's eyes.
let lastSources: Props["sources"] = null;
const shownSources = $derived.by(() => {
  lastSources = !feed.isPaused ? sources : lastSources && new Map([...lastSources, ...(sources ?? [])]);
  return lastSources;
});

const top = $derived.by(() => {
  const older = (): Promise<void> => feed.loadOlder();
  if (feed.isLoading) return { text: page.filter.isActive ? "Searching the logs…" : "Reading the log…" };
  if (feed.problem) return { text: `Older rows cannot be read. ${feed.problem}`, warns: true, onclick: older };
  if (feed.above === "cut") return { text: "Older lines have been deleted from the log", warns: true };
  if (feed.above === "more") return { text: "Older rows", onclick: older };
  return { text: page.filter.isActive ? "No earlier match" : "Start of the log" };
});

$effect.pre(() => {
  void feed.rows;
  untrack(() => {
    // A scroll that has not been announced yet must not be undone; but a panel that was just moved has not scrolled.
    if (arrangement === drawnArrangement) reader.onScroll();
    reader.hold();
  });
});

$effect(() => {
  void [shown, height, feed.isPaused];
  untrack(() => reader.settle());
});

$effect(() => {
  drawnArrangement = arrangement;
  untrack(() => reader.restore());
});

$effect(() => {
  void [feed.currentId, height, arrangement];
  untrack(() => reader.showCurrent());
});

function onkeydown(event: KeyboardEvent): void {
  const up = (): Promise<void> => reader.step(-1);
  const down = (): Promise<void> => reader.step(1);
  const follow = (): void => reader.follow();
  if (event.key === "PageUp") feed.pause();
  runShortcut(event, {
    ...{ ArrowUp: up, k: up, ArrowDown: down, j: down, Home: () => reader.goToOldest(), End: follow },
    // From an open hit, Escape leaves the search and stays at the hit.
    ...(feed.isPaused && !(page.filter.isActive && feed.open.size > 0) && { Escape: follow }),
  });
}

/** The keys of the feed that was last used work from anywhere on the page. */
function onKeyElsewhere(event: KeyboardEvent): void {
  const isInFeed = event.target instanceof Element && event.target.closest("[role=log]");
  if (!isInFeed && event.key !== "Escape" && (takesAllKeys || page.lastVm === name)) onkeydown(event);
}

/** A row must stay under the pointer from the press to the release. */
function onpointerdown({ target, button }: PointerEvent): void {
  if (button === 0 && target instanceof Element && target.closest("li")) feed.pause();
}

function onwheel(event: WheelEvent): void {
  page.lastVm = name;
  reader.onWheel(event);
}
</script>

<svelte:document onkeydown={onKeyElsewhere} />

<div class="feed">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    class="scroller"
    role="log"
    aria-live="off"
    aria-label="Feed of {name}"
    tabindex="0"
    bind:this={reader.scroller}
    bind:clientHeight={height}
    onscroll={() => reader.onScroll()}
    {onwheel}
    {onpointerdown}
    {onkeydown}
  >
    {#if feed.rows.length > 0}
      <FeedEdge {...top} />
    {:else}
      {@render empty()}
    {/if}
    <ol style:--skipped={skipped}>
      {#each shown as event (event.id)}
        <FeedRow
          {event}
          source={shownSources?.get(event.loopId)}
          open={feed.open.has(event.id)}
          hasLoopEnded={ended.has(event.loopId)}
          ontoggle={() => feed.toggle(event)}
        />
      {/each}
    </ol>
    {#if feed.isBehind}
      <FeedEdge text="Newer rows" onclick={() => feed.loadNewer()} />
    {/if}
  </div>
</div>

<style>
.feed {
  position: relative;
  flex: 1;
  min-width: 0;
  min-height: calc(4 * var(--row));
  background: var(--inset);

  /* Softens the row that the top edge cuts through. */
  &::after {
    position: absolute;
    inset: 0 0 auto;
    height: 0.375rem;
    background: linear-gradient(var(--inset) 10%, transparent);
    content: "";
    pointer-events: none;
  }
}

.scroller {
  position: absolute;
  inset: 0;
  /* The panel shows the focus. */
  outline: 0;
  contain: strict;
  overflow: hidden auto;
  scrollbar-gutter: stable;
  overflow-anchor: none;
  scroll-padding: 0.25rem;
}

ol {
  padding: calc(var(--skipped) * var(--row)) 0 0.25rem;
  list-style: none;
}
</style>
