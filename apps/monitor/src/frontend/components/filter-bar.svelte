<script lang="ts">
import { CATEGORY_NAMES } from "../model/filter.ts";
import { runShortcut } from "../model/keys.ts";
import { usePage } from "../model/page-state.svelte.ts";
import Icon from "./icon.svelte";

const { onsubmit }: { onsubmit(): void } = $props();
const page = usePage();
let field: HTMLInputElement;

function nextCategory(): void {
  page.category = CATEGORY_NAMES[CATEGORY_NAMES.indexOf(page.category) + 1] ?? "All";
}

function stepBack(): void {
  if (page.filter.isActive || document.activeElement === field) page.clearFilter();
  else page.zoomed = null;
  field.blur();
}

function onkeydown(event: KeyboardEvent): void {
  if (event.target === field && event.key === "Enter") onsubmit();
  runShortcut(event, { "/": () => field.select(), f: nextCategory, Escape: stepBack });
}
</script>

<svelte:window {onkeydown} />

<fieldset aria-label="Filter">
  {#each CATEGORY_NAMES as name}
    <button type="button" aria-pressed={page.category === name} onclick={() => (page.category = name)}>{name}</button>
  {/each}
</fieldset>
<label>
  <Icon name="search" size={13} />
  <input
    type="search"
    aria-label="Search"
    placeholder="Search"
    spellcheck="false"
    bind:this={field}
    bind:value={page.search}
  >
  <kbd aria-hidden="true">/</kbd>
</label>

<style>
fieldset,
label {
  display: flex;
  align-items: center;
  height: 1.875rem;
  border: 1px solid var(--line);
  border-radius: 8px;
}

fieldset {
  padding: 2px;
}

button {
  height: 100%;
  padding: 0 0.5625rem;
  border-radius: 5px;
  color: var(--faint);
  font-size: 0.75rem;
  font-weight: 500;

  &:hover {
    color: var(--text);
  }

  &[aria-pressed="true"] {
    background: light-dark(var(--panel), var(--line));
    box-shadow: 0 1px 2px #0002;
    color: var(--text);
  }
}

label {
  gap: 0.375rem;
  width: 13rem;
  padding: 0 0.375rem 0 0.5625rem;
  background: var(--panel);
  color: var(--faint);

  &:focus-within {
    outline: 2px solid var(--live);
    outline-offset: -1px;
  }
}

input {
  flex: 1;
  min-width: 0;
  border: 0;
  outline: 0;
  background: none;
  color: var(--text);

  &::placeholder {
    color: var(--faint);
  }
}
</style>
