<script lang="ts">
import type { VmState } from "../../lib/protocol.ts";
import { usePage } from "../model/page-state.svelte.ts";
import { roughDuration } from "../model/time.ts";
import Icon from "./icon.svelte";

const { vm }: { vm: VmState } = $props();
const { live } = usePage();
const down = $derived(vm.connection === "disconnected");
const wait = $derived((vm.nextRetryAt ?? 0) - live.now);
</script>

<div class="problem" data-tone={down ? "bad" : "warning"}>
  <p class="what">
    <Icon name={down ? "unplugged" : "alert"} size={13} />
    <strong class="figure"
      >{down ? `Disconnected for ${roughDuration(live.now - vm.since)}` : "Cannot read logs"}</strong
    >
    {#if down}
      <span class="retry figure">{wait > 0 ? `next try in ${roughDuration(wait)}` : "trying again"}</span>
    {/if}
  </p>
  <p>{vm.error} <span class="hint">{vm.hint}</span></p>
</div>

<style>
.problem {
  padding: 0.5rem var(--pad);
  border-bottom: 1px solid var(--line);
  background: color-mix(in srgb, var(--tone) 8%, transparent);
  font-size: 0.75rem;
  overflow-wrap: anywhere;
}

.what {
  display: flex;
  gap: 0.375rem;
  align-items: center;
  margin-bottom: 0.125rem;
  color: var(--tone);
}

strong {
  font-size: 0.8125rem;
  font-weight: 600;
}

.retry {
  margin-left: auto;
}

.retry,
.hint {
  color: var(--soft);
}
</style>
