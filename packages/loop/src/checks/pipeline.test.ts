import { expect, test } from "vitest";
import { contextIn, createProject, scriptedExecutor } from "../../test/stand-ins.ts";
import { verifyCheck } from "./commands.ts";
import { Gates } from "./gates.ts";
import { CUT_SHORT, checkPipeline } from "./pipeline.ts";

/** A command that starts with "red" fails, and "stopped" meets a stop. */
async function createChecks(gates, { passedOnce = gates.commands } = {}) {
  const project = createProject({ config: { gates } });
  const { config, ledger } = project;
  await ledger.update(({ state }) => state.gates_passed_once.push(...passedOnce));
  const ran = [];
  const exec = scriptedExecutor(({ argv, onStderr }) => {
    const command = argv.at(-1);
    ran.push(command);
    onStderr(Buffer.from(`Error: from ${command}\n`));
    return command === "stopped" ? { ending: "abort" } : Number(command.startsWith("red"));
  });
  const paid = {
    isFree: false,
    async run() {
      ran.push("judge");
      return { results: [], failure: null };
    },
  };
  const projectGates = new Gates(config, ledger);
  const pipeline = checkPipeline([projectGates.check, verifyCheck(config), paid], config.gates);
  const context = contextIn(project, exec);
  const check = ({ verify = [], ...change } = {}) =>
    pipeline({ tasks: [{ verify }], isLast: false, ...change }, context);
  return { ran, check, exec, context, gates: projectGates };
}

test("gates come first, then each Verify command once, then what costs money", async () => {
  const { ran, check } = await createChecks({ commands: ["lint", "test"] });

  const { failure } = await check({ tasks: [{ verify: ["a", "b"] }, { verify: ["b"] }] });

  expect({ failure, ran }).toEqual({ failure: null, ran: ["lint", "test", "a", "b", "judge"] });
});

test("the first failure ends the checks, and names its gate", async () => {
  const { ran, check } = await createChecks({ commands: ["red", "test"] });

  const { failure } = await check({ verify: ["a"] });

  expect(failure).toMatchObject({ reason: "the gate `red` failed: Error: from red", check: "red" });
  expect(ran).toEqual(["red"]);
});

test("with fail_fast off every command runs and is reported, but no agent is paid", async () => {
  const { ran, check } = await createChecks({ commands: ["red1", "test"], fail_fast: false });

  const { failure } = await check({ verify: ["red2"] });

  expect(failure.output).toBe("$ red1\nError: from red1\n\n$ red2\nError: from red2");
  expect(ran).toEqual(["red1", "test", "red2"]);
});

test("a stop is neither a pass nor a failure", async () => {
  const { ran, check } = await createChecks({ commands: ["stopped", "test"] });

  expect(await check()).toBe(CUT_SHORT);
  expect(ran).toEqual(["stopped"]);
});

test("a gate that never passed counts only against the last task, and an excused one against none", async () => {
  const { check } = await createChecks({ commands: ["red"] }, { passedOnce: [] });

  expect((await check()).failure).toBeNull();
  expect((await check({ isLast: true })).failure).not.toBeNull();
  expect((await check({ isLast: true, excusedGates: ["red"] })).failure).toBeNull();
});

test("a gate counts once it has passed on work that was kept", async () => {
  const { check, gates } = await createChecks({ commands: ["red"] }, { passedOnce: [] });

  await gates.accept([{ kind: "gate", command: "red", passed: true, output: "" }]);

  expect((await check()).failure).not.toBeNull();
});

test("a pass on unfinished work says nothing about the branch", async () => {
  const { gates, context, check } = await createChecks({ commands: ["green", "red"] }, { passedOnce: [] });

  await gates.runAll(context, { unfinished: true });

  expect([...gates.red.keys()]).toEqual(["red"]);
  expect((await check()).results.map(({ binding }) => binding)).toEqual([false, false]);
});

test("every command is started with the time limits, and with the means to stop it", async () => {
  const { check, exec, context } = await createChecks({
    commands: ["test"],
    timeout_seconds: 7,
    idle_timeout_seconds: 3,
  });

  await check({ verify: ["a"] });

  const limits = { timeoutMs: 7000, idleTimeoutMs: 3000, signal: context.signal };
  expect(exec.commands).toMatchObject([limits, limits]);
  for (const { signal } of exec.commands) expect(signal).toBe(context.signal);
});
