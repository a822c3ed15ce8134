import { mkdtempSync, symlinkSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { type AgentCli, installAgentCli } from "./agent-clis/install.ts";
import { openNamespace } from "./agent-clis/namespace.ts";
import { pointClisAt } from "./agent-clis/settings.ts";
import type { ModelRequest, Scenario } from "./mock-model/scenario.ts";
import { createMockModel } from "./mock-model/server.ts";
import { RALPH_BIN } from "./paths.ts";
import type { Project } from "./sandbox.ts";

interface MockModelOptions {
  /** The real CLIs to put on PATH. */
  agents: AgentCli[];
  /** Claude Code names its plan's limits only with a subscription, never with an API key. */
  subscription?: boolean;
  /** Commands see themselves as root. By default they never do. */
  asRoot?: boolean;
  env?: NodeJS.ProcessEnv;
}

/** A project's ways to run things, in a network where only the mock model answers. */
interface MockModel extends Pick<Project, "spawn" | "start" | "ralph"> {
  /** Grows as the CLIs ask. */
  requests: ModelRequest[];
}

/** The limit for a test that may be the first to need its CLI, and so has to download it. */
export const WITH_INSTALL = { timeout: 1_200_000 };

/**
 * Real agent CLIs on a scripted model, until the test ends. All commands share one loopback-only
 * network and one scenario. A signal to a command's pid reaches the command itself.
 */
export async function withMockModel(
  context: TestContext,
  project: Project,
  scenario: Scenario,
  options: MockModelOptions,
): Promise<MockModel> {
  const { sandbox } = project;
  const { enter, listener } = await openNamespace(context, sandbox, options.asRoot ?? false);
  const { server, requests } = createMockModel(scenario, project.root);
  listener.on("connection", (socket) => server.emit("connection", socket));

  // Not in the sandbox's own folder of tools, so that no CLI can be started outside the namespace.
  const bin = mkdtempSync(join(sandbox.dir, "agents-"));
  for (const name of options.agents) symlinkSync(await installAgentCli(name), join(bin, name));
  const url = `http://127.0.0.1:${(listener.address() as AddressInfo).port}`;
  const env = {
    ...pointClisAt(url, sandbox.home, options.subscription ?? false),
    PATH: `${bin}:${sandbox.bin}`,
    ...options.env,
  };

  const spawn: Project["spawn"] = (argv, run) =>
    project.spawn([...enter, ...argv], { ...run, env: { ...env, ...run?.env } });
  const start: Project["start"] = (args, run) => spawn([process.execPath, RALPH_BIN, ...args], run);
  return { requests, spawn, start, ralph: (args, run) => start(args, run).finished };
}
