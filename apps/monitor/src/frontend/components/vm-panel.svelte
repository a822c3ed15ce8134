<script lang="ts">
import { untrack } from "svelte";
import { labelsOf } from "../model/describe-loop.ts";
import type { VmView } from "../model/fleet.ts";
import { nameOf } from "../model/loop-status.ts";
import { usePage } from "../model/page-state.svelte.ts";
import type { Triage } from "../model/triage.ts";
import EmptyFeed from "./empty-feed.svelte";
import FeedList from "./feed-list.svelte";
import LoopList from "./loop-list.svelte";
import VmHeader from "./vm-header.svelte";
import VmProblem from "./vm-problem.svelte";

interface Props extends VmView {
  triage: Triage;
  span: number;
  arrangement: string;
}

/** From this width on, the cards stand beside the feed. */
const WIDE_PX = 1000;

const { vm, loops, rows, triage, span, arrangement }: Props = $props();
const page = usePage();
let selectedId = $state<string | null>(null);
let onScreen = $state(false);
const selected = $derived(loops.find((loop) => loop.loopId === selectedId));
const shownRows = $derived(page.filter.rowsOf({ vm, loops, rows }, selected?.loopId));
const sources = $derived(selected ? null : labelsOf(triage.current, loops));

let width = $state(0);
let cardsBox = $state<DOMRectReadOnly>();
const wide = $derived(width >= WIDE_PX);
// A card that grows or shrinks would move the feed below it under a reader's eyes.
const isPaused = $derived(page.paused.has(vm.name));
const pausedWith = $derived(isPaused ? untrack(() => ({ wide, height: cardsBox?.height })) : null);
const heldHeight = $derived(pausedWith && !pausedWith.wide && !wide ? `${pausedWith.height}px` : null);

function watchVisibility(panel: HTMLElement): () => void {
  const observer = new IntersectionObserver((entries) => {
    onScreen = entries.at(-1)?.isIntersecting ?? false;
  });
  observer.observe(panel);
  return () => observer.disconnect();
}

function select(loopId: string | null): void {
  selectedId = selectedId === loopId ? null : loopId;
}
</script>

<section
  aria-label={vm.name}
  data-vm={vm.name}
  data-tone={triage.troubles[0]?.colour}
  style:grid-column="span {span}"
  {@attach watchVisibility}
>
  <VmHeader {vm} only={selected ? nameOf(selected) : null} onshowall={() => select(null)} />
  <div class={["body", { wide }]} bind:clientWidth={width}>
    {#if loops.length > 0 || vm.error}
      <div class="cards" style:height={heldHeight} bind:contentRect={cardsBox}>
        {#if vm.error}
          <VmProblem {vm} />
        {/if}
        <LoopList {triage} selected={selectedId} {wide} onselect={select} />
      </div>
    {/if}
    <FeedList
      vmName={vm.name}
      rows={shownRows}
      {sources}
      selection={JSON.stringify([page.category, page.search, selected?.loopId])}
      {arrangement}
      {onScreen}
    >
      {#snippet empty()}
        <EmptyFeed {vm} hasLoops={loops.length > 0} />
      {/snippet}
    </FeedList>
  </div>
</section>

<style>
section {
  display: flex;
  flex-direction: column;
  overflow: hidden;
  border: 1px solid var(--line);
  border-radius: 10px;
  background: var(--panel);
  contain: size;
  content-visibility: auto;

  &[data-tone] {
    border-color: color-mix(in srgb, var(--tone) 60%, var(--panel));
  }

  &:has(:global([role="log"]:focus-visible)) {
    outline: 2px solid var(--live);
    outline-offset: -2px;
  }
}

.body {
  display: flex;
  flex: 1;
  flex-direction: column;
  min-height: 0;
}

.cards {
  overflow: hidden auto;
}

.wide {
  flex-direction: row;

  & .cards {
    width: 31rem;
    border-right: 1px solid var(--line);
  }
}
</style>
