<script lang="ts">
import type { Snippet } from "svelte";
import type { Headline } from "../model/headline.ts";
import type { Trouble } from "../model/triage.ts";
import Icon from "./icon.svelte";

interface Props {
  headline: Headline;
  troubles: Trouble[];
  ongoto(vmName: string): void;
  children: Snippet;
}

const MOST_NAMED = 3;

const { headline, troubles, ongoto, children }: Props = $props();
</script>

<header>
  <h1><Icon name="loop" size={17} />Ralph</h1>
  <p class="headline figure" role="status" data-tone={headline.colour}>{headline.text}</p>
  <nav aria-label="Needs you">
    {#each troubles.slice(0, MOST_NAMED) as trouble}
      <button
        type="button"
        class="clip"
        data-tone={trouble.colour}
        title="Go to {trouble.vmName}"
        onclick={() => ongoto(trouble.vmName)}
      >
        {trouble.text}
      </button>
    {/each}
  </nav>
  {@render children()}
</header>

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

nav {
  display: flex;
  flex: 1 1 0;
  overflow: hidden;
  gap: 0.25rem;
  min-width: 0;
}

button {
  min-width: 5rem;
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
</style>
