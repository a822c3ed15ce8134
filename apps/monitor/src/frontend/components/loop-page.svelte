<script lang="ts">
import { onDestroy, untrack } from "svelte";
import type { LoopState, Story } from "../../lib/protocol.ts";
import { FeedWindow } from "../model/feed-window.svelte.ts";
import { fetchStory } from "../model/history.ts";
import { usePage } from "../model/page-state.svelte.ts";
import type { Panel } from "../model/panels.ts";
import AlertItem from "./alert-item.svelte";
import EmptyFeed from "./empty-feed.svelte";
import FeedList from "./feed-list.svelte";
import LoopCard from "./loop-card.svelte";
import LoopTimeline from "./loop-timeline.svelte";
import ResumeButton from "./resume-button.svelte";
import SetbackList from "./setback-list.svelte";
import TaskTable from "./task-table.svelte";

const STORY_EVERY_MS = 1500;

/** `at`: the cursor of a row to open. */
const { panel, loop, at }: { panel: Panel; loop: LoopState; at: string | null } = $props();
const page = usePage();
const feed = new FeedWindow();
const loopId = $derived(loop.loopId);
const cursor = $derived(at);
const alerts = $derived(
  panel.triage.alerts.filter(
    (alert) => alert.loopId === loopId || (alert.projectPath && alert.projectPath === loop.projectPath),
  ),
);
const isLive = $derived(loop.health === "running" || loop.health === "waiting");
let story = $state.raw<Story | null>(null);
let rowsBox: HTMLElement;

$effect.pre(() => {
  const [view, { filter }] = [panel, page];
  untrack(() => {
    [feed.loopId, feed.onScreen] = [loopId, true];
    feed.update(view, filter);
  });
});

$effect(() => {
  if (cursor) untrack(() => goTo(cursor));
});

// The story is asked for again once the loop's state has changed.
let told: LoopState | undefined;
async function refresh(): Promise<void> {
  if (told === loop) return;
  told = loop;
  story = await fetchStory(loopId).catch(() => story);
}
const timer = setInterval(refresh, STORY_EVERY_MS);
void refresh();

onDestroy(() => {
  clearInterval(timer);
  feed.stop();
});

function goTo(row: string): void {
  page.clearFilter();
  feed.update(panel, page.filter);
  void feed.showAround(row);
  rowsBox.scrollIntoView({ block: "nearest" });
}
</script>

<main>
  <div class="box story">
    <header><a href="/">All VMs</a><span>/ {panel.vm.name}</span></header>
    {#each alerts as alert (alert.id)}
      <AlertItem {alert} alone />
    {/each}
    <LoopCard {loop} {alerts} roomy />
    {#if story?.isCut}
      <p class="part cut">The start of this loop is no longer in its log.</p>
    {/if}
    {#if story?.stretches.length}
      <div class="part">
        <h2>Timeline</h2>
        <LoopTimeline {story} until={isLive ? page.minute : loop.lastActivity} now={page.minute} />
      </div>
    {/if}
    {#if story?.tasks.length}
      <div class="part"><TaskTable tasks={story.tasks} /></div>
    {/if}
    {#if story?.setbacks.length}
      <div class="part">
        <h2>Failed attempts</h2>
        <SetbackList {story} now={page.minute} />
      </div>
    {/if}
  </div>
  <div class="box rows" bind:this={rowsBox}>
    <header><span>Its log</span><ResumeButton {feed} /></header>
    <FeedList name={panel.vm.name} {feed} loops={panel.loops} sources={null} arrangement="" takesAllKeys>
      {#snippet empty()}
        <EmptyFeed vm={panel.vm} {feed} hasLoops hasAlerts={false} />
      {/snippet}
    </FeedList>
  </div>
</main>

<style>
main {
  display: grid;
  flex: 1;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 0.625rem;
  min-height: 0;
  padding: 0 0.75rem;
}

.box {
  border: 1px solid var(--line);
  border-radius: 10px;
  background: var(--panel);
}

.story {
  overflow: hidden auto;
}

.rows {
  display: flex;
  flex-direction: column;
  overflow: hidden;
}

header {
  display: flex;
  flex: none;
  gap: 0.3125rem;
  align-items: center;
  height: 2rem;
  padding: 0 var(--pad);
  border-bottom: 1px solid var(--line);
  color: var(--faint);
  font-size: 0.75rem;

  & a {
    color: var(--live);
  }
}

.rows > header {
  justify-content: space-between;
}

.part {
  padding: 0.75rem var(--pad) 0.25rem;
}

.cut {
  color: var(--warning);
}

h2 {
  margin-bottom: 0.25rem;
  color: var(--faint);
  font-size: var(--small);
}

@media (width < 60rem) {
  main {
    grid-template-rows: max-content 80dvh;
    grid-template-columns: minmax(0, 1fr);
    overflow-y: auto;
  }
}
</style>
