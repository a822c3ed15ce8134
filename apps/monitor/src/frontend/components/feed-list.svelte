<!-- biome-ignore-all lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard -->
<script lang="ts">
import { type Snippet, tick, untrack } from "svelte";
import type { Row } from "../model/feed.ts";
import { FeedReader } from "../model/feed-reader.svelte.ts";
import { runShortcut } from "../model/keys.ts";
import { usePage } from "../model/page-state.svelte.ts";
import FeedRow from "./feed-row.svelte";
import ResumeButton from "./resume-button.svelte";

interface Props {
  vmName: string;
  rows: readonly Row[];
  /** Names by loop id, where the feed mixes loops. */
  sources: ReadonlyMap<string, string> | null;
  /** Changes when the feed is asked to show other rows, which ends a pause. */
  selection: string;
  /** Changes when panels are moved, which makes a browser forget how far they were scrolled. */
  arrangement: string;
  onScreen: boolean;
  empty: Snippet;
}

/** Less than the height of any row, so that too many are drawn and never too few. */
const LOWEST_ROW_PX = 16;

const { vmName, rows, sources, selection, arrangement, onScreen, empty }: Props = $props();
const page = usePage();
let height = $state(0);
let drawnRows: readonly Row[] = [];
let drawnArrangement = "";
const reader = new FeedReader(() => drawnRows);
const isPaused = $derived(reader.paused !== null);

// A feed that follows draws only its last screenful, with a space in place of the rows above.
const skipped = $derived(isPaused ? 0 : Math.max(0, rows.length - (onScreen ? Math.ceil(height / LOWEST_ROW_PX) : 0)));
const shown = $derived(reader.paused?.rows ?? rows.slice(skipped));
// The column of names must not come or go under a reader's eyes.
let lastSources: Props["sources"] = null;
const shownSources = $derived.by(() => {
  lastSources = !isPaused ? sources : lastSources && new Map([...lastSources, ...(sources ?? [])]);
  return lastSources;
});

$effect.pre(() => {
  const latest = rows;
  untrack(() => {
    // A scroll that has not been announced yet must not be undone; but a panel that was just moved has not scrolled.
    if (arrangement === drawnArrangement) reader.onScroll();
    reader.takeIn(latest);
  });
  drawnRows = latest;
});

$effect.pre(() => {
  void selection;
  untrack(() => reader.resume());
});

$effect(() => {
  void [shown, height];
  reader.pin();
});

$effect(() => {
  drawnArrangement = arrangement;
  untrack(() => reader.restore());
});

$effect(() => {
  if (!isPaused || !onScreen) return;
  page.paused.add(vmName);
  return () => page.paused.delete(vmName);
});

async function focusRow(pick: (current: number, count: number) => number): Promise<void> {
  reader.pause();
  await tick();
  const buttons = [...(reader.scroller?.querySelectorAll("button") ?? [])];
  const current = buttons.indexOf(document.activeElement as HTMLButtonElement);
  const index = pick(current < 0 ? buttons.length : current, buttons.length);
  buttons[Math.max(0, Math.min(index, buttons.length - 1))]?.focus({ preventScroll: true });
  document.activeElement?.scrollIntoView({ block: "nearest" });
}

function follow(): void {
  reader.scroller?.focus({ preventScroll: true });
  reader.resume();
}

function onkeydown(event: KeyboardEvent): void {
  const up = (): Promise<void> => focusRow((current) => current - 1);
  const down = (): Promise<void> => focusRow((current) => current + 1);
  if (event.key === "PageUp") reader.pause();
  runShortcut(event, {
    ...{ ArrowUp: up, k: up, ArrowDown: down, j: down, Home: () => focusRow(() => 0), End: follow },
    ...(isPaused && { Escape: follow }),
  });
}
</script>

<div class="feed">
  <!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
  <div
    class={["scroller", { paused: isPaused }]}
    role="log"
    aria-live="off"
    aria-label="Feed of {vmName}"
    tabindex="0"
    bind:this={reader.scroller}
    bind:clientHeight={height}
    onscroll={() => reader.onScroll()}
    onwheel={(event) => reader.onWheel(event)}
    {onkeydown}
  >
    <ol style:--skipped={skipped}>
      {#each shown as row (row.id)}
        {#if row.type === "gap"}
          <li class="gap"><span class="clip">{row.summary}</span></li>
        {:else}
          <FeedRow
            event={row}
            source={shownSources?.get(row.loopId)}
            open={reader.open.has(row.id)}
            ontoggle={() => reader.toggle(row.id)}
          />
        {/if}
      {/each}
    </ol>
    {#if rows.length === 0 && !isPaused}
      {@render empty()}
    {/if}
  </div>
  {#if reader.paused}
    <ResumeButton paused={reader.paused} onclick={follow} />
  {/if}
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
    height: 0.75rem;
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

  &.paused {
    overflow-anchor: auto;
  }
}

ol {
  padding: calc(var(--skipped) * var(--row) + 0.25rem) 0 0.25rem;
  list-style: none;
}

.gap {
  display: flex;
  gap: 0.5rem;
  align-items: center;
  height: var(--row);
  padding: 0 var(--pad);
  color: var(--warning);
  font-size: var(--small);

  &::before,
  &::after {
    flex: 1;
    border-top: 1px dashed;
    content: "";
  }
}
</style>
