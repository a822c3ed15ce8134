import { dirname, resolve } from "node:path";
import { NOTE_FOLDER } from "@ralph/agents/project-note";
import { RalphError } from "@ralph/core/errors";
import { hasCode } from "@ralph/core/system/errno";
import { readTextIfPresent } from "@ralph/core/system/files";
import { parseConfig } from "./parse.ts";
import type { MonitorConfig, VmEntry } from "./schema.ts";

export const CONFIG_NAME = "ralph-monitor.yaml";

export const DEFAULT_WATCH_DIR = "/tmp/ralph";
const DEFAULT_PORT = 4020;
const DAY_MS = 86_400_000;

/** What the monitor may know of the user who runs it. */
export interface Surroundings {
  home: string;
  env: NodeJS.ProcessEnv;
}

/** Paths are absolute. What is given here outranks the file. */
export interface SettingsOptions extends Surroundings {
  /** Without one, this machine alone is followed. */
  configFile?: string;
  port?: number;
  host?: string;
  /** Replaces this machine's folder, and keeps logs of any age. */
  watchDir?: string;
  acceptNewHostKeys?: boolean;
}

export interface VmSettings extends VmEntry {
  local: boolean;
  watchDir: string;
  /** `watchDir`, and for this machine also the folder that a loop uses when /tmp/ralph is another user's. */
  folders: string[];
  /** Where Ralph states how each project stands. */
  noteFolder: string;
  maxAgeMs: number;
}

export interface Settings {
  port: number;
  host: string;
  allowedHosts: string[];
  frontendPort: number | undefined;
  vms: VmSettings[];
}

export function loadSettings(options: SettingsOptions): Settings {
  const { server = {}, frontend, vms = [] } = options.configFile ? readConfig(options.configFile) : {};
  const entries = [...vms];
  if (entries.length === 0 || (options.watchDir && !entries.some((entry) => entry.local))) {
    const name = entries.some((entry) => entry.name === "local") ? "this machine" : "local";
    entries.push({ name, local: true });
  }
  const firstLocal = entries.find((entry) => entry.local);
  const { watchDir } = options;
  return {
    port: options.port ?? server.port ?? DEFAULT_PORT,
    host: options.host ?? server.host ?? "127.0.0.1",
    allowedHosts: server.allowedHosts ?? [],
    frontendPort: frontend?.port,
    vms: entries.map((entry) =>
      settle(entry === firstLocal && watchDir ? { ...entry, watchDir, maxAgeMs: 0 } : entry, options),
    ),
  };
}

function readConfig(file: string): MonitorConfig {
  let text: string | null;
  try {
    text = readTextIfPresent(file);
  } catch (cause) {
    if (hasCode(cause, "EISDIR")) throw new RalphError(`${file} is a folder.`, { hint: `Name the ${CONFIG_NAME}.` });
    if (!hasCode(cause, "EACCES")) throw cause;
    throw new RalphError(`You may not read ${file}.`, { hint: "Check its owner and its mode.", cause });
  }
  if (text === null) throw new RalphError(`${file} does not exist.`, { hint: "Check the path after --config." });
  return parseConfig(text, file);
}

export function expandHome(path: string, home: string): string {
  return path.replace(/^~(?=\/|$)/, () => home);
}

function settle(entry: VmEntry, { home, env, configFile, acceptNewHostKeys }: SettingsOptions): VmSettings {
  const onThisMachine = (path: string): string => resolve(dirname(configFile ?? "/"), expandHome(path, home));
  const local = entry.local === true;
  const watchDir = local
    ? entry.watchDir
      ? onThisMachine(entry.watchDir)
      : env.RALPH_STREAM_DIR || DEFAULT_WATCH_DIR
    : (entry.watchDir?.replace(/(?<=.)\/+$/, "") ?? DEFAULT_WATCH_DIR);
  const fallback = local && watchDir === DEFAULT_WATCH_DIR ? [`${DEFAULT_WATCH_DIR}-${process.getuid?.()}`] : [];
  return {
    ...entry,
    local,
    watchDir,
    folders: [watchDir, ...fallback],
    noteFolder: `${local ? home : "~"}/${NOTE_FOLDER}`,
    key: entry.key && onThisMachine(entry.key),
    hostKeys: acceptNewHostKeys ? "accept-new" : entry.hostKeys,
    maxAgeMs: (entry.maxAgeMs ?? DAY_MS) || Infinity,
  };
}
