import type { Alert, LoopState } from "../../lib/protocol.ts";
import { hasEnded, statusOfAlert } from "./loop-status.ts";

export interface Triage {
  /** Those that have not been dismissed, worst first. */
  alerts: Alert[];
  /** The loops that get a card, most urgent first. */
  current: LoopState[];
  /** The rest, latest first. */
  earlier: LoopState[];
}

const isBad = (alert: Alert): boolean => statusOfAlert(alert).colour === "bad";

export const worstFirst = (a: Alert, b: Alert): number => Number(isBad(b)) - Number(isBad(a));

/** "shop: Blocked". */
export const titleOf = (alert: Alert): string => `${alert.project}: ${statusOfAlert(alert).label}`;

/** Sorts one VM's loops by how much they need a person. */
export function triage(loops: readonly LoopState[], all: readonly Alert[], dismissed: readonly string[]): Triage {
  const latestFirst = loops.toSorted((a, b) => b.startedAt - a.startedAt);
  const alerts = all.filter(({ id }) => !dismissed.includes(id)).sort(worstFirst);
  const urgency = (loop: LoopState): number => {
    const index = alerts.findIndex(({ loopId }) => loopId === loop.loopId);
    return index < 0 ? alerts.length : index;
  };
  const mayBeAtWork = (loop: LoopState): boolean =>
    !hasEnded(loop) && loop.health !== "stale" && !(loop.health === "disconnected" && loop.replaced);

  const current = latestFirst.filter((loop) => urgency(loop) < alerts.length || mayBeAtWork(loop));
  current.sort((a, b) => urgency(a) - urgency(b));
  if (current.length === 0) current.push(...latestFirst.slice(0, 1));
  const shown = new Set(current);
  return { alerts, current, earlier: latestFirst.filter((loop) => !shown.has(loop)) };
}

/** VMs in trouble first, and those with no loop last. Nothing else moves a VM from its place in the config. */
export function rankOf({ alerts, current }: Triage): number {
  if (alerts[0]) return isBad(alerts[0]) ? 0 : 1;
  return current.length > 0 ? 2 : 3;
}
