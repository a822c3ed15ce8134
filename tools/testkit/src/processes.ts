import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";

/** Reading /proc is quick enough to catch a git command in the act. */
const HAS_CHILD_LISTS = existsSync(`/proc/self/task/${process.pid}/children`);

function childrenOf(pid: number): number[] {
  try {
    const text = HAS_CHILD_LISTS
      ? readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8")
      : spawnSync("pgrep", ["-P", String(pid)], { encoding: "utf8" }).stdout;
    return text.split(/\s+/).filter(Boolean).map(Number);
  } catch {
    return [];
  }
}

/** Passes over a process that has gone already. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ESRCH") throw error;
  }
}

/** SIGKILL for a process that the test started and for its descendants, so that none sees another die. */
export function killTree(pid: number): void {
  const family = [pid];
  for (const member of family) {
    signal(member, "SIGSTOP");
    family.push(...childrenOf(member));
  }
  for (const member of family) signal(member, "SIGKILL");
}

/** A zombie counts as gone. */
export function isRunning(pid: number): boolean {
  const { stdout } = spawnSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" });
  return /^\s*[^Z\s]/.test(stdout);
}
