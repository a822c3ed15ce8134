<script lang="ts">
import type { Snippet } from "svelte";
import type { Alert } from "../../lib/protocol.ts";
import type { Headline } from "../model/headline.ts";
import { runShortcut } from "../model/keys.ts";
import { statusOfAlert } from "../model/loop-status.ts";
import { titleOf } from "../model/triage.ts";
import AlertDialog from "./alert-dialog.svelte";
import Icon from "./icon.svelte";

interface Props {
  headline: Headline;
  alerts: Alert[];
  dismissed: Alert[];
  /** Absent where the VMs are not on the page. */
  ongoto?(alert: Alert): void;
  children: Snippet;
}

/** More than any screen has room for. */
const MOST_NAMED = 20;

const { headline, alerts, dismissed, ongoto, children }: Props = $props();
let isListOpen = $state(false);

function openList(): void {
  isListOpen = true;
}
</script>

<svelte:window onkeydown={(event) => runShortcut(event, { a: openList })} />

<header>
  <h1><Icon name="loop" size={17} /><a href="/">Ralph</a></h1>
  <p class="headline figure" role="status" data-tone={headline.colour}>
    {#if alerts.length + dismissed.length > 0}
      <button type="button" class="count" title="List all that needs you (a)" onclick={openList}>
        {headline.text}
      </button>
    {:else}
      {headline.text}
    {/if}
  </p>
  <nav aria-label="Needs you">
    {#each alerts.slice(0, MOST_NAMED) as alert (alert.id)}
      <button
        type="button"
        class="clip"
        data-tone={statusOfAlert(alert).colour}
        title="{alert.vmName}: {alert.task?.title ?? alert.reason}"
        onclick={() => (ongoto ?? openList)(alert)}
      >
        {titleOf(alert)}
      </button>
    {/each}
  </nav>
  {@render children()}
</header>
{#if isListOpen}
  <AlertDialog {alerts} {dismissed} onclose={() => (isListOpen = false)} />
{/if}

<style>
header {
  display: flex;
  flex-wrap: wrap;
  gap: 0.5rem;
  align-items: center;
  padding: 0.5625rem 0.75rem 0.5625rem 1rem;
}

h1 {
  display: flex;
  gap: 0.375rem;
  align-items: center;
  margin-right: 0.5rem;
  font-size: 1rem;
  font-weight: 700;
  letter-spacing: -0.02em;
}

.headline {
  color: var(--tone);
  font-weight: 600;
}

/* An alert that does not fit wraps out of sight as a whole. The headline counts them all. */
nav {
  display: flex;
  flex: 1 1 0;
  flex-wrap: wrap;
  height: 1.4375rem;
  overflow: hidden;
  gap: 0.25rem;
  min-width: 0;
}

nav button {
  outline-offset: -2px;
  padding: 0.1875rem 0.5rem;
  border-radius: 6px;
  background: color-mix(in srgb, var(--tone) 9%, transparent);
  color: var(--soft);
  font-size: 0.75rem;

  &:hover {
    color: var(--text);
  }
}

.count {
  text-decoration: underline dotted;
  text-underline-offset: 3px;
}
</style>
