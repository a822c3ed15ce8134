import { once } from "node:events";
import { connect, createSecureServer } from "node:http2";
import { freePort } from "@ralph/testkit/forge/relay";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createLoop, until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { expect, onTestFinished, test } from "vitest";
import { hasMark, mark, onFleet } from "./on-fleet.ts";

test("no server, and a mistyped address", async () => {
  const project = createLoop();
  const address = `127.0.0.1:${await freePort()}`;
  for (const command of ["run", "worker"]) {
    const { code, stderr } = await project.ralph([command, "--fleet", address]);
    expect(code).toBe(1);
    expect(stderr).toMatch(/does not answer.*temporal server start-dev/s);
  }
  expect((await project.ralph(["run", "--fleet", "http://x/"])).stderr).toContain("Give a host and a port");
});

test("no remote, unpushed commits, an unknown namespace and no worker", async (context) => {
  const fleet = await onFleet(context);
  const { project, temporal } = fleet;
  const elsewhere = await project.ralph(["run", "--fleet", temporal.address], { env: { TEMPORAL_NAMESPACE: "nope" } });
  expect(elsewhere.stderr).toMatch(/nope.*TEMPORAL_NAMESPACE/s);

  project.git("commit", "-q", "--allow-empty", "-m", "Private");
  expect((await fleet.run()).stderr).toMatch(/main has 1 commit that origin lacks.*git push origin main/s);
  expect(fleet.remoteRefs()).toEqual(["refs/heads/main"]);

  project.git("push", "-q", "origin", "main");
  const run = fleet.start();
  await until(() => run.output().includes(`Start one with: ralph worker --fleet ${temporal.address}`));
  run.child.kill("SIGTERM");
  await run.finished;

  project.git("remote", "remove", "origin");
  expect((await fleet.run()).stderr).toContain("git remote add origin");
});

test("a commit that the user makes during the run is not published", async (context) => {
  const fleet = await onFleet(context, { tasks: ["A", "B"], agent: `${mark("A")}; await_release A; finish` });
  const { project } = fleet;
  await fleet.worker("vm1");
  const run = fleet.start();
  await hasMark(project, "A");
  project.git("commit", "-q", "--allow-empty", "-m", "Private");
  const commit = project.git("rev-parse", "HEAD");
  project.release("A");

  expect((await run.finished).all).toMatch(/main has 1 commit that origin lacks/);
  expect(fleet.landed()).toEqual(["1"]);
  expect(() => project.git("-C", fleet.origin, "cat-file", "-e", commit)).toThrow();
});

test("a worker that is limited to other repositories, or lacks the agent, leaves the task to one that can", async (context) => {
  const fleet = await onFleet(context);
  const { project } = fleet;
  await fleet.worker("picky", { args: ["--repo", "git@example.com:team/other.git"] });
  const refused = await fleet.run();
  expect(refused.code).toBe(1);
  expect(refused.all).toMatch(/No worker can take.*picky: it is limited to other repositories.*--repo/s);

  await fleet.worker("right", { args: ["--repo", `file://${fleet.origin}`] });
  const noAgent = await fleet.run("-c", 'runners.script.argv=["missing-agent"]');
  expect(noAgent.all).toMatch(/right cannot take a task: .*missing-agent was not found/);

  const { code, all } = await fleet.run();
  expect(code, all).toBe(0);
  expect(project.built()).toEqual(["A"]);
});

test("a worker of another version is named, with the remedy", async (context) => {
  const fleet = await onFleet(context);
  const script = `
    const { serve, takeSettings } = require(${JSON.stringify(`${REPO_ROOT}packages/fleet/dist/index.js`)});
    const settings = takeSettings(process.argv[1], {});
    const refusal = { refusal: { message: "no" }, retryMs: 100 };
    serve({ settings, identity: "old (1 slot, Ralph 0.0.9, abc)", slots: 1, signal: new AbortController().signal, work: async () => refusal });`;
  fleet.project.spawn([process.execPath, "-e", script, fleet.temporal.address]);

  const { code, all } = await fleet.run();

  expect(code).toBe(1);
  expect(all).toMatch(/old: it runs Ralph 0.0.9, and the run needs \d.*Install the same version/s);
});

/** Passes gRPC on to the server, for clients that have the certificate and the key. */
async function guard(project, { address }, key) {
  const pem = { key: project.read("../key.pem"), cert: project.read("../cert.pem") };
  const upstream = connect(`http://${address}`).on("error", () => {});
  const server = createSecureServer({ ...pem, ca: pem.cert, requestCert: true }).on("stream", (near, headers) => {
    near.on("error", () => {});
    if (upstream.destroyed) return near.close();
    if (headers.authorization !== `Bearer ${key}`)
      return near.respond(
        { ":status": 200, "content-type": "application/grpc", "grpc-status": 16, "grpc-message": "no" },
        { endStream: true },
      );
    const far = upstream.request({ ...headers, ":scheme": "http" }).on("error", () => near.close());
    let trailers = {};
    near
      .on("close", () => far.close(8))
      .on("wantTrailers", () => near.sendTrailers(trailers))
      .pipe(far);
    far.on("trailers", (sent) => (trailers = sent));
    far.on("response", (reply) => {
      const isAll = "grpc-status" in reply;
      if (!near.closed) near.respond(reply, isAll ? { endStream: true } : { waitForTrailers: true });
      if (!isAll) far.pipe(near);
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    upstream.destroy();
    server.close();
  });
  return `127.0.0.1:${server.address().port}`;
}

test("TLS with a client certificate, an API key and a namespace work, and the key reaches no agent", async (context) => {
  const fleet = await onFleet(context, {
    namespaces: ["team"],
    agent: "env > env.txt; tick",
    gates: ['test -z "$TEMPORAL_API_KEY"'],
  });
  const { project } = fleet;
  const subject = [
    "-subj",
    "/CN=temporal.example",
    "-addext",
    "subjectAltName=DNS:temporal.example",
    "-addext",
    "basicConstraints=critical,CA:FALSE",
  ];
  const request = [
    "req",
    "-x509",
    "-newkey",
    "rsa:2048",
    "-nodes",
    "-keyout",
    "key.pem",
    "-out",
    "cert.pem",
    ...subject,
  ];
  await project.spawn([requireProgram(context, "openssl"), ...request], { cwd: ".." }).finished;
  const address = await guard(project, fleet.temporal, "made-up-key");
  const env = {
    TEMPORAL_NAMESPACE: "team",
    TEMPORAL_API_KEY: "made-up-key",
    TEMPORAL_TLS_SERVER_NAME: "temporal.example",
    TEMPORAL_TLS_SERVER_CA_CERT_PATH: project.path("../cert.pem"),
    TEMPORAL_TLS_CLIENT_CERT_PATH: project.path("../cert.pem"),
    TEMPORAL_TLS_CLIENT_KEY_PATH: project.path("../key.pem"),
  };
  const wrong = await project.ralph(["run", "--fleet", address], { env: { ...env, TEMPORAL_API_KEY: "wrong" } });
  expect(wrong.stderr).toContain("Check TEMPORAL_API_KEY");
  await fleet.worker("vm1", { at: address, env });

  const { code, all } = await project.ralph(["run", "--fleet", address], { env });

  expect(code, all).toBe(0);
  expect(project.read("env.txt")).toContain("MACHINE=vm1");
  expect(project.read("env.txt")).not.toContain("made-up-key");
});
