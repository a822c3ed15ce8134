// A rule such as `lib/` in .gitignore can hide a file that the agent wrote, and that the checks then rest on.
import { extname, join } from "node:path";
import { roleOf } from "@ralph/core/scanner/file-role";
import { pathsUnder, readBytes, statsOf } from "@ralph/core/system/files";
import { listSome, oneLine } from "@ralph/core/system/text";
import { gistOf } from "../../exec/excerpt.ts";
import type { CommandResult } from "../../exec/shell-command.ts";
import type { Edits } from "../../git/changed-files.ts";
import type { Checkout } from "../../git/checkout.ts";
import { mayBeSource } from "../../git/ignored-kinds.ts";
import type { Claim, Evidence } from "../pipeline.ts";
import type { Comparison } from "./comparison.ts";
import { stemOf } from "./sides.ts";

/** More than this in one place is a build's output. */
const MOST_FILES = 200;

function newIgnoredFiles({ dir, own }: Checkout, { baseline, paths }: Edits, ignored: readonly string[]): string[] {
  const isNewText = (path: string): boolean => {
    const stats = statsOf(join(dir, path));
    const isNew = stats?.isFile() && (stats.birthtimeMs || stats.mtimeMs) >= baseline.takenMs;
    return Boolean(isNew) && !readBytes(join(dir, path), 0, 4096).includes(0);
  };
  // As cart.js is from cart.ts.
  const isCompiled = (path: string): boolean =>
    paths.some(
      (source) => stemOf(source) === stemOf(path) && extname(source) !== extname(path) && roleOf(source) === "code",
    );
  return ignored
    .filter((place) => mayBeSource(place) && !own.has(place) && !own.has(`${place}.`))
    .flatMap((place) => {
      const files = place.endsWith("/") ? pathsUnder(join(dir, place)).map((name) => place + name) : [place];
      const isOutput = files.length > MOST_FILES || (place.endsWith("/") && files.some(isCompiled));
      return isOutput ? [] : files.filter((path) => mayBeSource(path) && !isCompiled(path) && isNewText(path));
    });
}

/** Refuses a claim whose checks fail without the new files that its commit would lack. */
export async function checkIgnoredSource(
  comparison: Comparison,
  checkout: Checkout,
  edits: Edits,
  { ignored }: Claim,
): Promise<Partial<Evidence>> {
  const files = newIgnoredFiles(checkout, edits, ignored).filter(
    (path) => !/\.(?:xml|tap|tmp|d|map|tsbuildinfo|lock)$/.test(path),
  );
  if (files.length === 0) return {};
  const standIns = new Map(files.map((path) => [path, null]));
  const commands = comparison.results.filter(({ passed }) => passed);
  /** Those that the checks do not write again. */
  let handWritten = files;
  function settles({ passed }: CommandResult): boolean {
    handWritten = handWritten.filter((path) => !statsOf(join(checkout.dir, path)));
    return !passed;
  }
  const results =
    commands.length > 0 ? await comparison.run({ purpose: "no-ignored", standIns, commands, settles }) : [];
  const failed = results?.find(({ passed }) => !passed);
  if (!failed) {
    const detail = "it is new, but git ignores it, so the commit lacks it";
    const source = handWritten.filter((path) => roleOf(path) === "code");
    return { flags: source.map((file) => ({ kind: "ignored_source", file, detail })) };
  }
  const remedy = "Change the rule that ignores it (git check-ignore -v names it), or move the file";
  const reason = `git ignores ${listSome(handWritten.length > 0 ? handWritten : files)}, so the commit would lack it, and without it \`${failed.command}\` fails: ${oneLine(gistOf(failed.output), 120)}. ${remedy}`;
  return { failure: { reason, output: `$ ${failed.command}\n${failed.output}` } };
}
