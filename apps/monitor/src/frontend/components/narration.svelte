<script lang="ts">
import MarkedText from "./marked-text.svelte";

const { text }: { text: string } = $props();
// The narrator puts one argument in backticks. Any others are part of that argument.
const [, before, argument, after] = $derived(/^([^`]*)`(.+)`([^`]*)$/.exec(text) ?? []);
</script>

{#if argument}
  <!-- biome-ignore format: a line break here would become a space -->
  <MarkedText text={before ?? ""} /><code><MarkedText text={argument} /></code><MarkedText text={after ?? ""} />
{:else}
  <MarkedText {text} />
{/if}

<style>
code {
  color: var(--argument, var(--text));
}
</style>
