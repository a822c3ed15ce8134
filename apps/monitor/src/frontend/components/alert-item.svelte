<script lang="ts">
import type { Snippet } from "svelte";
import type { Alert } from "../../lib/protocol.ts";
import { loopAddress } from "../model/history.ts";
import { statusOfAlert } from "../model/loop-status.ts";
import { usePage } from "../model/page-state.svelte.ts";
import CopyCommand from "./copy-command.svelte";
import Icon from "./icon.svelte";
import LongText from "./long-text.svelte";
import Narration from "./narration.svelte";

interface Props {
  alert: Alert;
  /** It stands apart from its VM, and has room to cut nothing short. */
  alone?: boolean;
  /** In place of its label and project. */
  heading?: Snippet;
}

const { alert, alone = false, heading }: Props = $props();
const { preferences } = usePage();
const status = $derived(statusOfAlert(alert));
const where = $derived([alone && alert.vmName, alert.projectPath].filter(Boolean).join(":"));
</script>

<div class="alert" data-alert={alert.id} data-tone={status.colour} data-counted>
  <p class="what">
    <Icon name={status.icon} size={13} />
    {#if heading}
      {@render heading()}
    {:else}
      <strong>{status.label}</strong>
      <span class="where clip" title={where}>
        {#if alert.loopId}
          <a href={loopAddress(alert.loopId)}>{alert.project}</a>
        {:else}
          {alert.project}
        {/if}
        <span>{where}</span>
      </span>
    {/if}
    <button
      type="button"
      class="text-button"
      title="Stop counting this as needing you"
      onclick={() => preferences.dismiss(alert.id)}
    >
      Dismiss
    </button>
  </p>
  <LongText whole={alone}>
    {#if alert.task}
      <b>{alert.task.title}:</b>
    {/if}
    <Narration text={alert.reason} />
    <span class="hint">{alert.hint}</span>
  </LongText>
  <CopyCommand command={alert.command} whole={alone} />
</div>

<style>
.alert {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  gap: 0.1875rem;
  padding: 0.4375rem var(--pad) 0.5rem;
  border-bottom: 1px solid var(--line);
  background: color-mix(in srgb, var(--tone) 8%, transparent);
  font-size: 0.75rem;
}

.what {
  display: flex;
  gap: 0.375rem;
  align-items: center;
  color: var(--tone);

  & :global(strong) {
    flex: none;
    font-size: 0.8125rem;
    font-weight: 600;
  }

  & button {
    margin-left: auto;
  }
}

.where {
  color: var(--text);
  font-weight: 600;

  & span {
    margin-left: 0.25rem;
    color: var(--faint);
    font-weight: 400;
  }
}

b {
  font-weight: 600;
}

.hint {
  color: var(--soft);
}
</style>
