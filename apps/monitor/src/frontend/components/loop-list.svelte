<script lang="ts">
import { count } from "@ralph/core/system/text";
import type { Triage } from "../model/triage.ts";
import Icon from "./icon.svelte";
import LoopCard from "./loop-card.svelte";

interface Props {
  triage: Triage;
  selected: string | null;
  /** The cards have a column of their own. */
  wide: boolean;
  onselect(loopId: string): void;
}

/** A VM may have hundreds of logs, so cards are drawn a few at a time. */
const PAGE = 10;
const MOST_ROOMY_CARDS = 3;

const { triage, selected, wide, onselect }: Props = $props();
let extra = $state(0);
const loops = $derived([...triage.current, ...triage.earlier]);
const shown = $derived(loops.slice(0, Math.min(triage.current.length, PAGE) + extra));
const hidden = $derived(loops.length - shown.length);
</script>

{#each shown as loop (loop.loopId)}
  <LoopCard
    {loop}
    alerts={triage.alerts}
    selected={loop.loopId === selected}
    roomy={wide && (triage.current.length <= MOST_ROOMY_CARDS || loop.loopId === selected)}
    onselect={() => onselect(loop.loopId)}
  />
{/each}
{#if hidden > 0 || extra > 0}
  <div class="more">
    {#if hidden > 0}
      <button type="button" onclick={() => (extra += PAGE)}>
        <Icon name="chevron" size={10} />
        {count(hidden, shown.length < triage.current.length || extra > 0 ? "more loop" : "earlier loop")}
      </button>
    {/if}
    {#if extra > 0}
      <button type="button" onclick={() => (extra = 0)}>Show fewer</button>
    {/if}
  </div>
{/if}

<style>
.more {
  position: sticky;
  bottom: 0;
  display: flex;
  justify-content: space-between;
  border-bottom: 1px solid var(--line);
  background: var(--panel);
}

button {
  display: flex;
  gap: 0.25rem;
  align-items: center;
  padding: 0.25rem var(--pad);
  color: var(--faint);
  font-size: var(--small);

  &:hover {
    color: var(--text);
  }
}
</style>
