<script lang="ts">
const { worker }: { worker: number } = $props();
</script>

<span class="figure" title="Worker {worker}">{worker}</span>

<style>
span {
  flex: none;
  min-width: 1rem;
  border: 1px solid var(--line-strong);
  border-radius: 4px;
  color: var(--faint);
  font-size: 0.625rem;
  line-height: 0.875rem;
  text-align: center;
}
</style>
