<script lang="ts">
import { runShortcut } from "../model/keys.ts";
import { usePage } from "../model/page-state.svelte.ts";
import Icon from "./icon.svelte";

const { preferences } = usePage();
const toggle = (): void => preferences.toggleTheme();

$effect.pre(() => {
  document.documentElement.dataset.theme = preferences.theme;
});
</script>

<svelte:window onkeydown={(event) => runShortcut(event, { t: toggle })} />

<button type="button" class="icon-button" aria-label="Light or dark (t)" title="Light or dark (t)" onclick={toggle}>
  <Icon name="theme" size={16} />
</button>
