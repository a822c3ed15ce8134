import { addOrigin, hasTemporal, NO_TEMPORAL, startTemporal, startWorker } from "@ralph/testkit/fleet";
import { createLoop, until } from "@ralph/testkit/project";
import { skipOrFailInCi } from "@ralph/testkit/requirements";
import { expect, onTestFinished } from "vitest";

/** A project with an origin, and a server of its own. A silent worker is taken for lost after `lostAfter` seconds. */
export async function onFleet(context, { lostAfter = 30, namespaces = [], config = "", ...options } = {}) {
  if (!hasTemporal) skipOrFailInCi(context, NO_TEMPORAL);
  const temporal = await startTemporal(namespaces);
  onTestFinished(temporal.stop);
  const project = createLoop({ ...options, config: `${config}\n[fleet]\nlost_after_seconds = ${lostAfter}` });
  const origin = addOrigin(project);
  const { address } = temporal;
  return {
    project,
    temporal,
    origin,
    run: (...args) => project.ralph(["run", "--fleet", address, ...args]),
    start: (...args) => project.start(["run", "--fleet", address, ...args]),
    async worker(name, { at = address, ...more } = {}) {
      const worker = startWorker(project, at, name, more);
      await until(() => worker.output().includes("takes tasks") || worker.child.exitCode !== null);
      expect(worker.output()).toContain("takes tasks");
      return worker;
    },
    tasks: async () => (await project.json(["status"])).tasks,
    /** The id of each task whose commit is on main, as often as it is there. */
    landed: () =>
      project.git("log", "--format=%(trailers:key=Ralph-Task,valueonly)", "main").match(/\S+/g)?.sort() ?? [],
    remoteRefs: () => project.git("ls-remote", "--refs", origin).match(/refs\/\S+/g),
  };
}

/** Bash that leaves a mark for `hasMark`. */
export const mark = (name) => `touch "$RECORDS/mark-${name}"`;
export const hasMark = (project, name) => until(() => project.exists(`${project.records}/mark-${name}`));
