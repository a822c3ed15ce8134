import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Figure } from "../figure.ts";
import { sessionLines, textLine } from "./log-lines.ts";
import { haveCaughtUp, type Rig, tailCommand, waitFor } from "./rig.ts";

const WARM_UP = 300;
const PAUSE_MS = 4;

const percentile = (values: number[], share: number): number =>
  values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1] ?? Number.NaN;

/** Times numbered lines from their append to their arrival. */
export function createProbe(): { send(file: string): void; hear(data: Buffer): void; delays: number[] } {
  const sentAt: (number | null)[] = [];
  const delays: number[] = [];
  let rest = "";
  return {
    delays,
    send(file) {
      const line = textLine(`<${sentAt.length}> ${"Reading the cart. ".repeat(30)}`);
      sentAt.push(performance.now());
      appendFileSync(file, line);
    },
    hear(data) {
      const now = performance.now();
      const text = rest + data;
      rest = text.slice(-8);
      for (const [, number] of text.matchAll(/<(\d+)>/g)) {
        const at = sentAt[Number(number)];
        if (at) delays.push(now - at);
        sentAt[Number(number)] = null;
      }
    },
  };
}

/** Lines go to the monitor's three logs and to tail's in turn, so that a busy moment hits both alike. */
export async function* latency(rig: Rig, userland: string, samples: number): AsyncIterable<Figure> {
  const folder = rig.folder("logs");
  const logs = ["a", "b", "c"].map((name) => join(folder, `${name}.jsonl`));
  const tailed = join(rig.folder("tailed"), "log");
  for (const file of [...logs, tailed]) appendFileSync(file, sessionLines(0, 7));
  const [ours, floor] = [createProbe(), createProbe()];
  await rig.browser((await rig.monitor([folder])).url, ours.hear);
  rig.ssh(tailCommand(tailed)).stdout.on("data", floor.hear);

  for (let n = 0; n < WARM_UP + samples; n++) {
    ours.send(logs[n % logs.length] ?? "");
    await sleep(PAUSE_MS);
    floor.send(tailed);
    await sleep(PAUSE_MS);
  }
  await waitFor(() => [ours, floor].every(({ delays }) => delays.length === WARM_UP + samples));

  for (const share of [0.5, 0.99]) {
    yield {
      name: `append to WebSocket, ${userland} VM, p${share * 100}`,
      value: percentile(ours.delays.slice(WARM_UP), share),
      unit: "ms",
      baseline: { name: "ssh host tail -f", value: percentile(floor.delays.slice(WARM_UP), share) },
      target: { maxAbove: 5 },
    };
  }
}

/** The slowest of many, in a folder that holds 300 logs already. */
export async function* newFile(rig: Rig): AsyncIterable<Figure> {
  const folder = rig.folder("logs");
  for (let n = 0; n < 300; n++) appendFileSync(join(folder, `old${n}.jsonl`), sessionLines(0, 7));
  const [ours, floor] = [createProbe(), createProbe()];
  const { url } = await rig.monitor([folder]);
  await waitFor(() => haveCaughtUp(url, 300, 7), 200);
  await rig.browser(url, ours.hear);
  const fresh = rig.folder("fresh");

  for (let n = 0; n < 20; n++) {
    ours.send(join(folder, `new${n}.jsonl`));
    await waitFor(() => ours.delays.length > n);
    floor.send(join(fresh, `${n}`));
    rig.ssh(`cat ${fresh}/${n}`).stdout.on("data", floor.hear);
    await waitFor(() => floor.delays.length > n);
    await sleep((n * 37) % 250);
  }

  yield {
    name: "a new log among 300 is seen, slowest of 20",
    value: Math.max(...ours.delays),
    unit: "ms",
    baseline: { name: "ssh host cat", value: Math.max(...floor.delays) },
    target: { max: 500 },
  };
}
