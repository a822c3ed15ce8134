import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createLoop, until } from "@ralph/testkit/project";
import { expect, onTestFinished, test } from "vitest";
import { HANG, outage, recorded } from "./agents.ts";

const COMMAND = `[notify]\ncommand = 'echo "$RALPH_EVENT $RALPH_MESSAGE" >> ../records-app/told'`;

async function useWebhook(answer = (response) => response.end()) {
  const posts = [];
  const server = createServer(async (request, response) => {
    posts.push(await json(request));
    answer(response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { posts, server, config: `webhook = "http://127.0.0.1:${server.address().port}/secret"` };
}

test("a command and a webhook each hear of a wait once, of a blocked task and of the end", async () => {
  const { posts, config } = await useWebhook();
  const project = createLoop({
    tasks: ["$(touch oops)"],
    format: "claude",
    loop: { backoff_seconds: 0.5, max_attempts_per_task: 1 },
    config: `${COMMAND}\n${config}`,
    agent: `if [ $call -lt 4 ]; then ${outage()}; fi; result "Which database?"`,
  });

  await project.ralph(["run"]);

  expect(recorded(project, "told").sort()).toEqual(posts.map(({ event, text }) => `${event} ${text}`).sort());
  expect(posts.toSorted((a, b) => a.event.localeCompare(b.event))).toMatchObject([
    { event: "blocked", text: expect.stringMatching(/^app: .*\$\(touch oops\).*Which database\?/) },
    { event: "end", project: project.root, details: { reason: "blocked", exitCode: 1 } },
    { event: "waiting", details: { cause: "outage" } },
  ]);
  expect(project.exists("oops")).toBe(false);
});

test("`on` chooses the occasions, and the command gets the JSON on its input", async () => {
  const project = createLoop({
    agent: "exit 1",
    config: '[notify]\ncommand = "cat >> ../records-app/told"\non = ["end"]',
  });

  const { loop_id } = await project.json(["run"]);

  expect(recorded(project, "told").map((line) => JSON.parse(line))).toMatchObject([{ event: "end", loop_id }]);
});

test.each([
  ["answers with an error", (response) => response.writeHead(500).end()],
  ["drops the connection", (response) => response.destroy()],
])("a command that fails and a webhook that %s cost a warning each", async (_, answer) => {
  const { config } = await useWebhook(answer);
  const project = createLoop({ config: `[notify]\ncommand = "no-such-notifier"\n${config}` });

  const run = await project.ralph(["run"]);

  expect(run.code).toBe(0);
  expect(run.all).toMatch(/notify command failed.*no-such-notifier/);
  expect(run.all).toContain("notify webhook failed");
  expect(run.all).not.toContain("secret");
});

test.each([
  ["429, then 503, then takes it", [429, 503, 200], "0.01", 3, false],
  ["500 for ever", [500], "", 4, true],
  ["429 with a wait of an hour", [429], "3600", 1, true],
  ["404", [404], "", 1, true],
])("a webhook that answers %s is tried within a bound", async (_, statuses, wait, tries, fails) => {
  const { config, posts } = await useWebhook((response) =>
    response.writeHead(statuses[posts.length - 1] ?? statuses[0], { "retry-after": wait }).end(),
  );

  const run = await createLoop({ config: `[notify]\n${config}` }).ralph(["run"]);

  expect(posts).toHaveLength(tries);
  expect(run.all.includes("notify webhook failed")).toBe(fails);
});

test("an agent's words ping nobody, and reach Slack as they were written", async () => {
  const { config, posts } = await useWebhook();
  const project = createLoop({
    loop: { max_attempts_per_task: 1 },
    config: `${COMMAND}\n${config}\non = ["blocked"]`,
    agent: "echo 'Set<T> & @everyone @here <!channel> <@U1> <@&2> <!subteam^3> @types/node'",
  });

  await project.ralph(["run"]);

  const [{ text, content, allowed_mentions }] = posts;
  for (const words of [text, content, recorded(project, "told")[0]]) expect(words).not.toMatch(/@everyone|@here|<[!@]/);
  expect(text).toContain("Set&lt;T&gt; &amp;");
  expect(content).toMatch(/Set<T> & .* @types\/node/);
  expect(allowed_mentions).toEqual({ parse: [] });
});

test("a notifier that hangs holds up neither the loop nor the next one", async () => {
  const { config, server } = await useWebhook(() => {});
  const project = createLoop({
    tasks: ["A", "B"],
    agent: '[ "$task" = A ] || finish',
    loop: { max_attempts_per_task: 1 },
    config: `[notify]\n${config}`,
  });
  const run = project.start(["run"]);

  await until(() => run.output().includes("Next:"));

  expect(project.built()).toEqual(["A", "B"]);
  expect(await project.json(["loops", "list"])).toEqual([]);
  server.close().closeAllConnections();
  expect((await run.finished).code).toBe(1);
});

test("the watchdog tells of a kill, with the config as it was at the start", async () => {
  const project = createLoop({ config: COMMAND, agent: `: > .ralph/ralph.toml; touch "$RECORDS/up"; ${HANG}` });
  const run = project.start(["run"]);
  await until(() => project.exists(`${project.records}/up`));

  run.child.kill("SIGKILL");

  expect(await until(() => recorded(project, "told")[0])).toMatch(/^end app: The loop was killed/);
});
