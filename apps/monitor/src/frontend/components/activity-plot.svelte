<script lang="ts">
import { count } from "@ralph/core/system/text";
import type { LoopState } from "../../lib/protocol.ts";
import { barsOf } from "../model/activity.ts";

const { activity, until, large }: { activity: LoopState["activity"]; until: number; large: boolean } = $props();
const step = $derived(large ? 15.5 : 4);
const width = $derived(large ? 13 : 3);
const height = $derived(large ? 56 : 26);
const bars = $derived(barsOf(activity, until));
const whole = $derived((bars.length - 1) * step + width);
const pixels = (share: number): number => (share > 0 ? Math.max(3, Math.round(share * height)) : 1);
const label = $derived.by(() => {
  const sum = (name: "toolCalls" | "errors"): number => bars.reduce((total, bar) => total + bar[name], 0);
  return `${count(sum("toolCalls"), "tool call")} and ${count(sum("errors"), "error")} in ${bars.length} minutes`;
});
</script>

<svg width={whole} {height} viewBox="0 0 {whole} {height}" preserveAspectRatio="none" role="img" aria-label={label}>
  <title>{label}</title>
  {#each bars as bar, index}
    <rect
      x={index * step}
      y={height - pixels(bar.height)}
      {width}
      height={pixels(bar.height)}
      class={{ busy: bar.height > 0 }}
    />
    {#if bar.errors > 0}
      <rect x={index * step} y={height - pixels(bar.height)} {width} height={pixels(bar.errorHeight)} class="errors" />
    {/if}
  {/each}
</svg>
{#if large}
  <p>{label}</p>
{/if}

<style>
svg {
  flex: none;
  max-width: 100%;
  fill: var(--line-strong);
}

p {
  margin-top: -0.5rem;
  color: var(--faint);
  font-size: var(--small);
}

.busy {
  fill: color-mix(in srgb, var(--plot, var(--faint)) 62%, var(--panel));
}

.errors {
  fill: var(--bad);
}
</style>
