import { SNAPSHOT_SIZE, type Snapshot } from "../../lib/protocol.ts";
import { type Fleet, totalsOf } from "../feed/fleet.ts";
import type { StoredEvent } from "../feed/ring.ts";

const COMMA = Buffer.from(",");

/** A JSON array, in pieces. */
function eventListParts(events: readonly StoredEvent[]): Buffer[] {
  const items = events.flatMap((event) => [COMMA, event.json()]);
  return [Buffer.from("["), ...items.slice(1), Buffer.from("]")];
}

/** The cursor in the address of `/ws`, where it belongs to this run of the server. */
function cursorOf(fleet: Fleet, query: URLSearchParams): number | null {
  const after = query.get("after") ?? "";
  return query.get("epoch") === fleet.epoch && /^\d+$/.test(after) && Number(after) <= fleet.seq ? Number(after) : null;
}

/** A `Snapshot` as pieces of JSON. The events' pieces are the ring's own, so many browsers cost no more than one. */
export function snapshotParts(fleet: Fleet, query: URLSearchParams): Buffer[] {
  const now = Date.now();
  const after = cursorOf(fleet, query);
  const head: Omit<Snapshot, "recentEvents"> = {
    type: "snapshot",
    epoch: fleet.epoch,
    seq: fleet.seq,
    now,
    resumed: after !== null,
    gaps: fleet.vms.filter((vm) => after !== null && vm.ring.hasLostAnyAfter(after)).map((vm) => vm.state.name),
    vms: fleet.vms.map((vm) => vm.state),
    loops: fleet.loops(now),
    alerts: fleet.vms.flatMap((vm) => vm.alerts),
    totals: totalsOf(fleet.vms, now),
  };

  const byLoop = new Map<string, StoredEvent[]>(Object.keys(head.loops).map((loopId) => [loopId, []]));
  for (const { ring } of fleet.vms) {
    const events = after === null ? ring.all().slice(-SNAPSHOT_SIZE) : ring.all().filter(({ seq }) => seq > after);
    for (const event of events) byLoop.get(event.loopId)?.push(event);
  }
  const members = [...byLoop].flatMap(([loopId, events]) => [
    COMMA,
    Buffer.from(`${JSON.stringify(loopId)}:`),
    ...eventListParts(events),
  ]);
  return [Buffer.from(`${JSON.stringify(head).slice(0, -1)},"recentEvents":{`), ...members.slice(1), Buffer.from("}}")];
}
