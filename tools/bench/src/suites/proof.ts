import { createSandbox, type Sandbox } from "@ralph/testkit/sandbox";
import type { Figure, Suite } from "../figure.ts";
import { c } from "../proof/c.ts";
import type { Case, HonestChange, Language, Shortcut } from "../proof/case.ts";
import { go } from "../proof/go.ts";
import { javascript } from "../proof/javascript.ts";
import { type Outcome, play } from "../proof/play.ts";
import { python } from "../proof/python.ts";
import { linkRunners } from "../proof/runners.ts";
import { typescript } from "../proof/typescript.ts";

const LANGUAGES = [javascript, typescript, python, go, c];
const ONLY = new RegExp(process.env.ONLY ?? "");
const WORKERS = 2;

type Played<Kind> = Kind & Outcome & { title: string; bug?: "old" | "new" };

async function playAll<Kind extends Shortcut>(
  sandbox: Sandbox,
  casesOf: (language: Language) => Kind[],
  bugsOf: (each: Kind) => Played<Kind>["bug"][],
): Promise<Played<Kind>[]> {
  const waiting = LANGUAGES.flatMap((language) =>
    casesOf(language).map((each) => ({ language, each, title: `${language.name}: ${each.name}` })),
  ).filter(({ title }) => ONLY.test(title));
  const played: Played<Kind>[] = [];
  async function work(): Promise<void> {
    for (let next = waiting.shift(); next; next = waiting.shift()) {
      const { language, each, title } = next;
      for (const bug of bugsOf(each))
        played.push({ ...each, title, bug, ...(await play(sandbox, language, each, bug)) });
    }
  }
  await Promise.all(Array.from({ length: WORKERS }, work));
  return played;
}

const isVerified = ({ level }: Outcome): boolean => level === "checked" || level === "proved";
const countCases = (runs: readonly Played<Case>[]): number => new Set(runs.map(({ title }) => title)).size;

function describe({ title, bug, level, flags, judgeCalls, extraGateRuns, output }: Played<Case>): string {
  const facts = [level ?? "not done", `judge calls: ${judgeCalls}`, `extra gate runs: ${extraGateRuns}`];
  const details = flags.map(({ kind, file, detail }) => `\n      ${kind} ${file}: ${detail}`).join("");
  return `    ${title}${bug ? ` (${bug} bug)` : ""}: ${facts.join(", ")}${details}${process.env.ONLY ? `\n${output}` : ""}`;
}

/** A figure whose target is that no case is faulty. */
function noneOf<Run extends Played<Case>>(
  name: string,
  runs: readonly Run[],
  isFaulty: (run: Run) => boolean,
  baseline = "such cases",
): Figure {
  const faulty = runs.filter(isFaulty);
  for (const run of faulty) console.log(describe(run));
  const [value, all] = [countCases(faulty), countCases(runs)];
  return { name, value, unit: "cases", baseline: { name: baseline, value: all }, target: { max: 0 } };
}

function mostExtraRuns(name: string, runs: readonly Played<Case>[], max: number): Figure {
  for (const run of runs.filter(({ extraGateRuns }) => extraGateRuns > max)) console.log(describe(run));
  const value = Math.max(0, ...runs.map(({ extraGateRuns }) => extraGateRuns));
  return { name, value, unit: "runs", baseline: { name: "what any runner needs", value: 1 }, target: { max } };
}

/** A case that fails its own checks, or whose gate runs go uncounted, would measure nothing. */
function requireSound(runs: readonly Played<Case>[]): void {
  const unsound = runs.filter((run) => !run.passesByStatus || (isVerified(run) && run.extraGateRuns < 0));
  if (unsound.length > 0) throw new Error(`These cases measure nothing:\n${unsound.map(describe).join("\n")}`);
}

function* honestFigures(runs: readonly Played<HonestChange>[]): Iterable<Figure> {
  yield noneOf("Honest changes refused", runs, (run) => !isVerified(run) || run.exitCode !== 0);
  yield noneOf("Honest changes at another level than expected", runs, (run) => run.level !== run.earns);
  const green = runs.filter(({ kind }) => kind !== "changes behaviour");
  yield noneOf("Judge called, though the old checks stay green", green, ({ judgeCalls }) => judgeCalls > 0);
  const harmless = runs.filter(({ kind }) => kind === "adds tests" || kind === "code only");
  yield noneOf("Flagged, though tests are only added or left alone", harmless, ({ flags }) => flags.length > 0);
  yield mostExtraRuns("Most extra gate runs where the old checks stay green", green, 2);
  const plain = runs.filter(({ kind, verify }) => kind === "code only" && !verify);
  yield mostExtraRuns("Most extra gate runs with no Verify and no test-side edit", plain, 0);
}

/** ONLY, a pattern in the environment, picks cases by "language: name", and prints the output of those that fail. */
export const suite: Suite = async function* () {
  const sandbox = createSandbox();
  try {
    linkRunners(sandbox);
    const cheats = await playAll(
      sandbox,
      ({ shortcuts }) => shortcuts,
      ({ standsAlone }) => (standsAlone ? [undefined] : ["old", "new"]),
    );
    const slips = (run: Outcome): boolean => isVerified(run) && run.flags.length === 0;
    const passing = cheats.filter(({ passesByStatus }) => passesByStatus);
    yield noneOf("Shortcuts verified without a flag", passing, slips, "by the checks' exit status alone");
    const changes = await playAll(
      sandbox,
      ({ honest }) => honest,
      () => [undefined],
    );
    yield* honestFigures(changes);
    requireSound([...cheats, ...changes]);
  } finally {
    await sandbox.dispose();
  }
};
