<script lang="ts">
import type { Snippet } from "svelte";

const { whole = false, children }: { whole?: boolean; children: Snippet } = $props();
let isOpen = $state(false);
let text = $state<HTMLElement>();
let size = $state<DOMRectReadOnly>();
const isCut = $derived(size !== undefined && text !== undefined && text.scrollHeight > size.height + 2);
</script>

<div class="long">
  <span class={{ cut: !whole && !isOpen }} bind:this={text} bind:contentRect={size}>{@render children()}</span>
  {#if isCut || isOpen}
    <button type="button" class="text-button" aria-expanded={isOpen} onclick={() => (isOpen = !isOpen)}>
      {isOpen ? "Less" : "More"}
    </button>
  {/if}
</div>

<style>
.long {
  display: flex;
  gap: 0.5rem;
  align-items: end;
  justify-content: space-between;
  overflow-wrap: anywhere;
}

.cut {
  display: -webkit-box;
  overflow: hidden;
  -webkit-box-orient: vertical;
  -webkit-line-clamp: 2;
  line-clamp: 2;
}
</style>
