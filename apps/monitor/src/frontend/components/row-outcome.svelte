<script lang="ts">
import { formatDuration } from "@ralph/core/system/format";
import type { MonitorEvent } from "../../lib/protocol.ts";

const { event, hasLoopEnded }: { event: MonitorEvent; hasLoopEnded: boolean } = $props();
const result = $derived(event.type === "tool_paired" ? event : null);
const changes = $derived(result?.changes);
</script>

<span class="outcome figure">
  {#if event.type === "tool_call" && (event.abandoned || hasLoopEnded)}
    <span title="Its agent ended first">no result</span>
  {:else if event.type === "tool_call"}
    <span title="No result yet">…</span>
  {:else if result?.failed}
    <span class="removed clip">{result.resultSummary}</span>
  {:else if changes}
    <span class="added">+{changes.added}</span>
    {#if changes.removed > 0}
      <span class="removed">−{changes.removed}</span>
    {/if}
  {:else if result && !["completed", "exit 0"].includes(result.resultSummary)}
    <span class="clip">{result.resultSummary}</span>
  {/if}
  {#if result?.durationMs && result.durationMs >= 1000}
    <span>{formatDuration(result.durationMs)}</span>
  {/if}
</span>

<style>
.outcome {
  display: flex;
  flex: none;
  gap: 0.375rem;
  max-width: 40%;
  margin-left: auto;
  color: var(--faint);
  font-size: var(--small);
}

.added {
  color: var(--good);
}

.removed {
  color: var(--bad);
}
</style>
