import { connect, createServer } from "node:net";
import { until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { expect, onTestFinished, test } from "vitest";
import { hasMark, mark, onFleet } from "./on-fleet.ts";

const hasPushedWork = (fleet) => until(() => fleet.remoteRefs().some((ref) => ref.includes("/try-")));

test("a killed worker loses its task to another, which goes on from its work", async (context) => {
  const agent = `if [ $MACHINE = doomed ]; then echo KEY=1 > .env; echo half > half.txt; await_release never; fi; finish`;
  const fleet = await onFleet(context, { agent, lostAfter: 5 });
  const { project } = fleet;
  const doomed = await fleet.worker("doomed");
  const run = fleet.start();
  await hasPushedWork(fleet);
  expect(project.git("-C", fleet.origin, "ls-tree", "--name-only", `${fleet.remoteRefs().at(-1)}^2`)).toBe(
    ".ralph\nhalf.txt",
  );

  doomed.child.kill("SIGKILL");
  await fleet.worker("heir");

  expect((await run.finished).code, run.output()).toBe(0);
  expect(run.output()).toContain("heir takes over from doomed");
  expect(project.read("half.txt")).toBe("half\n");
  expect(await fleet.tasks()).toMatchObject([{ machine: "heir", attempts: 1 }]);

  await project.ralph(["task", "add", "B"]);
  project.release("never");
  await fleet.worker("doomed");
  expect((await fleet.run()).code).toBe(0);
  expect(fleet.landed()).toEqual(["1", "2"]);
});

/** In the namespace: a port on its own loopback that leads to a socket file, and then the command. */
const INSIDE = `
  const [port, socket, command, ...args] = process.argv.slice(1);
  const net = require("net");
  net.createServer((near) => {
    const far = net.connect(socket);
    for (const [from, to] of [[near, far], [far, near]]) from.on("error", () => to.destroy()).pipe(to);
  }).listen(port, "127.0.0.1", () => {
    const worker = require("child_process").spawn(command, args, { stdio: "inherit" }).on("exit", process.exit);
    process.on("SIGTERM", () => worker.kill());
  });`;

/** A network namespace whose one way out leads to `port`, and can be cut. */
function namespaceWithCable(context, { sandbox }, port) {
  const socket = `${sandbox.dir}/cable`;
  const ends = new Set();
  let isCut = false;
  const server = createServer((near) => {
    if (isCut) return near.destroy();
    const far = connect(port, "127.0.0.1");
    ends.add(near).add(far);
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
  }).listen(socket);
  const setCut = (value) => {
    isCut = value;
    for (const end of ends) end.destroy();
  };
  onTestFinished(() => {
    server.close();
    setCut(true);
  });
  const loopbackUp = ["/bin/sh", "-c", '"$0" link set lo up && exec "$@"', requireProgram(context, "ip")];
  const unshare = [requireProgram(context, "unshare"), "--map-root-user", "--net"];
  return { setCut, prefix: [...unshare, ...loopbackUp, process.execPath, "-e", INSIDE, String(port), socket] };
}

test("the late result of a worker that was cut off does not land", async (context) => {
  const agent = `${mark("$MACHINE")}; await_release $MACHINE; echo $MACHINE >> by.txt; tick`;
  const fleet = await onFleet(context, { agent, lostAfter: 5 });
  const { project } = fleet;
  const { prefix, setCut } = namespaceWithCable(context, project, fleet.temporal.port);
  const island = await fleet.worker("island", { prefix });
  const run = fleet.start();
  await hasMark(project, "island");

  setCut(true);
  await fleet.worker("heir");
  await hasMark(project, "heir");
  project.release("island");
  await until(() => /Checks passed|Cut short/.test(island.output()));
  setCut(false);
  project.release("heir");

  expect((await run.finished).code, run.output()).toBe(0);
  expect(fleet.landed()).toEqual(["1"]);
  expect(project.read("by.txt")).toBe("heir\n");
});

test.for([
  { what: "the run is killed", killsRun: true },
  { what: "the server restarts", server: { forgets: false } },
  { what: "the run is killed, and the server forgets everything", killsRun: true, server: { forgets: true } },
])("where $what, no finished task is repeated", async ({ killsRun, server }, context) => {
  const agent = `[ $task != B ] || { ${mark("B")}; await_release B; }; finish`;
  const fleet = await onFleet(context, { tasks: [..."ABC"], agent });
  const { project } = fleet;
  await fleet.worker("vm1");
  let run = fleet.start();
  await hasMark(project, "B");

  if (killsRun) {
    run.child.kill("SIGKILL");
    await run.finished;
    expect((await project.ralph(["status"])).stdout).toContain(
      `ralph run --fleet ${fleet.temporal.address} carries on`,
    );
    project.release("B");
    await hasPushedWork(fleet);
  }
  if (server) await fleet.temporal.restart(server);
  project.release("B");
  if (killsRun) run = fleet.start();

  expect((await run.finished).code, run.output()).toBe(0);
  expect(project.built()).toEqual(["A", "B", "C"]);
  expect(fleet.landed()).toEqual(["1", "2", "3"]);
});

test("loops stop reaches every worker, and a local run can go on from their work", async (context) => {
  const agent = `[ -z "$MACHINE" ] && tick || { echo half > "$task.txt"; ${mark("$task")}; await_release never; }`;
  const fleet = await onFleet(context, { tasks: ["A", "B"], agent });
  const { project } = fleet;
  await Promise.all([fleet.worker("vm1"), fleet.worker("vm2")]);
  const run = fleet.start();
  await Promise.all([hasMark(project, "A"), hasMark(project, "B")]);

  const stop = await project.ralph(["loops", "stop"]);

  expect(stop.code, stop.all).toBe(0);
  expect((await run.finished).all).toContain("Stopped on request");
  for (const { pid } of project.calls()) expect(() => process.kill(pid, 0)).toThrow();
  expect((await project.ralph(["run"])).code).toBe(0);
  expect(project.read("A.txt") + project.read("B.txt")).toBe("half\nhalf\n");
});

test("a worker that is stopped hands its work on at once", async (context) => {
  const agent = `[ $MACHINE = heir ] && tick || { echo half > half.txt; ${mark("begun")}; await_release never; }`;
  const fleet = await onFleet(context, { agent, lostAfter: 3000 });
  const leaving = await fleet.worker("leaving");
  const run = fleet.start();
  await hasMark(fleet.project, "begun");

  leaving.child.kill("SIGTERM");
  expect((await leaving.finished).code, leaving.output()).toBe(0);
  await fleet.worker("heir");

  expect((await run.finished).code, run.output()).toBe(0);
  expect(fleet.project.read("half.txt")).toBe("half\n");
});
