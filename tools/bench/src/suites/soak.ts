import { fileURLToPath } from "node:url";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createSandbox, type Sandbox } from "@ralph/testkit/sandbox";
import { type Figure, median, type Suite } from "../figure.ts";

const ITERATIONS = 2000;
/** The agent's faults repeat after this many calls. */
const SPAN = 200;

interface Sample {
  wallMs: number;
  cpuMs: number;
  megabytes: number;
  openFiles: number;
}

const part = (name: string): string => fileURLToPath(new URL(`../soak/${name}`, import.meta.url));

const CONFIG = `[loop]
max_iterations = ${ITERATIONS}
idle_timeout_seconds = 2
exit_grace_seconds = 0.2
backoff_seconds = 0
[gates]
commands = ["test ! -e broken"]
[runners.faulty]
argv = [${JSON.stringify(part("agent.sh"))}]
format = "claude"
`;

/** One sample for each call to the agent. */
async function soak(sandbox: Sandbox): Promise<Sample[]> {
  const list = Array.from({ length: 600 }, (_, index) => `- [ ] Task ${index + 1} of many\n`).join("");
  const project = sandbox.project({ ".ralph/PRD.md": list, ".ralph/ralph.toml": CONFIG });
  const argv = [process.execPath, "--require", part("sampler.cjs"), RALPH_BIN, "run"];
  const { all } = await project.spawn(argv, { env: { SAMPLES: project.path("../samples") } }).finished;
  if (!all.includes(`Reached the limit of ${ITERATIONS} iterations`)) throw new Error(all.slice(-4000));

  const { done, blocked } = (await project.json(["status"])).progress;
  const commits = Number(project.git("rev-list", "--count", "--grep=^Ralph-Task:", "HEAD"));
  if (done !== commits || blocked === 0) throw new Error(`${done} done, ${blocked} blocked, ${commits} commits`);
  return project
    .read("../samples")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export const suite: Suite = async function* () {
  const sandbox = createSandbox();
  const samples = await soak(sandbox).finally(sandbox.dispose);
  // The first span is left out: the heap and the compiler are still settling.
  const [early, late] = [samples.slice(SPAN, 2 * SPAN), samples.slice(-SPAN)];
  const level = (key: keyof Sample) => (span: Sample[]) => median(span.map((sample) => sample[key]));
  const pace = (key: keyof Sample) => (span: Sample[]) =>
    median(span.slice(1).map((sample, index) => sample[key] - (span[index]?.[key] ?? 0)));
  const compare = (what: string, unit: string, measure: (span: Sample[]) => number, maxRatio: number): Figure => ({
    name: `${what}, median of the last ${SPAN} of ${samples.length} calls`,
    value: measure(late),
    unit,
    baseline: { name: `calls ${SPAN} to ${2 * SPAN}`, value: measure(early) },
    target: { maxRatio },
  });
  yield compare("Memory", "MB", level("megabytes"), 1.2);
  yield compare("Open files", "files", level("openFiles"), 1);
  yield compare("Time per iteration", "ms", pace("wallMs"), 1.2);
  yield compare("Ralph's own CPU time per iteration", "ms", pace("cpuMs"), 1.2);
};
