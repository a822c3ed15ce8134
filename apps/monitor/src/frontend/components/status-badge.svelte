<script lang="ts">
import type { Status } from "../model/loop-status.ts";
import Icon from "./icon.svelte";

const { status }: { status: Status } = $props();
</script>

<span class="badge" data-tone={status.colour}><Icon name={status.icon} size={11} />{status.label}</span>

<style>
.badge {
  display: inline-flex;
  flex: none;
  gap: 0.3125rem;
  align-items: center;
  padding: 0.125rem 0.5rem 0.125rem 0.4375rem;
  border-radius: 1rem;
  background: color-mix(in srgb, var(--tone) 11%, transparent);
  color: var(--tone);
  font-size: var(--small);
  font-weight: 600;
  white-space: nowrap;
}
</style>
