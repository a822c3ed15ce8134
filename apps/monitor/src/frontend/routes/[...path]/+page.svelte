<script lang="ts">
import "../../theme.css";
import { onMount } from "svelte";
import { page as route } from "$app/state";
import EmptyState from "../../components/empty-state.svelte";
import FilterBar from "../../components/filter-bar.svelte";
import KeyHelp from "../../components/key-help.svelte";
import LoopPage from "../../components/loop-page.svelte";
import OfflineBanner from "../../components/offline-banner.svelte";
import StatusBar from "../../components/status-bar.svelte";
import ThemeSwitch from "../../components/theme-switch.svelte";
import TopBar from "../../components/top-bar.svelte";
import VmGrid from "../../components/vm-grid.svelte";
import { headlineOf } from "../../model/headline.ts";
import { PageState, providePage } from "../../model/page-state.svelte.ts";
import { createPanelSorter } from "../../model/panels.ts";
import { worstFirst } from "../../model/triage.ts";

const page = providePage(new PageState());
const { live, preferences } = page;
const sortPanels = createPanelSorter();
let grid = $state<ReturnType<typeof VmGrid>>();

const panels = $derived(sortPanels(live.view, preferences.dismissed));
const alerts = $derived(page.offline ? [] : panels.flatMap(({ triage }) => triage.alerts).sort(worstFirst));
const dismissed = $derived(
  panels.flatMap((panel) => panel.alerts.filter((alert) => !panel.triage.alerts.includes(alert))),
);
const loops = $derived(panels.flatMap(({ triage }) => triage.current));
const loopId = $derived(route.url.searchParams.get("loop"));
const opened = $derived(
  panels.flatMap((panel) => panel.loops.filter((loop) => loop.loopId === loopId).map((loop) => ({ panel, loop }))),
);
const link = $derived(page.offline ? "offline" : live.view ? "live" : "connecting");
const headline = $derived(headlineOf({ link, alerts, hasDismissed: dismissed.length > 0, loops }));

onMount(() => live.start());
</script>

<svelte:window onstorage={() => preferences.reload()} />

<svelte:head>
  <title>{headline.title}</title>
  <link rel="icon" href={headline.icon}>
</svelte:head>

<div class="page">
  <TopBar {headline} {alerts} {dismissed} ongoto={grid?.goToAlert}>
    <FilterBar onleave={() => grid?.goBack()} />
    <ThemeSwitch />
    <KeyHelp />
  </TopBar>
  {#if live.offlineSince !== null}
    <OfflineBanner since={live.offlineSince} now={live.now} />
  {/if}
  {#if loopId === null || !live.view}
    <VmGrid bind:this={grid} {panels} />
  {:else}
    {#each opened as { panel, loop } (loop.loopId)}
      <LoopPage {panel} {loop} at={route.url.searchParams.get("at")} />
    {:else}
      <main>
        <EmptyState title="This loop is not listed">
          <p>Its VM has not been read yet, or its log is gone or older than <code>maxAgeMs</code>.</p>
          <a class="text-button" href="/">All VMs</a>
        </EmptyState>
      </main>
    {/each}
  {/if}
  <StatusBar />
</div>

<style>
.page {
  display: flex;
  flex-direction: column;
  height: 100dvh;
}

main {
  position: relative;
  flex: 1;
}
</style>
