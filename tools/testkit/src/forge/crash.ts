// Takes issues to merged pull requests on a real Gitea, while Ralph is killed and replies are lost.

import type { CrashReport } from "../crash.ts";
import { runUntilKilled, seededRandom } from "../crash.ts";
import { createSandbox } from "../sandbox.ts";
import { scriptedLoop } from "../scripted-loop.ts";
import type { Gitea, Hosted } from "./gitea.ts";

type Report = Pick<CrashReport, "kills" | "faults" | "story">;

const TITLES = ["first", "second", "third"];
const ARGS = ["--issues", "ralph", "--pr"];
const CONFIG = '[sandbox]\nenabled = false\n[forge]\nmerge = "squash"\nci_start_seconds = 0\npoll_seconds = 0.2';
/** Gitea works out whether a request can be merged in the background, so a run may find that it has to wait. */
const MOST_CLEAN_RUNS = 15;

export async function crashWithForge(gitea: Gitea, { seed, kills }: { seed: number; kills: number }): Promise<Report> {
  const random = seededRandom(seed);
  const sandbox = createSandbox();
  const report: Report = { kills: 0, faults: [], story: `Seed ${seed}\n` };
  try {
    const project = scriptedLoop(sandbox, { tasks: null, config: CONFIG });
    const hosted = await gitea.host(project);
    const { owner, relay, env, label } = hosted;
    for (const title of TITLES)
      await owner("POST /issues", { title, labels: [label], body: title === "third" ? "Depends on #1" : "" });

    // Each kind of write loses its first reply, and some of the later ones.
    const written = new Set<string>();
    relay.interfere = ({ method, path }) => {
      if (method === "GET" || path.endsWith("/0") || path.endsWith("upload-pack")) return undefined;
      const kind = `${method} ${path.replace(/\d+/g, "")}`;
      const isFirst = !written.has(kind);
      written.add(kind);
      return isFirst || random() < 0.15 ? "lose_reply" : undefined;
    };
    for (let clean = 0; clean < MOST_CLEAN_RUNS; ) {
      const run = await runUntilKilled(project, ARGS, { random, env, mayKill: report.kills < kills });
      report.story += `\n---\n${run.all}`;
      if (run.signal === "SIGKILL") report.kills++;
      else if (run.code === 0) break;
      else clean++;
    }
    report.faults.push(...(await faultsOn(hosted)));
    return report;
  } finally {
    await sandbox.dispose();
  }
}

async function faultsOn({ owner }: Hosted): Promise<string[]> {
  const requests: { title: string; merged: boolean }[] = await owner("GET /pulls?state=all");
  const files: { name: string }[] = await owner("GET /contents");
  const faults: string[] = [];
  for (const [index, title] of TITLES.entries()) {
    const own = requests.filter((request) => request.title === title);
    const comments: { body: string }[] = await owner(`GET /issues/${index + 1}/comments`);
    if (own.length !== 1 || !own[0]?.merged)
      faults.push(`${title} has ${own.length} pull requests, merged: ${own.map(({ merged }) => merged)}`);
    if (comments.length !== 1 || !comments[0]?.body.includes("has done this"))
      faults.push(`${title} has the comments ${JSON.stringify(comments.map(({ body }) => body))}`);
    if ((await owner(`GET /issues/${index + 1}`)).state !== "closed") faults.push(`${title} is still open`);
    if (!files.some(({ name }) => name === `${title}.txt`)) faults.push(`main lacks the work on ${title}`);
  }
  return faults;
}
