<script lang="ts">
import MarkedText from "./marked-text.svelte";

const { text }: { text: string } = $props();
const VERB_AND_ARGUMENT =
  /^((?:.*Last seen: )?(?:Reading|Editing|Writing|Creating|Deleting|Running|Listing|Finding|Searching for|Fetching) )(.+)/;
const [, verb, argument] = $derived(VERB_AND_ARGUMENT.exec(text) ?? []);
</script>

{#if verb && argument}
  <!-- biome-ignore format: a line break here would become a space -->
  <MarkedText text={verb} /><code><MarkedText text={argument} /></code>
{:else}
  <MarkedText {text} />
{/if}

<style>
code {
  color: var(--argument, var(--text));
}
</style>
