import { once } from "node:events";
import { appendFileSync, statSync } from "node:fs";
import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { type Figure, median } from "../figure.ts";
import { sessionLines } from "./log-lines.ts";
import { isEvent, type Rig, tailCommand, waitFor } from "./rig.ts";

const ROUNDS = 5;
const BURST_LINES = 49_000;

/** The least that any reader must do: split the bytes into lines and parse each. */
function createParser(): { push(chunk: Buffer): void; lines: number } {
  const decoder = new StringDecoder();
  let rest = "";
  const parser = {
    lines: 0,
    push(chunk: Buffer): void {
      const lines = (rest + decoder.write(chunk)).split("\n");
      rest = lines.pop() ?? "";
      for (const line of lines) JSON.parse(line);
      parser.lines += lines.length;
    },
  };
  return parser;
}

export async function* burst(rig: Rig): AsyncIterable<Figure> {
  const folder = rig.folder("logs");
  const [log, tailed] = [join(folder, "a.jsonl"), join(rig.folder("tailed"), "log")];
  let events = 0;
  const floor = createParser();
  await rig.browser((await rig.monitor([folder])).url, (message) => {
    if (isEvent(message)) events++;
  });
  for (const file of [log, tailed]) appendFileSync(file, sessionLines(0, 7));
  rig.ssh(tailCommand(tailed)).stdout.on("data", floor.push);
  await waitFor(() => events === 7 && floor.lines === 7);

  async function linesPerSecond(file: string, bytes: Buffer, count: () => number): Promise<number> {
    const [startedAt, expected] = [performance.now(), count() + BURST_LINES];
    await appendFile(file, bytes);
    await waitFor(() => count() === expected);
    return (BURST_LINES * 1000) / (performance.now() - startedAt);
  }

  const rates = { ours: [] as number[], floor: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    const bytes = Buffer.from(sessionLines(7 + round * BURST_LINES, BURST_LINES));
    rates.ours.push(await linesPerSecond(log, bytes, () => events));
    rates.floor.push(await linesPerSecond(tailed, bytes, () => floor.lines));
  }
  yield {
    name: "a burst of 1 KB lines, to the WebSocket",
    value: median(rates.ours),
    unit: "lines/s",
    baseline: { name: "ssh host tail -f, parsed", value: median(rates.floor) },
    target: { min: 20_000 },
  };
}

/** Both sides log in anew each time, and the monitor is a new process with cold code. */
export async function* catchUp(rig: Rig): AsyncIterable<Figure> {
  const folder = rig.folder("logs");
  const log = join(folder, "a.jsonl");
  let lines = 0;
  for (; lines === 0 || statSync(log).size < 100e6; lines += 700) appendFileSync(log, sessionLines(lines, 700));
  appendFileSync(log, `${JSON.stringify({ type: "result", subtype: "success", total_cost_usd: 1 })}\n`);

  const times = { ours: [] as number[], floor: [] as number[] };
  for (let round = 0; round < ROUNDS; round++) {
    const { url, stop } = await rig.monitor([folder]);
    let startedAt = performance.now();
    await waitFor(async () => (await (await fetch(`${url}/api/status`)).text()).includes('"completed"'), 25);
    times.ours.push(performance.now() - startedAt);
    await stop();

    startedAt = performance.now();
    const floor = createParser();
    await once(rig.ssh(`cat ${log}`).stdout.on("data", floor.push), "end");
    if (floor.lines !== lines + 1) throw new Error(`ssh gave ${floor.lines} of ${lines + 1} lines`);
    times.floor.push(performance.now() - startedAt);
  }
  yield {
    name: "a 100 MB log is caught up with",
    value: median(times.ours),
    unit: "ms",
    baseline: { name: "ssh host cat, parsed", value: median(times.floor) },
    target: { maxRatio: 2 },
  };
}
