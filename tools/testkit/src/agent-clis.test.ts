import { expect, test } from "vitest";
import { withMockModel } from "./agent-clis.ts";
import { createProject } from "./project.ts";

test("commands keep their pid, see only loopback and a scratch home, and are not root", async (context) => {
  const project = createProject();
  const model = await withMockModel(context, project, [], { agents: [] });
  const facts = "[process.pid, Object.keys(os.networkInterfaces()), os.homedir(), process.getuid() === 0]";

  const command = model.spawn(["node", "-p", `JSON.stringify(${facts})`]);

  expect(JSON.parse((await command.finished).stdout)).toEqual([command.pid, ["lo"], project.sandbox.home, false]);
});

test("one scenario runs on across commands", async (context) => {
  const model = await withMockModel(context, createProject(), [{ text: "one", times: 2 }, { text: "two" }], {
    agents: [],
  });
  const body = JSON.stringify({ tools: [{ name: "Bash" }], messages: [{ role: "user", content: "Go" }] });
  const script = `fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", { method: "POST", body: process.argv[1] })
    .then((response) => response.json()).then((reply) => process.stdout.write(reply.content[0].text))`;
  const ask = async () => (await model.spawn(["node", "-e", script, body]).finished).stdout;

  expect([await ask(), await ask(), await ask()]).toEqual(["one", "one", "two"]);
  expect(model.requests.map((request) => request.prompt)).toEqual(["Go", "Go", "Go"]);
});
