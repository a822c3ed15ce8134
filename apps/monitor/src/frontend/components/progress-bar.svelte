<script lang="ts">
import type { Progress } from "@ralph/agents/loop-events";

/** With more tasks than this, the notches between them would be all there is to see. */
const MOST_NOTCHES = 24;

const { progress }: { progress: Progress } = $props();
const share = (tasks: number): string => `${(100 * tasks) / progress.total}%`;
</script>

<span class="bar" aria-hidden="true" style:--task={progress.total <= MOST_NOTCHES ? share(1) : "200%"}>
  <span class="done" style:width={share(progress.done)}></span>
  <span class="blocked" style:width={share(progress.blocked)}></span>
</span>

<style>
.bar {
  display: flex;
  flex: none;
  width: min(6.5rem, 20vw);
  height: 0.3125rem;
  background: var(--line-strong);
  mask: repeating-linear-gradient(to right, #000 0 calc(var(--task) - 2px), #0000 0 var(--task));
}

.done {
  background: var(--good);
}

.blocked {
  background: var(--bad);
}
</style>
