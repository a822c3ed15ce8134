<script lang="ts">
import type { LoopState } from "../../lib/protocol.ts";
import { particularsOf } from "../model/describe-loop.ts";

const { loop, now }: { loop: LoopState; now: number } = $props();
</script>

<dl>
  {#each particularsOf(loop, now) as [label, text] (label)}
    <dt>{label}</dt>
    <dd>{text}</dd>
  {/each}
</dl>

<style>
dl {
  display: grid;
  grid-template-columns: auto 1fr;
  gap: 0.125rem 0.875rem;
  margin-top: 0.25rem;
  padding-top: 0.5rem;
  border-top: 1px dashed var(--line);
  font-size: 0.75rem;
}

dt {
  color: var(--faint);
}

dd {
  color: var(--soft);
  overflow-wrap: anywhere;
}
</style>
