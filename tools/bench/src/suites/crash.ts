import { type CrashReport, crashAndResume } from "@ralph/testkit/crash";
import { crashWithForge } from "@ralph/testkit/forge/crash";
import { hasGitea, NO_GITEA, startGitea } from "@ralph/testkit/forge/gitea";
import type { Figure, Suite } from "../figure.ts";

const KILLS = Number(process.env.KILLS ?? 500);
/** What follows `ralph run`, such as --parallel or --worktree. */
const ARGS = process.env.ARGS?.split(" ") ?? [];
const WORKERS = ARGS.includes("--parallel") ? 3 : 1;

const FORGE_KILLS = Number(process.env.FORGE_KILLS ?? 100);

/** Runs jobs until the kills are used up. A faulty job is printed. */
async function countFaulty(
  mostKills: number,
  what: string,
  runJob: (job: { seed: number; kills: number }) => Promise<CrashReport>,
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

/** KILLS, FORGE_KILLS, ARGS and SEED, the first job's, can be set in the environment. */
export const suite: Suite = async function* () {
  if (KILLS > 0)
    yield await countFaulty(KILLS, "jobs", (job) =>
      crashAndResume({ ...job, keepFaulty: true, args: ARGS, workers: WORKERS }),
    );
  if (!hasGitea) return console.log(`  Skipped the jobs on a forge: ${NO_GITEA}`);
  const gitea = await startGitea();
  try {
    yield await countFaulty(FORGE_KILLS, "jobs on a forge that loses replies,", (job) => crashWithForge(gitea, job));
  } finally {
    await gitea.stop();
  }
};
