import { readFileSync } from "node:fs";
import { join } from "node:path";
import { lineEnding, splitBom } from "../source-text/splice.ts";
import { writeAtomic } from "../system/atomic-write.ts";
import { unlessMissing } from "../system/errno.ts";
import { readTextIfPresent } from "../system/files.ts";
import { commonGitDir } from "../system/git-dirs.ts";
import { resolveWorkspace } from "../workspace.ts";

const HEADER = "# What Ralph writes as it runs. It adds missing lines here, and keeps yours.";

const RUN_ARTIFACTS = [
  "/state.json*",
  "/logs/",
  "/receipts/",
  "/context/",
  "/attempts/",
  "/snapshots/",
  "/worktrees/",
  "/archive/",
  "/diagnostics/",
  "/live/",
  "/loop.lock",
  "/loops.json",
  "/merge-queue.jsonl",
  "/history.jsonl",
  "/events*.jsonl",
  "/current-*",
  "/stop-requested",
  "*.lockdir*",
  "*.lock",
  "*.corrupt-*",
  "/agent/*",
  "!/agent/memories.md",
];

/**
 * Has git ignore the run artifacts, through .ralph/.gitignore. Writes only where a line is missing.
 * A .gitignore that the user began may be tracked, so what it lacks goes to git's own list of exclusions.
 */
export function ensureRalphGitignore(root: string): void {
  const path = join(root, ".ralph", ".gitignore");
  const text = readTextIfPresent(path);
  const gitDir = text === null || text.includes(HEADER) ? null : resolveWorkspace(root).gitDir;
  if (gitDir) {
    const fromRoot = RUN_ARTIFACTS.map((line) =>
      line.replace(/^(!?)(\/?)/, (_, not, top) => `${not}/.ralph/${top ? "" : "**/"}`),
    );
    addMissingLines(join(commonGitDir(gitDir), "info", "exclude"), fromRoot);
  } else addMissingLines(path, RUN_ARTIFACTS);
}

function addMissingLines(path: string, patterns: readonly string[]): void {
  const [bom, text] = splitBom(unlessMissing(() => readFileSync(path, "utf8")) ?? "");
  const present = new Set(text.split("\n").map((line) => line.trim()));
  const missing = patterns.filter((pattern) => !present.has(pattern));
  if (missing.length === 0) return;
  const eol = lineEnding(text);
  // The last matching line wins, so ours go first and the user's `!logs/` still holds.
  const rest = text.startsWith(HEADER) ? text.slice(HEADER.length + eol.length) : text && eol + text;
  writeAtomic(path, bom + [HEADER, ...missing, rest].join(eol));
}
