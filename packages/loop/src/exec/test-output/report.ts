import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileStamp, isFile, namesIn, statsOf } from "@ralph/core/system/files";
import { failedTestsIn } from "../excerpt.ts";
import { addCounts, countsIn, type TestCounts } from "./runners.ts";

/** What a command says of the tests that it ran. */
export interface TestReport {
  /** Null where it gave no totals. */
  counts: TestCounts | null;
  /** The names of those that failed, as far as it gave them. */
  failures: string[];
}

/** Where runners are usually told to write JUnit and TAP files. */
const REPORT_FOLDERS = [
  ...["", "reports", "test-results", "test-reports", "results", "build", "out", "coverage"],
  ...["target/surefire-reports", "target/failsafe-reports", "build/test-results/test", "build/reports"],
];
const IS_REPORT = /\.(?:xml|tap)$/;
const LARGEST_REPORT_BYTES = 32 * 2 ** 20;

/** Call before a command runs, and the result after. A report counts only if that run wrote it. */
export function watchReports(
  dir: string,
  command: string,
  configured: readonly string[],
): (output: string) => Promise<TestReport> {
  function reportFiles(): string[] {
    const top = new Set(["", ...namesIn(dir)]);
    const usual = REPORT_FOLDERS.filter((folder) => top.has(folder.split("/")[0] ?? ""));
    const named = command.split(/[\s=>"']+/).filter((word) => IS_REPORT.test(word));
    const places = [...usual, ...named, ...configured].map((place) => resolve(dir, place));
    const inFolder = (folder: string): string[] =>
      namesIn(folder).flatMap((name) => (IS_REPORT.test(name) ? join(folder, name) : []));
    return [...new Set(places.flatMap((place) => (isFile(place) ? place : inFolder(place))))];
  }
  const stamps = new Map(reportFiles().map((path) => [path, fileStamp(path)]));

  return async (output) => {
    const written = reportFiles()
      .filter((path) => isFile(path) && fileStamp(path) !== stamps.get(path))
      .filter((path) => (statsOf(path)?.size ?? 0) <= LARGEST_REPORT_BYTES);
    const reports = await Promise.all(written.map((path) => readReport(readFileSync(path, "utf8"))));
    const counts = addCounts(reports.map((report) => report.counts));
    return counts ? { counts, failures: reports.flatMap(({ failures }) => failures) } : readReport(output);
  };
}

async function readReport(text: string): Promise<TestReport> {
  const junitAt = text.search(/^\s*(?:<\?xml[^>]*>)?<testsuites?[\s>]/m);
  if (junitAt >= 0) return (await import("./junit.ts")).readJunit(text.slice(junitAt));
  return { counts: countsIn(text), failures: failedTestsIn(text) };
}
