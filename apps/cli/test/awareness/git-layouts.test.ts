import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const AGENT = `
  echo work > work.txt
  ralph tools memory add "Learnt" && ralph emit build.done passed && echo LOOP_COMPLETE`;

// In none of these does git's directory lie in the checkout, or name it in its usual config.
test.for([
  ["a bare repository's worktree", ["clone -q --bare . ../hub/.bare", "-C ../hub/.bare worktree add -q ../work"]],
  ["a separate git directory", ["clone -q --separate-git-dir ../elsewhere . ../hub/work"]],
  [
    "a sparse submodule",
    [
      "init -q ../hub",
      "-C ../hub -c protocol.file.allow=always submodule -q add ../app work",
      "-C ../hub/work sparse-checkout set .ralph",
    ],
  ],
])("in %s, a loop's worktree belongs to the checkout that it was made from", async ([, commands]) => {
  const project = createLoop({ tasks: null, agent: AGENT });
  for (const command of commands) project.git(...command.split(" "));
  if (project.exists("../hub/.bare")) project.write({ "../hub/.git": "gitdir: ./.bare\n" });
  const inside = { cwd: "../hub/work" };
  const root = project.path(inside.cwd);

  const run = await project.ralph(["run", "--worktree", "--no-auto-merge", "-p", "Work"], inside);

  const [loop] = await project.json(["loops"], inside);
  expect(loop, run.all).toMatchObject({ status: "queued", location: `.worktrees/${loop.id}`, project: root });
  expect(await project.json(["events", "--topic", "build.done"], inside)).toMatchObject([{ loop_id: loop.id }]);
  expect(await project.json(["tools", "memory", "list"], inside)).toMatchObject([{ content: "Learnt" }]);
  expect(await project.json(["loops"], { cwd: `${root}/${loop.location}` })).toMatchObject([{ project: root }]);
  expect(await project.ralph(["loops", "discard", loop.id, "--yes"], inside)).toMatchObject({ code: 0 });
  expect(project.exists(`${root}/${loop.location}`)).toBe(false);
});
