// Each folder in fixtures/ is what one release wrote: see record-release.sh. Fix the code, never a fixture.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { useSandbox } from "@ralph/testkit/project";
import type { Project } from "@ralph/testkit/sandbox";
import { describe, expect, test } from "vitest";

const FIXTURES = join(import.meta.dirname, "fixtures");

const filesIn = (folder: string): string[] =>
  readdirSync(folder, { recursive: true }).filter((file) => statSync(join(folder, file)).isFile());

/** The recorded home folder and repository, as they were left, in a sandbox. */
function restore(release: string): Project {
  const sandbox = useSandbox();
  const project = sandbox.project({}, { name: "home/shop", git: false });
  const fixture = join(FIXTURES, release);
  project.git("init", "-q");
  const input = readFileSync(join(fixture, "repository.fast-export"));
  execFileSync("git", ["fast-import", "--quiet"], { cwd: project.root, env: sandbox.env, input });
  project.git("reset", "-q", "--hard");
  for (const id of readdirSync(join(fixture, "home/shop/.worktrees")).filter((name) => name.startsWith("loop-"))) {
    project.git("worktree", "add", "-q", `.worktrees/${id}`, `ralph/${id}`);
  }
  for (const [from, to] of Object.entries({ home: sandbox.home, vault: project.path(".git/ralph") })) {
    for (const file of filesIn(join(fixture, from))) {
      const text = readFileSync(join(fixture, from, file), "utf8").replaceAll("/home/dev", sandbox.home);
      project.write({ [join(to, file.replace(/\.stored$/, ""))]: text });
    }
  }
  return project;
}

/** What a command prints as JSON. It must succeed, with nothing skipped or set aside. */
async function cleanly(project: Project, command: string) {
  const { code, stdout, stderr } = await project.ralph([...command.split(" "), "--json"]);
  expect({ command, code, stderr }).toEqual({ command, code: 0, stderr: "" });
  return JSON.parse(stdout);
}

describe.for(readdirSync(FIXTURES))("what release %s wrote", (release) => {
  test("is read whole", async () => {
    const project = restore(release);
    const read = (command: string) => cleanly(project, command);

    expect(await read("projects")).toMatchObject([{ name: "shop", path: project.root }]);
    expect((await read("status")).tasks).toMatchObject([
      { title: "Cart", status: "done", verified: true, cost_usd: 0.25, commit: project.git("rev-parse", "HEAD~") },
      { title: "Payments", status: "blocked", attempts: 2, reason: "The agent exited with code 1." },
      ...["Total", "Receipt", "Invoice"].map((title) => ({ title, status: "open" })),
    ]);
    expect((await read("status 1")).history).toMatchObject([
      {
        result: "done",
        receipts: expect.arrayContaining([expect.objectContaining({ command: "test -f Cart.txt", returncode: 0 })]),
        evidence: [{ reference: "Cart.txt:1", valid: true }],
      },
    ]);
    const loops = await read("loops -g");
    expect(loops).toMatchObject([
      { id: "(primary)", status: "stale" },
      { status: "queued", prompt: "Login" },
    ]);
    expect((await read(`loops diff ${loops[1].id}`)).files).toMatchObject([{ path: "Login.txt" }]);
    expect(JSON.stringify(await read(`loops history ${loops[1].id}`))).toMatch(/loop_started.*queued.*loop_completed/);
    const logged = filesIn(project.path(".ralph"))
      .filter((file) => file.startsWith("events-"))
      .flatMap((file) => project.read(`.ralph/${file}`).trim().split("\n"));
    expect(await read("events -g")).toHaveLength(logged.length);
    expect(await read("events --topic build.done")).toMatchObject([{ payload: "Cart works", iteration: 1 }]);
    expect(await read("tools memory list")).toMatchObject([
      { memory_type: "decision", content: "Prices are in cents", tags: ["money"] },
    ]);
    expect(await read("forbid")).toEqual(["Changing the public API"]);
    expect(await read("task templates")).toContainEqual(expect.objectContaining({ name: "page" }));
    expect(await read("snapshot")).toMatchObject([{ name: "start" }]);
  });

  test("is carried on: the killed run, the waiting merge and the blocked task", async () => {
    const project = restore(release);

    const { iteration } = JSON.parse(project.read(".ralph/state.json"));

    const run = await project.ralph(["run"]);

    const { tasks, cost_usd } = await cleanly(project, "status");
    expect(tasks.map(({ status }) => status).join(), run.all).toBe("done,blocked,done,done,done");
    expect(cost_usd).toBe(1);
    // The killed iteration's line is kept, and the finished task is not done again.
    expect(["Total", "Cart"].map((task) => project.git("show", `HEAD:${task}.txt`))).toEqual(["Total\nTotal", "Cart"]);
    expect(JSON.parse(project.read(".ralph/state.json"))).toMatchObject({
      iteration: iteration + 4,
      tasks: { 5: { added_verify: ["test -f Invoice.txt"] } },
    });

    expect(await project.ralph(["loops", "process"])).toMatchObject({ code: 0 });
    expect(await project.ralph(["unblock", "2", "--restore"])).toMatchObject({ code: 0 });
    expect(["Login.txt", "Payments.txt", "notes.txt"].map(project.read).join("")).toBe(
      "Login\nPayments\nPayments\nMy notes\n",
    );
    expect(await cleanly(project, "loops")).toEqual([]);
  });

  if (release !== "0.1.0")
    test("keeps its proof, flags, models and answers", async () => {
      const project = restore(release);

      const { tasks, models } = await cleanly(project, "report");
      await project.ralph(["unblock", "2"]);
      const { stdout: prompt } = await project.ralph(["run", "--dry-run", "--task-id", "2"]);

      expect(tasks[0]).toMatchObject({ proof: "proved", flags: [{ kind: "checker_off", file: "cart.ts" }] });
      expect(models).toContainEqual(expect.objectContaining({ model: "opus", cost_usd: 0.25 }));
      expect(prompt).toMatch(/Which bank\?.*Any bank/s);
    });

  test("is rolled back to its snapshot", async () => {
    const project = restore(release);

    expect(await project.ralph(["rollback", "start", "--yes"])).toMatchObject({ code: 0 });

    expect((await cleanly(project, "status")).progress).toMatchObject({ done: 0, total: 4 });
    expect(["notes.txt", "Cart.txt"].filter(project.exists)).toEqual(["notes.txt"]);
  });

  test("has only files that the manual describes", () => {
    const manual = readFileSync(join(REPO_ROOT, "docs/files.md"), "utf8");
    const names = ["vault", "home/.ralph", "home/.claude", "home/shop/.ralph", "home/shop/.claude"]
      .flatMap((folder) => readdirSync(join(FIXTURES, release, folder)))
      .map((name) => name.replace(/\.stored$|(?<=^events-).*|^.*(?=\.lockdir$)/, ""));

    expect(names.filter((name) => !manual.includes(name))).toEqual([]);
  });
});
