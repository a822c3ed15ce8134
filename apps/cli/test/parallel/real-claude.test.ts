import { WITH_INSTALL, withMockModel } from "@ralph/testkit/agent-clis";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { expectCleanCheckout, expectNothingLeft, linesOf } from "./scenes.ts";

// Both workers start from the same commit and append to one file, so the second merge has a conflict.
const BUILD = `touch "$HOME/began-$RALPH_TASK_ID"
until [ -e "$HOME/began-1" ] && [ -e "$HOME/began-2" ]; do sleep 0.1; done
echo "$RALPH_TASK_TITLE" >> fruit.txt
sed -i.bak "s/\\[ \\] $RALPH_TASK_TITLE/[x] $RALPH_TASK_TITLE/" "$RALPH_TASK_FILE"; rm "$RALPH_TASK_FILE.bak"`;
const FIX = "grep '^[a-z]' fruit.txt > both; mv both fruit.txt; git add fruit.txt";

test("the real Claude Code does two tasks at once, and fixes their conflict", WITH_INSTALL, async (context) => {
  const project = createProject({
    ".ralph/PRD.md": "- [ ] apple\n- [ ] pear\n",
    ".ralph/ralph.toml": "[gates]\ncommands = [\"! grep '^[<=>]' fruit.txt\"]\n",
    "fruit.txt": "fig\n",
  });
  const model = await withMockModel(
    context,
    project,
    ({ prompt, body }) => {
      if (JSON.stringify(body).includes('"tool_result"')) return { text: "Done." };
      return { tools: [{ shell: prompt.includes("# Fix a merge") ? FIX : BUILD }] };
    },
    { agents: ["claude"] },
  );

  const { code, all } = await model.ralph(["run", "--parallel"]);

  expect(code, all).toBe(0);
  expect(linesOf(project.read("fruit.txt")).sort()).toEqual(["apple", "fig", "pear"]);
  expect(model.requests.filter(({ prompt }) => prompt.includes("conflict in fruit.txt line 2"))).toHaveLength(2);
  const { tasks } = await project.json(["status"]);
  expect(tasks.map(({ verified, cost_usd }) => verified && cost_usd > 0)).toEqual([true, true]);
  expectCleanCheckout(project);
  expectNothingLeft(project);
});
