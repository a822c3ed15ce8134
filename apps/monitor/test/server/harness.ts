import { mkdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { until, useSandbox } from "@ralph/testkit/project";
import type { Sandbox } from "@ralph/testkit/sandbox";
import { onTestFinished } from "vitest";
import { WebSocket } from "ws";
import type {
  Alert,
  LoopState,
  MonitorEvent,
  ServerMessage,
  Snapshot,
  Totals,
  VmState,
} from "../../src/lib/protocol.ts";
import { checkVms } from "../../src/server/check.ts";
import { type MonitorOptions, startMonitor } from "../../src/server/start-monitor.ts";

export function writeConfig(sandbox: Sandbox, vms: object[], rest = {}) {
  const file = join(sandbox.dir, "ralph-monitor.yaml");
  writeFileSync(file, JSON.stringify({ vms, ...rest }));
  return file;
}

export function backdate(path: string, ms: number) {
  const time = new Date(Date.now() - ms);
  utimesSync(path, time, time);
}

/** A WebSocket client that keeps all that it is sent. */
async function openBrowser(url: string, query = "") {
  const socket = new WebSocket(`${url.replace("http", "ws")}/ws${query}`);
  onTestFinished(() => socket.terminate());
  const messages: ServerMessage[] = [];
  const events: MonitorEvent[] = [];
  socket.on("error", () => {});
  socket.on("message", (data) => {
    const message: ServerMessage = JSON.parse(String(data));
    messages.push(message);
    if (message.type === "event") events.push(message.event);
    if (message.type !== "snapshot") return;
    events.push(...Object.values(message.recentEvents).flat());
    events.sort((a, b) => a.order - b.order);
  });
  const snapshot = (await until(() => messages[0])) as Snapshot;
  const texts = (loopId?: string) =>
    events
      .filter((event) => event.type === "thinking" && (loopId ?? event.loopId) === event.loopId)
      .map((event) => event.summary);
  return {
    socket,
    snapshot,
    messages,
    events,
    /** What the agents have said, in the order of arrival. */
    texts,
    hears: (text: string) => until(() => texts().includes(text)),
    cursor: () => `?epoch=${snapshot.epoch}&after=${Math.max(snapshot.seq, events.at(-1)?.seq ?? 0)}`,
  };
}

export function askAt(url: string) {
  const status = async () =>
    (await (await fetch(`${url}/api/status`)).json()) as {
      loops: Record<string, LoopState>;
      vms: VmState[];
      alerts: Alert[];
      totals: Totals;
    };
  return {
    url,
    status,
    browser: (query?: string) => openBrowser(url, query),
    loop: (matches: (loop: LoopState) => unknown) =>
      until(async () => Object.values((await status()).loops).find(matches)),
    vm: (matches: (vm: VmState) => unknown) => until(async () => (await status()).vms.find(matches)),
  };
}

export async function useMonitor(sandbox: Sandbox, vms: object[], options: Partial<MonitorOptions> = {}) {
  const configFile = options.configFile ?? writeConfig(sandbox, vms);
  const { url, close } = await startMonitor({ home: sandbox.home, env: sandbox.env, port: 0, ...options, configFile });
  onTestFinished(close);
  return { ...askAt(url), close };
}

/** A folder on this machine, and a way to start monitors that follow it. */
export function useLocalFolder() {
  const sandbox = useSandbox();
  const watchDir = join(sandbox.dir, "logs");
  mkdirSync(watchDir);
  const entry = { name: "vm", local: true, watchDir };
  return { sandbox, watchDir, entry, log: join(watchDir, "a.jsonl"), start: () => useMonitor(sandbox, [entry]) };
}

export async function check(sandbox: Sandbox, vm: object, env = {}) {
  const [outcome] = checkVms({
    home: sandbox.home,
    env: { ...sandbox.env, ...env },
    configFile: writeConfig(sandbox, [vm]),
  });
  return await (outcome as NonNullable<typeof outcome>);
}
