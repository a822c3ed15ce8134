<script lang="ts">
import type { NotedTask } from "@ralph/agents/project-note";
import { formatCost, formatDuration } from "@ralph/core/system/format";
import Narration from "./narration.svelte";

const TONES: Record<NotedTask["status"], string> = { done: "good", blocked: "bad", open: "plain", deferred: "plain" };

const { tasks }: { tasks: readonly NotedTask[] } = $props();
</script>

<table aria-label="Tasks">
  <thead>
    <tr>
      <th>Task</th>
      <th>Status, proof</th>
      <th class="amount">Attempts</th>
      <th class="amount">Time</th>
      <th class="amount">Cost</th>
    </tr>
  </thead>
  <tbody>
    {#each tasks as task}
      <tr>
        <td class="task">
          <span class="aside">{task.id}</span>
          {task.title}
          {#if task.commit}
            <code class="aside">{task.commit.slice(0, 7)}</code>
          {/if}
          {#if task.machine}
            <span class="aside">on {task.machine}</span>
          {/if}
          {#each task.links ?? [] as { label, url }}
            <a href={url} rel="noreferrer" target="_blank">{label}</a>
          {/each}
          {#if task.reason}
            <p class="aside"><Narration text={task.reason} /></p>
          {/if}
        </td>
        <td class="status" data-tone={task.proof === "unverified" ? "warning" : TONES[task.status]}>
          {[task.status, task.proof].filter(Boolean).join(", ")}
        </td>
        <td class="amount figure">{task.attempts || ""}</td>
        <td class="amount figure">{task.seconds > 0 ? formatDuration(1000 * task.seconds) : ""}</td>
        <td class="amount figure">{task.costUsd === null ? "" : formatCost(task.costUsd)}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
table {
  width: 100%;
  border-collapse: collapse;
  font-size: 0.78125rem;
}

th,
td {
  padding: 0.25rem 0 0.25rem 0.5rem;
  text-align: left;
  vertical-align: baseline;
}

td {
  border-top: 1px solid var(--line);
}

th,
.aside {
  color: var(--faint);
  font-size: var(--small);
  font-weight: 400;
}

tr > :first-child {
  padding-left: 0;
}

.task {
  overflow-wrap: anywhere;

  & a {
    margin-left: 0.375rem;
    color: var(--live);
  }
}

.status {
  color: var(--tone);
}

.amount {
  text-align: right;
}
</style>
