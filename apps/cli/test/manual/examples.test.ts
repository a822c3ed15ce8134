import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { until, useSandbox } from "@ralph/testkit/project";
import { type LoopProject, scriptedLoop } from "@ralph/testkit/scripted-loop";
import { expect, test } from "vitest";
import { addPrograms } from "../sandbox/confined.ts";
import { examplesOf, PAGES } from "./pages.ts";
import { leaveTaskForReview, SHOP, startWaitingLoop } from "./shop.ts";

/** Lines that call ralph here. Others install things, or work on another machine. */
const CALLS_RALPH = /^(?:\w+=\S+ |echo .* \| )?ralph /;
/** These need a person, an account, a forge, a server, a VM or an open port. Their flags are checked with the rest of the page. */
const CANNOT_RUN = /--interactive|demo .*--agent|monitor .*--(?:host|config)|run .*--(?:pr|issues)\b(?!-)|--fleet/;
const NEEDS_A_LOOP = /ralph (?:emit|loops (?:stop|logs))/;
const SERVES = /ralph monitor(?!.*--check)|--monitor/;
const FOLLOWS = /loops logs .*(?:-f|--follow)/;

// The tutorial has a project and a test of its own.
const examples = PAGES.filter((page) => page !== "docs/tutorial.md").flatMap((page) =>
  examplesOf(page)
    .map((lines) => lines.filter((line) => CALLS_RALPH.test(line) && !CANNOT_RUN.test(line)))
    .flatMap((lines) => (lines.length > 0 ? { page, first: lines[0], lines } : [])),
);

async function type(shop: LoopProject, others: LoopProject[], line: string): Promise<void> {
  if (line.includes("loops attach")) await leaveTaskForReview(shop);
  if (line.includes("ralph answer"))
    shop.write({ ".ralph/PRD.md": "- [x] Cart\n- [x] Total\n- [-] Pay\n- [-] Receipt\n" });
  const loops = await Promise.all((NEEDS_A_LOOP.test(line) ? [shop, ...others] : []).map(startWaitingLoop));
  const endLoops = () => Promise.all(loops.map(({ child, finished }) => [child.kill(), finished][1]));

  const command = line.replace(/ +#.*/, "").replace(/^ralph monitor.*/, "$& --port 0");
  const env = { npm_config_update_notifier: "false" };
  const typed = shop.spawn(["bash", "-o", "pipefail", "-c", command], { env });
  const hasSaid = (words: RegExp) => until(() => words.test(typed.output()) || typed.child.exitCode !== null);
  if (SERVES.test(line)) await hasSaid(/Ctrl-C/).then(() => typed.child.kill("SIGINT"));
  if (line.includes("--watch ")) await hasSaid(/Waiting/).then(() => shop.ralph(["loops", "stop"]));
  if (FOLLOWS.test(line)) await hasSaid(/\n/).then(endLoops);
  const { code, all } = await typed.finished;
  // A run that leaves its branches unmerged has not finished its tasks.
  expect(code, `${line}\n${all}`).toBe(line.includes("--no-auto-merge") ? 1 : 0);

  await endLoops();
  if (line.includes("--detach")) await until(async () => (await shop.json(["status"])).running.length === 0);
}

test("the manual has examples to run", () => {
  expect(examples.length).toBeGreaterThan(8);
});

test.for(examples)("$page: $first, and what follows it", async ({ lines }, context) => {
  const sandbox = useSandbox();
  symlinkSync(RALPH_BIN, join(sandbox.bin, "ralph"));
  const isConfined = lines.some((line) => line.includes("--sandbox"));
  const config = `${SHOP.config ?? ""}${isConfined ? '\n[sandbox]\nwrite = ["../records-shop"]' : ""}`;
  const shop = scriptedLoop(sandbox, { ...SHOP, config });
  if (isConfined) addPrograms(context, shop, "bwrap");
  const names = new Set(lines.flatMap((line) => /--project (?!shop)(\w+)/.exec(line)?.[1] ?? []));
  const others = [...names].map((name) => scriptedLoop(sandbox, { ...SHOP, name }));
  for (const project of names.size > 0 ? [shop, ...others] : []) await project.ralph(["projects", "add"]);

  for (const line of lines) await type(shop, others, line);
});
