import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "@ralph/core/system/errno";
import { EVENT_STREAM_TYPE, type PageEnd } from "../../lib/protocol.ts";
import type { Loop } from "../feed/loop.ts";
import { eventOf, idOf } from "../feed/place.ts";
import type { VmFeed } from "../feed/vm-feed.ts";
import { walkLoops } from "../history/history.ts";
import type { EventsQuery } from "./events-query.ts";
import { reply, replyError } from "./reply.ts";

export interface Scope {
  vm: VmFeed;
  /** Null for all of the VM's. */
  loop: Loop | null;
  /** Of the latest event when the request came. */
  seq: number;
}

/** Gives `take` each event as JSON, in the order of the walk. */
async function findEvents(
  scope: Scope,
  query: EventsQuery,
  signal: AbortSignal,
  take: (json: string) => void,
): Promise<PageEnd> {
  const { vm, loop, seq } = scope;
  const { limit, search, isInclusive: whole } = query;
  const end = { more: false, cut: false, seq };
  const recent = vm.ring.all().filter(({ loopId }) => !loop || loopId === loop.loopId);
  if (!vm.link) {
    if (query.from || search || query.category !== "All" || query.direction > 0)
      throw new Error(`${vm.state.name} is not connected.`);
    for (const event of recent.slice(-limit).reverse()) take(event.json().toString());
    return { ...end, more: true };
  }

  // A row that was seen live has better times, and has its `seq`.
  const live = new Map(whole ? [] : recent.map((event) => [event.id, event]));
  const vmName = vm.state.name;
  let found = 0;
  for await (const row of walkLoops(
    vm.link.files,
    { vmName, loops: loop ? [loop] : [...vm.loops.values()], search },
    { ...query, signal },
  )) {
    if (row === "cut") {
      end.cut = true;
      continue;
    }
    const { draft, loopId } = row;
    if (whole && (draft.place.offset !== query.from?.offset || draft.place.log !== query.from.log)) break;
    take(
      live.get(idOf(draft.place))?.json().toString() ??
        JSON.stringify(eventOf(draft, { vmName, loopId, seq: 0, order: 0 }, whole)),
    );
    if (++found === limit) return { ...end, more: true };
  }
  return end;
}

/** Answers with one JSON object, or where that is asked for with a line for each event as it is found. */
export async function replyEvents(
  request: IncomingMessage,
  response: ServerResponse,
  scope: Scope,
  query: EventsQuery,
): Promise<void> {
  const abandoned = new AbortController();
  response.on("close", () => abandoned.abort());
  const { signal } = abandoned;
  if (request.headers.accept?.includes(EVENT_STREAM_TYPE)) {
    response.writeHead(200, { "Content-Type": EVENT_STREAM_TYPE, "Cache-Control": "no-store" });
    const end = await findEvents(scope, query, signal, (json) => response.write(`{"event":${json}}\n`)).then(
      (end) => ({ end }),
      (error) => ({ error: messageOf(error) }),
    );
    response.end(`${JSON.stringify(end)}\n`);
    return;
  }
  const events: string[] = [];
  try {
    const end = await findEvents(scope, query, signal, (json) => events.push(json));
    const head = JSON.stringify({
      ...(scope.loop ? { loopId: scope.loop.loopId } : { vmName: scope.vm.state.name }),
      ...end,
    });
    const oldestFirst = query.direction > 0 ? events : events.reverse();
    reply(response, 200, "application/json", `${head.slice(0, -1)},"events":[${oldestFirst.join(",")}]}`);
  } catch (error) {
    replyError(response, 503, `The log cannot be read: ${messageOf(error)}`);
  }
}
