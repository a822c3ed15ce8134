<script lang="ts">
import { formatClock, formatDuration } from "@ralph/core/system/format";
import type { Story, Stretch } from "../../lib/protocol.ts";
import { loopAddress } from "../model/history.ts";
import { layOutTimeline } from "../model/timeline.ts";

const NAMES: Record<Stretch["kind"], string> = {
  work: "Work",
  check: "Checks",
  wait: "Waits",
  merge: "Merges",
  setup: "Set-up",
};
const TICK_PX = 110;

const { story, until, now }: { story: Story; until: number; now: number } = $props();
let width = $state(0);
const timeline = $derived(layOutTimeline(story.stretches, until, Math.max(2, width / TICK_PX)));
const failures = $derived(story.stretches.filter(({ failed }) => failed).length);
const percent = (share: number): string => `${100 * share}%`;
const describe = ({ kind, label, from, to, failed }: Stretch & { to: number }): string =>
  `${NAMES[kind]}: ${label}${failed ? ", failed" : ""} · ${formatClock(from, now)}, ${formatDuration(to - from)}`;
</script>

<figure aria-label="Timeline" bind:clientWidth={width}>
  {#each timeline.lanes as { worker, bars } (worker)}
    {#if timeline.lanes.length > 1}
      <span class="name">{worker > 0 ? `Worker ${worker}` : "The run"}</span>
    {/if}
    <div class="lane">
      {#each bars as bar}
        <a
          href={loopAddress(story.loopId, bar.cursor)}
          data-kind={bar.failed ? "failed" : bar.kind}
          tabindex={bar.failed ? 0 : -1}
          title={describe(bar)}
          style:left={percent(bar.left)}
          style:width={percent(bar.width)}
          ><span class="unseen">{describe(bar)}</span></a
        >
      {/each}
    </div>
  {/each}
  <div class="ticks figure">
    {#each timeline.ticks.filter(({ left }) => left < 0.92) as { at, left } (at)}
      <span style:left={percent(left)}>{formatClock(at, now)}</span>
    {/each}
  </div>
  <figcaption class="figure">
    {#each timeline.totals as [kind, ms] (kind)}
      <span data-kind={kind}>{NAMES[kind]} {formatDuration(ms)}</span>
    {/each}
    {#if failures > 0}
      <span data-kind="failed">{failures} failed</span>
    {/if}
  </figcaption>
</figure>

<style>
figure {
  color: var(--faint);
  font-size: var(--small);
}

.lane {
  position: relative;
  height: 1.5rem;
  margin-bottom: 0.125rem;
  border-radius: 3px;
  background: var(--hover);
}

a {
  position: absolute;
  inset-block: 0.25rem;
  min-width: 2px;
  border-right: 1px solid var(--hover);
  background: var(--fill);

  &:hover {
    filter: brightness(1.2);
  }

  &[data-kind="failed"] {
    inset-block: 0;
    z-index: 1;
    min-width: 4px;
  }
}

.ticks {
  position: relative;
  height: 1.25rem;
  overflow: hidden;

  & span {
    position: absolute;
    padding-left: 0.1875rem;
    border-left: 1px solid var(--line-strong);
  }
}

figcaption {
  display: flex;
  flex-wrap: wrap;
  gap: 0 1rem;

  & span::before {
    display: inline-block;
    width: 0.5rem;
    height: 0.5rem;
    margin-right: 0.3125rem;
    border-radius: 2px;
    background: var(--fill);
    content: "";
  }
}

[data-kind] {
  --fill: var(--faint);
}

[data-kind="work"] {
  --fill: var(--live);
}

[data-kind="check"] {
  --fill: var(--good);
}

[data-kind="wait"] {
  --fill: repeating-linear-gradient(135deg, var(--warning) 0 2px, #0000 0 4px);
}

[data-kind="merge"] {
  --fill: var(--text);
}

[data-kind="failed"] {
  --fill: var(--bad);
}
</style>
