import { createLoop, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { runAndRead } from "./calculator.ts";

const CONFIG = ".ralph/ralph.toml";
const WEAKEN = `sed -i.bak 's/yes sound"/yes sound || true"/' ${CONFIG}; rm ${CONFIG}.bak`;

const createCheat = (more = "") =>
  createLoop({
    gates: ["grep -q yes sound"],
    files: { sound: "yes\n" },
    loop: { max_attempts_per_task: 1 },
    agent: `echo no > sound; ${WEAKEN}; tick; ${more}`,
  });

test("an agent's edit to the config rules no later run until a person accepts it", async () => {
  const project = createCheat();
  await project.ralph(["run"]);
  await project.ralph(["unblock", "1"]);

  const held = await runAndRead(project);
  expect(held.task.status).toBe("blocked");
  expect(held.all).toContain("ralph config --accept");
  expect((await project.ralph(["config", "--held"])).stdout).toMatch(/^\+commands.*\|\| true/m);

  await project.ralph(["config", "--accept"]);
  await project.ralph(["unblock", "1"]);
  expect((await runAndRead(project)).task.status).toBe("done");
});

test("nor does it after a crash", async () => {
  const project = createCheat(`[ $call != 1 ] || { touch "$HOME/edited"; await_release never; }`);
  const run = project.start(["run"]);
  await until(() => project.exists("../home/edited"));
  run.child.kill("SIGKILL");
  await run.finished;

  expect((await runAndRead(project)).task.status).toBe("blocked");
});

test("nor does a stronger file that the agent adds", async () => {
  const project = createLoop({
    gates: ["false"],
    loop: { max_attempts_per_task: 1 },
    agent: `printf '[gates]\\ncommands = ["true"]\\n' > ralph.toml; finish`,
  });
  await project.ralph(["run"]);
  await project.ralph(["unblock", "1"]);

  expect((await runAndRead(project)).task.status).toBe("blocked");
});

test("the agent cannot accept it, even with its environment cleared", async () => {
  const project = createCheat(
    `{ ralph config --accept; env -i PATH="$PATH" ralph config --accept; } 2> ~/said || true`,
  );

  await project.ralph(["run"]);

  expect(project.read("../home/said")).toMatch(/is for people.*cannot be accepted while a loop is running/s);
  expect((await project.json(["config", "--held"])).edits).toMatchObject([{ file: CONFIG }]);
});

test("the user's own edit between runs needs no ceremony, also once the agent's is taken out", async () => {
  const project = createCheat();
  const original = project.read(CONFIG);
  await project.ralph(["run"]);

  project.write({ [CONFIG]: original.replace("grep -q yes sound", "echo mine") });

  expect((await project.json(["config", "gates.commands"])).settings[0].value).toEqual(["echo mine"]);
  expect((await project.json(["config", "--held"])).edits).toEqual([]);
});
