import { setFlagsFromString } from "node:v8";
import { count, oneLine } from "@ralph/core/system/text";
import type { VmState } from "monitor/lib/protocol";
import type { SettingsOptions } from "monitor/server/config/settings";
import { startMonitor } from "monitor/server/start-monitor";
import type { Output } from "../output/output.ts";

/** Runs the monitor until it is interrupted. */
export async function serve(options: SettingsOptions, output: Output, json: boolean): Promise<void> {
  // Left alone, V8 lets the heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=25");
  const interrupted = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, resolve);
  });
  const lastSaid = new Map<string, string | null>();

  /** A VM that stays down is reported once, not at each retry. */
  function report({ name, error, hint, local, host, watchDir }: VmState): void {
    if (lastSaid.get(name) === error) return;
    lastSaid.set(name, error);
    if (error) output.warn(`${name}: ${error}\n  ${hint}`);
    else if (!json) output.line(oneLine(`${name}: following ${watchDir}${local ? "" : ` on ${host}`}`, 1000));
  }

  const { url, isExposed, vms, close } = await startMonitor({ ...options, onVmStatus: report, onNews: output.warn });
  if (json) output.json({ url, config: options.configFile ?? null, vms: vms.map((vm) => vm.name) });
  else output.line(`Monitor for ${count(vms.length, "machine")}: ${output.style("cyan", url)}  (Ctrl-C stops it)`);
  if (isExposed) {
    output.warn(
      "The monitor is open to the network, with no login: anyone who reaches it can read your agents' commands and output. Use it only on a network that you trust.",
    );
  }
  await interrupted;
  await close();
}
