import { describe, expect, test } from "vitest";
import { ENDED_BY_RALPH, exited, readStream } from "./read-stream.ts";

const init = { type: "system", subtype: "init", session_id: "s" };
const says = (text) => ({ type: "assistant", message: { content: [{ type: "text", text }] } });
const success = (result) => ({ type: "result", subtype: "success", is_error: false, result });
const retry = (error_status, error) => ({ type: "system", subtype: "api_retry", error_status, error });
const background = (...tasks) => ({ type: "system", subtype: "background_tasks_changed", tasks });
const refused = retry(401, "authentication_failed");

const ERROR_LINES = {
  claude: (result) => ({ type: "result", subtype: "success", is_error: true, result }),
  codex: (message) => ({ type: "turn.failed", error: { message } }),
  gemini: (message) => ({ type: "result", status: "error", error: { message } }),
  opencode: (message) => ({ type: "error", timestamp: 1, sessionID: "s", error: { data: { message } } }),
};

const parserOf = (format, ...lines) => readStream(format, lines).parser;

test.for([
  ["claude", "Claude AI usage limit reached|1762952400", "usage_limit"],
  ["claude", "Claude usage limit reached. Your limit will reset at 5pm (Europe/Warsaw).", "usage_limit"],
  ["claude", "Weekly limit reached · resets 10am (Asia/Seoul)", "usage_limit"],
  ["claude", "You've hit your limit · resets 4pm (Asia/Kuala_Lumpur)", "usage_limit"],
  ["claude", "You're out of extra usage · resets 1pm (America/Los_Angeles)", "usage_limit"],
  ["claude", "You've hit your org's monthly usage limit", "billing"],
  ["claude", "You've hit your team's shared budget", "billing"],
  ["claude", "API Error: 429 Usage credits required for 1M context", "billing"],
  ["claude", "API Error: 400 This organization has been disabled.", "auth"],
  ["claude", "Your organization has disabled Claude subscription access for Claude Code", "auth"],
  ["claude", "Your account is on hold and can't use Claude Code", "auth"],
  ["claude", "Your ANTHROPIC_API_KEY belongs to a disabled organization", "auth"],
  ["claude", "API Error: 400 We have new Consumer Terms. Please accept them to go on.", "auth"],
  ["claude", "API Error: 503 spend limit unavailable", "outage"],
  ["claude", "Your computer went to sleep before a response was produced", "outage"],
  ["codex", "Your workspace is out of credits. Add credits to continue.", "billing"],
  ["codex", "You hit your spend cap set in your workspace. Increase your spend cap to continue.", "billing"],
  ["codex", "You've hit your usage limit. Upgrade to Plus to go on, or raise your spend cap.", "usage_limit"],
  ["codex", "Request too large for gpt-5 on tokens per min (TPM): Limit 30000, Requested 41000.", "billing"],
  ["gemini", "[API Error: Quota exceeded for metric: requests, limit: 0. Please retry in 25s.]", "billing"],
  ["gemini", "[API Error: Your project has exceeded its monthly spending cap.]", "billing"],
  ["gemini", "[API Error: Your prepayment credits are depleted.]", "billing"],
  ["gemini", "[API Error: User location is not supported for the API use.]", "auth"],
  ["opencode", "database is locked", "outage"],
  ["claude", "There's an issue with the selected model (opsu). It may not exist.", "setup"],
  ["claude", "Context limit reached", "crash"],
  ["codex", "You've hit your usage limit. Upgrade or try again in 5 days 22 hours 11 minutes.", "usage_limit"],
  ["codex", "The 'x' model is not supported when using Codex with a ChatGPT account.", "setup"],
  ["codex", "unexpected status 502 Bad Gateway", "outage"],
  ["codex", "Something new", "crash"],
  ["gemini", "[API Error: API key not valid. Please pass a valid API key.]", "auth"],
  [
    "gemini",
    "[API Error: You exceeded your current quota, please check your plan and billing details.]",
    "usage_limit",
  ],
  ["gemini", "[API Error: Requested entity was not found.]", "setup"],
  ["opencode", "Unexpected server error. Check server logs for details.", "crash"],
  ["opencode", "Your credit balance is too low", "billing"],
])("the %s error %s is %s", ([agent, message, kind]) => {
  expect(parserOf(agent, ERROR_LINES[agent](message)).outcome(exited(1)).failure).toMatchObject({ kind, message });
});

test("Gemini's exit code classes an error whose words are new", () => {
  const parser = parserOf("gemini", ERROR_LINES.gemini("Something new"));

  expect([145, 173, 247, 144].map((code) => parser.outcome(exited(code)).failure.kind)).toEqual([
    "auth",
    "usage_limit",
    "outage",
    "setup",
  ]);
});

describe("a spend cap", () => {
  const NOW = Date.parse("2026-12-25T12:00:00Z");
  const failureOf = (...lines) => readStream("claude", lines, NOW).parser.outcome(exited(1)).failure;
  const cap = (date) =>
    ERROR_LINES.claude(
      `You have reached your specified workspace API usage limits. You will regain access on ${date}.`,
    );

  test("is waited for if it lifts within a day, and else needs a person, who is told the date", () => {
    expect(failureOf(cap("2026-12-26 at 00:00 UTC"))).toMatchObject({
      kind: "usage_limit",
      resetAtMs: Date.parse("2026-12-26T00:00:00Z"),
    });
    expect(failureOf(cap("2027-01-01 at 00:00 UTC"))).toMatchObject({
      kind: "billing",
      hint: expect.stringContaining("2027-01-01 at 00:00 UTC"),
    });
  });

  test.for([
    ["seven_day", "usage_limit"],
    ["overage", "billing"],
  ])("behind a %s limit that lifts in three days is %s", ([rateLimitType, kind]) => {
    const rate_limit_info = { status: "rejected", resetsAt: NOW / 1000 + 3 * 86_400, rateLimitType };
    const result = ERROR_LINES.claude("You've hit your monthly spend limit");

    expect(failureOf({ type: "rate_limit_event", rate_limit_info }, result).kind).toBe(kind);
  });
});

test("a bad request in new words is the account's fault only if it is the first, and not about the prompt", () => {
  const kindOf = (...lines) => parserOf("claude", init, ...lines).outcome(exited(1)).failure.kind;

  expect(kindOf(ERROR_LINES.claude("API Error: 400 Something new"))).toBe("setup");
  expect(kindOf(says("Looking."), ERROR_LINES.claude("API Error: 400 Something new"))).toBe("crash");
  expect(kindOf(ERROR_LINES.claude("API Error: 400 Blocked by content filtering policy"))).toBe("crash");
});

describe("a policy against working without prompts", () => {
  test.for([
    ["gemini", 'YOLO mode is disabled by the "disableYolo" setting.'],
    ["codex", "Error: `approval_policy` cannot be used because requirements do not allow `sandbox_mode`"],
  ])("keeps %s from starting", ([agent, stderr]) => {
    expect(parserOf(agent).outcome(exited(1, stderr)).failure).toMatchObject({
      kind: "setup",
      hint: expect.stringContaining("permission prompts"),
    });
  });

  test("is fatal for a Codex that goes on without the right to write, though it reports success", () => {
    const message = "Configured value for `permission_profile` is disallowed by requirements; falling back";
    const parser = parserOf("codex", { type: "item.completed", item: { type: "error", message } });

    expect(parser.fatalFailure()).toMatchObject({ kind: "setup" });
    parser.pushRecord({ type: "turn.completed" });
    expect(parser.outcome(exited(0)).failure).toMatchObject({ kind: "setup" });
  });
});

test.for([
  ["error", "error"],
  ["warning", "success"],
])("Gemini's %s before a result of %s is its reason, unless the model spoke again", ([severity, status]) => {
  const error = { type: "error", severity, message: "It went in circles." };
  const answer = { type: "message", role: "assistant", content: "Done." };
  const failureOf = (...lines) => parserOf("gemini", ...lines).outcome(exited(0)).failure;

  expect(failureOf(error, { type: "result", status })).toEqual({ kind: "crash", message: error.message });
  expect(failureOf(error, answer, { type: "result", status: "success" })).toBeNull();
});

describe("prose is never a failure", () => {
  const prose = "API Error: 401 Invalid API key. You've hit your usage limit · resets 4pm (UTC). unknown option";

  test("in a message", () => {
    expect(parserOf("claude", init, says(prose), success(prose)).outcome(exited(0, prose)).failure).toBeNull();
  });

  test("on the stderr of an agent that did start", () => {
    expect(parserOf("claude", init, says(prose)).outcome(exited(1, prose)).failure.kind).toBe("crash");
  });

  test("from a text agent", () => {
    expect(parserOf("text", prose).outcome(exited(0, prose)).failure).toBeNull();
    expect(parserOf("text", prose).outcome(exited(1, prose)).failure.kind).toBe("crash");
  });
});

describe("with no result", () => {
  test("a clean exit is no failure", () => {
    expect(parserOf("claude", init, says("Done.")).outcome(exited(0))).toMatchObject({
      finalText: "Done.",
      failure: null,
    });
  });

  test("any other is a crash, told by the end of stderr without its stack", () => {
    const stderr = `${"noise\n".repeat(1000)}\x1b[31mOut of memory\x1b[0m\n${"    at run (file:///cli.js:1:2)\n".repeat(9)}`;

    expect(parserOf("codex").outcome(exited(134, stderr)).failure).toEqual({
      kind: "crash",
      message: `The agent exited with code 134: ${"noise\n".repeat(4)}Out of memory`,
    });
  });

  test.for([
    [retry(529, "overloaded"), "outage"],
    [retry(null, "unknown"), "outage"],
    [retry(429, "rate_limit"), "usage_limit"],
  ])("an agent ended during a retry has the retry's cause, unless the model answered since", ([line, kind]) => {
    expect(parserOf("claude", init, line).outcome(ENDED_BY_RALPH).failure.kind).toBe(kind);
    expect(parserOf("claude", init, line, says("Back.")).outcome(ENDED_BY_RALPH).failure).toBeNull();
  });

  test("a limit that extra usage covers is no failure", () => {
    const limit = (isUsingOverage) => ({
      type: "rate_limit_event",
      rate_limit_info: { status: "rejected", resetsAt: 5, isUsingOverage },
    });

    expect(parserOf("claude", init, limit(true)).outcome(ENDED_BY_RALPH).failure).toBeNull();
    expect(parserOf("claude", init, limit(false)).outcome(ENDED_BY_RALPH).failure).toMatchObject({ resetAtMs: 5000 });
  });
});

test("only refusals in a row are fatal, and never for Codex, which may yet change its transport", () => {
  const reconnecting = { type: "error", message: "Reconnecting... 1/5 (unexpected status 401 Unauthorized)" };

  expect(parserOf("claude", refused, refused).fatalFailure()).toBeNull();
  expect(parserOf("claude", refused, refused, says("In."), refused).fatalFailure()).toBeNull();
  expect(parserOf("claude", ...Array(9).fill(retry(500, "server_error"))).fatalFailure()).toBeNull();
  expect(parserOf("claude", refused, refused, refused).fatalFailure()).toMatchObject({ kind: "auth" });
  expect(parserOf("codex", reconnecting, reconnecting, reconnecting).fatalFailure()).toBeNull();
});

test("a result is the end only with no work in the background and nothing after it", () => {
  const parser = parserOf("claude", init);
  const lines = [background({}), success("Started."), background(), init, says("Over."), success("Over.")];

  const states = lines.map((line) => {
    parser.pushRecord(line);
    return parser.hasBackgroundWork() ? "background" : parser.isFinished() ? "finished" : "working";
  });

  expect(states).toEqual(["background", "background", "finished", "working", "working", "finished"]);
  expect(parser.outcome(ENDED_BY_RALPH)).toMatchObject({ finalText: "Over.", failure: null });
});
