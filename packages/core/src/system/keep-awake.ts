import { spawn } from "node:child_process";

/** Keeps a Mac from idling into sleep, until the function that it gives is called or this process dies. */
export function keepAwake(env: NodeJS.ProcessEnv): () => void {
  if (process.platform !== "darwin") return () => {};
  const child = spawn("caffeinate", ["-i", "-s", "-w", String(process.pid)], {
    cwd: "/",
    env: { ...env, PATH: [env.PATH, "/usr/bin"].filter(Boolean).join(":") },
    detached: true,
    stdio: "ignore",
  });
  // Without it, the run pauses while the machine sleeps.
  child.on("error", () => {}).unref();
  return () => void (child.pid && child.kill());
}
