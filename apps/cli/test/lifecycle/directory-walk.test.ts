import { readdirSync, rmSync, utimesSync } from "node:fs";
import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const STAMP = String.raw`\d{8}-\d{6}`;

test("a project's .ralph/ through its whole life", async () => {
  const project = createLoop({
    tasks: null,
    agent: `if [ $RALPH_ROLE = plan ]; then printf -- '- [ ] One\\n- [ ] Two\\n- [ ] Three\\n' >> "$RALPH_TASK_FILE"; exit; fi
      [ -e "$RECORDS/parallel" ] && [ -f .git ] && pwd >> "$RECORDS/places"
      finish; echo "**Evidence**: $task.txt:1"`,
  });
  const names = (folder: string) => readdirSync(project.path(`.ralph/${folder}`)).sort();
  const json = (file: string) => JSON.parse(project.read(`.ralph/${file}`));
  async function ralph(...args: string[]) {
    const { code, all, stdout } = await project.ralph(args);
    expect(code, all).toBe(0);
    return stdout;
  }

  // After init
  const config = project.read(".ralph/ralph.toml");
  rmSync(project.path(".ralph"), { recursive: true });
  await ralph("init");
  const prompts = ["build", "judge", "plan", "review"].map((role) => `PROMPT_${role}.md`);
  expect(names("")).toEqual([
    ".gitignore",
    "AGENTS.md",
    "FEEDBACK.md",
    "PRD.md",
    ...prompts,
    "progress.md",
    "ralph.toml",
    "specs",
    "templates",
  ]);
  expect([
    names("specs"),
    names("templates"),
    project.read(".ralph/progress.md"),
    project.read(".ralph/FEEDBACK.md"),
  ]).toEqual([[], [], "", ""]);
  expect((await project.ralph(["run", "--dry-run"])).stderr).toContain("ralph plan");

  // The files that users write
  project.write({
    ".ralph/ralph.toml": config,
    ".ralph/specs/cart.md": "Carts have totals.\n",
    ".ralph/FEEDBACK.md": "Keep it small.\n",
    ".ralph/AGENTS.md": "Build with make.\n",
    ".ralph/PROMPT_build.md": "My own prompt.\n",
    ".ralph/templates/page.json": JSON.stringify({
      name: "page",
      title_template: "Page {title}",
      acceptance_criteria: [],
    }),
    ".ralph/permissions.json": JSON.stringify({
      enabled: true,
      permissions: [{ pattern: "Two.txt", allow_write: false, reason: "hands off" }],
    }),
  });
  await ralph("plan");
  await ralph("task", "add", "--template", "page", "--title", "D");
  project.git("add", "-A");
  project.git("commit", "-qm", "Plan");

  // After the first iteration
  await ralph("step");
  for (const text of ["My own prompt.", "Carts have totals.", "Keep it small.", "Build with make."])
    expect(project.calls()[1]?.prompt).toContain(text);
  const logs = () => names("logs").filter((name) => name.startsWith("iteration-"));
  expect(logs()).toEqual([expect.stringMatching(`^iteration-${STAMP}-iter0001.log$`)]);
  expect(project.read(`.ralph/logs/${logs()[0]}`)).toContain("**Evidence**");
  expect(names("receipts")).toContainEqual(expect.stringMatching(`^command-${STAMP}-iter0001.*json$`));
  const evidence = () => names("receipts").filter((name) => name.startsWith("evidence-"));
  expect(json(`receipts/${evidence()[0]}`).citations).toMatchObject([{ reference: "One.txt:1", valid: true }]);
  expect(project.read(".ralph/context/1/ANCHOR.md")).toContain("Task 1: One");
  expect(names("attempts/1")).toEqual([expect.stringMatching(`^attempt-${STAMP}.*json$`)]);
  expect(json(`attempts/1/${names("attempts/1")[0]}`)).toMatchObject({
    result: "done",
    log_path: `.ralph/logs/${logs()[0]}`,
  });
  const time = expect.stringMatching(/^\d{4}-\d\d-\d\dT.*Z$/);
  expect(json("state.json")).toMatchObject({
    version: "1.0",
    task_id: "1",
    task_title: "One",
    iteration: 1,
    start_time: time,
    last_update: time,
    history: [{ iteration: 1, timestamp: time, task_id: "1", progress_made: true, return_code: 0 }],
    tasks: { 1: { id: "1", title: "One", completed: true, attempts: 1 } },
  });

  // After N iterations
  await ralph("snapshot", "one-done");
  expect(json("snapshots/one-done/metadata.json").name).toBe("one-done");
  const progress = project.read(".ralph/progress.md");
  expect(await ralph("run")).toContain("hands off");
  expect(project.read(".ralph/PRD.md").match(/^- \[x\]/gm)).toHaveLength(4);
  expect(project.read(".ralph/progress.md").startsWith(progress)).toBe(true);
  expect(project.read(".ralph/progress.md").match(/: done/g)).toHaveLength(4);
  expect([logs().length, evidence().length, json("state.json").iteration]).toEqual([4, 4, 4]);
  for (const folder of ["attempts", "context"])
    expect(names(folder)).toEqual(expect.arrayContaining(["1", "2", "3", "4"]));
  expect(await ralph("status")).toContain("4 of 4 done");
  expect(project.git("status", "--porcelain")).toBe("");

  // Rollback, then the same tasks in parallel worktrees
  await ralph("rollback", "one-done", "--force");
  expect(await ralph("status")).toContain("1 of 4 done");
  project.write({ [`${project.records}/parallel`]: "" });
  await ralph("run", "--parallel");
  const places = project.read(`${project.records}/places`).trim().split("\n").sort();
  expect(places).toEqual(["2", "3", "4"].map((id) => project.path(`.ralph/worktrees/${id}`)));
  expect(names("worktrees").filter((name) => name !== ".gitignore")).toEqual([]);

  // Reinitialising
  await ralph("init");
  expect(project.read(".ralph/ralph.toml")).toContain("[runners.script]");
  await ralph("init", "--force");
  expect(project.read(".ralph/PROMPT_build.md")).toBe("My own prompt.\n");
  expect(names("archive")).toHaveLength(1);
  project.git("checkout", ".ralph");

  // Cleanup
  const [oldest, ...others] = logs();
  const longAgo = new Date(Date.now() - 8 * 86_400_000);
  utimesSync(project.path(`.ralph/logs/${oldest}`), longAgo, longAgo);
  await ralph("clean", "--logs");
  expect(logs()).toEqual(others);
  await ralph("clean", "--archives");
  const isEmpty = (folder: string) => !project.exists(`.ralph/${folder}`) || names(folder).length === 0;
  expect(isEmpty("archive")).toBe(true);
  await ralph("clean", "--all");
  expect(["logs", "receipts", "context"].filter((folder) => !isEmpty(folder))).toEqual([]);
  expect(project.git("status", "--porcelain")).toBe("");
  expect(await ralph("snapshot", "--list")).toContain("one-done");

  // Troubleshooting
  project.write({ ".ralph/state.json": project.read(".ralph/state.json").slice(0, 50) });
  expect(await project.ralph(["diagnose"])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("state.json is corrupt"),
  });
  for (const name of ["state.json", "logs", "receipts", "context"])
    rmSync(project.path(`.ralph/${name}`), { recursive: true, force: true });
  await ralph("diagnose");
  expect(await ralph("status")).toContain("4 of 4 done");
  await ralph("task", "add", "E");
  await ralph("step", "--agent", "script");
  expect(project.read(".ralph/context/1/ANCHOR.md")).toContain("Task 5: E");

  // Retention
  project.write({ ".ralph/ralph.toml": `${config}\n[state]\nauto_cleanup_stale = true\nprotect_recent_hours = 0\n` });
  await ralph("task", "add", "F");
  await ralph("step");
  expect(names("attempts")).toEqual(["6"]);
  expect(await ralph("--help")).toContain("diagnose");
}, 600_000);
