<script lang="ts">
const { command, whole }: { command: string; whole: boolean } = $props();
let code: HTMLElement;
let copied = $state<string | null>(null);

async function copy(): Promise<void> {
  try {
    await navigator.clipboard.writeText(command);
  } catch {
    // A page that is served over plain HTTP to another machine has no clipboard API.
    getSelection()?.selectAllChildren(code);
    if (!document.execCommand("copy")) return;
  }
  copied = command;
}
</script>

<p>
  <code bind:this={code} class={{ clip: !whole }} title={command}><bdi>{command}</bdi></code>
  <button type="button" class="text-button" onclick={copy} onblur={() => (copied = null)}>
    {copied === command ? "Copied" : "Copy"}
  </button>
</p>

<style>
p {
  display: flex;
  gap: 0.5rem;
  align-items: baseline;
  justify-content: space-between;
  padding: 0.125rem 0.4375rem;
  border: 1px solid var(--line);
  border-radius: 5px;
  background: var(--panel);
}

code {
  overflow-wrap: anywhere;
  user-select: all;
}

/* The start is cut, since the end says what it does. */
.clip {
  direction: rtl;
}
</style>
