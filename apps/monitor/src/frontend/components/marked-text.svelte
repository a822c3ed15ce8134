<script lang="ts">
import { usePage } from "../model/page-state.svelte.ts";

const { text }: { text: string } = $props();
const page = usePage();
const pieces = $derived(page.filter.highlight ? text.split(page.filter.highlight) : [text]);
</script>

<!-- biome-ignore format: a line break here would become a space inside a word -->
{#each pieces as piece, index}{#if index % 2}<mark>{piece}</mark>{:else}{piece}{/if}{/each}
