<script lang="ts">
import type { Snippet } from "svelte";

const { title, children }: { title: string; children?: Snippet } = $props();
</script>

<div class="empty">
  <strong>{title}</strong>
  {@render children?.()}
</div>

<style>
.empty {
  position: absolute;
  inset: 0;
  display: flex;
  flex-direction: column;
  gap: 0.5rem;
  align-items: center;
  justify-content: safe center;
  padding: 0.75rem 1.5rem;
  color: var(--faint);
  text-align: center;
  text-wrap: balance;
  overflow-wrap: anywhere;

  & :global(code) {
    color: var(--text);
  }
}

strong {
  color: var(--soft);
  font-size: 0.875rem;
  font-weight: 600;
}
</style>
