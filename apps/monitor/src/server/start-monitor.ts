import { once, setMaxListeners } from "node:events";
import type { AddressInfo } from "node:net";
import type { VmState } from "../lib/protocol.ts";
import { loadSettings, type SettingsOptions } from "./config/settings.ts";
import { Fleet } from "./feed/fleet.ts";
import type { LinkOptions } from "./follow/link.ts";
import { superviseVm } from "./follow/supervise.ts";
import { Broadcast } from "./web/broadcast.ts";
import { inUrl, isLoopback } from "./web/guard.ts";
import { startWebServer } from "./web/server.ts";

export interface MonitorOptions extends SettingsOptions, Pick<LinkOptions, "keepaliveMs"> {
  /** A VM has connected, or failed to. */
  onVmStatus?(vm: VmState): void;
  onNews?: LinkOptions["onNews"];
}

export interface Monitor {
  /** With no slash at the end. */
  url: string;
  /** Other machines can reach it. */
  isExposed: boolean;
  /** As they are at the start. */
  vms: VmState[];
  /** Ends every connection, and leaves no timer or socket behind. */
  close(): Promise<void>;
}

/** Listens, and starts to follow every VM. It waits for none of them. */
export async function startMonitor(options: MonitorOptions): Promise<Monitor> {
  const settings = loadSettings(options);
  const broadcast = new Broadcast();
  const fleet = new Fleet(settings.vms, {
    event: (event) => broadcast.event(event),
    pace: () => broadcast.pace(),
    message(message) {
      broadcast.message(message);
      if (message.type === "vm_status") options.onVmStatus?.(message.vm);
    },
  });
  const server = await startWebServer(settings, fleet, broadcast).catch((error) => {
    fleet.close();
    broadcast.close();
    throw error;
  });

  const stopping = new AbortController();
  setMaxListeners(0, stopping.signal);
  const linkOptions: LinkOptions = { ...options, signal: stopping.signal, onNews: options.onNews ?? (() => {}) };
  const following = fleet.vms.map((vm) => superviseVm(vm.settings, vm, linkOptions));

  const { address, port } = server.address() as AddressInfo;
  return {
    url: `http://${address === "0.0.0.0" || address === "::" ? "127.0.0.1" : inUrl(address)}:${port}`,
    isExposed: !isLoopback(address),
    vms: fleet.vms.map((vm) => vm.state),
    async close() {
      if (stopping.signal.aborted) return;
      stopping.abort();
      fleet.close();
      broadcast.close();
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await Promise.all([closed, ...following]);
    },
  };
}
