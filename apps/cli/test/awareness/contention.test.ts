import { readdirSync } from "node:fs";
import { join } from "node:path";
import { listProjects, readEvents, readMemories } from "@ralph/core";
import { lockHolder } from "@ralph/core/system/lock";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { until, useSandbox } from "@ralph/testkit/project";
import { build } from "esbuild";
import { expect, test } from "vitest";

const WRITERS = 32;
const DOOMED = 8;
const ROUNDS = 2;

/** Says on stdout what has been acknowledged. A doomed one then takes a lock, and waits there to be killed. */
const WRITER = `
import { mkdirSync, readFileSync, writeSync } from "node:fs";
import { appendEvent } from "@ralph/core/events/log";
import { addMemory } from "@ralph/core/memories/write";
import { registerProject } from "@ralph/core/projects";
import { withLock } from "@ralph/core/system/lock";

const [name, file, lockPath] = process.argv.slice(2);
const [home, root] = [process.env.HOME, process.cwd()];
async function main() {
  writeSync(1, "ready\\n");
  readFileSync(0);
  for (let round = 0; round < (file ? 1 : ${ROUNDS}); round++) {
    const mark = name + "-" + round;
    mkdirSync(mark);
    await registerProject(home, root + "/" + mark);
    appendEvent(root + "/.ralph/events.jsonl", { topic: mark, payload: "語".repeat(30_000) });
    await addMemory(root, { type: "fix", content: mark, tags: [] });
    writeSync(1, "done " + mark + "\\n");
  }
  if (file) await withLock(file, () => new Promise(() => { writeSync(1, "holding\\n"); setInterval(() => {}, 1000); }), { lockPath });
}
main();`;

test("32 processes write at once, some killed while they hold a lock, and nothing acknowledged is lost", async () => {
  const sandbox = useSandbox();
  const project = sandbox.project();
  const script = join(sandbox.dir, "writer.cjs");
  await build({
    stdin: { contents: WRITER, resolveDir: join(REPO_ROOT, "apps/cli") },
    outfile: script,
    bundle: true,
    platform: "node",
  });
  const memories = project.path(".ralph/agent/memories.md");
  const store = join(sandbox.home, ".ralph/known-projects.json");
  const locks = [
    [memories, `${memories}.lockdir`],
    [store, `${store}.lock`],
  ];
  const lockOf = (index) => (index < DOOMED ? locks[index % 2] : []);
  const writers = Array.from({ length: WRITERS }, (_, index) =>
    project.spawn(["node", script, `w${index}`, ...lockOf(index)], { stdin: "open" }),
  );
  await until(() => writers.every((writer) => writer.output().includes("ready")));

  const killedHolders = [];
  for (const [index, writer] of writers.entries()) {
    writer.child.stdout.on("data", () => {
      if (!writer.output().includes("holding") || writer.child.killed) return;
      const [file, lockPath] = lockOf(index);
      killedHolders.push(lockHolder(file, { lockPath })?.pid === writer.pid);
      writer.child.kill("SIGKILL");
    });
    writer.child.stdin.end();
  }
  const commands = [
    ["emit", "cli-0"],
    ["tools", "memory", "add", "cli-0"],
    ["projects", "add"],
  ].map((args) => project.ralph(args));
  const results = await Promise.all(writers.map(({ finished }) => finished));

  // A writer that waited on a dead holder would have given up, and failed.
  expect(killedHolders).toEqual(Array(DOOMED).fill(true));
  for (const { code, stderr } of [...results.slice(DOOMED), ...(await Promise.all(commands))]) {
    expect({ code, stderr }).toEqual({ code: 0, stderr: "" });
  }
  const marks = results.flatMap(({ stdout }) => stdout.match(/(?<=^done ).*/gm));
  expect(marks).toHaveLength(DOOMED + (WRITERS - DOOMED) * ROUNDS);
  const expected = [...marks, "cli-0"].sort();
  const { events, problems } = readEvents(project.root);
  expect([events.map(({ topic }) => topic).sort(), problems]).toEqual([expected, []]);
  expect(
    project
      .read(".ralph/events.jsonl")
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line)),
  ).toHaveLength(expected.length);
  expect(
    readMemories(project.root)
      .memories.map(({ content }) => content)
      .sort(),
  ).toEqual(expected);
  expect((await listProjects(sandbox.home)).projects.map(({ name }) => name).sort()).toEqual([...marks, "app"].sort());
  expect(readdirSync(join(sandbox.home, ".ralph"))).toEqual(["known-projects.json"]);
});
