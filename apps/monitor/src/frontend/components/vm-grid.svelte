<script lang="ts">
import { onDestroy, tick, untrack } from "svelte";
import type { Alert } from "../../lib/protocol.ts";
import { runShortcut } from "../model/keys.ts";
import { layOut } from "../model/layout.ts";
import { usePage } from "../model/page-state.svelte.ts";
import type { Panel } from "../model/panels.ts";
import EmptyState from "./empty-state.svelte";
import VmPanel from "./vm-panel.svelte";

const { panels }: { panels: Panel[] } = $props();
const page = usePage();
let grid: HTMLElement;
let width = $state(innerWidth);

$effect.pre(() => {
  const { filter } = page;
  for (const panel of panels) {
    const feed = page.feedOf(panel.vm.name);
    void [feed.loopId, feed.onScreen];
    untrack(() => feed.update(panel, filter));
  }
});

onDestroy(() => {
  for (const { vm } of panels) page.feedOf(vm.name).stop();
});

/** A search hides the VMs in which it finds nothing, but not one in which it could not look. */
function isFound(panel: Panel): boolean {
  const { rows, problem } = page.feedOf(panel.vm.name);
  return rows.length > 0 || problem !== null || page.filter.namesVm(panel);
}

// Panels keep their places while someone is reading a feed.
let lastNames: string[] = [];
const names = $derived.by(() => {
  const wanted = panels.map(({ vm }) => vm.name);
  lastNames = wanted.some((name) => page.isHeld(name)) ? [...new Set([...lastNames, ...wanted])] : wanted;
  return lastNames;
});
const matching = $derived(
  names
    .flatMap((name) => panels.find(({ vm }) => vm.name === name) ?? [])
    .filter((panel) => page.zoomed === panel.vm.name || isFound(panel)),
);
const zoomed = $derived(matching.find(({ vm }) => vm.name === page.zoomed));
const shown = $derived(zoomed ? [zoomed] : matching);
const arrangement = $derived(shown.map(({ vm }) => vm.name).join("\n"));
const layout = $derived(layOut(shown.length, width));

// Moving an element takes the focus from it.
$effect.pre(() => {
  void arrangement;
  const focused = document.activeElement;
  tick().then(() => {
    if (focused instanceof HTMLElement && document.activeElement === document.body)
      focused.focus({ preventScroll: true });
  });
});

function currentIndex(): number {
  const name = zoomed?.vm.name ?? document.activeElement?.closest("section")?.dataset.vm ?? page.lastVm;
  return matching.findIndex(({ vm }) => vm.name === name);
}

async function goTo(name: string | undefined): Promise<void> {
  if (name === undefined) return;
  if (!matching.some(({ vm }) => vm.name === name)) page.clearFilter();
  if (zoomed) page.zoomed = name;
  await tick();
  const panel = [...grid.querySelectorAll("section")].find((section) => section.dataset.vm === name);
  panel?.scrollIntoView({ block: "nearest" });
  panel?.querySelector<HTMLElement>("[role=log]")?.focus({ preventScroll: true });
}

export async function goToAlert({ vmName, id }: Alert): Promise<void> {
  await goTo(vmName);
  grid.querySelector(`[data-alert="${id}"]`)?.scrollIntoView({ block: "nearest" });
}

export async function goBack(): Promise<void> {
  await tick();
  await goToIndex(Math.max(0, currentIndex()));
}

function goToIndex(index: number): Promise<void> {
  return goTo(matching[index]?.vm.name);
}

function goToNextTrouble(): void {
  const troubled = panels.filter(({ triage }) => triage.alerts.length > 0).map(({ vm }) => vm.name);
  goTo(troubled[(troubled.indexOf(matching[currentIndex()]?.vm.name ?? "") + 1) % troubled.length]);
}

function zoom(): void {
  const name = matching[Math.max(0, currentIndex())]?.vm.name;
  if (name !== undefined) page.toggleZoom(name);
  goTo(name);
}

function onkeydown(event: KeyboardEvent): void {
  runShortcut(event, {
    ...Object.fromEntries(matching.slice(0, 9).map(({ vm }, index) => [index + 1, () => goTo(vm.name)])),
    ArrowLeft: () => goToIndex(Math.max(0, currentIndex() - 1)),
    ArrowRight: () => goToIndex(currentIndex() + 1),
    j: goBack,
    k: goBack,
    n: goToNextTrouble,
    z: zoom,
  });
}
</script>

<svelte:window {onkeydown} />

<main bind:this={grid} bind:offsetWidth={width} style:--tracks={layout.tracks} class={{ offline: page.offline }}>
  {#each shown as { vm, loops, triage }, index (vm.name)}
    <VmPanel {vm} {loops} {triage} span={layout.spans[index] ?? 1} {arrangement} />
  {:else}
    {#if panels.some(({ vm }) => page.feedOf(vm.name).isLoading)}
      <EmptyState title="Searching the logs…" />
    {:else if page.live.view}
      <EmptyState title="Nothing matches">
        <p>
          The search covers VMs, projects, branches and the whole of every log that is listed. <kbd>Esc</kbd> clears it.
        </p>
      </EmptyState>
    {:else}
      <EmptyState title={page.offline ? "The monitor cannot be reached" : "Connecting…"} />
    {/if}
  {/each}
</main>

<style>
main {
  position: relative;
  display: grid;
  flex: 1;
  grid-auto-rows: minmax(21rem, 1fr);
  grid-template-columns: repeat(var(--tracks), minmax(0, 1fr));
  gap: 0.625rem;
  min-height: 0;
  padding: 0 0.75rem;
  overflow: hidden auto;
}

.offline {
  filter: grayscale(1);
}
</style>
