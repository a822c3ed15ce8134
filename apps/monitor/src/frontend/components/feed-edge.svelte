<script lang="ts">
const { text, warns = false, onclick }: { text: string; warns?: boolean; onclick?(): void } = $props();
</script>

<p class={{ warns }} title={text}>
  {#if onclick}
    <button type="button" class="clip" tabindex="-1" {onclick}>{text}</button>
  {:else}
    <span class="clip">{text}</span>
  {/if}
</p>

<style>
p {
  display: flex;
  gap: 0.5rem;
  align-items: center;
  height: var(--row);
  padding: 0 var(--pad);
  color: var(--faint);
  font-size: var(--small);

  &::before,
  &::after {
    flex: 1;
    border-top: 1px dashed var(--line-strong);
    content: "";
  }
}

.warns {
  color: var(--warning);
}
</style>
