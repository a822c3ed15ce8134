<script lang="ts">
import { formatCost } from "@ralph/core/system/format";
import { usePage } from "../model/page-state.svelte.ts";

const page = usePage();
const view = $derived(page.offline ? null : page.live.view);
const connected = $derived(view?.vms.filter(({ vm }) => vm.connection === "connected").length);
const running = $derived(view?.vms.flatMap(({ loops }) => loops.filter((loop) => loop.health === "running")).length);
</script>

<footer class="figure">
  {#if view}
    <span class="link" data-tone="good">Connected</span>
    <span><b>{connected} of {view.vms.length}</b> {view.vms.length === 1 ? "VM" : "VMs"} reached</span>
    <span><b>{running}</b> running</span>
    <span class="totals"><b>{view.totals.toolCallsPerMinute.toLocaleString("en")}</b> tool calls/min</span>
    <span><b>{view.totals.commitsPerHour}</b> commits/hr</span>
    {#if view.totals.errorsPerHour > 0}
      <button type="button" title="Show only problems" onclick={() => (page.category = "Problems")}>
        <b class="errors">{view.totals.errorsPerHour}</b>
        errors/hr
      </button>
    {/if}
    {#if view.totals.costUsd !== null}
      <span title="Over every loop that is listed"
        >{view.totals.costIsPartial ? "at least " : ""}<b>{formatCost(view.totals.costUsd)}</b> spent</span
      >
    {/if}
  {:else}
    <span class="link" data-tone={page.offline ? "bad" : "plain"}>{page.offline ? "Disconnected" : "Connecting"}</span>
  {/if}
</footer>

<style>
footer {
  display: flex;
  flex-wrap: wrap;
  gap: 0 1.375rem;
  padding: 0.5rem 1rem;
  color: var(--faint);
  font-size: 0.75rem;
}

.link {
  display: flex;
  gap: 0.4375rem;
  align-items: center;
  color: var(--soft);

  &::before {
    width: 0.4375rem;
    height: 0.4375rem;
    border-radius: 50%;
    background: var(--tone);
    content: "";
  }
}

.totals {
  margin-left: auto;
}

b {
  color: var(--text);
  font-weight: 600;
}

.errors {
  color: var(--bad);
}
</style>
