import { expect, test } from "vitest";
import { createProject, newAttempt, SOURCE, workOn } from "../../test/stand-ins.ts";
import { RunControl } from "../exec/control.ts";
import { Lifetime } from "../exec/lifetime.ts";
import { Lane } from "../journal/lane.ts";
import { Agents } from "./agents.ts";
import { Budget } from "./budget.ts";
import { AgentPool } from "./pool.ts";

const LIMIT = { kind: "usage_limit", message: "limit", resetAtMs: Date.now() + 3_600_000 };
const BAD_KEY = { kind: "auth", message: "Invalid key.", hint: "Log in." };

/** `replies` gives, for each agent's name, what every call to it ends in. */
function createAgents(loop, replies = {}) {
  const project = createProject({ config: { loop: { agent: "claude", ...loop } } });
  const { config, ledger, emit } = project;
  const pool = new AgentPool({ ...project, env: {}, lenient: true });
  const calls = [];
  for (const name of ["claude", ...config.loop.fallback_agents]) {
    pool.named(name).driver.run = async ({ budgetUsd }) => {
      calls.push({ name, budgetUsd });
      return { costUsd: null, tokens: null, failure: null, ...replies[name] };
    };
  }
  const lifetime = new Lifetime(new RunControl(), 0, () => false);
  const agents = new Agents(() => pool, config.loop, new Budget(config.loop, ledger), lifetime);
  const account = { usage: { costUsd: null, tokens: 0 } };
  const ask = () => agents.ask({ role: "judge", prompt: "", account }, { emit });
  return { ...project, agents, lifetime, calls, account, ask };
}

test("each call gets what is left of the cap, and none starts past it", async () => {
  const { ask, calls, lifetime, account } = createAgents({ max_cost_usd: 1 }, { claude: { costUsd: 0.75 } });

  await ask();
  await ask();

  expect(await ask()).toBeNull();
  expect(calls.map(({ budgetUsd }) => budgetUsd)).toEqual([1, 0.25]);
  expect(account.usage.costUsd).toBe(1.5);
  expect(lifetime.ending.reason).toBe("max_cost");
});

test("what another worker has spent in its open iteration counts against the cap", async () => {
  const { ask, calls, workspace, entry } = createAgents({ max_tokens: 100 });
  Lane.inPlace(workspace, SOURCE).startAgent(workOn(entry("A")), newAttempt({ tokens: 100 }));

  expect(await ask()).toBeNull();
  expect(calls).toEqual([]);
});

test("a fallback answers while the main agent is at its usage limit", async () => {
  const { ask, calls } = createAgents({ fallback_agents: ["codex"] }, { claude: { failure: LIMIT } });

  await ask();
  await ask();

  expect(calls.map(({ name }) => name)).toEqual(["claude", "codex", "codex"]);
});

test("a key that cannot work ends the run with its remedy", async () => {
  const { ask, calls, lifetime } = createAgents({}, { claude: { failure: BAD_KEY } });

  expect(await ask()).toBeNull();

  expect(calls).toHaveLength(1);
  expect(lifetime.ending).toEqual({ reason: "error", message: "claude cannot work: Invalid key.", hint: "Log in." });
});

test("an account that cannot work gives way to a fallback, and its remedy is told", async () => {
  const { ask, calls, lifetime, events } = createAgents(
    { fallback_agents: ["codex"] },
    { claude: { failure: BAD_KEY } },
  );

  await ask();
  await ask();

  expect(calls.map(({ name }) => name)).toEqual(["claude", "codex", "codex"]);
  expect(events[0].text).toMatch(/claude cannot work.*Log in/);
  expect(lifetime.ending).toBeNull();
});

test("a crash is the caller's to judge, and is not tried again", async () => {
  const { ask, lifetime } = createAgents({}, { claude: { failure: { kind: "crash", message: "boom" } } });

  expect(await ask()).toMatchObject({ excused: false, failure: { kind: "crash" } });
  expect(lifetime.ending).toBeNull();
});

test("a call past the hourly limit waits, and a stop ends the wait", async () => {
  const { agents, lifetime, emit, events } = createAgents({ rate_limit_per_hour: 1 });
  const meanwhile = async () => void lifetime.control.stopAfterIteration();

  expect(await agents.next(emit)).toBe(agents.pool.main);
  expect(await agents.next(emit, { meanwhile })).toBeNull();

  expect(events).toMatchObject([{ type: "waiting", cause: "rate_limit" }]);
});

test("a cap that an agent cannot be held to is told once, whichever models it is asked for", async () => {
  const { agents, emit, events, account } = createAgents({ max_cost_usd: 1 });

  for (const model of ["small", "small", "large"])
    await agents.call({ ...agents.pool.main, model }, { role: "build", prompt: "", account }, { emit });

  expect(events).toMatchObject([{ text: expect.stringContaining("cannot be enforced") }]);
});
