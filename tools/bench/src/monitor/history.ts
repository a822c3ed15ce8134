import { once } from "node:events";
import { appendFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Figure, median, timeInTurns } from "../figure.ts";
import { createProbe } from "./latency.ts";
import { sessionLines, textLine } from "./log-lines.ts";
import { type Rig, waitFor } from "./rig.ts";

const ROUNDS = 5;
const LOG_BYTES = Number(process.env.LOG_MB ?? 100) * 1e6;
const ROUND_TRIP_MS = 80;

/** A monitor that has caught up with one log, in which "migration" occurs at both ends. */
async function watchLog(rig: Rig, bytes: number): Promise<{ log: string; live: string; url: string; route: string }> {
  const folder = rig.folder("logs");
  const [log, live] = [join(folder, "a.jsonl"), join(folder, "live.jsonl")];
  appendFileSync(log, textLine("The migration comes first."));
  for (let lines = 0; statSync(log).size < bytes; lines += 700) appendFileSync(log, sessionLines(lines, 700));
  appendFileSync(
    log,
    `${textLine("The migration is done.")}${JSON.stringify({ type: "result", subtype: "success" })}\n`,
  );
  appendFileSync(live, textLine("Waiting."));
  const { url } = await rig.monitor([folder]);
  await waitFor(async () => (await (await fetch(`${url}/api/status`)).text()).includes('"completed"'), 50);
  return { log, live, url, route: `${url}/api/loops/vm0:a.jsonl/events` };
}

async function eventsAt(address: string): Promise<{ cursor: string }[]> {
  return ((await (await fetch(address)).json()) as { events: { cursor: string }[] }).events;
}

/** The longest that a live line takes while `action` goes on, and while nothing does. */
async function delayDuring(
  rig: Rig,
  url: string,
  live: string,
  action: () => Promise<unknown>,
): Promise<Omit<Figure, "name">> {
  const probe = createProbe();
  await rig.browser(url, probe.hear);
  async function slowest(going: Promise<unknown>): Promise<number> {
    const before = probe.delays.length;
    let sent = 0;
    for (const over = going.then(() => true); sent === 0 || !(await Promise.race([over, sleep(10)])); sent++)
      probe.send(live);
    await waitFor(() => probe.delays.length === before + sent);
    return Math.max(...probe.delays.slice(before));
  }
  const baseline = { name: "with no request", value: await slowest(sleep(1000)) };
  return { value: await slowest(action()), unit: "ms", baseline, target: { maxAbove: 100 } };
}

export async function* search(rig: Rig): AsyncIterable<Figure> {
  const { log, live, url, route } = await watchLog(rig, LOG_BYTES);
  const find = async (q: string, hits: number): Promise<void> => {
    const { length } = await eventsAt(`${route}?q=${q}`);
    if (length !== hits) throw new Error(`The search for ${q} gave ${length} hits`);
  };
  const firstHit = async (): Promise<void> => {
    const reader = (
      await fetch(`${route}?q=migration`, { headers: { accept: "application/x-ndjson" } })
    ).body?.getReader();
    await reader?.read();
    await reader?.cancel();
  };
  const times = await timeInTurns(ROUNDS, {
    cat: () => once(rig.ssh(`cat ${log}`).stdout.resume(), "end"),
    word: () => find("migration", 2),
    outcome: () => find("failed", 0),
    firstHit,
  });
  const baseline = { name: "ssh host cat", value: times.cat };
  const size = `${LOG_BYTES / 1e6} MB`;
  yield { name: `a search of a ${size} log`, value: times.word, unit: "ms", baseline, target: { maxRatio: 3 } };
  yield {
    name: "the same for an outcome, which no line spells out",
    value: times.outcome,
    unit: "ms",
    baseline,
    target: { maxRatio: 3 },
  };
  yield { name: "its first hit", value: times.firstHit, unit: "ms", baseline, target: { maxRatio: 0.5 } };
  yield {
    name: "the slowest live line during a search that parses every line",
    ...(await delayDuring(rig, url, live, () => find("deleting", 0))),
  };
}

export async function* distantHistory(rig: Rig): AsyncIterable<Figure> {
  rig.relay.delay(ROUND_TRIP_MS / 2);
  const { live, url, route } = await watchLog(rig, LOG_BYTES / 4);
  let before = (await eventsAt(route))[0]?.cursor;
  const times: number[] = [];
  async function pageBack(): Promise<void> {
    for (let page = 0; page < 4 * ROUNDS; page++) {
      const startedAt = performance.now();
      before = (await eventsAt(`${route}?before=${before}`))[0]?.cursor;
      times.push(performance.now() - startedAt);
    }
  }
  const delay = await delayDuring(rig, url, live, pageBack);
  const baseline = { name: "a round trip", value: ROUND_TRIP_MS };
  yield { name: "an older page of 100 rows", value: median(times), unit: "ms", baseline, target: { maxRatio: 3 } };
  yield { name: "the slowest live line meanwhile", ...delay };

  await fetch(`${route}?q=nowhere`, { signal: AbortSignal.timeout(4 * ROUND_TRIP_MS) }).catch(() => {});
  await sleep(3 * ROUND_TRIP_MS);
  const passed = rig.relay.bytes();
  await sleep(2000);
  yield {
    name: "traffic in the 2 s after a search is abandoned",
    value: (rig.relay.bytes() - passed) / 1e6,
    unit: "MB",
    baseline: { name: "the log", value: LOG_BYTES / 4e6 },
    target: { max: 0.5 },
  };
}
