import { RalphError } from "../errors.ts";
import type { TaskListFormat } from "./task.ts";

export const LIMITS = { bytes: 2_000_000, folderBytes: 20_000_000, tasks: 10_000, titleLength: 10_000 } as const;

const EXAMPLES: Record<TaskListFormat, string> = {
  markdown: `## Tasks
- [ ] Add the cart model
  - Verify: npm test
- [ ] Show the cart's total
  - Depends on: 1`,
  json: `{ "stories": [
  { "id": "1", "title": "Add the cart model", "verify": ["npm test"], "passes": false },
  { "id": "2", "title": "Show the cart's total", "depends_on": ["1"], "passes": false }
] }`,
  yaml: `tasks:
  - id: 1
    title: Add the cart model
    verify: [npm test]
  - id: 2
    title: Show the cart's total
    depends_on: [1]`,
};

export function formatOf(file: string): TaskListFormat {
  if (/\.jsonc?$/i.test(file)) return "json";
  return /\.ya?ml$/i.test(file) ? "yaml" : "markdown";
}

/** `remedy`, then a valid list in the format of `file`. */
export function withExample(file: string, remedy: string): string {
  return `${remedy} A valid list:\n\n${EXAMPLES[formatOf(file)].replace(/^/gm, "  ")}`;
}

export function listError(file: string, line: number, problem: string, remedy: string): RalphError {
  return new RalphError(`${file}:${line}: ${problem}`, { hint: withExample(file, remedy) });
}
