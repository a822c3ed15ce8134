import { execFileSync } from "node:child_process";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { SYSTEM_ENV } from "@ralph/testkit/sshd";
import type { WebSocket } from "ws";
import { type Figure, median } from "../figure.ts";
import { sessionLines } from "./log-lines.ts";
import { haveCaughtUp, isEvent, type Rig, waitFor } from "./rig.ts";

const VMS = 50;
const READING = 16;
const STALLED = 4;
/** Each VM writes this many lines a second, some twenty times what an agent does. */
const LINES_A_SECOND = 21;
const SECONDS = Number(process.env.FLEET_SECONDS ?? 120);
/** Enough to fill every ring. */
const HISTORY_LINES = 1400;

const residentMb = (pid: number): number =>
  Number(execFileSync("ps", ["-o", "rss=", "-p", `${pid}`], { env: SYSTEM_ENV, encoding: "utf8" })) / 1024;

export async function* fleet(rig: Rig): AsyncIterable<Figure> {
  const idle = await rig.monitor([rig.folder("idle")]);
  await sleep(2000);
  const idleMb = residentMb(idle.pid);
  await idle.stop();

  const folders = Array.from({ length: VMS }, (_, n) => rig.folder(`vm${n}`));
  const logs = folders.map((folder) => join(folder, "a.jsonl"));
  const history = sessionLines(0, HISTORY_LINES);
  for (const log of logs) appendFileSync(log, history);
  const { url, pid } = await rig.monitor(folders);
  let peakMb = 0;
  const sample = (): number => {
    const mb = residentMb(pid);
    peakMb = Math.max(peakMb, mb);
    return mb;
  };
  await waitFor(() => sample() && haveCaughtUp(url, VMS, HISTORY_LINES), 200);

  let events = 0;
  for (let n = 0; n < READING; n++) {
    await rig.browser(url, (message) => {
      if (isEvent(message)) events++;
    });
  }

  let stalled: WebSocket[] = [];
  const samples: number[] = [];
  for (let second = 0; second < SECONDS; second++) {
    const over = sleep(1000);
    // The monitor drops stalled browsers, so they keep coming back.
    if (second % 10 === 0) {
      for (const socket of stalled) socket.terminate();
      stalled = await Promise.all(Array.from({ length: STALLED }, () => rig.browser(url, () => {})));
      for (const socket of stalled) socket.pause();
    }
    for (let third = 0; third < 3; third++) {
      const text = sessionLines(HISTORY_LINES + second * LINES_A_SECOND + third * 7, 7);
      for (const log of logs) {
        appendFileSync(log, text);
        await sleep(4);
      }
    }
    await over;
    samples.push(sample());
  }
  // No browser that reads may have missed a line.
  await waitFor(() => events === READING * VMS * LINES_A_SECOND * SECONDS);

  const quarter = (n: number): number => median(samples.slice((SECONDS * (n - 1)) / 4, (SECONDS * n) / 4));
  yield {
    name: `peak memory with ${VMS} VMs and ${READING + STALLED} browsers, ${STALLED} of them stalled`,
    value: peakMb,
    unit: "MB",
    baseline: { name: "one idle VM", value: idleMb },
    target: { max: 200 },
  };
  yield {
    name: `memory in the last quarter of ${SECONDS} s at ${VMS * LINES_A_SECOND} lines/s`,
    value: quarter(4),
    unit: "MB",
    baseline: { name: "in the second quarter", value: quarter(2) },
    target: { maxRatio: 1.05 },
  };
}
