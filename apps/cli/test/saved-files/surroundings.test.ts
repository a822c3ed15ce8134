import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const AGENT = `
  [ "$task" = Impossible ] && exit 1
  ralph tools memory add "Noté: $task" && ralph emit build.done "$task" && finish`;

test.for([
  ["in a folder with spaces and quotes", `Zoë's "new" app $(date) #1 設計`, {}],
  ["under LANG=C, far west", "app", { LANG: "C", LC_ALL: "C", TZ: "Pacific/Pago_Pago" }],
  ["in Turkish, far east", "app", { LANG: "tr_TR.UTF-8", LANGUAGE: "tr", TZ: "Pacific/Kiritimati" }],
])("a day's commands give the same results %s", async ([, name, env]) => {
  const project = createLoop({
    name,
    tasks: ["Café", "合計", "Impossible"],
    agent: AGENT,
    loop: { max_attempts_per_task: 1 },
  });
  Object.assign(project.sandbox.env, env);
  const started = Date.now();
  const isRecent = (time) => Date.parse(time) > started - 1000 && Date.parse(time) <= Date.now();

  expect(await project.ralph(["snapshot", "before"])).toMatchObject({ code: 0 });
  await project.ralph(["step"]);
  const run = await project.ralph(["run", "--parallel"]);

  expect((await project.json(["status"])).tasks, run.all).toMatchObject([
    { title: "Café", status: "done", verified: true },
    { title: "合計", status: "done", verified: true },
    { title: "Impossible", status: "blocked" },
  ]);
  expect(project.git("ls-files", "-z").split("\0")).toEqual(expect.arrayContaining(["Café.txt", "合計.txt"]));
  expect(await project.json(["events", "--global", "--topic", "build.done"])).toMatchObject(
    ["Café", "合計"].map((payload) => ({ payload, project: project.root, ts: expect.toSatisfy(isRecent) })),
  );
  expect(await project.json(["tools", "memory", "search", "CAFÉ"])).toMatchObject([{ content: "Noté: Café" }]);
  expect((await project.ralph(["report"])).stdout).toContain("合計");

  expect(await project.ralph(["rollback", "before", "--yes"])).toMatchObject({ code: 0 });
  expect((await project.json(["status"])).progress).toMatchObject({ done: 0, total: 3 });
});
