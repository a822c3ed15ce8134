import { BridgeClient } from "@ralph/core/bridge/client";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, onTestFinished, test } from "vitest";

function connect(project, command = [process.execPath, RALPH_BIN]) {
  const events = [];
  const exits = [];
  const client = new BridgeClient({
    command,
    commandSetting: "ralph.command",
    cwd: project.root,
    env: project.sandbox.env,
    onEvent: (event) => events.push(event),
    onExit: (why) => exits.push(why),
  });
  onTestFinished(() => client.close());
  return { client, events, exits };
}

test("runs a list, and hears its lines, its tasks and its end", async () => {
  const project = createLoop({ tasks: ["Café 日本", "B"] });
  const { client, events } = connect(project);

  await client.request("run");

  expect(await until(() => events.find(({ type }) => type === "run_stopped"))).toMatchObject({ reason: "complete" });
  expect(events).toContainEqual(expect.objectContaining({ type: "line", text: "Task 1 of 2: Café 日本" }));
  expect(await client.request("status")).toMatchObject({ done: 2, total: 2, blocked: 0, running: false, loops: [] });
  expect(await client.request("tasks")).toMatchObject({
    file: project.path(".ralph/PRD.md"),
    tasks: [
      { id: "1", title: "Café 日本", status: "done", verified: true, line: 5 },
      { id: "2", line: 6 },
    ],
  });
});

test("closing ends a step that is under way, and its agent", async () => {
  const project = createLoop({ agent: "await_release never" });
  const { client } = connect(project);
  const step = client.request("step");
  const { pid } = await until(() => project.calls()[0]);

  await client.close();

  expect(await step).toMatchObject({ outcome: "cut_short" });
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("a refusal comes with its remedy", async () => {
  await expect(connect(createProject()).client.request("tasks")).rejects.toThrow(/no task list.*ralph init/);
});

test("a missing command names the setting", async () => {
  const { client, exits } = connect(createProject(), ["ralph"]);

  await expect(client.request("status")).rejects.toThrow(/Could not start ralph.*ralph\.command/);
  await expect(client.request("status")).rejects.toThrow("Could not start");
  expect(exits).toHaveLength(1);
});

test("a command that ends early is quoted", async () => {
  const { client } = connect(createProject(), [process.execPath, RALPH_BIN, "--no-such-flag"]);

  await expect(client.request("status")).rejects.toThrow(/ralph bridge ended \(1\).*such-flag/);
});
