import { setMaxListeners } from "node:events";
import type { RalphError } from "@ralph/core/errors";
import { hasCode } from "@ralph/core/system/errno";
import { count } from "@ralph/core/system/text";
import { loadSettings, type SettingsOptions, type VmSettings } from "./config/settings.ts";
import type { Link, LinkOptions } from "./follow/link.ts";
import { explainUnreadable, listLogs } from "./follow/listing.ts";
import { openLink } from "./follow/open-link.ts";
import { asProblem } from "./follow/supervise.ts";

export interface VmCheck {
  name: string;
  ok: boolean;
  message: string;
  hint: string | null;
  /** What was done on the way, such as recording a host key. */
  notes: string[];
}

/** Tries every VM once, all at the same time. */
export function checkVms(options: SettingsOptions): Promise<VmCheck>[] {
  const { signal } = new AbortController();
  setMaxListeners(0, signal);
  return loadSettings(options).vms.map(async (vm) => {
    const notes: string[] = [];
    const outcome = await checkVm(vm, { ...options, signal, onNews: (text) => notes.push(text) }).catch((error) => {
      const { message, hint } = asProblem(error);
      return { ok: false, message, hint };
    });
    return { name: vm.name, ...outcome, notes };
  });
}

async function checkVm(vm: VmSettings, options: LinkOptions): Promise<Pick<VmCheck, "ok" | "message" | "hint">> {
  const link = await openLink(vm, options);
  try {
    const { logs, unreadable, exists } = await listLogs(link.files, vm.folders);
    const recent = logs.filter((log) => Date.now() - log.modifiedMs <= vm.maxAgeMs);
    let problem = unreadable[0]?.problem;
    for (const { path } of recent) problem ??= await tryToOpen(link, path);
    link.ended.throwIfAborted();
    if (problem) throw problem;

    const where = link.address ? `Logged in to ${link.address.host} as ${link.address.user}. ` : "";
    const older = logs.length > recent.length ? `, and ${logs.length - recent.length} too old to follow` : "";
    const found = exists ? `holds ${count(recent.length, "log")}${older}` : "does not exist yet";
    const hint = recent.length === 0 ? 'Start a loop there with "ralph run", or set "watchDir" to its folder.' : null;
    return { ok: true, message: `${where}${vm.watchDir} ${found}.`, hint };
  } finally {
    link.close();
  }
}

async function tryToOpen({ files }: Link, path: string): Promise<RalphError | undefined> {
  try {
    (await files.open(path)).close();
    return undefined;
  } catch (error) {
    return hasCode(error, "ENOENT") ? undefined : explainUnreadable(path, error);
  }
}
