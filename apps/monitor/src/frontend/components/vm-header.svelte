<script lang="ts">
import type { VmState } from "../../lib/protocol.ts";
import { usePage } from "../model/page-state.svelte.ts";
import { roughDuration } from "../model/time.ts";
import Icon from "./icon.svelte";
import MarkedText from "./marked-text.svelte";
import ResumeButton from "./resume-button.svelte";

interface Props {
  vm: VmState;
  /** The name of the one loop that the feed is narrowed to. */
  only: string | null;
  onshowall(): void;
}

const CONNECTION_COLOURS = { connecting: "plain", connected: "good", disconnected: "bad" };

const { vm, only, onshowall }: Props = $props();
const page = usePage();
const zoomed = $derived(page.zoomed === vm.name);
const zoomLabel = $derived(zoomed ? "Back to all VMs (z)" : "Give this VM the whole page (z)");
const connection = $derived(page.offline ? "unknown" : vm.connection);
</script>

<header>
  <span
    class="dot"
    data-tone={page.offline ? "plain" : CONNECTION_COLOURS[vm.connection]}
    role="img"
    aria-label={connection}
    title={connection}
  ></span>
  <h2 class="clip"><MarkedText text={vm.name} /></h2>
  <span class="address clip" title={vm.watchDir}
    >{vm.local ? "this machine" : [vm.user, vm.host].filter(Boolean).join("@")}</span
  >
  {#if vm.clockOffsetMs !== 0}
    <span class="clock clip" title="Times on this page are corrected for that"
      >clock {roughDuration(Math.abs(vm.clockOffsetMs) + 30_000)} {vm.clockOffsetMs > 0 ? "behind" : "ahead"}</span
    >
  {/if}
  <ResumeButton feed={page.feedOf(vm.name)} />
  {#if only}
    <button type="button" class="only" title="Show every loop in the feed" onclick={onshowall}>
      <span class="clip">Only {only}</span><Icon name="cross" size={10} />
    </button>
  {/if}
  <button
    type="button"
    style:visibility={page.live.view?.vms.length === 1 ? "hidden" : null}
    class="icon-button"
    aria-label={zoomLabel}
    title={zoomLabel}
    onclick={() => page.toggleZoom(vm.name)}
  >
    <Icon name={zoomed ? "shrink" : "grow"} size={12} />
  </button>
</header>

<style>
header {
  display: flex;
  gap: 0.5rem;
  align-items: center;
  padding: 0.125rem 0.375rem 0.125rem var(--pad);
  border-bottom: 1px solid var(--line);
  font-size: 0.75rem;
}

.dot {
  flex: none;
  width: 0.4375rem;
  height: 0.4375rem;
  border-radius: 50%;
  background: var(--tone);
}

h2 {
  font-weight: 600;
}

.address {
  flex: 1;
  color: var(--faint);
}

.clock {
  color: var(--warning);
}

.only {
  display: flex;
  gap: 0.3125rem;
  align-items: center;
  min-width: 0;
  color: var(--live);
}
</style>
