<script lang="ts">
import { formatCost } from "@ralph/core/system/format";
import type { Alert, LoopState } from "../../lib/protocol.ts";
import { costOf, factsOf, presentOf, recencyOf, subjectOf } from "../model/describe-loop.ts";
import { loopAddress } from "../model/history.ts";
import { hasEnded, nameOf, statusOf } from "../model/loop-status.ts";
import { usePage } from "../model/page-state.svelte.ts";
import { ago } from "../model/time.ts";
import ActivityPlot from "./activity-plot.svelte";
import Icon from "./icon.svelte";
import LongText from "./long-text.svelte";
import LoopParticulars from "./loop-particulars.svelte";
import MarkedText from "./marked-text.svelte";
import Narration from "./narration.svelte";
import ProgressBar from "./progress-bar.svelte";
import StatusBadge from "./status-badge.svelte";
import WorkerList from "./worker-list.svelte";

interface Props {
  loop: LoopState;
  /** Those that are shown above it, and which it need not repeat. */
  alerts: readonly Alert[];
  selected?: boolean;
  /** There is room to cut nothing short, and to add particulars. */
  roomy: boolean;
  /** Absent on the loop's own page. */
  onselect?(): void;
}

const { loop, alerts, selected = false, roomy, onselect }: Props = $props();
const page = usePage();
const status = $derived(statusOf(loop, page.offline));
const present = $derived(presentOf(loop, page.live.now, page.offline));
const facts = $derived(factsOf(loop));
const cost = $derived(costOf(loop));
const own = $derived(alerts.filter(({ loopId }) => loopId === loop.loopId));
const isTold = (text: string): boolean =>
  present.includes(text) || own.some(({ reason }) => reason && text.includes(reason));
</script>

<article aria-label={nameOf(loop)} data-tone={status.colour} class={{ selected, roomy }} data-counted>
  <div class="line">
    <h3 class="clip">
      {#if onselect}
        <button
          type="button"
          aria-pressed={selected}
          title="Show only this loop: {loop.projectPath ?? loop.sessionFile}"
          onclick={onselect}
        >
          <MarkedText text={nameOf(loop)} />
        </button>
      {:else}
        <MarkedText text={nameOf(loop)} />
      {/if}
    </h3>
    {#if loop.branch}
      <span class="branch" title={loop.branch}>
        <Icon name="branch" size={12} /><span class="clip"><MarkedText text={loop.branch} /></span>
      </span>
    {/if}
    <span class={["cost figure", { unknown: cost === null }]}>{formatCost(cost)}</span>
    <StatusBadge {status} />
    {#if onselect}
      <a
        class="open"
        href={loopAddress(loop.loopId)}
        aria-label="Open this loop's page"
        title="Its tasks and its timeline"
      >
        <Icon name="chevron" size={12} />
      </a>
    {/if}
  </div>
  <div class="line work">
    <div class="task">
      <p class="subject clip" title={subjectOf(loop)}><MarkedText text={subjectOf(loop)} /></p>
      <p class="line facts">
        {#if loop.progress?.total}
          <ProgressBar progress={loop.progress} />
        {/if}
        <span class="fitting figure" title={facts.join(" · ")}>
          {#each facts as fact}
            <span>{fact}</span>
          {/each}
        </span>
      </p>
    </div>
    <ActivityPlot large={roomy} activity={loop.activity} until={hasEnded(loop) ? loop.lastActivity : page.minute} />
  </div>
  {#if loop.stuckOn && !isTold(loop.stuckOn)}
    <div class="stuck" data-tone={loop.health === "errored" ? "bad" : "warning"}>
      <LongText whole={roomy}><strong>Stuck on</strong> <Narration text={loop.stuckOn} /></LongText>
    </div>
  {/if}
  {#if loop.workers.length > 0 && loop.health === "running" && !page.offline}
    <WorkerList workers={loop.queue ? [...loop.workers, loop.queue] : loop.workers} now={page.live.now} />
  {:else}
    <p class="line present">
      <span class="clip" title={present}><Narration text={present} mayBeStep /></span>
      <time class="figure" title="Its log was last written {ago(loop.lastActivity, page.live.now)}"
        >{recencyOf(loop, page.live.now, page.offline)}</time
      >
    </p>
  {/if}
  {#if loop.ended?.hint && own.length === 0 && !loop.replaced}
    <p class="present hint">{loop.ended.hint}</p>
  {/if}
  {#if roomy}
    <LoopParticulars {loop} now={page.live.now} />
  {/if}
</article>

<style>
article {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.3125rem;
  padding: 0.5625rem var(--pad) 0.625rem;
  border-bottom: 1px solid var(--line);

  &[data-tone="live"] {
    --plot: var(--live);
  }
}

.selected {
  box-shadow: inset 3px 0 var(--live);
}

.line {
  display: flex;
  gap: 0.5rem;
  align-items: center;
}

h3 {
  font-size: 0.9375rem;
  font-weight: 650;
  letter-spacing: -0.01em;

  & button:hover {
    text-decoration: underline;
  }
}

.branch {
  display: flex;
  flex-shrink: 8;
  gap: 0.1875rem;
  align-items: center;
  min-width: 0;
  color: var(--faint);
  font-size: 0.75rem;
}

.cost {
  margin-left: auto;
  font-weight: 600;

  &.unknown {
    color: var(--faint);
    font-size: var(--small);
    font-weight: 400;
  }
}

.work {
  gap: 0.75rem;
}

.task {
  flex: 1;
  min-width: 0;
}

.subject {
  font-weight: 500;
}

.facts,
time {
  color: var(--faint);
  font-size: var(--small);
}

/* A fact that does not fit wraps out of sight as a whole. */
.fitting {
  display: flex;
  flex-wrap: wrap;
  height: 1lh;
  overflow: hidden;

  & span + span::before {
    margin: 0 0.3125rem;
    content: "·";
  }
}

.present {
  align-items: baseline;
  color: var(--soft);
  font-size: 0.78125rem;
}

time {
  margin-left: auto;
}

.hint {
  overflow-wrap: anywhere;
}

.open {
  display: grid;
  flex: none;
  place-items: center;
  width: 1.5rem;
  height: 1.5rem;
  margin: -0.125rem -0.5rem -0.125rem -0.375rem;
  border-radius: 6px;
  color: var(--soft);

  &:hover {
    background: var(--hover);
  }
}

.stuck {
  padding: 0.3125rem 0.5rem;
  border-radius: 6px;
  background: color-mix(in srgb, var(--tone) 9%, transparent);
  font-size: 0.75rem;

  & strong {
    margin-right: 0.125rem;
    color: var(--tone);
    font-weight: 600;
  }
}

.roomy .work {
  flex-direction: column;
  align-items: stretch;
  margin-bottom: 0.25rem;
}

.roomy :is(.subject, .present > span) {
  display: block;
  overflow-wrap: anywhere;
  white-space: normal;
}
</style>
