<script lang="ts">
import type { Snippet } from "svelte";
import Icon from "./icon.svelte";

/** A card counts as hidden where more than this of it is. */
const SLACK_PX = 12;

const { children }: { children: Snippet } = $props();
let scroller: HTMLElement;
let outer = $state(0);
let inner = $state(0);
let below = $state(0);

function countHidden(): void {
  const edge = scroller.getBoundingClientRect().bottom + SLACK_PX;
  const cards = [...scroller.querySelectorAll("[data-counted]")];
  below = cards.filter((card) => card.getBoundingClientRect().bottom > edge).length;
}

$effect(() => {
  void [outer, inner];
  countHidden();
});
</script>

<div class="scroller" bind:this={scroller} bind:clientHeight={outer} onscroll={countHidden}>
  <div bind:clientHeight={inner}>{@render children()}</div>
</div>
{#if below > 0}
  <button type="button" class="pill figure" onclick={() => scroller.scrollBy(0, 0.8 * outer)}>
    {below} more below<Icon name="down" size={11} />
  </button>
{/if}

<style>
.scroller {
  min-height: 0;
  overflow: hidden auto;
}

button {
  position: absolute;
  bottom: -0.5rem;
  left: 50%;
  z-index: 1;
  translate: -50%;
}
</style>
