import type { Alert, LoopState } from "../../lib/protocol.ts";
import { type Colour, statusOfAlert } from "./loop-status.ts";
import { titleOf } from "./triage.ts";

export interface Headline {
  colour: Colour;
  /** The state of the whole fleet, in a few words. */
  text: string;
  title: string;
  /** The tab's icon, as a URL. */
  icon: string;
}

// A shape for each state, since colour alone is lost on some eyes and in some tab bars.
const ALERT = "M8 4v4.5M8 11.7v.1";
const TAB_ICONS: Record<Colour, [fill: string, path: string]> = {
  bad: ["#d92d20", ALERT],
  warning: ["#c77700", ALERT],
  live: ["#1a6fe0", "M11.5 8a3.5 3.5 0 1 1-1.5-2.9"],
  good: ["#1a8a4a", "M4.5 8.5l2.4 2.4L11.5 5.5"],
  plain: ["#737984", "M5 8h6"],
};

function headline(colour: Colour, text: string, title = text): Headline {
  const [fill, path] = TAB_ICONS[colour];
  const svg = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><rect width="16" height="16" rx="4" fill="${fill}"/><path d="${path}" fill="none" stroke="#fff" stroke-width="2" stroke-linecap="round"/></svg>`;
  return { colour, text, title: `${title} · Ralph`, icon: `data:image/svg+xml,${encodeURIComponent(svg)}` };
}

interface Situation {
  link: "connecting" | "live" | "offline";
  /** Worst first. */
  alerts: readonly Alert[];
  /** Some have been dismissed, though their causes remain. */
  hasDismissed: boolean;
  /** The loops that have a card. */
  loops: readonly LoopState[];
}

export function headlineOf({ link, alerts, hasDismissed, loops }: Situation): Headline {
  if (link === "offline") return headline("bad", "Disconnected", "(!) Disconnected");
  if (link === "connecting") return headline("plain", "Connecting");
  const [worst] = alerts;
  if (worst) {
    const text = `${alerts.length} ${alerts.length === 1 ? "needs" : "need"} you`;
    return headline(statusOfAlert(worst).colour, text, `(${alerts.length}) ${titleOf(worst)}`);
  }
  const active = ["running", "waiting"].flatMap((health) => {
    const amount = loops.filter((loop) => loop.health === health).length;
    return amount > 0 ? [`${amount} ${health}`] : [];
  });
  if (active.length > 0) return headline("live", active.join(", "));
  const allCompleted = !hasDismissed && loops.length > 0 && loops.every((loop) => loop.health === "completed");
  return allCompleted ? headline("good", "All completed") : headline("plain", "Nothing running");
}
