<script lang="ts">
import { splitCode } from "../model/code-spans.ts";
import MarkedText from "./marked-text.svelte";

const { text, mayBeStep = false }: { text: string; mayBeStep?: boolean } = $props();
</script>

{#each splitCode(text, mayBeStep) as piece, index}
  {#if index % 2}
    <code><MarkedText text={piece} /></code>
  {:else}
    <MarkedText text={piece} />
  {/if}
{/each}

<style>
code {
  color: var(--argument, var(--text));
  font-style: normal;
}
</style>
