import { readFileSync, realpathSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import type { Attempt } from "@ralph/core/state/lane";
import { insideRoot } from "@ralph/core/system/paths";
import { count, oneLine } from "@ralph/core/system/text";
import type { Task } from "@ralph/core/task-list/task";
import { writeArtifact } from "../exec/recorder.ts";
import type { OpenLane } from "../workplace/workplace.ts";

interface Citation {
  type: "file" | "command" | "test" | "url";
  reference: string;
  context: string;
  /** For a file: whether it is in the tree and has those lines. */
  valid?: boolean;
  problem?: string;
}

const MOST_CITATIONS = 50;
const LONGEST_LINE = 2000;
const LARGEST_COUNTED_BYTES = 8 * 2 ** 20;

/** What an agent cites, from its first `Evidence:` label on, or anywhere in a text that has none. */
function findCitations(text: string, dir: string): Citation[] {
  const labelAt = text.search(/(?:\*\*|^#+ |^)Evidence(?:\*\*)?(?::|$)/im);
  const found = new Map<string, Citation>();
  let fence: "shell" | "other" | null = null;
  for (const line of text.slice(Math.max(0, labelAt)).split("\n")) {
    const add = (type: Citation["type"], reference: string, check: Partial<Citation> = {}): void => {
      if (found.size < MOST_CITATIONS)
        found.set(reference, { type, reference: oneLine(reference), context: oneLine(line), ...check });
    };
    const language = line.match(/^\s*```(\w*)/)?.[1];
    if (language !== undefined) fence = fence ? null : /^(?:ba|z)?sh$|^shell$/.test(language) ? "shell" : "other";
    else if (fence === "shell" && line.trim()) add("command", line.trim());
    if (fence || language !== undefined || line.length > LONGEST_LINE || found.size >= MOST_CITATIONS) continue;

    for (const [url] of line.matchAll(/https?:\/\/[^\s)>`]+/g)) add("url", url);
    const test = line.match(/^(?:.*Evidence\W+|\W*)(\w.{2,200}?)`? - (PASS|FAIL)\b/);
    if (test) add("test", `${test[1]} - ${test[2]}`);
    for (const word of line.replace(/https?:\/\/\S+/g, "").split(/[\s`*,;()[\]"']+/)) {
      const [reference, path = "", first, last] = word.match(/^([^:]+):(\d+)(?:-(\d+)|:\d+)?/) ?? [];
      if (!reference || !/\p{L}/u.test(path)) continue;
      const problem = checkPlace(dir, path, Number(last ?? first));
      // "localhost:3000" is no citation, but "Makefile:3" is.
      if (!problem || /[./]/.test(path)) add("file", reference, problem ? { valid: false, problem } : { valid: true });
    }
  }
  return [...found.values()];
}

function checkPlace(dir: string, file: string, line: number): string | null {
  try {
    const path = realpathSync(resolve(dir, file));
    if (insideRoot(dir, path) === null) return "outside the project";
    const stats = statSync(path);
    if (!stats.isFile()) return "not a file";
    if (stats.size > LARGEST_COUNTED_BYTES) return null;
    const lines = readFileSync(path, "latin1").replace(/\n$/, "").split("\n").length;
    return line >= 1 && line <= lines ? null : `the file has ${count(lines, "line")}`;
  } catch {
    return "no such file";
  }
}

export function saveEvidence({ workspace, checkout }: OpenLane, attempt: Attempt, task: Task, finalText: string): void {
  const citations = findCitations(finalText, checkout.dir);
  if (citations.length === 0) return;
  writeArtifact(workspace.root, join("receipts", `evidence-${attempt.id}.json`), {
    attempt_id: attempt.id,
    timestamp: new Date().toISOString(),
    citation_count: citations.length,
    citations,
    metadata: { iteration: attempt.iteration, agent: attempt.agent, story_id: task.id },
  });
}
