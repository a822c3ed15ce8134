<script lang="ts">
import type { WorkerState } from "../../lib/protocol.ts";
import { presentOfWorker, stepLengthOf } from "../model/describe-loop.ts";
import MarkedText from "./marked-text.svelte";
import Narration from "./narration.svelte";
import WorkerNumber from "./worker-number.svelte";

const { workers, now }: { workers: readonly WorkerState[]; now: number } = $props();
</script>

<ul aria-label="Workers">
  {#each workers as state (state.worker)}
    {const present = $derived(presentOfWorker(state, now))}
    <li>
      <WorkerNumber worker={state.worker} />
      {#if state.task}
        <span class="task clip" title={state.task.title}
          >{state.task.id && `[${state.task.id}] `}<MarkedText text={state.task.title} /></span
        >
      {/if}
      {#if state.phase && !state.waiting}
        <span class="phase figure">{state.phase}</span>
      {/if}
      <span class="present clip" title={present}><Narration text={present} mayBeStep /></span>
      <time class="figure">{stepLengthOf(state.doing, now)}</time>
    </li>
  {/each}
</ul>

<style>
ul {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.125rem;
  margin: 0;
  padding: 0;
}

li {
  display: flex;
  gap: 0.5rem;
  align-items: center;
  font-size: 0.78125rem;
}

.task {
  flex: none;
  max-width: 45%;
}

.phase {
  color: var(--live);
  font-size: var(--small);
}

.present {
  flex: 1;
  color: var(--soft);
}

time {
  color: var(--faint);
  font-size: var(--small);
}
</style>
