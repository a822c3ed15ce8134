import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { createProject, until } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";
import { AGENTS } from "../src/agents/index.ts";
import { agentArgv } from "../src/command.ts";
import { AGENT_NAMES } from "../src/events.ts";
import { detectRecordFormat } from "../src/parser.ts";
import { ENDED_BY_RALPH, exited, readStream } from "./read-stream.ts";

const PROMPT = "- Fix add(), then print ALL_DONE.";
const MODELS = {
  claude: "claude-sonnet-4-5",
  codex: "gpt-5.5",
  gemini: "gemini-2.5-pro",
  opencode: "anthropic/claude-haiku-4-5",
};

async function run(model, name, options = {}) {
  const { stdout, stderr, code } = await model.spawn(agentArgv(name, options), { stdin: PROMPT }).finished;
  const stream = readStream(name, stdout);
  return { ...stream, stdout, outcome: stream.parser.outcome(exited(code, stderr)) };
}

describe.for(AGENT_NAMES)("the real %s", (name) => {
  test("changes and commits a file, and its stream tells so", WITH_INSTALL, async (context) => {
    const project = createProject({ "math.js": "exports.add = (a, b) => a - b;\n" });
    const model = await withMockModel(
      context,
      project,
      [
        { text: "Looking first.", tools: [{ read: "math.js" }] },
        { tools: [{ edit: "math.js", old: "exports.add = (a, b) => a - b;", new: "exports.add = (a, b) => a + b;" }] },
        { tools: [{ shell: "git commit -am 'Fix add'" }] },
        { text: "It adds now, and it is committed.\nALL_DONE" },
      ],
      { agents: [name] },
    );

    const { outcome, story, stdout, parser } = await run(model, name, { model: MODELS[name], budgetUsd: 5 });

    expect(outcome).toMatchObject({
      finalText: "It adds now, and it is committed.\nALL_DONE",
      failure: null,
      tokens: 4 * 1350,
    });
    expect(outcome.costUsd).toEqual(name === "claude" || name === "opencode" ? expect.any(Number) : null);
    expect(parser.isFinished()).toBe(true);
    expect(detectRecordFormat(JSON.parse(stdout.split("\n")[0]))).toBe(name);
    expect(project.git("show", "HEAD:math.js")).toContain("a + b");
    expect(story).toEqual(
      expect.arrayContaining([
        "Editing math.js",
        "Running git commit -am 'Fix add'",
        `Committed ${project.git("rev-parse", "--short=7", "HEAD")}`,
      ]),
    );
    expect(model.requests[0].prompt).toContain(PROMPT);
    expect(MODELS[name]).toContain(model.requests[0].model);
  });

  test("passes on a prompt whose words look like its own commands and mentions", WITH_INSTALL, async (context) => {
    const project = createProject();
    const model = await withMockModel(context, project, [{ text: "Done." }], { agents: [name] });
    const prompt = "# Task\n\nImport @shop/cart, see @param, mail a@b.example.\n/help\n!ls\n@";

    const { stdout, stderr, code } = await model.spawn(agentArgv(name, { model: MODELS[name] }), { stdin: prompt })
      .finished;

    expect(readStream(name, stdout).parser.outcome(exited(code, stderr))).toMatchObject({
      finalText: "Done.",
      failure: null,
    });
    expect(model.requests[0].prompt).toContain(prompt);
  });

  test("lists our flags in its help, and its refusal of another is a set-up failure", WITH_INSTALL, async (context) => {
    const model = await withMockModel(context, createProject(), [], { agents: [name] });

    const help = await model.spawn(AGENTS[name].helpCommand.split(" ")).finished;
    const { outcome } = await run(model, name, { extraArgs: ["--no-such-flag-here=1"] });

    const flags = agentArgv(name, { model: "m", budgetUsd: 1 }).filter((word) => word.startsWith("-"));
    expect(help.all.split(/[\s,]+/)).toEqual(expect.arrayContaining(flags));
    expect(outcome.failure).toMatchObject({ kind: "setup", hint: expect.stringContaining(AGENTS[name].helpCommand) });
  });
});

test("the real claude refuses root, and the hint's way round works", WITH_INSTALL, async (context) => {
  const options = { agents: ["claude"], asRoot: true };
  const refusing = await withMockModel(context, createProject(), [], options);
  const sandboxed = await withMockModel(context, createProject(), [{ text: "Hello." }], {
    ...options,
    env: { IS_SANDBOX: "1" },
  });

  expect((await run(refusing, "claude")).outcome.failure).toMatchObject({
    kind: "setup",
    hint: expect.stringContaining("IS_SANDBOX=1"),
  });
  expect((await run(sandboxed, "claude")).outcome).toMatchObject({ finalText: "Hello.", failure: null });
});

test(
  "the real claude shows a bad key long before it gives up, and a signal reaches it",
  WITH_INSTALL,
  async (context) => {
    const model = await withMockModel(context, createProject(), [{ error: "auth", times: "forever" }], {
      agents: ["claude"],
    });
    const agent = model.spawn(agentArgv("claude"), { stdin: PROMPT });

    await until(() => readStream("claude", agent.output()).parser.fatalFailure());
    process.kill(agent.pid, "SIGTERM");

    const { code, stdout } = await agent.finished;
    expect(code).toBe(143);
    expect(readStream("claude", stdout).parser.outcome(ENDED_BY_RALPH).failure?.kind).toBe("auth");
  },
);

test("the real claude stops at the smallest budget that we give it", WITH_INSTALL, async (context) => {
  const endless = [{ tools: [{ shell: "true" }], times: "forever" }];
  const model = await withMockModel(context, createProject(), endless, { agents: ["claude"] });

  const { outcome } = await run(model, "claude", { budgetUsd: 1e-9 });

  expect(outcome.failure?.kind).toBe("budget");
  expect(outcome.costUsd).toBeGreaterThan(0);
});

test(
  "a model that the real opencode does not know is a set-up failure, not an outage",
  WITH_INSTALL,
  async (context) => {
    const model = await withMockModel(context, createProject(), [], { agents: ["opencode"] });

    const { outcome } = await run(model, "opencode", { model: "no/such-model" });

    expect(outcome.failure).toMatchObject({ kind: "setup", hint: expect.stringContaining("--model") });
  },
);

test("the real opencode's silence at a usage limit is known for what it is", WITH_INSTALL, async (context) => {
  const scenario = [{ tools: [{ shell: "true" }] }, { error: "usage_limit", resetIn: 7200, times: "forever" }];
  const model = await withMockModel(context, createProject(), scenario, { agents: ["opencode"] });
  const agent = model.spawn(agentArgv("opencode"), { stdin: PROMPT });

  await until(() => /small=false.*\n/.test(agent.output()));
  agent.child.kill("SIGKILL");

  const { stdout, stderr } = await agent.finished;
  const failureAfter = (lines) => readStream("opencode", lines).parser.outcome({ ...ENDED_BY_RALPH, stderr }).failure;
  expect(failureAfter(stdout)?.kind).toBe("usage_limit");
  // An error that it has got over says nothing about a later hang.
  expect(failureAfter(stdout.replaceAll(/"timestamp":\d+/g, `"timestamp":${Date.now() + 1}`))).toBeNull();
});
