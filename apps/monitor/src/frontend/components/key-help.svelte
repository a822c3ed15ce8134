<script lang="ts">
import { KEYS, runShortcut } from "../model/keys.ts";
import Icon from "./icon.svelte";
import Modal from "./modal.svelte";

let isOpen = $state(false);
</script>

<svelte:window onkeydown={(event) => runShortcut(event, { "?": () => (isOpen = true) })} />

<button type="button" class="icon-button" aria-label="Keys (?)" title="Keys (?)" onclick={() => (isOpen = true)}>
  <Icon name="keys" size={16} />
</button>
{#if isOpen}
  <Modal title="Keys" key="?" onclose={() => (isOpen = false)}>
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
  </Modal>
{/if}

<style>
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
