<script lang="ts">
import type { MonitorEvent } from "../../lib/protocol.ts";
import { detailsOf, isShortened } from "../../lib/row-details.ts";
import { fetchWhole } from "../model/history.ts";
import { usePage } from "../model/page-state.svelte.ts";
import DiffView from "./diff-view.svelte";
import MarkedText from "./marked-text.svelte";

const { event, isWhole = false }: { event: MonitorEvent; isWhole?: boolean } = $props();
const page = usePage();
let whole = $state.raw<MonitorEvent | null>(null);
let problem = $state<string | null>(null);
// A call that was read whole may get its result afterwards.
const shown = $derived(whole?.type === event.type ? whole : event);
const details = $derived(detailsOf(shown));
const hasMore = $derived(!isWhole && shown !== whole && details.some(isShortened));

async function showAll(): Promise<void> {
  try {
    [whole, problem] = [await fetchWhole(event.loopId, event.cursor), null];
  } catch (error) {
    problem = (error as Error).message;
  }
}

// What a search has found may lie in the part that is left out.
$effect(() => {
  if (hasMore && page.filter.search) void showAll();
});
</script>

<dl>
  {#each details as { label, text, format } (label)}
    <dt>{label}</dt>
    <dd data-format={format}>
      {#if format === "diff"}
        <DiffView diff={text} />
      {:else}
        <MarkedText {text} />
      {/if}
    </dd>
  {/each}
</dl>
{#if hasMore}
  <p><button type="button" class="text-button" onclick={showAll}>Show all of it</button> {problem}</p>
{/if}

<style>
p {
  padding-top: 0.375rem;
  color: var(--warning);
  font-size: var(--small);
}

dt {
  padding: 0.375rem 0 0.1875rem;
  color: var(--faint);
  font-size: var(--small);
}

dd {
  padding: 0.375rem 0.625rem;
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--panel);
  overflow-wrap: anywhere;
  white-space: pre-wrap;

  &:not([data-format="prose"]) {
    font: var(--small) / 1.55 var(--mono);
    font-variant-ligatures: none;
    tab-size: 4;
  }
}
</style>
