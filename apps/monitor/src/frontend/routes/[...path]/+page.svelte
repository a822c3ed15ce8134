<script lang="ts">
import "../../theme.css";
import { onMount } from "svelte";
import FilterBar from "../../components/filter-bar.svelte";
import KeyHelp from "../../components/key-help.svelte";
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
let grid: ReturnType<typeof VmGrid>;

const panels = $derived(sortPanels(live.view, preferences.dismissed));
const troubles = $derived(page.offline ? [] : panels.flatMap(({ triage }) => triage.troubles).sort(worstFirst));
const link = $derived(page.offline ? "offline" : live.view ? "live" : "connecting");
const headline = $derived(headlineOf({ link, troubles, loops: panels.flatMap(({ triage }) => triage.current) }));

onMount(() => live.start());
</script>

<svelte:head>
  <title>{headline.title}</title>
  <link rel="icon" href={headline.icon}>
</svelte:head>

<div class="page">
  <TopBar {headline} {troubles} ongoto={(name) => grid.goTo(name)}>
    <FilterBar onsubmit={() => grid.goToIndex(0)} />
    <ThemeSwitch />
    <KeyHelp />
  </TopBar>
  {#if live.offlineSince !== null}
    <OfflineBanner since={live.offlineSince} now={live.now} />
  {/if}
  <VmGrid bind:this={grid} {panels} />
  <StatusBar />
</div>

<style>
.page {
  display: flex;
  flex-direction: column;
  height: 100dvh;
}
</style>
