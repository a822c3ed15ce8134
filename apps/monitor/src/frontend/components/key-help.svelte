<script lang="ts">
import { KEYS, runShortcut } from "../model/keys.ts";
import Icon from "./icon.svelte";

let dialog: HTMLDialogElement;

function onkeydown(event: KeyboardEvent): void {
  // The page behind the list must not act on keys, and Escape is the dialog's own.
  event.stopPropagation();
  runShortcut(event, { "?": () => dialog.close() });
}
</script>

<svelte:window onkeydown={(event) => runShortcut(event, { "?": () => dialog.showModal() })} />

<button type="button" class="icon-button" aria-label="Keys (?)" title="Keys (?)" onclick={() => dialog.showModal()}>
  <Icon name="keys" size={16} />
</button>
<dialog bind:this={dialog} aria-label="Keys" closedby="any" {onkeydown}>
  <div class="title">
    <h2>Keys</h2>
    <button type="button" class="icon-button" aria-label="Close" onclick={() => dialog.close()}>
      <Icon name="cross" />
    </button>
  </div>
  <dl>
    {#each KEYS as [keys, action]}
      <dt>
        {#each keys as key}
          <kbd>{key}</kbd>
        {/each}
      </dt>
      <dd>{action}</dd>
    {/each}
  </dl>
</dialog>

<style>
dialog {
  margin: auto;
  padding: 0.875rem 1.25rem 1.25rem;
  border: 1px solid var(--line-strong);
  border-radius: 12px;
  background: var(--panel);
  box-shadow: 0 16px 48px #0004;
  color: inherit;

  &::backdrop {
    background: #0006;
  }
}

.title {
  display: flex;
  align-items: center;
  justify-content: space-between;
  margin-bottom: 0.625rem;
  font-size: 0.9375rem;
  font-weight: 650;
}

dl {
  display: grid;
  grid-template-columns: auto auto;
  gap: 0.5rem 1.25rem;
}

dt {
  display: flex;
  gap: 0.25rem;
}

kbd {
  color: var(--text);
}
</style>
