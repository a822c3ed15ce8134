<script lang="ts">
import { count } from "@ralph/core/system/text";
import type { LoopState } from "../../lib/protocol.ts";
import { barsOf } from "../model/activity.ts";

const STEP = 4;
const HEIGHT = 26;

const { activity, until }: { activity: LoopState["activity"]; until: number } = $props();
const bars = $derived(barsOf(activity, until));
const pixels = (share: number): number => (share > 0 ? Math.max(3, Math.round(share * HEIGHT)) : 1);
const label = $derived.by(() => {
  const sum = (name: "toolCalls" | "errors"): number => bars.reduce((total, bar) => total + bar[name], 0);
  return `${count(sum("toolCalls"), "tool call")} and ${count(sum("errors"), "error")} in ${bars.length} minutes`;
});
</script>

<svg width={bars.length * STEP - 1} height={HEIGHT} role="img" aria-label={label}>
  <title>{label}</title>
  {#each bars as bar, index}
    <rect
      x={index * STEP}
      y={HEIGHT - pixels(bar.height)}
      width={STEP - 1}
      height={pixels(bar.height)}
      class={{ busy: bar.height > 0 }}
    />
    {#if bar.errors > 0}
      <rect
        x={index * STEP}
        y={HEIGHT - pixels(bar.height)}
        width={STEP - 1}
        height={pixels(bar.errorHeight)}
        class="errors"
      />
    {/if}
  {/each}
</svg>

<style>
svg {
  flex: none;
  fill: var(--line-strong);
}

.busy {
  fill: color-mix(in srgb, var(--plot, var(--faint)) 62%, var(--panel));
}

.errors {
  fill: var(--bad);
}
</style>
