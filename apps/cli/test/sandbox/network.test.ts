import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import { addPrograms, confinedLoop, trying } from "./confined.ts";

async function serve(host) {
  const server = createServer((_, response) => response.end("hello")).listen(0, host);
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return `${host}:${server.address().port}`;
}

/** The first is reached under its own port, and the others only through a proxy, if there is a list. */
const serveThree = () => Promise.all(["127.0.0.1", "127.0.0.2", "127.0.0.3"].map(serve));

const OWN_SERVER = `node -e 'http.createServer((_, r) => r.end()).listen(0, function () { fetch("http://localhost:" + this.address().port).then(() => process.exit()) })'`;

test.for([
  ["on", "local listed tunnel unlisted direct own"],
  ["off", "own"],
  ["a list", "local listed tunnel own"],
])("network: %s", async ([setting, reached], context) => {
  const [local, listed, unlisted] = await serveThree();
  const tries = {
    local: `node -e 'fetch("http://${local}")'`,
    listed: `curl -fs http://${listed}`,
    tunnel: `curl -fsp http://${listed}`,
    unlisted: `curl -fs http://${unlisted}`,
    direct: `curl -fs --noproxy '*' http://${unlisted}`,
    own: OWN_SERVER,
  };
  const project = confinedLoop(context, {
    agent: `${trying("agent", tries)}; finish`,
    gates: [trying("gate", tries)],
    settings: `network = ${JSON.stringify(setting === "a list" ? [local, listed] : setting)}`,
  });
  addPrograms(context, project, "curl");

  const { code, all } = await project.ralph(["run"]);

  expect(code, all).toBe(0);
  expect(["agent", "gate"].map((who) => project.noted(who).replaceAll("\n", " "))).toEqual([reached, reached]);
});

test.for(['"off"', '["example.invalid"]'])(
  "with network = %s, a gate is told which host, and the setting",
  async (network, context) => {
    const host = await serve("127.0.0.2");
    const project = confinedLoop(context, {
      gates: [`[ ! -e A.txt ] || curl -fsS http://${host}`],
      settings: `network = ${network}`,
      loop: { max_attempts_per_task: 1 },
    });
    addPrograms(context, project, "curl");

    const { tasks } = await project.json(["run"]);

    expect(tasks[0].reason).toContain(
      `refused a connection to ${host}. To allow that, add it to network under [sandbox]`,
    );
  },
);
