import { join } from "node:path";
import { isGenerated } from "@ralph/core/scanner/file-role";
import { readBytes, statsOf } from "@ralph/core/system/files";
import { git, splitNul } from "@ralph/core/system/git";
import { commitWorkingTree } from "@ralph/core/system/git-snapshot";
import { isLockFile } from "../git/changed-files.ts";
import type { Change } from "./pipeline.ts";

/** With more, the command would not fit. No reader gets that far anyway. */
const MOST_PATH_ARGUMENTS = 500;
const MOST_LISTED = 100;

/** A change for a reader who may not get to its end: the test side first, and what tools wrote as one line each. */
export async function reviewDiff(
  { checkout: { dir }, base, paths, head }: Change,
  testSide: readonly string[],
): Promise<string> {
  if (paths.length === 0) return "";
  const snapshot = head ?? (await commitWorkingTree(dir, { message: "For review", paths }));
  const diff = async (options: string[], only: readonly string[]): Promise<string> => {
    const args = ["diff", "--no-color", "--no-ext-diff", ...options, base, snapshot, "--"];
    return only.length > 0 ? git(dir, [...args, ...only.slice(0, MOST_PATH_ARGUMENTS)]) : "";
  };
  const startOf = (path: string): string =>
    statsOf(join(dir, path))?.isFile() ? readBytes(join(dir, path), 0, 300).toString() : "";
  const tests = paths.filter((path) => testSide.includes(path));
  const others = paths.filter((path) => !testSide.includes(path));
  const byTools = new Set(
    others.filter((path) => isLockFile(path) || path.endsWith(".map") || isGenerated(path, startOf(path))),
  );

  const [ofTests, ofCode, sizes] = await Promise.all([
    diff([], tests),
    diff(
      [],
      others.filter((path) => !byTools.has(path)),
    ),
    diff(["--numstat", "-z", "--no-renames"], [...tests, ...others].slice(0, MOST_LISTED)),
  ]);
  const listed = splitNul(sizes).map((row) => {
    const [added, removed, path = ""] = row.split("\t");
    return {
      path,
      line: `${path} | +${added} -${removed}${byTools.has(path) ? " (lock or generated file, not shown)" : ""}`,
    };
  });
  const inOrder = [
    ...listed.filter(({ path }) => tests.includes(path)),
    ...listed.filter(({ path }) => !tests.includes(path)),
  ];
  const more = paths.length > MOST_LISTED ? [`and ${paths.length - MOST_LISTED} more files`] : [];
  return [[...inOrder.map(({ line }) => line), ...more].join("\n"), ofTests, ofCode].filter(Boolean).join("\n\n");
}
