import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";
import { connect } from "./connect.ts";

const SERVER = { command: process.execPath, args: [RALPH_BIN, "mcp"] };
const CLAUDE_FLAGS = ["--mcp-config", JSON.stringify({ mcpServers: { ralph: SERVER } })];
const CODEX_FLAGS = Object.entries(SERVER).flatMap(([key, value]) => [
  "-c",
  `mcp_servers.ralph.${key}=${JSON.stringify(value)}`,
]);
const ONE_BLOCKED = "- [ ] A\n- [-] B\n";

test("the real Claude Code adds a task, and reads the status", WITH_INSTALL, async (context) => {
  const project = createProject({ ".ralph/PRD.md": "- [x] Add the cart\n" });
  const scenario = [
    { tools: [{ name: "mcp__ralph__add_task", input: { title: "Export as CSV", verify: ["test -e out.csv"] } }] },
    { tools: [{ name: "mcp__ralph__get_status", input: {} }] },
    { text: "Added." },
  ];
  const model = await withMockModel(context, project, scenario, { agents: ["claude"] });

  const run = await model.spawn(["claude", "-p", "Add it", ...CLAUDE_FLAGS, "--allowedTools", "mcp__ralph"]).finished;

  expect(run.code, run.all).toBe(0);
  expect(project.read(".ralph/PRD.md")).toMatch(/- \[ \] Export as CSV\n.*Verify: `test -e out\.csv`/);
  expect(JSON.stringify(model.requests[0].body)).toContain("mcp__ralph__start_loop");
  expect(JSON.stringify(model.requests[2].body.messages)).toContain(String.raw`\"progress\":{\"done\":1,\"total\":2}`);
});

// Codex starts its servers without the loop's variables.
test.for([
  ["claude", CLAUDE_FLAGS, { name: "mcp__ralph__answer_task" }],
  ["codex", CODEX_FLAGS, { name: "answer_task", namespace: "mcp__ralph" }],
])(
  "the real %s, as a loop's agent, cannot answer for the user",
  WITH_INSTALL,
  async ([agent, flags, tool], context) => {
    const project = createProject({ ".ralph/PRD.md": ONE_BLOCKED });
    const scenario = [{ tools: [{ ...tool, input: { task: "2", text: "Yes" } }] }, { text: "Refused." }];
    const model = await withMockModel(context, project, scenario, { agents: [agent] });

    const run = await model.ralph(["step", "--agent", agent, "--", ...flags]);

    expect(JSON.stringify(model.requests[1]?.body), run.all).toContain("ralph answer is for people");
    expect(project.read(".ralph/PRD.md")).toBe(ONE_BLOCKED);
  },
);

test("a loop's agent is a user in another project", async () => {
  const own = createLoop({ tasks: ONE_BLOCKED, agent: "env > $RECORDS/env; await_release go" });
  const other = scriptedLoop(own.sandbox, { name: "other", tasks: ONE_BLOCKED });
  own.start(["step"]);
  await until(() => own.exists(`${own.records}/env`) && own.read(`${own.records}/env`));
  const env = Object.fromEntries(
    [...own.read(`${own.records}/env`).matchAll(/^(RALPH_\w+)=(.*)$/gm)].map((m) => m.slice(1)),
  );
  delete env.RALPH_PROCESS_TAGS;
  const { call, refusal } = await connect(own.sandbox, own.root, { env });

  for (const project of [undefined, own.root]) {
    expect(await refusal("answer_task", { project, task: 2, text: "Yes" })).toContain("is for people");
  }
  expect(await call("answer_task", { project: other.root, task: 2, text: "Yes" })).toMatchObject({ status: "open" });
  await call("guide_loop", { project: other.root, text: "For the other" });
  expect(await other.json(["events"])).toMatchObject([{ payload: "For the other" }]);
});

/** Bash that calls one tool on a server which has none of the loop's variables, and keeps the reply in $RECORDS/reply. */
function callWithoutVariables(name, input) {
  const hello = { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "agent", version: "1" } };
  const lines = [
    { id: 1, method: "initialize", params: hello },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name, arguments: input } },
  ].map((message) => `echo '${JSON.stringify({ jsonrpc: "2.0", ...message })}'`);
  return `{ ${lines.join("; ")}; until grep -q '"id":2' $RECORDS/reply; do sleep 0.05; done; } |
    env -i PATH="$PATH" HOME="$HOME" ralph mcp > $RECORDS/reply`;
}

test("a parallel worker is known as an agent without its variables, and may not choose a model", async () => {
  const project = createLoop({ agent: `${callWithoutVariables("add_task", { title: "B", model: "opus" })}; finish` });

  await project.ralph(["run", "--parallel"]);

  expect(project.read(`${project.records}/reply`)).toContain("People choose a task's Model");
  expect((await project.json(["status"])).progress).toEqual({ done: 1, total: 1 });
});

test("what a planning agent adds without its variables is part of its draft", async () => {
  const project = createLoop({ agent: callWithoutVariables("add_task", { title: "Cart" }) });

  expect(await project.json(["plan", "A cart"])).toMatchObject({ added: [{ title: "Cart" }] });
});
