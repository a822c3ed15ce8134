import { EVENT_STREAM_TYPE, type MonitorEvent, type PageEnd, type PageLine, type Story } from "../../lib/protocol.ts";

export const loopRoute = (loopId: string): string => `/api/loops/${encodeURIComponent(loopId)}`;
export const vmRoute = (name: string): string => `/api/vms/${encodeURIComponent(name)}`;

/** The address of a loop's page; with `at`, of one of its rows. */
export const loopAddress = (loop: string, at?: string): string =>
  `/?${new URLSearchParams({ loop, ...(at && { at }) })}`;

async function ask(address: string, init?: RequestInit): Promise<Response> {
  const response = await fetch(address, init);
  if (response.ok) return response;
  throw new Error((await response.json().catch(() => null))?.error ?? `The monitor answered ${response.status}.`);
}

export interface Found extends PageEnd {
  /** Oldest first. */
  events: MonitorEvent[];
}

/** Reads rows from the logs. `onSome` hears of all that have been found so far, oldest first. */
export async function fetchEvents(
  route: string,
  query: Record<string, string>,
  { signal, onSome }: { signal?: AbortSignal; onSome?(events: MonitorEvent[]): void } = {},
): Promise<Found> {
  const response = await ask(`${route}/events?${new URLSearchParams(query)}`, {
    signal,
    headers: { accept: EVENT_STREAM_TYPE },
  });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  const found: MonitorEvent[] = [];
  const oldestFirst = (): MonitorEvent[] => ("after" in query ? [...found] : found.toReversed());
  let rest = "";
  for (let chunk = await reader?.read(); chunk?.value !== undefined; chunk = await reader?.read()) {
    signal?.throwIfAborted();
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop() ?? "";
    for (const line of lines.map((text): PageLine => JSON.parse(text))) {
      if ("error" in line) throw new Error(line.error);
      if ("end" in line) return { ...line.end, events: oldestFirst() };
      found.push(line.event);
    }
    onSome?.(oldestFirst());
  }
  throw new Error("The monitor stopped answering.");
}

/** One row, with nothing left out. */
export async function fetchWhole(loopId: string, cursor: string): Promise<MonitorEvent> {
  const [event] = (await fetchEvents(loopRoute(loopId), { at: cursor })).events;
  if (!event) throw new Error("That part of the log has been deleted.");
  return event;
}

export async function fetchStory(loopId: string): Promise<Story> {
  return (await ask(`${loopRoute(loopId)}/story`)).json();
}

/** A row's time may be judged anew. The rest of its cursor stays. */
export const idIn = (cursor: string): string => cursor.slice(cursor.indexOf(".") + 1);
