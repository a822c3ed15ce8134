/** The list that `?` shows. */
export const KEYS: [keys: string[], action: string][] = [
  [["1–9"], "Go to a VM"],
  [["←", "→"], "Previous or next VM"],
  [["n"], "Next VM that needs you"],
  [["a"], "All that needs you"],
  [["z"], "Give this VM the whole page"],
  [["↑", "↓", "k", "j"], "Move through a feed"],
  [["Enter"], "Open or close a row"],
  [["Home"], "Oldest row"],
  [["End"], "Follow the feed again"],
  [["/"], "Search"],
  [["f"], "Next filter"],
  [["t"], "Light or dark"],
  [["Esc"], "Step back: pause, then filter, then zoom"],
  [["?"], "This list"],
];

/** The key, unless it is being typed or composed, is the browser's own shortcut, or has been dealt with. */
function shortcutOf(event: KeyboardEvent): string | null {
  // Safari ends a composition before it reports the key that ended it, and marks that key with 229.
  if (event.isComposing || event.keyCode === 229) return null;
  const typing = event.target instanceof HTMLInputElement && event.key !== "Escape" && event.key !== "Enter";
  return typing || event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey ? null : event.key;
}

/** Runs the action for the pressed key, if there is one. */
export function runShortcut(event: KeyboardEvent, actions: Record<string, () => void>): void {
  const action = actions[shortcutOf(event) ?? ""];
  if (!action) return;
  event.preventDefault();
  action();
}
