import { setTimeout as sleep } from "node:timers/promises";
import { GITHUB_TOKEN, hostBeside, startGithub } from "@ralph/testkit/forge/github";
import { createSandbox } from "@ralph/testkit/sandbox";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import type { Suite } from "../figure.ts";

const REQUESTS = Number(process.env.REQUESTS ?? 20);
const HOURLY_LIMIT = 5000;
/** An hour's polls at the default pace. What a poll reads goes by their number, so they can follow each other faster. */
const POLLS = 60;
const SETTLING_POLLS = 12;

/** Counts every call of an idle watch. The emulator sends no ETag; on GitHub, a call whose answer is unchanged is free. */
export const suite: Suite = async function* () {
  const [sandbox, github] = [createSandbox(), await startGithub()];
  try {
    const project = scriptedLoop(sandbox, {
      tasks: null,
      config: "[sandbox]\nenabled = false\n[forge]\npoll_seconds = 0.2",
    });
    for (let number = 1; number <= REQUESTS; number++)
      await github.owner("POST /issues", { title: `Task ${number}`, labels: ["ralph"] });
    const args = ["run", "--issues", "ralph", "--pr", "--watch", ...hostBeside(github, project)];
    const loop = project.start(args, { env: { GH_TOKEN: GITHUB_TOKEN } });
    const { calls } = github.relay;
    async function until(isReached: () => boolean): Promise<void> {
      for (; !isReached(); await sleep(20)) if (loop.child.exitCode !== null) throw new Error(loop.output());
    }

    /** The calls of one of the two pollers, over a number of its own polls. */
    async function callsOf(list: string, isIts: (path: string) => boolean, from: number): Promise<number> {
      const starts = (): number[] =>
        calls.flatMap(({ path }, index) => (index >= from && path.includes(list) ? index : []));
      await until(() => starts().length > SETTLING_POLLS + POLLS);
      return calls.slice(starts()[SETTLING_POLLS], starts()[SETTLING_POLLS + POLLS]).filter(({ path }) => isIts(path))
        .length;
    }

    await until(() => loop.output().includes("Waiting: "));
    const open = (await github.owner("GET /pulls?per_page=100")).length;
    // Issues have the lower numbers, and pull requests share the route for comments with them.
    const isAboutIssues = (path: string): boolean =>
      /\/issues\?|graphql/.test(path) || Number(/\/issues\/(\d+)/.exec(path)?.[1]) <= REQUESTS;
    const counts = await Promise.all([
      callsOf("/issues?", isAboutIssues, calls.length),
      callsOf("/pulls?state=open", (path) => !isAboutIssues(path), calls.length),
    ]);
    yield {
      name: `an idle watch with ${open} open pull requests`,
      value: counts[0] + counts[1],
      unit: "calls an hour",
      baseline: { name: "GitHub's limit", value: HOURLY_LIMIT },
      target: { maxRatio: 0.1 },
    };
  } finally {
    await sandbox.dispose();
    await github.stop();
  }
};
