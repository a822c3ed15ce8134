import { shellQuote } from "@ralph/core/system/text";
import type { Client, ClientChannel } from "ssh2";
import type { Bell } from "../follow/link.ts";
import { fromHome } from "./sftp-files.ts";

const HEADER = /(?:^|\n)==> ([^\n]+) <==\n/g;
/** In a burst, `tail` would send every byte a second time. Past this much in a second, it is ended. */
const FLOOD_BYTES = 1_000_000;

/**
 * Only GNU's tail is woken by the kernel. `--pid` ends it with the shell, and the shell ends with its
 * standard input, so nothing outlives the channel.
 */
const script = (names: Iterable<string>): string => `LC_ALL=C; export LC_ALL
case $(tail --version 2>&1) in *GNU*) ;; *) exit ;; esac
tail --pid=$$ -v -n 0 -f -- ${[...names].map(shellQuote).join(" ")} </dev/null &
`;

/** Runs `tail -f` on the VM as a hint of which file to read. Its output is never used as data. */
export function tailBell(client: Client, ended: AbortSignal): Bell {
  let unavailable = false;

  return (paths, ring) => {
    const byName = new Map(paths.filter((path) => !path.includes("\n")).map((path) => [fromHome(path), path]));
    let channel: ClientChannel | undefined;
    let state: "starting" | "ringing" | "over" = "starting";
    let current: string | undefined;
    let flood = { since: 0, bytes: 0 };

    function stop(): void {
      state = "over";
      if (!ended.aborted) channel?.end().close();
    }

    function hear(chunk: Buffer): void {
      if (state === "over") return;
      const now = performance.now();
      if (now - flood.since > 1000) flood = { since: now, bytes: 0 };
      flood.bytes += chunk.length;
      const headers = chunk.includes("==> ") ? [...chunk.toString().matchAll(HEADER)] : [];
      if (current && headers[0]?.index !== 0) ring(current);
      for (const [, name = ""] of headers) {
        current = byName.get(name) ?? current;
        if (!current) continue;
        state = "ringing";
        ring(current);
      }
      if (flood.bytes > FLOOD_BYTES) stop();
    }

    function giveUp(): void {
      unavailable ||= state === "starting";
      stop();
    }

    if (!unavailable && byName.size > 0 && !ended.aborted) {
      // The script goes to standard input, so that no login shell, of whatever kind, sees a file name.
      client.exec("exec sh", (error, opened) => {
        if (error) return giveUp();
        channel = opened;
        channel.on("data", hear).on("error", giveUp).on("close", giveUp);
        channel.stderr.on("data", (text: Buffer) => {
          if (!text.includes("reverting to polling")) return;
          unavailable = true;
          stop();
        });
        if (state === "over") stop();
        else channel.write(script(byName.keys()));
      });
    }
    return { isRinging: () => state === "ringing", needsRestart: () => state === "over" && !unavailable, stop };
  };
}
