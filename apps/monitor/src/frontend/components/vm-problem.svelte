<script lang="ts">
import type { Alert, VmState } from "../../lib/protocol.ts";
import { usePage } from "../model/page-state.svelte.ts";
import { roughDuration } from "../model/time.ts";
import AlertItem from "./alert-item.svelte";

const { vm, alert }: { vm: VmState; alert: Alert } = $props();
const { live } = usePage();
const down = $derived(vm.connection === "disconnected");
const wait = $derived((vm.nextRetryAt ?? 0) - live.now);
</script>

<AlertItem {alert}>
  {#snippet heading()}
    <strong class="figure"
      >{down ? `Disconnected for ${roughDuration(live.now - vm.since)}` : "Cannot read logs"}</strong
    >
    {#if down}
      <span class="figure clip">{wait > 0 ? `next try in ${roughDuration(wait)}` : "trying again"}</span>
    {/if}
  {/snippet}
</AlertItem>

<style>
span {
  color: var(--soft);
}
</style>
