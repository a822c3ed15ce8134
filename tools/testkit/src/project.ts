import { onTestFinished, vi } from "vitest";
import { createSandbox, type Files, type Project, type Sandbox } from "./sandbox.ts";
import { type LoopOptions, type LoopProject, scriptedLoop } from "./scripted-loop.ts";

/** A sandbox that goes when the test ends. */
export function useSandbox(): Sandbox {
  const sandbox = createSandbox();
  onTestFinished(sandbox.dispose);
  return sandbox;
}

/** A git repository with `files` committed, in a sandbox of its own. */
export function createProject(files?: Files, options?: Parameters<Sandbox["project"]>[1]): Project {
  return useSandbox().project(files, options);
}

/** For code that runs git from the test's own process: until the test ends, its environment is the sandbox's. */
export function enterSandbox({ env }: Sandbox): void {
  for (const name of new Set([...Object.keys(process.env), ...Object.keys(env)])) vi.stubEnv(name, env[name]);
  onTestFinished(() => void vi.unstubAllEnvs());
}

/** Waits for `condition` to give a truthy value. The limit is generous: it finds hangs, and measures nothing. */
export function until<T>(condition: () => T | Promise<T>): Promise<NonNullable<T>> {
  return vi.waitUntil(condition, { timeout: 60_000, interval: 25 }) as Promise<NonNullable<T>>;
}

/** A project with a task list and a scripted agent, in a sandbox of its own. */
export function createLoop(options?: LoopOptions): LoopProject {
  return scriptedLoop(useSandbox(), options);
}
