import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser } from "@ralph/testkit/browser";
import { calls, returns, says } from "@ralph/testkit/log-lines";
import { createSandbox, type Project } from "@ralph/testkit/sandbox";
import type { Figure, Suite } from "../figure.ts";
import { startMonitor } from "../monitor/rig.ts";

const EVENTS_A_SECOND = 5000;
const BURST_SECONDS = 5;
const WRITES_A_SECOND = 20;
const VIEWPORT = { width: 1440, height: 900 };

/** The least that any page must do. It runs in a tab that shows nothing. */
const PARSE_ONLY = `new Promise((opened) => {
  (function connect() {
    window.socket = new WebSocket("ws://" + location.host + "/ws");
    socket.onmessage = ({ data }) => opened(JSON.parse(data).type);
    socket.onclose = connect;
  })();
})`;

export const suite: Suite = async function* () {
  for (const vmCount of [5, 50]) yield* await measure(vmCount);
};

async function measure(vmCount: number): Promise<Figure[]> {
  const sandbox = createSandbox();
  const browser = await launchBrowser("/usr/bin/chromium", sandbox.home);
  try {
    const names = Array.from({ length: vmCount }, (_, index) => `vm${index}`);
    const project = sandbox.project(Object.fromEntries(names.map((name) => [`${name}/build.jsonl`, ""])), {
      git: false,
    });
    const { url } = await startMonitor(
      project,
      names.map((name) => ({ name, local: true, watchDir: name })),
    );

    const [page, bare] = await Promise.all([browser.newPage({ viewport: VIEWPORT }), browser.newPage()]);
    await page.goto(url);
    await bare.goto(`${url}/api/status`);
    await bare.evaluate(PARSE_ONLY);
    const probes = await Promise.all([page, bare].map((tab) => tab.context().newCDPSession(tab)));
    for (const probe of probes) await probe.send("Performance.enable", { timeDomain: "threadTicks" });
    const read = (metric: string): Promise<number[]> =>
      Promise.all(
        probes.map(async (probe) => {
          const { metrics } = await probe.send("Performance.getMetrics");
          return metrics.find(({ name }) => name === metric)?.value ?? Number.NaN;
        }),
      );
    const heapMb = async (): Promise<number> => {
      await probes[0]?.send("HeapProfiler.collectGarbage");
      return ((await read("JSHeapUsedSize"))[0] ?? Number.NaN) / 1e6;
    };
    let bursts = 0;
    const burst = async (): Promise<void> => {
      const mark = `The end of burst ${++bursts}.`;
      await writeBurst(project, names, bursts);
      appendFileSync(project.path("vm0/build.jsonl"), says(mark));
      await page.locator("section").first().getByText(mark).first().waitFor({ timeout: 120_000 });
    };

    // Three bursts fill every feed, even of 50 VMs.
    await burst();
    await burst();
    await burst();
    const heapBefore = await heapMb();
    const before = await read("TaskDuration");
    await burst();
    await burst();
    const [busy = 0, floor = 0] = (await read("TaskDuration")).map(
      (seconds, index) => (1000 * (seconds - (before[index] ?? 0))) / (2 * BURST_SECONDS),
    );
    const load = `${vmCount} VMs, ${EVENTS_A_SECOND} events a second`;
    return [
      {
        name: `The page's main thread, ${load}`,
        value: busy,
        unit: "ms a second",
        baseline: { name: "a tab that only parses them", value: floor },
        target: { max: 500 },
      },
      {
        name: `The page's heap after ${2 * BURST_SECONDS * EVENTS_A_SECOND} more events, ${vmCount} VMs`,
        value: await heapMb(),
        unit: "MB",
        baseline: { name: "with every feed just full", value: heapBefore },
        target: { maxRatio: 1.2 },
      },
    ];
  } finally {
    await browser.close();
    await sandbox.dispose();
  }
}

/** Tool calls with half a kilobyte of output, shared evenly between the VMs. */
async function writeBurst(project: Project, names: string[], burst: number): Promise<void> {
  const callsPerWrite = EVENTS_A_SECOND / WRITES_A_SECOND / 2;
  const startMs = performance.now();
  for (let write = 0; write < BURST_SECONDS * WRITES_A_SECOND; write++) {
    for (let call = write * callsPerWrite; call < (write + 1) * callsPerWrite; call++) {
      const id = `${burst}-${call}`;
      appendFileSync(
        project.path(`${names[call % names.length]}/build.jsonl`),
        calls(id, "Bash", { command: `npm test -- ${id}` }) + returns(id, `${id} passed\n`.repeat(36)),
      );
    }
    await sleep(Math.max(0, startMs + ((write + 1) * 1000) / WRITES_A_SECOND - performance.now()));
  }
}
