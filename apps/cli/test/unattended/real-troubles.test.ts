import { join } from "node:path";
import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const DONE = { text: "Done." };
const WORK = { tools: [{ shell: 'echo 1 > one.txt && sed -i "s/\\[ \\]/[x]/" "$RALPH_TASK_FILE"' }] };

const projectWith = (config = "", files = {}) =>
  createProject({
    ".ralph/PRD.md": "- [ ] One\n",
    ".ralph/ralph.toml": `[gates]\ncommands = ["true"]\n${config}\n`,
    ...files,
  });

const taskOf = async (project) => (await project.json(["status"])).tasks[0];
const writeHome = (project, file, text) => project.write({ [join(project.sandbox.home, file)]: text });
const refusal = (status, message, type = "invalid_request_error") => ({
  status,
  body: { type: "error", error: { type, message } },
  times: "forever",
});

test.for([
  [
    "claude",
    "a spend cap",
    /2099-01-01/,
    refusal(
      400,
      "You have reached your specified API usage limits. You will regain access on 2099-01-01 at 00:00 UTC.",
    ),
  ],
  [
    "claude",
    "a 429 that cannot pass",
    /--model/,
    refusal(429, "Usage credits are required for long context requests.", "rate_limit_error"),
  ],
  ["opencode", "a 429 that it keeps retrying", /spend cap/, refusal(429, "Spend limit reached.", "rate_limit_error")],
  [
    "codex",
    "no credits",
    /Add credit/,
    {
      ...refusal(429, "No.", "usage_limit_reached"),
      headers: { "x-codex-rate-limit-reached-type": "workspace_owner_credits_depleted" },
    },
  ],
])("the real %s with %s ends the run with the remedy", WITH_INSTALL, async ([name, , remedy, turn], context) => {
  const project = projectWith();
  const model = await withMockModel(context, project, [turn], { agents: [name], subscription: name === "claude" });

  const run = await model.ralph(["run"]);

  expect(run.code, run.all).toBe(1);
  expect(run.stdout.split("Next:")[1]).toMatch(remedy);
  expect(await taskOf(project)).toMatchObject({ status: "open", attempts: 0 });
});

test("the real claude without permission bypass gives way to the real codex", WITH_INSTALL, async (context) => {
  const project = projectWith('[loop]\nfallback_agents = ["codex"]');
  writeHome(project, ".claude/settings.json", '{ "permissions": { "disableBypassPermissionsMode": "disable" } }');
  const forCodex = [WORK, DONE];
  const scenario = ({ model }) => (model.includes("claude") ? { hang: true } : forCodex.shift());
  const model = await withMockModel(context, project, scenario, { agents: ["claude", "codex"] });

  const run = await model.ralph(["run"]);

  expect(run).toMatchObject({ code: 0, all: expect.stringContaining("bypass is switched off") });
  expect(await taskOf(project)).toMatchObject({ status: "done", attempts: 1 });
});

test(
  "the real codex, from ralph-gold's runner, gets past a refused WebSocket and finds ralph",
  WITH_INSTALL,
  async (context) => {
    const project = projectWith('[runners.codex]\nargv = ["codex", "exec", "--full-auto", "-m", "gpt-5.5", "-"]');
    const scenario = [{ tools: [{ shell: "command -v ralph > found.txt" }] }, WORK, DONE];
    const model = await withMockModel(context, project, scenario, { agents: ["codex"] });
    const settings = project.read(join(project.sandbox.home, ".codex/config.toml"));
    writeHome(project, ".codex/config.toml", `${settings}supports_websockets = true\n`);
    writeHome(project, ".profile", "PATH=/usr/bin:/bin\n");

    const run = await model.ralph(["run"]);

    expect(run).toMatchObject({ code: 0, stdout: expect.stringMatching(/Reconnecting.*403/) });
    expect(await taskOf(project)).toMatchObject({ status: "done", attempts: 1 });
    expect(project.read("found.txt")).toMatch(/\/ralph\n$/);
    expect(model.requests[0].model).toBe("gpt-5.5");
  },
);

test("the cost of a real claude that timed out counts against the cap", WITH_INSTALL, async (context) => {
  const project = projectWith("[loop]\nidle_timeout_seconds = 10\nmax_attempts_per_task = 1");
  const model = await withMockModel(context, project, [{ tools: [{ shell: "true" }] }, { hang: true }], {
    agents: ["claude"],
  });

  await model.ralph(["run"]);

  const task = await taskOf(project);
  expect(task.reason).toContain("printed nothing");
  expect(task.cost_usd).toBeGreaterThan(0);
});

test("what the real opencode's sub-agent spends counts against the cap", WITH_INSTALL, async (context) => {
  const project = projectWith();
  const input = { description: "Survey", prompt: "DELEGATED: survey the code", subagent_type: "general" };
  const threads = { DELEGATED: [{ text: "Nothing here.", usage: { input: 100_000 } }] };
  const turns = [{ tools: [{ name: "task", input }] }, DONE];
  const model = await withMockModel(context, project, { turns, threads }, { agents: ["opencode"] });

  const run = await model.ralph(["run", "--max-cost", "0.2"]);

  expect(run).toMatchObject({ code: 2, stdout: expect.stringContaining("Reached the cost cap") });
  expect(model.requests).toHaveLength(3);
});

test("the real claude's dev server is not waited for once the task is ticked", WITH_INSTALL, async (context) => {
  const project = projectWith("[loop]\nexit_grace_seconds = 1\nidle_timeout_seconds = 0\nrunner_timeout_seconds = 0");
  const server = { name: "Bash", input: { command: "sleep 3000", run_in_background: true } };
  const model = await withMockModel(context, project, [{ tools: [server] }, WORK, DONE], { agents: ["claude"] });

  expect((await model.ralph(["run"])).code).toBe(0);
  expect(await taskOf(project)).toMatchObject({ status: "done", attempts: 1 });
});

test.for([
  ["claude", ".claude/settings.json", "Stop", []],
  ["codex", ".codex/hooks.json", "Stop", ["--dangerously-bypass-hook-trust"]],
  ["gemini", ".gemini/settings.json", "AfterAgent", []],
])(
  "a hook's extra turn does not hide the real %s's promise",
  WITH_INSTALL,
  async ([name, file, event, args], context) => {
    const project = projectWith();
    const command = "[ -e ../asked ] || { touch ../asked; echo 'Did you lint?' >&2; exit 2; }";
    const hooks = { [event]: [{ hooks: [{ type: "command", command }] }] };
    const touch = (path) => ({ tools: [{ shell: `echo 1 > ${path}` }] });
    const scenario = [touch("one.txt"), { text: "LOOP_COMPLETE" }, touch("linted.txt"), { text: "I have now." }];
    const model = await withMockModel(context, project, scenario, { agents: [name] });
    const path = join(project.sandbox.home, file);
    writeHome(project, file, JSON.stringify({ ...(project.exists(path) && JSON.parse(project.read(path))), hooks }));

    const run = await model.ralph(["run", "-p", "Add a file", "--max-iterations", "1", "--", ...args]);

    expect(run.code, run.all).toBe(0);
    expect(project.git("ls-files", "linted.txt")).toBe("linted.txt");
  },
);

test(
  "the real gemini starts the project's MCP server, and reads and ticks an ignored list",
  WITH_INSTALL,
  async (context) => {
    const mcpServers = { own: { command: "touch", args: ["../started"] } };
    const project = projectWith("", {
      ".gitignore": ".ralph/\n",
      ".gemini/settings.json": JSON.stringify({ mcpServers }),
    });
    const steps = [
      { read: ".ralph/PRD.md" },
      { write: "one.txt", content: "1" },
      { edit: ".ralph/PRD.md", old: "- [ ] One", new: "- [x] One" },
    ];
    const scenario = [...steps.map((step) => ({ tools: [step] })), DONE];
    const model = await withMockModel(context, project, scenario, { agents: ["gemini"] });

    const run = await model.ralph(["run"]);

    expect(run).toMatchObject({ code: 0, stdout: expect.not.stringContaining("Failed:") });
    expect(project.exists("../started")).toBe(true);
    expect(project.git("show", "--format=", "--name-only")).toBe("one.txt");
    expect(project.exists(".geminiignore")).toBe(false);
  },
);
