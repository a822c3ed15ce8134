import { loadYaml } from "@ralph/core/source-text/yaml";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { codeIn, rowsUnder } from "./pages.ts";
import { leaveTaskForReview, SHOP, startWaitingLoop } from "./shop.ts";

/** The page's notation is YAML's flow style. */
function shapesUnder(heading: string): Map<string, unknown> {
  const rows = rowsUnder("docs/commands.md", heading);
  return new Map(
    rows.flatMap(([names, shape]) => codeIn(names).map((name) => [name, loadYaml().parse(codeIn(shape)[0])])),
  );
}
const PRINTED = shapesUnder("| Command | Prints |");
const NAMED = shapesUnder("| Shape | Fields |");

function fieldsOf(shape: object): Record<string, unknown> {
  const fields = Object.entries(shape).flatMap(([key, inner]) =>
    key.startsWith("+") ? Object.entries(fieldsOf(NAMED.get(key.slice(1)))) : [[key, inner]],
  );
  return Object.fromEntries(fields);
}

function expectShape(value: unknown, shape: unknown, place: string): void {
  if (value == null || shape === null) return;
  if (shape === "text") expect(value, place).toBeTypeOf("string");
  else if (typeof shape === "string") expectShape(value, NAMED.get(shape), place);
  else if (Array.isArray(shape)) {
    expect(value, place).toBeInstanceOf(Array);
    for (const item of value) expectShape(item, shape[0], `${place}[]`);
  } else {
    const fields = Object.entries(fieldsOf(shape)).filter(([key]) => !key.endsWith("?") || key.slice(0, -1) in value);
    const names = fields.map(([key]) => key.replace("?", ""));
    expect(Object.keys(value).sort(), place).toEqual(names.toSorted());
    for (const [index, name] of names.entries()) expectShape(value[name], fields[index][1], `${place}.${name}`);
  }
}

test("each command prints the shape that the page gives", { timeout: 600_000 }, async () => {
  const project = createLoop(SHOP);
  const seen = new Set<string>();
  async function check(name: string, ...more: string[]) {
    const words = name.split(" ").filter((word) => !word.startsWith("<"));
    const { stdout, all } = await project.ralph([...words, ...more, "--format", "json"]);
    expect(stdout, all).toMatch(/^(\{|\[\s+\S)/);
    expectShape(JSON.parse(stdout), PRINTED.get(name), name);
    seen.add(name);
    return JSON.parse(stdout);
  }
  async function checkEach(...names: string[]) {
    for (const name of names) await check(name);
  }

  await check("init");
  project.git("add", "-A");
  project.git("commit", "-qm", "Set up");
  await check("snapshot", "start");
  await leaveTaskForReview(project);
  await checkEach("loops list", "report", "report --global", "run --dry-run", "config", "diagnose", "schema");
  await checkEach("config --held", "config --accept");
  for (const name of ["loops diff", "loops history", "loops logs", "loops retry"]) await check(name, "task-2");
  await check("status <task>", "1");

  await check("plan", "More");
  await check("step", "--worktree", "--no-auto-merge");
  await check("loops process");
  await check("task add", "Fourth");
  await check("run", "--worktree", "--no-auto-merge");
  await check("loops merge", (await check("loops list"))[0].id);
  await check("run", "--worktree", "--no-auto-merge", "-p", "Unwanted");
  await check("loops discard", (await check("loops list"))[0].id, "--yes");
  project.write({ ".ralph/PRD.md": `${project.read(".ralph/PRD.md")}- [-] Fifth\n` });
  await check("task edit", "5", "--title", "Fifth again");
  await check("answer", "5", "Yes");
  project.write({ ".ralph/PRD.md": project.read(".ralph/PRD.md").replace("[ ] Fifth", "[-] Fifth") });
  for (const name of ["unblock", "task done", "task remove"]) await check(name, "5");
  await checkEach("task list", "task templates", "events", "loops prune", "snapshot --list", "scan");

  const loop = await startWaitingLoop(project);
  await checkEach("status", "loops list", "report", "loops stop");
  await loop.finished;
  await check("run --detach", "-p", "Wait");
  await check("loops stop");

  await check("tools memory init");
  const { id } = await check("tools memory add", "A note");
  await checkEach("tools memory list", "tools memory search", "tools memory prime");
  for (const name of ["tools memory show", "tools memory delete"]) await check(name, id);
  for (const name of ["forbid", "encourage", "forbid --path"]) await check(name, "x");
  await checkEach("projects add", "projects list", "monitor --check");
  await check("projects remove", "shop");
  await check("clean", "--all");
  await check("rollback", "start", "--yes");
  await check("snapshot --delete", "start");

  const monitor = project.start(["monitor", "--port", "0", "--json"]);
  await until(() => monitor.output().endsWith("}\n"));
  monitor.child.kill();
  expectShape(JSON.parse((await monitor.finished).stdout), PRINTED.get("monitor"), "monitor");
  expect([...seen, "monitor"].sort()).toEqual([...PRINTED.keys()].sort());
});

test("with nothing to report, the JSON is still there, alone", async () => {
  const project = createProject();
  const lists = ["task list", "loops list", "loops process", "events", "projects list", "forbid", "encourage"];
  const memories = ["tools memory list", "tools memory search", "tools memory prime"];
  for (const name of [...lists, ...memories, "snapshot --list", "report --global"]) {
    const { code, stdout } = await project.ralph([...name.split(" "), "--json"]);
    expect([code, stdout], name).toEqual([0, "[]\n"]);
  }
  for (const name of ["status", "report", "clean", "loops prune", "config", "diagnose", "scan"]) {
    expectShape(await project.json(name.split(" ")), PRINTED.get(name), name);
  }
});

test("status tells of another project", async () => {
  const shop = createLoop(SHOP);
  await shop.ralph(["projects", "add"]);
  const status = await shop.sandbox.project().json(["status", "--project", "shop"]);
  expect(status).toMatchObject({ next: { title: "Cart" }, progress: { total: 2 } });
});
