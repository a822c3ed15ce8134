import { useSandbox } from "@ralph/testkit/project";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { expect, type TestContext, test } from "vitest";
import { eventually, useDashboard } from "./dashboard.ts";

const AGENT = `
echo '{"type":"assistant","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"make '$task'"}}]}}'
await_release $task
case $task in
  Broken) touch broken ;;
  Limited)
    echo '{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":'$(($(date +%s) + 7200))'}}'
    echo '{"type":"result","subtype":"success","is_error":true,"api_error_status":429,"result":"You have hit your limit"}'
    exit 1 ;;
esac
finish; result ok 0.25`;

async function watchParallelRun(context: TestContext, tasks: string[]) {
  const sandbox = useSandbox();
  const project = scriptedLoop(sandbox, { tasks, agent: AGENT, format: "claude", gates: ["test ! -e broken"] });
  const vm = { name: "vm", local: true, watchDir: sandbox.env.RALPH_STREAM_DIR };
  const dashboard = await useDashboard(context, {}, { sandbox, vms: [vm] });
  const run = project.start(["run", "--parallel", "--max-workers", "2"]);
  const cards = async () => (await dashboard.panel("vm").getByRole("article").allInnerTexts()).join("\n==\n");
  return { ...dashboard, project, run, cards };
}

test("a parallel run is one loop with a line for each worker, and nothing in it counts twice", async (context) => {
  const { project, run, cards, page, rows, served, restartMonitor } = await watchParallelRun(context, [
    "Cart",
    "Broken",
  ]);

  await eventually(cards).toMatch(
    /^app.*Running.*2 tasks at once(?=.*\[1\] Cart\s+working\s+Running make Cart).*Running make Broken/s,
  );
  expect(await page.title()).toBe("1 running · Ralph");
  project.release("Cart");
  await eventually(cards).toMatch(/\$0\.25.*Broken.*1 of 2 done.*Idle/s);
  project.release("Broken");
  await run.finished;

  // Three failed gates, and the blocked task.
  const totals = { commitsPerHour: 1, errorsPerHour: 4, costUsd: 1 };
  const loop = { health: "errored", workers: [], progress: { done: 1, blocked: 1 }, currentIteration: 4 };
  const status = async () => {
    const { loops, totals } = JSON.parse(await served("/api/status"));
    return { loops: Object.values(loops), totals };
  };
  await eventually(status).toMatchObject({ loops: [loop], totals });
  await eventually(() => page.title()).toBe("(1) app: Blocked · Ralph");
  const milestones = async () => (await rows("vm")).flatMap((row) => row.match(/^(Done|Blocked|1 task is)/)?.[0] ?? []);
  await eventually(async () => (await milestones()).sort()).toEqual(["1 task is", "Blocked", "Done"]);

  await restartMonitor();
  await eventually(status).toMatchObject({ loops: [loop], totals });
});

test("a parallel run waits for a usage limit once no worker can go on", async (context) => {
  const { project, cards, page } = await watchParallelRun(context, ["Cart", "Limited", "Later"]);
  await eventually(cards).toContain("2 tasks at once");

  project.release("Limited");
  await eventually(cards).toMatch(/^app.*Running(?=.*Running make Cart).*Resumes at/s);
  project.release("Cart");

  await eventually(cards).toMatch(/^app.*Waiting.*1 of 3 done.*Resumes at \d/s);
  expect(await page.title()).toBe("1 waiting · Ralph");
});

test("a worker's line says when it sets up, works and checks, and the queue's when it merges", async (context) => {
  const sandbox = useSandbox();
  const hold = (name: string) => `until [ -e ${sandbox.dir}/records-app/release-${name} ]; do sleep 0.05; done`;
  const project = scriptedLoop(sandbox, {
    agent: "await_release work; finish",
    gates: [`test ! -e A.txt || { ${hold("check")}; test ! -e late.txt || ${hold("merge")}; }`],
    config: `[parallel]\nsetup_command = "${hold("setup")}"`,
  });
  const vm = { name: "vm", local: true, watchDir: sandbox.env.RALPH_STREAM_DIR };
  const { page } = await useDashboard(context, {}, { sandbox, vms: [vm] });
  project.start(["run", "--parallel", "--max-workers", "2"]);
  const workers = () => page.getByRole("list", { name: "Workers" }).innerText();

  for (const [phase, step] of Object.entries({ "setting up": "setup", working: "work", checking: "check" })) {
    await eventually(workers).toMatch(new RegExp(`w\\d\\s+\\[1\\] A\\s+${phase}`));
    if (step === "check") {
      project.write({ "late.txt": "" });
      project.git("add", "late.txt");
      project.git("commit", "-qm", "Move the branch on");
    }
    project.release(step);
  }
  await eventually(workers).toMatch(/queue\s+A\s+merging/);
  project.release("merge");
});
