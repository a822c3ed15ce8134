import { type CrashReport, crashAndResume } from "@ralph/testkit/crash";
import { crashWithForge } from "@ralph/testkit/forge/crash";
import { hasGitea, NO_GITEA, startGitea } from "@ralph/testkit/forge/gitea";
import type { Figure, Suite } from "../figure.ts";

const KILLS = Number(process.env.KILLS ?? 500);
const BATCH_KILLS = Number(process.env.BATCH_KILLS ?? 250);
/** What follows `ralph run`, such as --parallel or --worktree. */
const ARGS = process.env.ARGS?.split(" ") ?? [];

const FORGE_KILLS = Number(process.env.FORGE_KILLS ?? 100);

/** Runs jobs until the kills are used up. A faulty job is printed. */
async function countFaulty(
  mostKills: number,
  what: string,
  runJob: (job: { seed: number; kills: number }) => Promise<Pick<CrashReport, "kills" | "faults" | "story">>,
): Promise<Figure> {
  let [kills, jobs, faulty] = [0, 0, 0];
  for (let seed = Number(process.env.SEED ?? 100); kills < mostKills; seed++) {
    const report = await runJob({ seed, kills: Math.min(mostKills - kills, 40) });
    kills += report.kills;
    jobs++;
    if (report.faults.length === 0) continue;
    faulty++;
    console.log(`${report.story}\n${report.faults.map((fault) => `FAULT (seed ${seed}): ${fault}\n`).join("")}`);
  }
  return {
    name: `${what} with a broken invariant after ${kills} kills`,
    value: faulty,
    unit: "jobs",
    baseline: { name: "all", value: jobs },
    target: { max: 0 },
  };
}

/** KILLS, BATCH_KILLS, FORGE_KILLS, ARGS and SEED, the first job's, can be set in the environment. */
export const suite: Suite = async function* () {
  if (KILLS > 0)
    yield await countFaulty(KILLS, "jobs", (job) =>
      crashAndResume({ ...job, keepFaulty: true, args: ARGS, workers: ARGS.includes("--parallel") ? 3 : 1 }),
    );
  if (BATCH_KILLS > 0)
    yield await countFaulty(BATCH_KILLS, "jobs with batches", async ({ seed }) => {
      // A job's long queue is gone after a few runs, and only the kills count that leave several branches half merged.
      const report = await crashAndResume({
        seed,
        kills: 8,
        keepFaulty: true,
        batches: true,
        args: ["--max-workers", "2"],
        workers: 2,
      });
      return { ...report, kills: report.killsInBatches };
    });
  if (!hasGitea) return console.log(`  Skipped the jobs on a forge: ${NO_GITEA}`);
  const gitea = await startGitea();
  try {
    yield await countFaulty(FORGE_KILLS, "jobs on a forge that loses replies,", (job) => crashWithForge(gitea, job));
  } finally {
    await gitea.stop();
  }
};
