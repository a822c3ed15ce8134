<script lang="ts">
import { tick } from "svelte";
import type { MonitorEvent } from "../../lib/protocol.ts";
import { kindOf } from "../../lib/row-kinds.ts";
import { colourOf, iconOf } from "../model/describe-row.ts";
import { usePage } from "../model/page-state.svelte.ts";
import { timeOfRow } from "../model/time.ts";
import Icon from "./icon.svelte";
import MarkedText from "./marked-text.svelte";
import Narration from "./narration.svelte";
import RowDetails from "./row-details.svelte";
import RowOutcome from "./row-outcome.svelte";
import SetbackCauses from "./setback-causes.svelte";
import WorkerNumber from "./worker-number.svelte";

interface Props {
  event: MonitorEvent;
  /** Its loop's name, where the feed mixes several. */
  source: string | undefined;
  open: boolean;
  hasLoopEnded: boolean;
  ontoggle(): void;
}

const { event, source, open, hasLoopEnded, ontoggle }: Props = $props();
const page = usePage();
let item: HTMLElement;

async function toggle(): Promise<void> {
  ontoggle();
  await tick();
  if (open) item.scrollIntoView({ block: "nearest" });
}
</script>

<li
  bind:this={item}
  data-id={event.id}
  data-tone={colourOf(event)}
  data-kind={kindOf(event)}
  class={{ heading: event.tone === "heading" }}
>
  <button type="button" class="row" tabindex="-1" aria-expanded={open} onclick={toggle}>
    <time class="figure">{timeOfRow(event.timestamp, page.minute)}</time>
    {#if source}
      <span class="source clip">{source}</span>
    {/if}
    <span class={["icon", { nested: event.nested }]}><Icon name={iconOf(event)} size={12} /></span>
    {#if event.worker}
      <WorkerNumber worker={event.worker} />
    {/if}
    <span class="summary clip">
      {#if event.type === "raw"}
        <MarkedText text={event.summary} />
      {:else}
        <Narration text={event.summary} mayBeStep={event.type !== "thinking"} />
      {/if}
    </span>
    <RowOutcome {event} {hasLoopEnded} />
  </button>
  {#if open}
    <div class="details">
      <RowDetails {event} />
      {#if event.type === "notice" && event.refused}
        <SetbackCauses loopId={event.loopId} cursor={event.cursor} />
      {/if}
      {#if page.filter.isActive}
        <button type="button" class="text-button" onclick={() => page.clearFilter()}>Show among its neighbours</button>
      {/if}
    </div>
  {/if}
</li>

<style>
.row {
  display: flex;
  gap: 0.5rem;
  align-items: center;
  width: 100%;
  height: var(--row);
  padding: 0 var(--pad);
  color: var(--soft);
  font-size: 0.78125rem;

  &:hover,
  &[aria-expanded="true"] {
    background: var(--hover);
  }
}

.details {
  padding: 0 var(--pad) 0.625rem;
  background: var(--hover);

  & > button {
    margin-top: 0.375rem;
  }
}

time,
.source {
  flex: none;
  color: var(--faint);
  font-size: var(--small);
}

.source {
  width: 4.25rem;
}

.icon {
  display: flex;
  color: var(--tone);
}

.nested {
  margin-left: 1rem;
}

:not([data-tone="plain"]) > * > .summary {
  --argument: var(--tone);
  color: var(--tone);
}

.heading .summary {
  color: var(--text);
  font-weight: 600;
}

[data-kind="message"] .summary {
  padding-right: 0.125rem;
  font-style: italic;
}

[data-kind="raw"] .summary {
  font: var(--small) var(--mono);
}
</style>
