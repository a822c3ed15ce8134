import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { readEvents, readMemories, readMergeQueue, registerProject } from "@ralph/core";
import { listEventsFiles } from "@ralph/core/events/files";
import { readEventsFiles } from "@ralph/core/events/read";
import { readHistory } from "@ralph/core/loops/history";
import { readLoopRecords, readMarker } from "@ralph/core/loops/registry";
import { readOrchestratorTasks } from "@ralph/core/scaffold/orchestrator-tasks";
import { useSandbox } from "@ralph/testkit/project";
import { requireSamples } from "@ralph/testkit/requirements";
import { expect, test } from "vitest";
import { snapshot } from "./state.ts";

/** Copies of the state that users of ralph-orchestrator have published. Their pids must never be signalled. */
function copySamples(context) {
  const samples = requireSamples(context, "orchestrator");
  const sandbox = useSandbox();
  const names = readdirSync(samples).filter((name) => existsSync(join(samples, name, "expected.json")));
  expect(names.length).toBeGreaterThan(0);
  return names.map((name) => {
    const project = sandbox.project({}, { name, git: false });
    const source = join(samples, name, "dot-ralph");
    for (const file of readdirSync(source, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    )) {
      const from = join(file.parentPath, file.name);
      const to = project.path(`.ralph/${from.slice(source.length)}`);
      mkdirSync(dirname(to), { recursive: true });
      if (to.endsWith(".symlink")) symlinkSync(readFileSync(from, "utf8").trim(), to.replace(/\.symlink$/, ""));
      else cpSync(from, to);
    }
    return { project, expected: JSON.parse(readFileSync(join(samples, name, "expected.json"), "utf8")) };
  });
}

function tally(values, start = {}) {
  const counts = { ...start };
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

test("the samples' events are all read, glued ones included", (context) => {
  let glued = 0;
  for (const { project, expected } of copySamples(context)) {
    const files = listEventsFiles(project.root);
    expect(files.map(({ path }) => basename(path))).toEqual(Object.keys(expected.events).sort());
    for (const file of files) {
      const { events, problems } = readEventsFiles([file], {});
      const { events: amount, unparseable } = expected.events[file.name];
      expect([events.length, problems], file.path).toEqual([amount + 2 * unparseable, []]);
      glued += unparseable;
    }
    const all = readEvents(project.root).events;
    for (const last of [1, 5, 20, 60]) expect(readEvents(project.root, { last }).events).toEqual(all.slice(-last));
  }
  expect(glued).toBe(1);
});

test("the samples' memories, tasks, queues, histories, locks and markers read as expected", (context) => {
  for (const { project, expected } of copySamples(context)) {
    const { memories } = readMemories(project.root);
    expect(expected.memories ?? { total: 0 }).toMatchObject({
      total: memories.length,
      ...(memories.length > 0 && {
        by_type: tally(
          memories.map(({ type }) => type),
          { pattern: 0, decision: 0, fix: 0, context: 0 },
        ),
        first_id: memories[0].id,
        last_id: memories.at(-1).id,
        multi_line: memories.filter(({ content }) => content.includes("\n")).length,
      }),
    });

    const entries = readMergeQueue(project.root).entries.map((entry) => ({
      loop_id: entry.loopId,
      state: entry.state.replace("-", "_"),
      queued_at: entry.queuedAt,
      merge_pid: entry.mergePid,
      merge_commit: entry.mergeCommit,
      failure_reason: entry.failureReason,
      discard_reason: entry.discardReason,
    }));
    expect(entries).toEqual(expected.merge_queue?.entries ?? []);
    expect(tally(readHistory(project.root).records.map(({ type }) => type.kind))).toEqual(
      expected.history?.by_kind ?? {},
    );

    const tasks = readOrchestratorTasks(project.root);
    expect(tally(tasks.records.map(({ status }) => status))).toEqual(expected.tasks?.by_status ?? {});
    expect(tasks.problems.flatMap(({ lines }) => lines)).toHaveLength(expected.tasks?.unparseable ?? 0);

    const [lock, ...registry] = readLoopRecords(project.root);
    expect(lock).toMatchObject({ ...expected.lock, id: expected.current_loop_id, primary: true });
    expect(registry).toMatchObject(expected.registry.map(({ id, pid }) => ({ id, pid })));
    expect(readMarker(project.root, "current-events")).toBe(expected.current_events.value);
  }
});

test("listing the samples finds no running loop, warns of nothing and changes no file", async (context) => {
  const projects = copySamples(context).map(({ project }) => project);
  const [first] = projects;
  for (const { root } of projects) await registerProject(first.sandbox.home, root);
  const before = projects.map(({ root }) => snapshot(root));

  for (const args of ["loops -g --all", "events -g", "tools memory list -g", "clean -g --all --dry-run"]) {
    expect(await first.ralph(args.split(" "))).toMatchObject({ code: 0, stderr: "" });
  }
  const statuses = (await first.json(["loops", "-g", "--all"])).map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set(["stale", "merging", "merged", "needs-review"]));
  expect(projects.map(({ root }) => snapshot(root))).toEqual(before);
});
