import { type CrashOptions, crashAndResume } from "@ralph/testkit/crash";
import type { Figure, Suite } from "../figure.ts";

const KILLS = Number(process.env.KILLS ?? 500);
const BATCH_KILLS = Number(process.env.BATCH_KILLS ?? 250);
/** What follows `ralph run`, such as --parallel or --worktree. */
const ARGS = process.env.ARGS?.split(" ") ?? [];

/** With `batches`, only the kills count that leave several branches half merged. */
async function killUntil(wanted: number, options: Omit<CrashOptions, "seed" | "kills">): Promise<Figure> {
  let [kills, jobs, faulty] = [0, 0, 0];
  for (let seed = Number(process.env.SEED ?? 100); kills < wanted; seed++) {
    // A job's long queue is gone after a few runs.
    const most = options.batches ? 8 : Math.min(wanted - kills, 40);
    const report = await crashAndResume({ ...options, seed, kills: most, keepFaulty: true });
    kills += options.batches ? report.killsInBatches : report.kills;
    jobs++;
    if (report.faults.length === 0) continue;
    faulty++;
    console.log(`${report.story}\n${report.faults.map((fault) => `FAULT (seed ${seed}): ${fault}\n`).join("")}`);
  }
  return {
    name: `jobs with a broken invariant after ${kills} kills${options.batches ? " during batches" : ""}`,
    value: faulty,
    unit: "jobs",
    baseline: { name: "all", value: jobs },
    target: { max: 0 },
  };
}

/** KILLS, BATCH_KILLS, ARGS and SEED, the first job's, can be set in the environment. A faulty job is printed, and its folder kept. */
export const suite: Suite = async function* () {
  if (KILLS > 0) yield await killUntil(KILLS, { args: ARGS, workers: ARGS.includes("--parallel") ? 3 : 1 });
  if (BATCH_KILLS > 0) yield await killUntil(BATCH_KILLS, { batches: true, args: ["--max-workers", "2"], workers: 2 });
};
