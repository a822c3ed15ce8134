import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";
import { addPrograms } from "../sandbox/confined.ts";
import { eventually, onGitea } from "./on-gitea.ts";

/** A forge's clock moves in whole seconds. */
const nextSecond = (): Promise<void> => sleep(1100);

test("a labelled issue is asked about, answered, merged and closed, with one comment and no token in sight", async (context) => {
  const { project, watch, file, owner, outsider, env } = await onGitea(context, {
    tasks: null,
    agent: `env; case $prompt in *"The user says: Blue"*) finish;; *) echo begun > begun.txt; echo "BLOCKED: Which colour, @owner?";; esac`,
    gates: ["env"],
    config: `[notify]\ncommand = "{ env; cat; } >> ../notified"`,
    forge: 'merge = "squash"\nci_start_seconds = 0',
  });
  project.write({
    ".git/hooks/pre-push": "#!/bin/sh\nenv >> ../hooked\n",
    ".git/hooks/post-checkout": `#!/bin/sh\nenv >> ${project.records}/hooked\n`,
  });
  const comments = async (): Promise<string[]> =>
    (await owner("GET /issues/1/comments")).flatMap(({ user, body }: { user: { login: string }; body: string }) =>
      user.login === "bot" ? body : [],
    );
  const loop = watch("--issues", "ralph", "--pr");
  await eventually(() => expect(loop.output()).toContain("Label one in the tracker"));

  await file(
    "Paint",
    "Paint it.\r\n\r\n- [ ] It is dry\r\n\r\nVerify: `test -f begun.txt`\r\n<!--\r\nVerify: `touch hidden`\r\n-->",
  );
  await eventually(async () =>
    expect(await comments(), loop.output()).toEqual([expect.stringContaining("Which colour")]),
  );
  await outsider("POST /issues/1/comments", { body: "Red" });
  await owner("POST /issues/1/comments", { body: "Blue" });
  await eventually(async () =>
    expect(await comments(), loop.output()).toEqual([expect.stringMatching(/has done this.*proved[\s\S]*pulls\/2/)]),
  );
  loop.child.kill("SIGINT");
  await loop.finished;

  expect(await owner("GET /issues/1")).toMatchObject({ state: "closed" });
  expect(await owner("GET /pulls/2")).toMatchObject({ merged: true, body: expect.stringMatching(/^Closes #1\n/) });
  expect(project.calls()[1]?.prompt).toMatch(/Task 1: Paint[\s\S]*Acceptance criteria:\n- It is dry/);
  expect(project.calls()[1]?.prompt).not.toMatch(/Red\b|touch hidden/);
  expect((await project.json(["status"])).tasks).toMatchObject([
    { id: "1", status: "done", issue_url: expect.stringMatching(/issues\/1$/) },
  ]);
  expect(project.read("../notified")).toMatch(/issues\/1[\s\S]*pulls\/2/);
  const { dir, bin } = project.sandbox;
  const files = readdirSync(dir, { recursive: true, encoding: "utf8" }).map((name) => join(dir, name));
  const secrets = [env.GITEA_TOKEN, Buffer.from(`x-access-token:${env.GITEA_TOKEN}`).toString("base64")];
  const leaks = files.filter(
    (path) =>
      !path.startsWith(bin) && statSync(path).isFile() && secrets.some((secret) => readFileSync(path).includes(secret)),
  );
  expect(leaks).toEqual([]);
  expect(project.read(`${project.records}/hooked`)).toContain("PATH=");
});

test("issues go by priority, after their blockers, and only where a writer wrote or approved them", async (context) => {
  const { project, run, file, owner, outsider, label } = await onGitea(context, { tasks: ["Local"] });
  const urgent = await owner("POST /labels", { name: "priority/high", color: "#ff0000" });
  await file("Second");
  await file("Third");
  await owner("POST /issues", { title: "First", labels: [label, urgent.id] });
  await owner("POST /issues", { title: "Unlabelled" });
  await file("Held", "Blocked by #4");
  await outsider("POST /issues", { title: "Approved" });
  await outsider("POST /issues", { title: "Edited" });
  const { name: repo } = await owner("GET");
  await owner("POST /issues/1/dependencies", { owner: "owner", repo, index: 6 });
  for (const number of [6, 7]) await owner(`POST /issues/${number}/labels`, { labels: [label] });
  await nextSecond();
  await outsider("PATCH /issues/7", { body: "Verify: `touch owned`" });

  const { all } = await run("--issues", "ralph");

  expect(project.built(), all).toEqual(["First", "Third", "Approved", "Second"]);
  expect(all).toMatch(/Issue 7 is passed over: its author has no write access/);
  expect(all).toContain("waits for issue 4");
  expect(project.git("status", "--porcelain", "--", ".ralph/issues", "owned")).toBe("");
  expect((await owner("GET /issues?state=open")).map(({ title }: { title: string }) => title)).toEqual([
    "Edited",
    "Held",
    "Unlabelled",
  ]);

  await owner("PATCH /issues/4", { state: "closed" });
  await owner(`DELETE /issues/7/labels/${label}`);
  await owner("POST /issues/7/labels", { labels: [label] });
  await owner("PATCH /issues/2", { state: "open" });
  expect((await run("--issues", "ralph")).all).not.toContain("passed over");
  expect(new Set(project.built().slice(4))).toEqual(new Set(["Third", "Held", "Edited"]));
  expect((await project.json(["task", "add", "--title", "More"])).title).toBe("More");
  expect(project.read(".ralph/PRD.md")).toContain("More");
});

test.for([[[]], [["--pr"]]])(
  "an issue that loses its label stops its agent, and the work is saved %j",
  async ([flags = []], context) => {
    const { project, watch, file, owner, label } = await onGitea(context, {
      tasks: null,
      agent: '[ "$task" = Next ] && finish || { echo half > half.txt; touch "$RECORDS/begun"; await_release never; }',
    });
    await file("Slow");
    await file("Next", "Verify: `test ! -e half.txt`");
    const loop = watch("--issues", "ralph", ...flags);
    await eventually(() => expect(project.exists(`${project.records}/begun`), loop.output()).toBe(true));

    await owner(`DELETE /issues/1/labels/${label}`);

    await eventually(async () =>
      expect(JSON.stringify(await owner("GET /issues/2/comments")), loop.output()).toMatch(/has done|ready for review/),
    );
    expect(project.git("show", "ralph/blocked/1:half.txt")).toBe("half");
    expect(await owner("GET /issues/1/comments")).toMatchObject([
      { body: expect.stringContaining("has lost the label") },
    ]);
    expect((await project.json(["status"])).tasks[0]).toMatchObject({ status: "deferred", attempts: 0 });
  },
);

test("two loops on one label deliver each issue once", async (context) => {
  const { project, run, file, owner, env, pushUrl } = await onGitea(context, { tasks: null });
  const other = scriptedLoop(project.sandbox, { tasks: null, name: "other" });
  other.git("fetch", "-q", pushUrl, "main");
  other.git("reset", "-q", "--hard", "FETCH_HEAD");
  other.git("remote", "add", "origin", project.git("remote", "get-url", "origin"));
  for (const title of ["A", "B", "C"]) await file(title);

  const args = ["--issues", "ralph", "--pr"];
  const runs = await Promise.all([run(...args), other.ralph(["run", ...args], { env })]);

  expect(project.built().sort(), runs.map(({ all }) => all).join("\n")).toEqual(["A", "B", "C"]);
  expect(await owner("GET /pulls")).toHaveLength(3);
  for (const number of [1, 2, 3]) expect(await owner(`GET /issues/${number}/comments`)).toHaveLength(1);
});

test("in the sandbox by default, an issue is delivered, brought up to date, and done once a person merges it", async (context) => {
  const sandbox = '[sandbox]\nwrite = ["../records-app"]';
  const { project, run, watch, file, owner, push, merge } = await onGitea(context, { tasks: null, sandbox });
  await file("A");
  expect((await run("--issues", "ralph")).stderr).toMatch(/needs bwrap.*enabled = false/s);
  expect((await run("--issues", "ralph", "--dry-run")).stdout).toContain("Sandbox  bwrap");
  addPrograms(context, project, "bwrap");
  const loop = watch("--issues", "ralph", "--pr");
  await eventually(() => expect(loop.output()).toContain("Pull request 2 (A) is open"));

  const base = push("main", { "other.txt": "other\n" });
  await eventually(async () => expect(await owner("GET /pulls/2"), loop.output()).toMatchObject({ merge_base: base }));
  await merge(2);

  await eventually(async () =>
    expect(await owner("GET /issues/1/comments"), loop.output()).toMatchObject([
      { body: expect.stringContaining("has done this") },
    ]),
  );
  expect((await project.json(["status"])).tasks).toMatchObject([{ status: "done", proof: "checked", flags: [] }]);
});
