// Kills `ralph run` at random instants, runs it again until its job ends, and checks the result against git.
import { createHash } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { batchFaults, createBatchJob, isInBatch } from "./crash/batch-job.ts";
import { faultsAfterCrash, faultsAtEnd } from "./crash/invariants.ts";
import { createJob } from "./crash/job.ts";
import { RALPH_BIN } from "./paths.ts";
import { killTree } from "./processes.ts";
import { createSandbox, type Finished, type Project, type Running } from "./sandbox.ts";

const FREEZER = fileURLToPath(new URL("crash/freeze-at-step.cjs", import.meta.url));

export interface CrashOptions {
  seed: number;
  /** The most kills. The job may end before they are used up. */
  kills: number;
  /** What follows `ralph run`. */
  args?: string[];
  /** More tables for ralph.toml. */
  config?: string;
  /** How many agents can be at work when a kill falls. */
  workers?: number;
  /** In place of the usual job, one with a long merge queue. It takes no `config`. */
  batches?: boolean;
  /** Leaves the sandbox on disk if there are faults. */
  keepFaulty?: boolean;
}

export interface CrashReport {
  kills: number;
  /** With `batches`: the kills that left several branches half merged. */
  killsInBatches: number;
  /** Broken invariants, in words. */
  faults: string[];
  /** Where each kill fell, and what each run printed. */
  story: string;
}

/** Enough for a start and a few iterations. */
const MOST_STEPS = 300;

export async function crashAndResume(options: CrashOptions): Promise<CrashReport> {
  const { seed, args = [], workers = 1 } = options;
  const random = seededRandom(seed);
  const sandbox = createSandbox();
  const report: CrashReport = { kills: 0, killsInBatches: 0, faults: [], story: `Seed ${seed}, in ${sandbox.dir}\n` };
  try {
    const job = options.batches ? null : createJob(sandbox, random, options.config);
    const project = job?.project ?? (await createBatchJob(sandbox, random));
    for (;;) {
      const kill = report.kills < options.kills ? planKill(random, workers) : null;
      const run = await runUntil(project, args, kill);
      report.story += `\n--- ${JSON.stringify(kill)}\n${run.all}`;
      if (run.signal !== "SIGKILL") {
        report.faults.push(
          ...(await (job ? faultsAtEnd(job, run, report.kills * workers) : batchFaults(project, run))),
        );
        return report;
      }
      report.kills++;
      if (options.batches && isInBatch(project)) report.killsInBatches++;
      if (kill?.look) report.faults.push(...(await faultsAfterCrash({ project })));
    }
  } finally {
    if (!options.keepFaulty || report.faults.length === 0) await sandbox.dispose();
  }
}

interface Kill {
  /** Ralph stands still at this step until the kill. Without `freeze` it runs on, and the delay alone decides. */
  step: number;
  freeze: boolean;
  delayMs: number;
  /** The watchdog, the agent and git die too, as in a power cut. */
  everything: boolean;
  /** Ask for the status before the next run. Otherwise that run starts at once, and races with the watchdog. */
  look: boolean;
}

function planKill(random: () => number, workers: number): Kill {
  const freeze = random() < 0.6;
  return {
    step: 1 + Math.floor(random() * MOST_STEPS * workers),
    freeze,
    delayMs: Math.floor(random() ** 2 * (freeze ? 10 : 100)),
    everything: random() < 0.5,
    look: random() < 0.25,
  };
}

async function runUntil(project: Project, args: string[], kill: Kill | null): Promise<Finished> {
  if (!kill) return project.ralph(["run", ...args]);
  const run = project.spawn([process.execPath, "--require", FREEZER, RALPH_BIN, "run", ...args], {
    env: { FREEZE_AT_STEP: String(kill.step), FREEZE: String(kill.freeze) },
  });
  await Promise.race([run.finished, reachesStep(run)]);
  if (kill.delayMs > 0) await sleep(kill.delayMs);
  if (run.child.exitCode !== null) return run.finished;
  if (kill.everything) killTree(run.pid);
  else run.child.kill("SIGKILL");
  return run.finished;
}

function reachesStep({ child, output }: Running): Promise<void> {
  return new Promise((resolve) => child.stderr?.on("data", () => output().includes("\nAT STEP ") && resolve()));
}

function seededRandom(seed: number): () => number {
  let draws = 0;
  return () => createHash("sha256").update(`${seed}:${draws++}`).digest().readUInt32BE() / 2 ** 32;
}
