<script lang="ts">
import { formatClock } from "@ralph/core/system/format";
import { SvelteSet } from "svelte/reactivity";
import type { Story } from "../../lib/protocol.ts";
import Icon from "./icon.svelte";
import Narration from "./narration.svelte";
import SetbackCauses from "./setback-causes.svelte";

const { story, now }: { story: Story; now: number } = $props();
const open = new SvelteSet<string>();
</script>

<ul aria-label="Failed attempts">
  {#each story.setbacks as { cursor, at, task, outcome, reason } (cursor)}
    <li>
      <button type="button" aria-expanded={open.has(cursor)} onclick={() => open.delete(cursor) || open.add(cursor)}>
        <Icon name="chevron" size={10} />
        <time class="figure">{formatClock(at, now)}</time>
        <span
          ><b>{task.title}</b> · {outcome.replace("_", " ")}{reason ? ": " : ""}<Narration text={reason ?? ""} /></span
        >
      </button>
      {#if open.has(cursor)}
        <SetbackCauses loopId={story.loopId} {cursor} />
      {/if}
    </li>
  {/each}
</ul>

<style>
li {
  padding: 0.25rem 0;
  border-top: 1px solid var(--line);
  font-size: 0.78125rem;
  list-style: none;
}

button {
  display: flex;
  gap: 0.5rem;
  align-items: baseline;
  width: 100%;
  color: var(--soft);
  overflow-wrap: anywhere;

  &[aria-expanded="true"] :global(svg) {
    rotate: 90deg;
  }
}

b {
  color: var(--text);
  font-weight: 500;
}

time {
  color: var(--faint);
  font-size: var(--small);
}
</style>
