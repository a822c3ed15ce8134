import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { addPrograms } from "./confined.ts";

const WORK = `touch ~/escaped; cat ~/.ssh/id > seen.txt; git add seen.txt; git commit -qm Mine; ralph emit build.note hello
  sed -i 's/\\[ \\]/[x]/' "$RALPH_TASK_FILE"`;

test.for([
  ["claude", [], '"on"'],
  ["claude", ["--parallel"], '"off"'],
  ["codex", ["--parallel"], '"on"'],
  ["gemini", [], '"off"'],
  ["opencode", [], '"on"'],
  ["copilot", ["--parallel"], '"off"'],
  ["qwen", [], '"off"'],
])(
  "the real %s works inside, as an ordinary user: %j, network %s",
  WITH_INSTALL,
  async ([name, flags, network], context) => {
    const project = createProject({
      ".ralph/PRD.md": "- [ ] One\n",
      ".ralph/ralph.toml": `[gates]\ncommands = ["! env | grep mock-key"]\n[sandbox]\nnetwork = ${network}\n`,
    });
    project.write({ "../home/.ssh/id": "SECRET" });
    addPrograms(context, project, "bwrap");
    const model = await withMockModel(context, project, [{ tools: [{ shell: WORK }] }, { text: "Done." }], {
      agents: [name],
    });

    const run = await model.ralph(["run", "--sandbox", "--max-runtime", "150", ...flags]);

    expect(run.code, run.all).toBe(0);
    expect([project.git("show", "main:seen.txt"), project.exists("../home/escaped")]).toEqual(["", false]);
    expect(await project.json(["events"])).toContainEqual(expect.objectContaining({ payload: "hello" }));
  },
);
