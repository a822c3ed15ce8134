<script lang="ts">
import { untrack } from "svelte";
import { labelsOf } from "../model/describe-loop.ts";
import { nameOf, statusOfAlert } from "../model/loop-status.ts";
import { usePage } from "../model/page-state.svelte.ts";
import type { Panel } from "../model/panels.ts";
import AlertItem from "./alert-item.svelte";
import CardColumn from "./card-column.svelte";
import EmptyFeed from "./empty-feed.svelte";
import FeedList from "./feed-list.svelte";
import LoopList from "./loop-list.svelte";
import VmHeader from "./vm-header.svelte";
import VmProblem from "./vm-problem.svelte";

interface Props extends Pick<Panel, "vm" | "loops" | "triage"> {
  span: number;
  arrangement: string;
}

/** From this width on, the cards stand beside the feed. */
const WIDE_PX = 1000;

const { vm, loops, triage, span, arrangement }: Props = $props();
const page = usePage();
const feed = untrack(() => page.feedOf(vm.name));
const selected = $derived(loops.find((loop) => loop.loopId === feed.loopId));
const sources = $derived(selected ? null : labelsOf(triage.current, loops));

let width = $state(0);
let cardsBox = $state<DOMRectReadOnly>();
const wide = $derived(width >= WIDE_PX);
// A card that grows or shrinks would move the feed below it under a reader's eyes.
const isPaused = $derived(page.isHeld(vm.name));
const pausedWith = $derived(isPaused ? untrack(() => ({ wide, height: cardsBox?.height })) : null);
const heldHeight = $derived(pausedWith && !pausedWith.wide && !wide ? `${pausedWith.height}px` : null);

function watchVisibility(panel: HTMLElement): () => void {
  const observer = new IntersectionObserver((entries) => {
    feed.onScreen = entries.at(-1)?.isIntersecting ?? false;
  });
  observer.observe(panel);
  return () => {
    observer.disconnect();
    feed.onScreen = false;
  };
}

function select(loopId: string | null): void {
  feed.loopId = feed.loopId === loopId ? null : loopId;
}
</script>

<section
  aria-label={vm.name}
  data-vm={vm.name}
  data-tone={triage.alerts[0] && statusOfAlert(triage.alerts[0]).colour}
  onfocusin={() => (page.lastVm = vm.name)}
  style:grid-column="span {span}"
  {@attach watchVisibility}
>
  <VmHeader {vm} only={selected ? nameOf(selected) : null} onshowall={() => select(null)} />
  <div class={["body", { wide }]} bind:clientWidth={width}>
    {#if loops.length + triage.alerts.length > 0}
      <div class="cards" style:height={heldHeight} bind:contentRect={cardsBox}>
        <CardColumn>
          {#each triage.alerts as alert (alert.id)}
            {#if alert.kind === "disconnected" || alert.kind === "unreadable"}
              <VmProblem {vm} {alert} />
            {:else}
              <AlertItem {alert} />
            {/if}
          {/each}
          <LoopList {triage} selected={feed.loopId} {wide} onselect={select} />
        </CardColumn>
      </div>
    {/if}
    <FeedList name={vm.name} {feed} {loops} {sources} {arrangement}>
      {#snippet empty()}
        <EmptyFeed {vm} {feed} hasLoops={loops.length > 0} hasAlerts={triage.alerts.length > 0} />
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
  position: relative;
  display: flex;
  flex-direction: column;
  min-height: 0;
}

.wide {
  flex-direction: row;

  & .cards {
    width: 31rem;
    border-right: 1px solid var(--line);

    & > :global(button) {
      bottom: 0.5rem;
    }
  }
}
</style>
