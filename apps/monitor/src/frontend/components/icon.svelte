<script lang="ts">
import { ICONS, type IconName } from "../model/icons.ts";

const { name, size = 14 }: { name: IconName; size?: number } = $props();
</script>

<svg viewBox="0 0 16 16" width={size} height={size} aria-hidden="true"><path d={ICONS[name]} /></svg>

<style>
svg {
  flex: none;
  fill: none;
  stroke: currentColor;
  stroke-linecap: round;
  stroke-linejoin: round;
  stroke-width: 1.5;
}
</style>
