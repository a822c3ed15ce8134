<script lang="ts">
import type { PausedFeed } from "../model/paused-feed.ts";
import Icon from "./icon.svelte";

const { paused, onclick }: { paused: PausedFeed; onclick(): void } = $props();
const news = $derived.by(() => {
  if (paused.behind) return paused.added > 0 ? ` · ${paused.added}+ new` : " · more below";
  return paused.added > 0 ? ` · ${paused.added} new` : "";
});
</script>

<button type="button" class="figure" title="Follow the feed again (End)" {onclick}>
  Paused{news}
  <Icon name="down" size={12} />
</button>

<style>
button {
  position: absolute;
  right: 1.125rem;
  bottom: 0.5rem;
  display: flex;
  gap: 0.375rem;
  align-items: center;
  padding: 0.25rem 0.625rem 0.25rem 0.75rem;
  border-radius: 1rem;
  background: var(--text);
  box-shadow: 0 2px 8px #0003;
  color: var(--panel);
  font-size: var(--small);
  font-weight: 600;
  outline-offset: 2px;
}
</style>
