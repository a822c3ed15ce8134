<script lang="ts">
import { formatClock } from "@ralph/core/system/format";
import Icon from "./icon.svelte";

const { since, now }: { since: number; now: number } = $props();
</script>

<p role="alert">
  <Icon name="unplugged" />
  <span>
    <strong>No contact with the monitor since {formatClock(since, now)}.</strong>
    Your loops do not depend on it. Trying again; if it has stopped, run <code>ralph monitor</code>.
  </span>
</p>

<style>
/* It floats above the panels, so that losing the link moves nothing that someone is reading. */
p {
  position: fixed;
  bottom: 0.25rem;
  left: 50%;
  z-index: 1;
  display: flex;
  gap: 0.5rem;
  align-items: center;
  width: max-content;
  max-width: calc(100% - 2rem);
  padding: 0.625rem 1rem;
  border-radius: 8px;
  background: var(--bad);
  box-shadow: 0 4px 16px #0004;
  color: var(--panel);
  translate: -50%;
}

strong {
  font-weight: 650;
}
</style>
