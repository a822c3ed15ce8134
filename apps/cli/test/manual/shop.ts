// The project in which the manual's commands are tried.
import { rmSync } from "node:fs";
import { until } from "@ralph/testkit/project";
import type { Running } from "@ralph/testkit/sandbox";
import type { LoopOptions, LoopProject } from "@ralph/testkit/scripted-loop";
import { expect } from "vitest";

export const SHOP: LoopOptions = {
  name: "shop",
  tasks: ["Cart", "Total"],
  format: "claude",
  // While ../clash exists, each task passes alone and the two fail together.
  gates: ["! ls $RALPH_STREAM_DIR/../clash Cart.txt Total.txt"],
  files: {
    "package.json": '{"scripts": {"test": "true"}}',
    "idea.md": "A shop.\n",
    ".ralph/specs/shop.md": "A shop.\n",
    ".ralph/templates/page.json": JSON.stringify({
      name: "page",
      title_template: "Add the page {title}",
      acceptance_criteria: ["It is served at {url}"],
    }),
  },
  agent: `case $RALPH_ROLE/$task in
      plan/*) echo "- [ ] Planned $call" >> "$RALPH_TASK_FILE";;
      build/Wait) await_release never;;
      build/*) if [ -n "$RALPH_TASK_FILE" ]; then finish; else echo "$call" > done.txt; fi;;
    esac
    result '**Evidence**: package.json:1\\nLOOP_COMPLETE' 0.25`,
};

/** A loop that runs until it is stopped. */
export async function startWaitingLoop(project: LoopProject): Promise<Running> {
  const earlier = project.calls().length;
  const loop = project.start(["run", "-p", "Wait"]);
  await until(() => project.calls()[earlier]);
  return loop;
}

/** Leaves task-1 merged, and task-2 in need of a review that a retry will pass. */
export async function leaveTaskForReview(project: LoopProject): Promise<void> {
  const clash = `${project.sandbox.dir}/clash`;
  await project.ralph(["run", "--parallel", "--no-auto-merge"]);
  project.write({ [clash]: "" });
  for (const id of ["task-1", "task-2"]) await project.ralph(["loops", "merge", id]);
  rmSync(clash);
  expect(await project.json(["loops"])).toMatchObject([
    { id: expect.stringMatching(/^task-2/), status: "needs-review" },
  ]);
}
