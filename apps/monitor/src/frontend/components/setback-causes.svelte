<script lang="ts">
import type { MonitorEvent } from "../../lib/protocol.ts";
import { fetchStory, fetchWhole, idIn, loopAddress } from "../model/history.ts";
import Narration from "./narration.svelte";
import RowDetails from "./row-details.svelte";

/** `cursor`: of the row that tells of the failed attempt. */
const { loopId, cursor }: { loopId: string; cursor: string } = $props();
const id = $derived(idIn(cursor));
const owner = $derived(loopId);
const causes = $derived(fetchCauses(owner, id));

async function fetchCauses(loop: string, rowId: string): Promise<[string, MonitorEvent][]> {
  const setback = (await fetchStory(loop)).setbacks.find((setback) => idIn(setback.cursor) === rowId);
  const wanted = Object.entries({ "What failed": setback?.failedCheck, "The last edit before it": setback?.lastEdit });
  return Promise.all(
    wanted.flatMap(([title, at]) =>
      at ? fetchWhole(loop, at).then((event): [string, MonitorEvent] => [title, event]) : [],
    ),
  );
}
</script>

{#await causes}
  <p>Reading the log…</p>
{:then found}
  {#each found as [title, event] (title)}
    <p>
      <b>{title}:</b> <a href={loopAddress(loopId, event.cursor)}><Narration text={event.summary} mayBeStep /></a>
    </p>
    <div class="cause"><RowDetails {event} isWhole /></div>
  {:else}
    <p>The log has no failed check and no edit for this attempt.</p>
  {/each}
{:catch error}
  <p>{error.message}</p>
{/await}

<style>
p {
  padding-top: 0.625rem;
  color: var(--soft);
  font-size: 0.75rem;
  overflow-wrap: anywhere;
}

b {
  color: var(--text);
  font-weight: 600;
}

.cause {
  max-height: 20rem;
  overflow-y: auto;
}
</style>
