import { Counter, Gauge, Registry } from "prom-client";
import type { Health, LoopState } from "../../lib/protocol.ts";
import { type Fleet, totalsOf } from "../feed/fleet.ts";
import type { VmFeed } from "../feed/vm-feed.ts";
import type { Broadcast } from "./broadcast.ts";

const HEALTHS: Health[] = ["running", "waiting", "stale", "errored", "completed", "disconnected"];

type Reading<Subject> = [
  name: string,
  help: string,
  read: (subject: Subject, now: number) => number | null | undefined,
];

const VM_READINGS: Reading<VmFeed>[] = [
  ["ralph_vm_up", "1 while the VM is connected.", (vm) => Number(vm.state.connection === "connected")],
  ["ralph_vm_alerts", "Things that need a person.", (vm) => vm.alerts.length],
  ["ralph_vm_tool_calls_last_minute", "Tool calls.", (vm, now) => totalsOf([vm], now).toolCallsPerMinute],
  ["ralph_vm_commits_last_hour", "Commits.", (vm, now) => totalsOf([vm], now).commitsPerHour],
  ["ralph_vm_errors_last_hour", "Failed tools, checks and agents.", (vm, now) => totalsOf([vm], now).errorsPerHour],
];

// Gauges, not counters: a restart reads the logs again, and a counter would report all of that as new.
const LOOP_READINGS: Reading<LoopState>[] = [
  ["ralph_loop_last_activity_timestamp_seconds", "When it last did anything.", (loop) => loop.lastActivity / 1000],
  ["ralph_loop_iteration", "The iteration that it is in.", (loop) => loop.currentIteration],
  ["ralph_loop_cost_usd", "What it has cost. Absent where the agent does not say.", (loop) => loop.costUsd],
  ["ralph_loop_tasks", "Tasks in its list.", (loop) => loop.progress?.total],
  ["ralph_loop_tasks_done", "Tasks that are done.", (loop) => loop.progress?.done],
  ["ralph_loop_tasks_blocked", "Tasks that are blocked.", (loop) => loop.progress?.blocked],
  ["ralph_loop_tool_calls", "Tool calls in its log.", (loop) => loop.counts.toolCalls],
  ["ralph_loop_commits", "Commits in its log.", (loop) => loop.counts.commits],
  ["ralph_loop_errors", "Failed tools, checks and agents in its log.", (loop) => loop.counts.errors],
];

/** Built anew for each scrape, so that a loop's series end when it goes. */
export function collectMetrics(fleet: Fleet, broadcast: Broadcast): Registry {
  const now = Date.now();
  const registry = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = []): Gauge =>
    new Gauge({ name, help, labelNames, registers: [registry] });

  for (const [name, help, read] of VM_READINGS) {
    const metric = gauge(name, help, ["vm"]);
    for (const vm of fleet.vms) metric.set({ vm: vm.state.name }, read(vm, now) ?? 0);
  }

  const loops = Object.values(fleet.loops(now)).map((state) => ({
    state,
    labels: { vm: state.vmName, loop: state.loopId, project: state.project ?? "" },
  }));
  const loopLabels = ["vm", "loop", "project"];
  const health = gauge("ralph_loop_health", "1 for the health that the loop is in.", [...loopLabels, "health"]);
  for (const { state, labels } of loops) {
    for (const value of HEALTHS) health.set({ ...labels, health: value }, Number(state.health === value));
  }
  for (const [name, help, read] of LOOP_READINGS) {
    const metric = gauge(name, help, loopLabels);
    for (const { state, labels } of loops) {
      const value = read(state, now);
      if (typeof value === "number") metric.set(labels, value);
    }
  }

  gauge("ralph_monitor_browsers", "Connected browsers.").set(broadcast.size);
  gauge("process_resident_memory_bytes", "The monitor's resident memory.").set(process.memoryUsage.rss());
  const help = "Browsers dropped for falling behind.";
  new Counter({ name: "ralph_monitor_browsers_dropped_total", help, registers: [registry] }).inc(broadcast.dropped);
  return registry;
}
