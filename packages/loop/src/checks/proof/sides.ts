import { basename } from "node:path";
import type { Config } from "@ralph/core/config/schema";
import picomatch from "picomatch";
import { type ChangedFile, type Edits, isBlankEdit, readChangedFiles } from "../../git/changed-files.ts";
import type { Checkout } from "../../git/checkout.ts";
import { AS_BEFORE, type StandIns } from "../../git/swap.ts";
import { reachOf } from "./commands-run.ts";
import { conventionalSide, type Side } from "./conventions.ts";
import { mixOf } from "./mixed-files.ts";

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

/** As in .gitignore, a pattern with no slash matches at any depth, and a folder stands for all that is in it. */
function matcherOf(globs: readonly string[]): (path: string) => boolean {
  const patterns = globs
    .map((glob) => glob.replace(/\/$/, ""))
    .map((glob) => (glob.includes("/") ? glob.replace(/^\.?\//, "") : `**/${glob}`))
    .flatMap((glob) => [glob, `${glob}/**`]);
  return patterns.length > 0 ? picomatch(patterns, { dot: true }) : () => false;
}

/** `commands` are the checks whose scripts count as test side. */
export async function splitChange(
  checkout: Checkout,
  edits: Edits,
  commands: readonly string[],
  config: Config["proof"],
): Promise<Sides> {
  const files = await readChangedFiles(checkout, edits);
  const { scripts, packageScripts } = reachOf(checkout.dir, commands);
  const [isSetAsCode, isSetAsTest] = [matcherOf(config.code), matcherOf(config.tests)];
  function sideOf(path: string): Side {
    if (isSetAsCode(path)) return "code";
    const side = conventionalSide(path);
    return side === "code" && (isSetAsTest(path) || scripts.has(path)) ? "test" : side;
  }
  const sourceNames = files.flatMap(({ path, state }) =>
    state !== "changed" && sideOf(path) === "code" ? stemOf(path) : [],
  );

  const oldChecks = new Map<string, string | typeof AS_BEFORE>();
  const oldCode = new Map<string, string | typeof AS_BEFORE>();
  const sides: Sides = { files, testSide: [], codeSide: [], oldChecks, oldCode };
  for (const file of files.filter((each) => !isBlankEdit(each))) {
    const { path, state, text } = file;
    const side = sideOf(path);
    const isWhole = side === "test" || isSetAsCode(path) || isSetAsTest(path) || state !== "changed" || !text;
    const mix = isWhole ? null : mixOf(path, text, { packageScripts, sourceNames });
    if (!mix) {
      if (side === "code") sides.codeSide.push(file);
      else sides.testSide.push({ ...file, side });
      (side === "code" ? oldCode : oldChecks).set(path, AS_BEFORE);
      continue;
    }
    const after = mix({ checks: "after", code: "after" });
    const [withOldChecks, withOldCode] = [
      mix({ checks: "before", code: "after" }),
      mix({ checks: "after", code: "before" }),
    ];
    if (withOldChecks !== after) {
      sides.testSide.push({ ...file, side: side === "code" ? "test" : side, text: { before: withOldChecks, after } });
      oldChecks.set(path, withOldCode === after ? AS_BEFORE : withOldChecks);
    }
    if (withOldCode !== after) {
      sides.codeSide.push({ ...file, text: { before: withOldCode, after } });
      oldCode.set(path, withOldChecks === after ? AS_BEFORE : withOldCode);
    }
  }
  return sides;
}
