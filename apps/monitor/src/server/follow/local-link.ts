import { closeSync, constants, lstatSync, openSync, read, readdirSync, watch } from "node:fs";
import { unlessMissing } from "@ralph/core/system/errno";
import type { Bell, Files, Link } from "./link.ts";

const files: Files = {
  async list(folder) {
    return readdirSync(folder).flatMap((name) => {
      const stats = unlessMissing(() => lstatSync(`${folder}/${name}`, { throwIfNoEntry: false }));
      if (!stats?.isFile() && !stats?.isDirectory()) return [];
      return [{ name, isFolder: stats.isDirectory(), size: stats.size, modifiedMs: Math.floor(stats.mtimeMs) }];
    });
  },
  async open(path) {
    // The file may have become a link or a pipe since it was listed.
    const descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return {
      read: (buffer, length, position) =>
        new Promise((resolve, reject) => {
          read(descriptor, buffer, 0, length, position, (error, size) => (error ? reject(error) : resolve(size)));
        }),
      close: () => closeSync(descriptor),
    };
  },
};

const bell: Bell = (paths, ring) => {
  let ringing = true;
  const fail = (): void => {
    ringing = false;
  };
  const watchers = paths.flatMap((path) => {
    try {
      return [watch(path, () => ring(path)).on("error", fail)];
    } catch {
      // The file is gone, or the system has no watches left. Polling takes over.
      fail();
      return [];
    }
  });
  for (const path of paths) ring(path);
  return {
    isRinging: () => ringing,
    needsRestart: () => false,
    stop() {
      for (const watcher of watchers) watcher.close();
    },
  };
};

export function openLocalLink(signal: AbortSignal): Link {
  const ending = new AbortController();
  const close = (): void => ending.abort();
  signal.addEventListener("abort", close, { signal: ending.signal });
  return { files, bell, ended: ending.signal, clockOffsetMs: 0, close };
}
