import { crashAndResume } from "@ralph/testkit/crash";
import type { Suite } from "../figure.ts";

const KILLS = Number(process.env.KILLS ?? 500);
/** What follows `ralph run`, such as --parallel or --worktree. */
const ARGS = process.env.ARGS?.split(" ") ?? [];
const WORKERS = ARGS.includes("--parallel") ? 3 : 1;

/** KILLS, ARGS and SEED, the first job's, can be set in the environment. A faulty job is printed, and its folder kept. */
export const suite: Suite = async function* () {
  let [kills, jobs, faulty] = [0, 0, 0];
  for (let seed = Number(process.env.SEED ?? 100); kills < KILLS; seed++) {
    const report = await crashAndResume({
      seed,
      kills: Math.min(KILLS - kills, 40),
      keepFaulty: true,
      args: ARGS,
      workers: WORKERS,
    });
    kills += report.kills;
    jobs++;
    if (report.faults.length === 0) continue;
    faulty++;
    console.log(`${report.story}\n${report.faults.map((fault) => `FAULT (seed ${seed}): ${fault}\n`).join("")}`);
  }
  yield {
    name: `jobs with a broken invariant after ${kills} kills`,
    value: faulty,
    unit: "jobs",
    baseline: { name: "all", value: jobs },
    target: { max: 0 },
  };
};
