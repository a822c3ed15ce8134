<script lang="ts">
const { worker }: { worker: number } = $props();
</script>

<span class="figure" title={worker > 0 ? `Worker ${worker}` : "The merge queue"}
  >{worker > 0 ? `w${worker}` : "queue"}</span
>

<style>
span {
  flex: none;
  padding: 0 0.1875rem;
  border: 1px solid var(--line-strong);
  border-radius: 4px;
  color: var(--faint);
  font-size: 0.625rem;
  line-height: 0.875rem;
  text-align: center;
}
</style>
