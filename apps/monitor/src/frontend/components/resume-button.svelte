<script lang="ts">
import type { FeedWindow } from "../model/feed-window.svelte.ts";
import Icon from "./icon.svelte";

const { feed }: { feed: FeedWindow } = $props();
const news = $derived.by(() => {
  if (feed.isBehind) return feed.added > 0 ? ` · ${feed.added}+ new` : " · more below";
  return feed.added > 0 ? ` · ${feed.added} new` : "";
});
</script>

{#if feed.isPaused}
  <button type="button" class="pill figure" title="Follow the feed again (End)" onclick={() => feed.follow()}>
    Paused{news}
    <Icon name="down" size={12} />
  </button>
{/if}
