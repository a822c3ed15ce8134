<script lang="ts">
import type { MonitorEvent } from "../../lib/protocol.ts";
import { detailsOf } from "../model/describe-row.ts";
import DiffView from "./diff-view.svelte";
import MarkedText from "./marked-text.svelte";

const { event }: { event: MonitorEvent } = $props();
</script>

<dl>
  {#each detailsOf(event) as { label, text, format } (label)}
    <dt>{label}</dt>
    <dd data-format={format}>
      {#if format === "diff"}
        <DiffView diff={text} />
      {:else}
        <MarkedText {text} />
      {/if}
    </dd>
  {/each}
</dl>

<style>
dl {
  padding: 0 var(--pad) 0.625rem;
  background: var(--hover);
}

dt {
  padding: 0.375rem 0 0.1875rem;
  color: var(--faint);
  font-size: var(--small);
}

dd {
  padding: 0.375rem 0.625rem;
  border: 1px solid var(--line);
  border-radius: 6px;
  background: var(--panel);
  overflow-wrap: anywhere;
  white-space: pre-wrap;

  &:not([data-format="prose"]) {
    font: var(--small) / 1.55 var(--mono);
    font-variant-ligatures: none;
    tab-size: 4;
  }
}
</style>
