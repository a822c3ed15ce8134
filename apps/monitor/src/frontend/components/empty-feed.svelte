<script lang="ts">
import type { VmState } from "../../lib/protocol.ts";
import type { FeedWindow } from "../model/feed-window.svelte.ts";
import { usePage } from "../model/page-state.svelte.ts";
import EmptyState from "./empty-state.svelte";

const { vm, feed, hasLoops, hasAlerts }: { vm: VmState; feed: FeedWindow; hasLoops: boolean; hasAlerts: boolean } =
  $props();
const page = usePage();
</script>

{#if hasLoops && feed.isLoading}
  <EmptyState title={page.filter.isActive ? "Searching the logs…" : "Reading the log…"} />
{:else if hasLoops && feed.problem}
  <EmptyState title="The logs cannot be read"><p>{feed.problem}</p></EmptyState>
{:else if hasLoops && feed.above === "cut" && !page.filter.isActive}
  <EmptyState title="The log is gone" />
{:else if hasLoops}
  <EmptyState title={page.filter.isActive ? "No event matches" : "No events yet"} />
{:else if vm.connection === "connecting"}
  <EmptyState title="Connecting to {vm.host}…" />
{:else if vm.connection === "disconnected" || vm.error}
  <EmptyState title="Its loops cannot be seen">
    <p>They may still be running. <code>ralph monitor --check</code> tests each VM.</p>
  </EmptyState>
{:else if hasAlerts}
  <EmptyState title="No recent logs" />
{:else}
  <EmptyState title="No loops yet">
    <p>Start <code>ralph run</code> in a project on {vm.local ? "this machine" : vm.name}, and it appears here.</p>
    <p>
      A loop of your own can <code>tee</code> its JSON output to a <code>.jsonl</code> file in
      <code>{vm.watchDir}</code>.
    </p>
    {#if vm.local}
      <p>For a sample, run <code>ralph demo --monitor</code>.</p>
    {/if}
  </EmptyState>
{/if}
