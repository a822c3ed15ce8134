const MOST_DISMISSALS = 1000;
const THEMES = ["system", "light", "dark"] as const;

// A browser may forbid storage or have no room. A choice then lasts as long as the tab.
function load(key: string): string {
  try {
    return localStorage.getItem(`ralph.${key}`) ?? "";
  } catch {
    return "";
  }
}

function save(key: string, value: string): void {
  try {
    localStorage.setItem(`ralph.${key}`, value);
  } catch {}
}

const loadDismissed = (): string[] => load("dismissed").split("\0").filter(Boolean);

/** What this browser remembers between visits. */
export class Preferences {
  theme = $state(THEMES.find((theme) => theme === load("theme")) ?? "system");
  dismissed = $state.raw(loadDismissed());

  /** To be called when another tab has stored something. */
  reload(): void {
    this.dismissed = loadDismissed();
  }

  /** Switches between the system's theme and the other one, so that every press changes something. */
  toggleTheme(): void {
    const [system, other] = matchMedia("(prefers-color-scheme: dark)").matches
      ? (["dark", "light"] as const)
      : (["light", "dark"] as const);
    this.theme = this.theme === "system" || this.theme === system ? other : "system";
    save("theme", this.theme);
  }

  dismiss(alertId: string): void {
    this.#changeDismissed((ids) => [...ids, alertId]);
  }

  restore(alertIds: readonly string[]): void {
    this.#changeDismissed((ids) => ids.filter((id) => !alertIds.includes(id)));
  }

  /** A tab in the background may not have heard yet of what another has stored. */
  #changeDismissed(change: (ids: string[]) => string[]): void {
    this.dismissed = change([...new Set([...this.dismissed, ...loadDismissed()])]).slice(-MOST_DISMISSALS);
    save("dismissed", this.dismissed.join("\0"));
  }
}
