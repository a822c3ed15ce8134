<script lang="ts">
import type { Alert } from "../../lib/protocol.ts";
import { usePage } from "../model/page-state.svelte.ts";
import AlertItem from "./alert-item.svelte";
import Modal from "./modal.svelte";

const { alerts, dismissed, onclose }: { alerts: Alert[]; dismissed: Alert[]; onclose(): void } = $props();
const { preferences } = usePage();
</script>

<Modal title="Needs you" {onclose}>
  <div class="alerts">
    {#each alerts as alert (alert.id)}
      <AlertItem {alert} alone />
    {:else}
      <p>Nothing does.</p>
    {/each}
  </div>
  {#if dismissed.length > 0}
    <button type="button" class="text-button" onclick={() => preferences.restore(dismissed.map(({ id }) => id))}>
      Bring back {dismissed.length} dismissed
    </button>
  {/if}
</Modal>

<style>
.alerts {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.375rem;
  width: 46rem;
  max-width: 100%;
}

button {
  margin-top: 0.625rem;
}
</style>
