import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createLoop, createProject } from "@ralph/testkit/project";
import { scriptedAcpAgent } from "@ralph/testkit/scripted-acp";
import { expect, test } from "vitest";

const TICK = `sed -i 's/\\[ \\]/[x]/' "$RALPH_TASK_FILE"`;

const runner = (name, argv) => `[runners.${name}]\nargv = ${JSON.stringify(argv)}\nformat = "acp"\n`;
const projectWith = (config) =>
  createProject({
    "math.js": "a - b;\n",
    ".ralph/PRD.md": "- [ ] One\n",
    ".ralph/ralph.toml": `[gates]\ncommands = ["true"]\n${config}`,
  });

test.for([
  ["copilot", "[gates.llm_judge]\nenabled = true\n", "claude-haiku-4-5"],
  ["qwen", "", "claude-haiku-4-5"],
  ["gemini", runner("gemini", ["gemini", "--acp"]), "gemini-2.5-pro"],
  ["opencode", runner("opencode", ["opencode", "acp"]), "anthropic/claude-haiku-4-5"],
])(
  "the real %s does a task over ACP, with the model that was chosen",
  WITH_INSTALL,
  async ([name, config, modelName], context) => {
    const project = projectWith(config);
    const turns = [
      { tools: [{ read: "math.js" }] },
      { tools: [{ edit: "math.js", old: "a - b;", new: "a + b;" }] },
      { tools: [{ shell: TICK }] },
      { text: "It adds.\nCOMMIT: Make it add" },
      { tools: [{ write: "judge.txt", content: "Mine\n" }] },
      { text: "Fine.\nJUDGE_SIGNAL: true" },
    ];
    const model = await withMockModel(context, project, turns, { agents: [name] });

    const run = await model.ralph(["run", "--model", modelName, "--max-iterations", "1"]);

    expect(run.code, run.all).toBe(0);
    expect(project.git("log", "-1", "--format=%s", "--", "math.js")).toContain("Make it add");
    expect([project.git("show", "HEAD:math.js"), project.exists("judge.txt")]).toEqual(["a + b;", false]);
    for (const line of ["Reading math.js", "Editing math.js", "Running sed -i"]) expect(run.all).toContain(line);
    expect(run.all).toContain(name === "opencode" ? "1,350 tokens" : "5,400 tokens");
    expect(new Set(model.requests.map((request) => request.model))).toEqual(new Set([modelName.split("/").at(-1)]));
    if (name === "copilot") expect(run.all).toMatch(/The judge agent changed judge.txt.*Undone.*\(copilot\) agrees/s);
  },
);

test(
  "the real copilot, which reports errors as words, waits out a limit and stops at an empty account",
  WITH_INSTALL,
  async (context) => {
    const project = projectWith("[loop]\nbackoff_seconds = 0\n");
    const model = await withMockModel(context, project, [{ error: "usage_limit" }, { error: "billing" }], {
      agents: ["copilot"],
    });

    const run = await model.ralph(["run", "--agent", "copilot"]);

    expect(run.code).not.toBe(0);
    expect(run.all).toMatch(/Usage limit: 429.*Add credit to the account that Copilot CLI uses/s);
    expect((await project.json(["status"])).tasks).toMatchObject([{ attempts: 0 }]);
  },
);

test("work outlasts a death in mid-turn, a broken answer and a usage limit", async () => {
  const turn = `fs.appendFileSync("work.txt", "x");
    const call = fs.readFileSync("work.txt").length;
    if (call === 1) process.exit(0);
    if (call === 2) return {};
    if (call === 3) throw { code: -32603, message: "Internal error", data: { message: "You've hit your usage limit." } };
    tick();`;
  const project = projectWith(`[loop]\nbackoff_seconds = 0\n${runner("mine", scriptedAcpAgent(turn))}`);

  const run = await project.ralph(["run"]);

  expect(run.code, run.all).toBe(0);
  expect(run.all).toMatch(/In the middle of its turn, mine exited.*broke the Agent Client Protocol.*Usage limit/s);
  expect(project.git("show", "HEAD:work.txt")).toBe("xxxx");
});

test("only a run with such an agent loads the SDK", async () => {
  const spy = `process.on("exit", () => console.error(Object.keys(require.cache).some((file) =>
    require("node:fs").readFileSync(file, "utf8").includes("$/cancel_" + "request"))));`;
  async function loads(project) {
    project.write({ "../spy.cjs": spy });
    const { code, stderr } = await project.spawn(["node", "-r", "../spy.cjs", RALPH_BIN, "run"]).finished;
    return [code, stderr.trim()];
  }

  expect(await loads(projectWith(runner("mine", scriptedAcpAgent('fs.writeFileSync("a", ""); tick()'))))).toEqual([
    0,
    "true",
  ]);
  expect(await loads(createLoop())).toEqual([0, "false"]);
});

test("a last line that asks is read across its pieces", async () => {
  const project = projectWith(runner("mine", scriptedAcpAgent('say("Hm.\\nBLOCK"); say("ED: Which port?")')));

  await project.ralph(["run"]);

  const [task] = (await project.json(["status"])).tasks;
  expect([task.status, JSON.stringify(task)]).toEqual(["blocked", expect.stringContaining("Which port?")]);
});
