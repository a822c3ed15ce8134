import { awakeMs } from "@ralph/core/system/awake-clock";
import { scriptedAcpAgent } from "@ralph/testkit/scripted-acp";
import { expect, onTestFinished, test, vi } from "vitest";
import { contextIn, createProject } from "../../../test/stand-ins.ts";
import { narrate } from "../../events.ts";
import { createExecutor } from "../../exec/executor.ts";
import { acpDriver } from "./driver.ts";

const TIMEOUTS = { runner_timeout_seconds: 3600, idle_timeout_seconds: 600, exit_grace_seconds: 600 };

/** The clock of the limits takes a longer step for a sleep. */
function passSeconds(seconds) {
  let now = performance.now();
  const clock = vi.spyOn(performance, "now").mockImplementation(() => now);
  for (const end = now + seconds * 1000; now < end; now += 1000) awakeMs();
  clock.mockRestore();
}

/** A real process. At one line of its story the user may stop the run, or the clock may jump ahead. */
function agentOf(argv, { program = "mine", model, timeouts, stopAt, jumpAt } = {}) {
  const project = createProject();
  const driver = acpDriver(
    { name: "mine", format: "acp", program, argv: () => argv },
    (line) => line === "DONE",
    model,
  );
  // Only the CLI prints.
  const printed = vi.spyOn(console, "error");
  onTestFinished(() => void vi.restoreAllMocks());
  return async () => {
    const [stop, story, exec] = [new AbortController(), [], createExecutor({})];
    const emit = (event) => {
      const lines = event.type === "agent_output" ? narrate(event, 0).map(({ text }) => text) : [];
      story.push(...lines);
      if (lines.includes(stopAt)) stop.abort();
      if (lines.includes(jumpAt)) setImmediate(passSeconds, 700);
    };
    const turn = {
      role: "build",
      prompt: "Go",
      timeouts: { ...TIMEOUTS, ...timeouts },
      isOutOfTime: () => false,
      onSpending() {},
    };
    const result = await driver.run(turn, contextIn({ ...project, emit }, exec, stop.signal));
    expect([exec.processes(), printed.mock.calls]).toEqual([[], []]);
    return { ...result, story };
  };
}

const run = (turn, { setUp, ...options } = {}) => agentOf(scriptedAcpAgent(turn, setUp), options)();
const failure = (kind, text) => ({
  failure: expect.objectContaining({ kind, message: expect.stringContaining(text) }),
});
const MAKE = 'update("tool_call", { toolCallId: "t", kind: "execute", title: "Run", rawInput: { command: "make" } });';

test("a turn gives its story, its last message, its cost and its tokens", async () => {
  const result = await run(`say("Asked: " + params.prompt[0].text); ${MAKE}
    update("tool_call_update", { toolCallId: "t", status: "completed", rawOutput: { exitCode: 2 } });
    say("Fixed.\\nDO"); say("NE");
    update("plan", { entries: [{ status: "completed" }, { status: "pending" }] });
    update("agent_message_chunk", { content: { type: "text", text: "Mine" } }, "another");
    update("usage_update", { used: 9000, size: 10000, cost: { amount: 0.25, currency: "USD" } });
    return { ...END, usage: { totalTokens: 1200 } };`);

  expect(result).toEqual({
    ...{
      finalText: "Fixed.\nDONE",
      costUsd: 0.25,
      tokens: 1200,
      failure: null,
      code: 0,
      cutShort: false,
      timedOut: null,
    },
    story: [
      ...["Asked: Go", "Running make", "Failed: Running make (exit 2)", "Fixed. DONE"],
      ...["Updating its plan (1 of 2 done)", "Sub-agent: Mine", "The agent finished ($0.25, 1,200 tokens)"],
    ],
  });
});

test("garbage, unknown methods and stray answers do not disturb a turn", async () => {
  const { finalText, failure, story } = await run(
    `process.stdout.write('null\\n[1]\\n{"level":"info"}\\n{"jsonrpc":"2.0","id":\\n\\xff\\0\\n');
    send({ id: 99, result: {} }); send({ method: "_mine/note" }); update("new_kind", {}); update("tool_call", { title: 1 });
    const answers = await Promise.all(["_mine/ask", "fs/read_text_file", "session/request_permission"].map((name) => ask(name, {})));
    say(answers.map(({ error }) => error.code).join());
    process.stdout.write("no line end");`,
    { setUp: 'console.log("Welcome!")' },
  );

  expect([finalText, failure]).toEqual(["-32601,-32601,-32602", null]);
  expect(story).toEqual(expect.arrayContaining(["Welcome!", "no line end"]));
});

test.for([
  ["max_tokens", "limit of tokens"],
  ["max_turn_requests", "limit of requests"],
  ["refusal", "refused"],
  ["cancelled", "cancelled"],
  ["tired", '"tired"'],
  [undefined, "no stopReason"],
])("the stop reason %s is a crash that keeps what was said and spent", async ([stopReason, text]) => {
  const result = await run(`say("Half"); update("usage_update", { cost: { amount: 1, currency: "USD" } });
    return ${JSON.stringify({ stopReason })};`);

  expect(result).toMatchObject({ ...failure("crash", text), finalText: "Half", costUsd: 1 });
});

test.for([
  ["exits with 0", "process.exit(0)", "In the middle of its turn, mine exited with code 0."],
  ["fails", 'console.error("Out of memory"); process.exit(3)', "exited with code 3: Out of memory"],
  ["is killed", 'process.kill(process.pid, "SIGKILL")', "mine was ended by a signal"],
  ["answers with neither result nor error", "send({ id: 2 }); await never()", "its answer is not valid"],
  ["sends a request of 9 MB", 'await ask("_big", "x".repeat(9e6))', "more than 8 MB"],
  [
    "floods with requests",
    'process.stdin.pause(); for (let i = 0; i < 3e4; i++) ask("_x"); await never()',
    "does not wait",
  ],
])("one that %s in mid-turn has crashed", async ([, code, text]) => {
  expect(await run(`${MAKE} ${code}`)).toMatchObject({ ...failure("crash", text), cutShort: false, timedOut: null });
});

test.for([
  ["speaks version 2", "on.initialize = () => ({ protocolVersion: 2 })", "setup", "speaks version 2"],
  ["is no agent", 'console.log("Usage: mine"); process.exit(0)', "setup", "Before it had opened a session"],
  [
    "lacks the flag",
    'console.error("unknown option --acp"); process.exit(1)',
    "setup",
    "did not start: unknown option",
  ],
  [
    "refuses the greeting",
    'on.initialize = () => { throw { code: -32601, message: "No such method" } }',
    "setup",
    "No such",
  ],
  ["gives no session id", 'on["session/new"] = () => ({})', "setup", "no id"],
  ["needs a login", 'on["session/new"] = () => { throw { code: -32000, message: "Who are you?" } }', "auth", "Who are"],
])("one that %s cannot work, and there is a remedy", async ([, setUp, kind, text]) => {
  const result = await run("", { setUp });

  expect(result).toMatchObject(failure(kind, text));
  expect(result.failure.hint).toBeTruthy();
});

test("one that is not installed cannot work", async () => {
  expect(await agentOf(["/no/such/agent"])()).toMatchObject(failure("setup", "command not found"));
});

test("once it has worked, a failed start costs an attempt and not the run", async () => {
  const again = agentOf(scriptedAcpAgent('fs.writeFileSync("ran", "")', 'if (fs.existsSync("ran")) process.exit(1)'));

  expect((await again()).failure).toBeNull();
  expect(await again()).toMatchObject(failure("crash", "Before it had opened a session"));
});

test.for([
  [
    {
      code: -32603,
      message: "Internal error",
      data: { message: "You've hit your usage limit. Try again in 2 hours." },
    },
    "usage_limit",
  ],
  [{ code: -32603, message: "Internal error", data: { codexErrorInfo: "usageLimitExceeded" } }, "usage_limit"],
  [{ code: 429, message: "Slow down" }, "usage_limit"],
  [{ code: -32000, message: "Quota reached" }, "usage_limit"],
  [{ code: -32603, message: "Internal error", data: { details: "503 try later" } }, "outage"],
  [{ code: -32603, message: "Internal error", data: "Your credit balance is too low" }, "billing"],
  [{ code: -32603, message: "Internal error" }, "crash"],
])("the error %j is of the kind %s", async ([error, kind]) => {
  const { failure } = await run(`throw ${JSON.stringify(error)}`);

  expect(failure.kind).toBe(kind);
  expect("resetAtMs" in failure).toBe(/2 hours/.test(error.data?.message));
});

test("the model's own words about an error are no failure", async () => {
  expect((await run('say("Error: 429 is now retried.")')).failure).toBeNull();
});

test.for([
  [["allow_always", "reject_once", "allow_once"], "allow_once"],
  [["reject_once", "allow_always"], "allow_always"],
  [["reject_once"], "cancelled"],
])("a request for permission with the options %j gets %s", async ([kinds, expected]) => {
  const options = kinds.map((kind) => ({ kind, name: "Yes", optionId: kind }));
  const request = JSON.stringify({ sessionId: "s", toolCall: { toolCallId: "t" }, options });

  const { finalText } = await run(`const { outcome } = (await ask("session/request_permission", ${request})).result;
    say(outcome.optionId ?? outcome.outcome);`);

  expect(finalText).toBe(expected);
});

const choosing = (offer) => `let chosen = "none";
  on["session/new"] = () => ({ sessionId: "s", ...${JSON.stringify(offer)} });
  on["session/set_model"] = ({ modelId }) => void (chosen = "old way " + modelId);
  on["session/set_config_option"] = ({ configId, value }) => {
    if (value !== "b-2") throw { code: -32602, message: "Invalid params" };
    chosen = configId + " " + value;
  };`;
const OPTIONS = [
  {
    group: "all",
    options: [
      { value: "a-1", name: "Small" },
      { value: "b-2", name: "Big" },
    ],
  },
];
const SETTING = { configOptions: [{ id: "llm", category: "model", currentValue: "a-1", options: OPTIONS }] };

test.for([
  ["b-2", SETTING, { finalText: "llm b-2" }],
  ["big", SETTING, { finalText: "llm b-2" }],
  ["a-1", SETTING, { finalText: "none" }],
  ["c-3", SETTING, { finalText: "", failure: { kind: "setup", hint: "Choose one of: a-1, b-2." } }],
  ["c-3", { models: { currentModelId: "a-1", availableModels: [] } }, { finalText: "old way c-3" }],
  ["c-3", {}, failure("setup", "no choice of model")],
])("the model %s is chosen among %j", async ([model, offer, expected]) => {
  expect(await run("say(chosen)", { model, setUp: choosing(offer) })).toMatchObject(expected);
});

test("a stop cancels the turn, and its answer gives the tokens", async () => {
  const turn = `${MAKE} await new Promise((resolve) => (on["session/cancel"] = resolve));
    say("DONE"); return { stopReason: "cancelled", usage: { totalTokens: 7 } };`;

  const result = await run(turn, { stopAt: "Running make" });

  expect(result).toMatchObject({ cutShort: true, failure: null, tokens: 7, finalText: "" });
});

test.for([
  ["ignores", ""],
  ["exits at", 'on["session/cancel"] = () => process.exit(1)'],
])("a stop is no failure of one that %s the cancel", async ([, setUp]) => {
  const result = await run(`${MAKE} await never()`, { stopAt: "Running make", setUp });

  expect(result).toMatchObject({ cutShort: true, failure: null });
});

const CANCELLABLE = 'on["session/cancel"] = () => process.exit()';

test.for([
  [{}, "printed nothing"],
  [{ runner_timeout_seconds: 650, idle_timeout_seconds: 0 }, "ran for more"],
])("with the limits %j, one that hangs times out", async ([timeouts, text]) => {
  const result = await run(`${MAKE} await never()`, { timeouts, jumpAt: "Running make", setUp: CANCELLABLE });

  expect(result).toMatchObject({ timedOut: expect.stringContaining(text), failure: null, cutShort: false });
});

test.for([
  ["qwen", "", "outage"],
  ["qwen", 'say("Working");', undefined],
  ["mine", "", undefined],
])("the silence of %s after %j is a failure of the kind %s", async ([program, words, kind]) => {
  const setUp = 'let cancel; on["session/cancel"] = () => cancel({ stopReason: "cancelled" })';
  const turn = `${words} console.log("Asked"); return new Promise((resolve) => (cancel = resolve));`;

  expect((await run(turn, { program, setUp, jumpAt: "Asked" })).failure?.kind).toBe(kind);
});

test("one that never opens a session cannot work", async () => {
  const setUp = 'on.initialize = () => { console.log("Press a key"); return never(); }';

  expect(await run("", { setUp, jumpAt: "Press a key" })).toMatchObject(failure("setup", "did not open a session"));
});

test("one that stays after its turn is ended, and its result stands", async () => {
  const result = await run('say("DONE"); never()', { jumpAt: "The agent finished (cost unknown)" });

  expect(result).toMatchObject({ finalText: "DONE", failure: null, timedOut: null, cutShort: false });
});

test("a flood of updates is kept only in part, and its marker is read", async () => {
  const turn = 'for (let i = 0; i < 5e4; i++) say("word "); say("x".repeat(9e6)); say("\\nDONE")';

  const { finalText, failure } = await run(turn);

  expect([finalText.length, finalText.slice(-10), failure]).toEqual([64 * 1024, "word \nDONE", null]);
});
