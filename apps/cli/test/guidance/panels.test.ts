import { useSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { openTerminal } from "./terminal.ts";

function constrained() {
  const sandbox = useSandbox();
  return sandbox.project({ "a.sh": `cd ${sandbox.home}/data\ncd /home/bob/x\n`, "b.yml": "dir: outputs/runs/\n" });
}

test("the three panels turn findings, busywork and free text into guidance", async (context) => {
  const project = constrained();
  const terminal = openTerminal(context, project, ["scan", "--interactive"]);

  await terminal.answer("Prohibit:", "Space", "Up", "Space", "Enter");
  await terminal.answer("What is forbidden?", "New dependencies", "Enter");
  await terminal.answer("Anything else?", "Enter");
  await terminal.answer("Encourage:", "Down", "Space", "Up", "Up", "Space", "Enter");
  await terminal.answer("What is encouraged?", "Bold ideas", "Enter");
  await terminal.answer("Anything else?", "Enter");
  expect(terminal.screen()).not.toContain("outputs/runs");
  await terminal.answer("Continue", "Down", "Enter");
  await terminal.answer("Prohibit any of the medium", "Space", "Enter");
  await terminal.answer("Continue", "Enter");

  expect(await terminal.status()).toBe(0);
  expect(await project.json(["forbid", "list"])).toEqual([
    expect.stringContaining("/data in a.sh"),
    expect.stringContaining("outputs/runs/ in b.yml"),
    "New dependencies",
  ]);
  expect(await project.json(["encourage", "list"])).toEqual([expect.stringContaining("Documentation"), "Bold ideas"]);
});

test.for([
  ["Enter alone acknowledges nothing", ["Enter"], 2],
  ["the last panel can acknowledge", ["Up", "Enter"], 0],
] as const)("%s", async ([, keys, status], context) => {
  const project = constrained();
  const terminal = openTerminal(context, project, ["scan", "-i"]);

  await terminal.answer("Prohibit:", "Enter");
  await terminal.answer("Encourage:", "Enter");
  await terminal.answer("Continue", ...keys);

  expect(await terminal.status()).toBe(status);
  expect((await project.ralph(["scan"])).code).toBe(status);
  expect(await project.json(["forbid", "list"])).toEqual([]);
});

test("Ctrl-C saves nothing", async (context) => {
  const project = constrained();
  const terminal = openTerminal(context, project, ["scan", "-i"]);

  await terminal.answer("Prohibit:", "Space", "Enter");
  await terminal.answer("Encourage:", "C-c");

  expect(await terminal.status()).toBe(1);
  expect(project.exists(".claude")).toBe(false);
});
