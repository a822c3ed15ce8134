import { basename, dirname } from "node:path";
import type { Config } from "@ralph/core/config/schema";
import { type ChangedFile, type Edits, isBlankEdit, readChangedFiles, removedLines } from "../../git/changed-files.ts";
import type { Checkout } from "../../git/checkout.ts";
import { AS_BEFORE, type StandIns } from "../../git/swap.ts";
import { matcherOf } from "../globs.ts";
import { type Reach, reachOf } from "./commands-run.ts";
import { conventionalSide, isProgram, type Side } from "./conventions.ts";
import { type Mix, mixOf } from "./mixed-files.ts";

/** Of a mixed file, `text` shows the edits to its checks alone. */
export interface TestSideFile extends ChangedFile {
  side: Exclude<Side, "code">;
}

/** A change, split into what checks and what is checked. */
export interface Sides {
  files: ChangedFile[];
  testSide: TestSideFile[];
  codeSide: ChangedFile[];
  /** What gives the old checks on the new code. */
  oldChecks: StandIns;
  /** What gives the new checks on the old code. */
  oldCode: StandIns;
}

export const stemOf = (path: string): string => basename(path).replace(/(?<=.)\..*/, "");

/** `commands` are the checks whose scripts count as test side. */
export async function splitChange(
  checkout: Checkout,
  edits: Edits,
  commands: readonly string[],
  config: Config["proof"],
): Promise<Sides> {
  return splitFiles(await readChangedFiles(checkout, edits), reachOf(checkout.dir, commands), config);
}

export function splitFiles(files: ChangedFile[], reach: Reach, config: Pick<Config["proof"], "code" | "tests">): Sides {
  const scripts = new Set(reach.scripts);
  const [isSetAsCode, isSetAsTest] = [matcherOf(config.code), matcherOf(config.tests)];
  function sideOf(path: string): Side {
    if (isSetAsCode(path)) return "code";
    const side = conventionalSide(path);
    return side === "code" && (isSetAsTest(path) || scripts.has(path)) ? "test" : side;
  }
  const sourceNames = files.flatMap(({ path, state }) =>
    state !== "changed" && sideOf(path) === "code" ? stemOf(path) : [],
  );
  function mixFor({ path, state, text }: ChangedFile): Mix | null {
    if (!text || sideOf(path) === "test" || isSetAsCode(path) || isSetAsTest(path)) return null;
    // The build of a new folder runs only where an old file names it, and that decides.
    const isPart = state !== "changed" && BUILD_PART.test(path) && conventionalSide(`${dirname(path)}/file`) === "code";
    return isPart ? ({ code }) => text[code] : mixOf(path, text, { ...reach, sourceNames });
  }

  // White space can be the very thing that a snapshot checks.
  const matters = (file: ChangedFile): boolean =>
    !isBlankEdit(file) || (sideOf(file.path) === "test" && !isProgram(file.path));
  const split = (): Part[] => files.filter(matters).flatMap((file) => partsOf(file, sideOf(file.path), mixFor(file)));
  let parts = split();
  // A script that is gone cannot be reached from a command, but the check that ran it has lost its name.
  const lostLines = parts.flatMap(({ file, side }) =>
    side === "setup" || scripts.has(file.path) ? removedLines(file) : [],
  );
  const gone = files.filter(
    ({ path, state }) => state === "deleted" && SCRIPT.test(path) && lostLines.some((line) => line.includes(path)),
  );
  for (const { path } of gone) scripts.add(path);
  if (gone.length > 0) parts = split();

  const [code, tests] = [parts.filter(({ side }) => side === "code"), parts.filter(({ side }) => side !== "code")];
  const standIns = (side: Part[]): StandIns => new Map(side.map(({ file, standIn }) => [file.path, standIn]));
  return {
    files,
    testSide: parts.flatMap(({ file, side }) => (side === "code" ? [] : { ...file, side })),
    codeSide: code.map(({ file }) => file),
    oldChecks: standIns(tests),
    oldCode: standIns(code),
  };
}

const BUILD_PART = /\/(?:CMakeLists\.txt|meson\.build|pom\.xml|build\.gradle(?:\.kts)?|Makefile\.am)$/;
const SCRIPT = /\.(?:ba)?sh$|(?:^|\/)(?:scripts?|tools|ci)\//;

/** One side's edits to a file, and what stands in for the file to undo them. */
interface Part {
  file: ChangedFile;
  side: Side;
  standIn: string | typeof AS_BEFORE;
}

function partsOf(file: ChangedFile, side: Side, mix: Mix | null): Part[] {
  if (!mix) return [{ file, side, standIn: AS_BEFORE }];
  const after = mix({ checks: "after", code: "after" });
  const undone: [Side, string][] = [
    [side === "code" ? "test" : side, mix({ checks: "before", code: "after" })],
    ["code", mix({ checks: "after", code: "before" })],
  ];
  const edited = undone.filter(([, before]) => before !== after);
  const parts = edited.map(
    ([side, before]): Part => ({
      file: { ...file, text: { before, after } },
      side,
      standIn: edited.length > 1 ? before : AS_BEFORE,
    }),
  );
  // Half of a deleted file is of no use, so it comes back whole, with its checks if it had any.
  return file.state === "deleted" ? parts.slice(0, 1).map((part) => ({ ...part, standIn: AS_BEFORE })) : parts;
}
