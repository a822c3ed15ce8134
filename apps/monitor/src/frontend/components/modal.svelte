<script lang="ts">
import type { Snippet } from "svelte";
import { runShortcut } from "../model/keys.ts";
import Icon from "./icon.svelte";

interface Props {
  title: string;
  /** A key that closes it, besides Escape. */
  key?: string;
  onclose(): void;
  children: Snippet;
}

const { title, key, onclose, children }: Props = $props();
let dialog: HTMLDialogElement;

$effect(() => dialog.showModal());

function onkeydown(event: KeyboardEvent): void {
  // The page behind it must not act on keys, and Escape is the dialog's own.
  event.stopPropagation();
  if (key) runShortcut(event, { [key]: () => dialog.close() });
}

function closeOnLink({ target }: MouseEvent): void {
  if (target instanceof HTMLAnchorElement) dialog.close();
}
</script>

<dialog bind:this={dialog} aria-label={title} closedby="any" {onkeydown} {onclose} onclick={closeOnLink}>
  <div class="title">
    <h2>{title}</h2>
    <button type="button" class="icon-button" aria-label="Close" onclick={() => dialog.close()}>
      <Icon name="cross" />
    </button>
  </div>
  {@render children()}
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
</style>
