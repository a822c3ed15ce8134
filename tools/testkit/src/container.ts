import { spawnSync } from "node:child_process";
import type { TestContext } from "vitest";
import { requireProgram, skipOrFailInCi } from "./requirements.ts";

interface ContainerOptions {
  /** Files or folders to show at a second path, as `{ [path inside]: path outside }`. Both must exist. */
  mounts?: Record<string, string>;
  /** False leaves the host's `/proc` in place, as a careless wrapper does. */
  ownProc?: boolean;
}

/**
 * The words that run a command as pid 1 of new pid, network and mount namespaces, as a container does.
 * SIGKILL for the process that they start ends everything inside.
 */
export function inContainer(context: TestContext, { mounts = {}, ownProc = true }: ContainerOptions = {}): string[] {
  if (process.platform !== "linux") skipOrFailInCi(context, "pid namespaces need Linux.");
  const unshare = requireProgram(context, "unshare");
  const mount = requireProgram(context, "mount");
  const flags = ["--map-root-user", "--net", "--mount", "--pid", "--kill-child", ...(ownProc ? ["--mount-proc"] : [])];
  const { status, stderr } = spawnSync(unshare, [...flags, "/bin/sh", "-c", ":"], { encoding: "utf8", env: {} });
  if (status !== 0) skipOrFailInCi(context, `a pid namespace cannot be made here: ${stderr.trim()}`);
  const bind = ["/bin/sh", "-c", '"$0" --bind "$1" "$2" && shift 2 && exec "$@"', mount];
  return [unshare, ...flags, ...Object.entries(mounts).flatMap(([inside, outside]) => [...bind, outside, inside])];
}
