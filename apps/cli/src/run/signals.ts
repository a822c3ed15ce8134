import { closeSync, fstatSync, openSync } from "node:fs";
import { isatty } from "node:tty";
import type { RunControl } from "@ralph/loop";

/** A wrapper such as npx passes Ctrl-C on, so one keypress can arrive twice. */
const SAME_KEYPRESS_MS = 2000;

/** Node forgets that nohup had it ignore SIGHUP. What is left to go by is a terminal, and no stream on it. */
function isUnderNohup(): boolean {
  if ([0, 1, 2].some(isatty) || !fstatSync(1).isFile()) return false;
  try {
    closeSync(openSync("/dev/tty", "r"));
    return true;
  } catch {
    return false;
  }
}

/** Lets signals steer `control`. The handlers stay, so that a late signal cannot cut the last output short. */
export function obeySignals(control: RunControl): void {
  let firstAt: number | undefined;
  const nohup = isUnderNohup();
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => {
      if (signal === "SIGHUP" && nohup) return;
      firstAt ??= Date.now();
      // The watchdog ends whatever is still running.
      if (signal === "SIGINT" && Date.now() - firstAt > SAME_KEYPRESS_MS) process.exit(130);
      control.stopNow("interrupted");
    });
  }
  process.on("SIGUSR2", () => control.stopNow("stopped"));
}
