<script lang="ts">
import { readDiff } from "../../lib/diff.ts";
import MarkedText from "./marked-text.svelte";

const { diff }: { diff: string } = $props();
</script>

{#each readDiff(diff) as line}
  <span class="line" data-change={line.kind}><MarkedText text={line.text || " "} /></span>
{/each}

<style>
.line {
  display: block;
  margin: 0 -0.625rem;
  padding: 0 0.625rem;
}

[data-change="added"] {
  background: color-mix(in srgb, var(--good) 11%, transparent);
  color: var(--good);
}

[data-change="removed"] {
  background: color-mix(in srgb, var(--bad) 10%, transparent);
  color: var(--bad);
}

[data-change="header"] {
  color: var(--faint);
}
</style>
