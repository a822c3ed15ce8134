import type { LoopState, VmState } from "../../lib/protocol.ts";
import { hasEnded, nameOf, statusOf } from "./loop-status.ts";

/** A start time taken from a file name has whole seconds only. */
const START_PRECISION_MS = 1000;

/** Something that will not fix itself. */
export interface Trouble {
  vmName: string;
  /** Null where it is the VM's own. */
  loopId: string | null;
  colour: "bad" | "warning";
  /** "shop: Blocked". */
  text: string;
}

export interface Triage {
  /** Worst first. */
  troubles: Trouble[];
  /** The loops that get a card, most urgent first. */
  current: LoopState[];
  /** The rest, latest first. */
  earlier: LoopState[];
}

/** A dismissal covers a loop as it stood then: if it goes on and fails again, that is new trouble. */
export function dismissalKey(loop: LoopState): string {
  return `${loop.loopId} ${loop.health} ${JSON.stringify(loop.counts)} ${loop.currentIteration}`;
}

export function worstFirst(a: Trouble, b: Trouble): number {
  return Number(a.colour !== "bad") - Number(b.colour !== "bad");
}

function troubleOfVm({ name, connection, error }: VmState): Trouble[] {
  const at = { vmName: name, loopId: null };
  if (connection === "disconnected") return [{ ...at, colour: "bad", text: `${name}: Disconnected` }];
  return connection === "connected" && error ? [{ ...at, colour: "warning", text: `${name}: Cannot read logs` }] : [];
}

function troubleOfLoop(loop: LoopState): Trouble[] {
  const { label, colour } = statusOf(loop);
  if (loop.health === "waiting" || (colour !== "bad" && colour !== "warning")) return [];
  return [{ vmName: loop.vmName, loopId: loop.loopId, colour, text: `${nameOf(loop)}: ${label}` }];
}

/** Sorts one VM's loops by how much they need a person. */
export function triage(vm: VmState, loops: readonly LoopState[], dismissed: readonly string[]): Triage {
  const latestFirst = loops.toSorted((a, b) => b.startedAt - a.startedAt);
  const placeOf = (loop: LoopState): string => `${nameOf(loop)}\n${loop.branch}`;
  const latestAt = new Map(latestFirst.toReversed().map((loop) => [placeOf(loop), loop]));
  // Someone, or loop.sh, has started again in the same place since this one fell silent.
  const isReplaced = (loop: LoopState): boolean => {
    const latest = latestAt.get(placeOf(loop)) ?? loop;
    return latest !== loop && latest.startedAt >= loop.lastActivity - START_PRECISION_MS;
  };
  const isSettled = (loop: LoopState): boolean => isReplaced(loop) || dismissed.includes(dismissalKey(loop));

  const open = latestFirst.filter((loop) => loop.health === "running" || loop.health === "waiting" || !isSettled(loop));
  const troubles = open.flatMap(troubleOfLoop).sort(worstFirst);
  const troubled = new Map(troubles.map((trouble, index) => [trouble.loopId, index]));
  const urgency = (loop: LoopState): number => troubled.get(loop.loopId) ?? troubles.length;

  const current = open.filter((loop) => troubled.has(loop.loopId) || !hasEnded(loop));
  current.sort((a, b) => urgency(a) - urgency(b));
  if (current.length === 0) current.push(...latestFirst.slice(0, 1));
  const shown = new Set(current);
  return {
    troubles: [...troubleOfVm(vm), ...troubles].sort(worstFirst),
    current,
    earlier: latestFirst.filter((loop) => !shown.has(loop)),
  };
}

/** VMs in trouble first, and those with no loop last. Nothing else moves a VM from its place in the config. */
export function rankOf({ troubles, current }: Triage): number {
  if (troubles[0]) return troubles[0].colour === "bad" ? 0 : 1;
  return current.length > 0 ? 2 : 3;
}
