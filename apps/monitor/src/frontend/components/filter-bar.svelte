<script lang="ts">
import { LONGEST_SEARCH } from "../../lib/query.ts";
import { CATEGORY_NAMES } from "../../lib/row-kinds.ts";
import { runShortcut } from "../model/keys.ts";
import { usePage } from "../model/page-state.svelte.ts";
import Icon from "./icon.svelte";

/** `onleave`: the keyboard is to go back to the feeds. */
const { onleave }: { onleave(): void } = $props();
const page = usePage();
let field: HTMLInputElement;

function nextCategory(): void {
  page.category = CATEGORY_NAMES[CATEGORY_NAMES.indexOf(page.category) + 1] ?? "All";
}

function stepBack(): void {
  const isInField = document.activeElement === field;
  if (page.filter.isActive || isInField) page.clearFilter();
  else page.zoomed = null;
  if (isInField) leave();
}

function leave(): void {
  field.blur();
  onleave();
}

function onkeydown(event: KeyboardEvent): void {
  runShortcut(event, {
    "/": () => field.select(),
    f: nextCategory,
    Escape: stepBack,
    ...(event.target === field && { Enter: leave }),
  });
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
    maxlength={LONGEST_SEARCH}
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
  min-width: 0;
  padding: 2px;
  overflow-x: auto;
  scrollbar-width: none;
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

@media (width < 30rem) {
  button {
    flex: auto;
    padding: 0 0.1875rem;
    text-align: center;
    font-size: var(--small);
  }

  fieldset {
    width: 100%;
  }

  label {
    flex: 1 1 10rem;
  }
}
</style>
