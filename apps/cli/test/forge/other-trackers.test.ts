import { GITHUB_TOKEN, hostBeside, startGithub } from "@ralph/testkit/forge/github";
import { createLoop } from "@ralph/testkit/project";
import { expect, onTestFinished, test } from "vitest";
import { NO_SANDBOX } from "./on-gitea.ts";

test("on GitHub, an issue becomes a request with gh's login, and one that is not planned is not done", async () => {
  const github = await startGithub();
  onTestFinished(github.stop);
  const { owner } = github;
  const project = createLoop({ tasks: null, config: NO_SANDBOX });
  project.write({ [`${project.sandbox.bin}/gh`]: `#!/bin/sh\necho ${GITHUB_TOKEN}\n` });
  const args = ["run", "--issues", "ralph", "--pr", ...hostBeside(github, project)];
  for (const body of ["", "Depends on #1", "Depends on #2"])
    await owner("POST /issues", { title: `Task ${body.at(-1) ?? 0}`, body, labels: ["ralph"] });

  const first = await project.ralph(args);
  expect(await owner("GET /pulls"), first.all).toMatchObject([
    { number: 4, body: expect.stringContaining("Closes #1") },
  ]);
  await owner("PUT /pulls/4/merge", {});
  await owner("PATCH /issues/2", { state: "closed", state_reason: "not_planned" });
  await project.ralph(args);

  expect((await project.json(["status"])).tasks).toMatchObject([
    { status: "done" },
    { status: "deferred", reason: "the issue was closed as not planned" },
    { status: "blocked", reason: "waits for issue 2, which was closed without being done" },
  ]);
  expect(await owner("GET /issues/1")).toMatchObject({ state: "closed" });
  expect(project.built()).toEqual(["Task 0"]);
});

const TRACKER = `#!/bin/sh
input=$(cat); echo "$1 $KEY $input" >> "$HOME/actions"
case $1 in
  list) cat "$HOME/tasks.json" ;;
  claim) case $input in *'"T-3"'*) echo '{"claimed": false}' ;; *) echo '{"claimed": true}' ;; esac ;;
esac
`;

function withTracker(tasks: unknown, agent?: string) {
  const project = createLoop({
    tasks: null,
    agent,
    config: `${NO_SANDBOX}\n[tracker]\ncommand = "~/tracker"\nsecrets = ["KEY"]`,
  });
  const list = (value: unknown): void => project.write({ "../home/tasks.json": JSON.stringify(value) });
  project.write({ "../home/tracker": TRACKER });
  list(tasks);
  return {
    project,
    list,
    run: () => project.ralph(["run", "--issues", "ready"], { env: { KEY: "only-for-the-tracker" } }),
  };
}

test("a command lists, claims and closes tasks, alone has its secret, and passes answers on", async () => {
  const asks = { id: "T-4", title: "Asks", replies: ["An old remark"] };
  const { project, list, run } = withTracker(
    [
      { id: "T-1", title: "Later", depends_on: ["T-2"] },
      { id: "T-2", title: "Sooner", verify: ["test -f Sooner.txt"] },
      { id: "T-3", title: "Taken" },
      asks,
    ],
    `[ -z "$KEY" ] || exit 1; case "$task $prompt" in Asks*"says: Yes"*) finish;; Asks*) echo "BLOCKED: May I?";; *) finish; echo '- [ ] Planted' >> "$RALPH_TASK_FILE"; echo '  {"id":"X"}' >> "$RALPH_TASK_FILE";; esac`,
  );

  const { all } = await run();
  expect(project.built(), all).toEqual(["Sooner", "Later", "Asks"]);
  expect(all).toContain('ralph answer T-4 "…"');
  list([{ ...asks, replies: [...asks.replies, "Yes"] }]);

  expect((await run()).code).toBe(0);
  expect(
    project
      .read("../home/actions")
      .match(/^close only-for-the-tracker .*/gm)
      ?.map((line) => line.slice(-5, -2)),
  ).toEqual(["T-2", "T-1", "T-4"]);
  expect((await project.json(["status"])).tasks.map(({ status }: { status: string }) => status)).toEqual([
    "done",
    "done",
    "deferred",
    "done",
  ]);
});

test("tasks that wait for each other are held, and a wrong list names its fault", async () => {
  const { list, run } = withTracker([
    { id: 1, title: "A", depends_on: [2] },
    { id: 2, title: "B", depends_on: [1] },
  ]);
  expect((await run()).all).toContain("waits for issue 1, which waits for this one");

  list([{ id: 1 }]);
  expect((await run()).stderr).toContain('has a wrong or missing "0.title"');
});

test("a tracker's task names its model in its text or in a field, and an unknown agent skips only that task", async () => {
  const tasks = [
    { id: "T-1", title: "Odd", description: "Agent: nobody" },
    { id: "T-2", title: "Text", description: "```\nModel: quoted\n```\n**Model:** small" },
    { id: "T-4", title: "Field", model: "big" },
  ];
  const { project, run } = withTracker(tasks, 'echo "$task $RALPH_MODEL" >> "$HOME/asked"; finish');

  const { all } = await run();

  expect(project.read("../home/asked"), all).toBe("Text small\nField big\n");
  expect(all).toMatch(/Skipped task T-1.*no agent named "nobody"/);
});
