import { RalphError } from "../errors.ts";
import { lineAt, splitBom } from "../source-text/splice.ts";
import type { Line } from "./markdown/lines.ts";
import { BOX, BULLET, readMarkdown } from "./markdown/read.ts";
import { withExample } from "./problems.ts";
import { readStructured } from "./structured/read.ts";
import type { TaskList, TaskListFormat } from "./task.ts";

interface Cause {
  line: number;
  cause: string;
  /** The file may hold tasks, in some other form. */
  isForeign: boolean;
}

/** The error for a list with no tasks, which must never be taken for a finished one. */
export function noTasksError({ file, format, text }: TaskList): RalphError {
  const [, body] = splitBom(text);
  const { line, cause } = causeOf(file, format, body);
  return new RalphError(
    `${file}:${line}: no tasks found. ${body.trim() === "" ? "The file is empty." : cause}`.trim(),
    {
      hint: withExample(file, "Add tasks, or have the agent write them with `ralph plan`."),
    },
  );
}

/** Refuses a file that has no task, and yet is no empty list: it holds something that Ralph cannot read. */
export function requireKnownFormat(list: TaskList): TaskList {
  const [, body] = splitBom(list.text);
  if (list.dialect === "tracker") return list;
  if (list.tasks.length === 0 && body.trim() !== "" && causeOf(list.file, list.format, body).isForeign)
    throw noTasksError(list);
  return list;
}

function causeOf(file: string, format: TaskListFormat, text: string): Cause {
  if (format !== "markdown") return structuredCause(file, text, format);
  if (/\.(?:md|markdown|mdx|txt)$|(?:^|\/)[^.]*$/i.test(file)) return markdownCause(file, text);
  return { line: 1, cause: "Its ending names no format that Ralph knows: Markdown, JSON or YAML.", isForeign: true };
}

function markdownCause(file: string, text: string): Cause {
  const { lines, section } = readMarkdown(file, text);
  const prose = (section ?? lines).filter(({ kind }) => kind === "text");
  const outside = lines.find((line) => line.kind === "text" && BOX.test(line.text) && !line.text.endsWith("]"));
  const emoji = prose.find((line) => /^[✅☑✔✓☐☒⬜🔲❌⏳🚧]/u.test(line.text.replace(BULLET, "")));
  const bareBox = prose.find((line) => /^[>|]?[ -]*\[[ xX]\]/.test(line.text));
  const bullet = prose.find((line) => BULLET.test(line.text));
  const fenced = (section ?? lines).find((line) => line.kind === "fence" && /\[[ xX]\] /.test(line.text));
  const candidates = [
    [emoji, "Emoji marks are not checkboxes: write `- [ ]` and `- [x]`."],
    [outside, `This checkbox is outside "## Tasks" (line ${section?.[0]?.number}), and only that section counts.`],
    [bareBox, "A task's line starts with a bullet and a box, and has a title: `- [ ] Title`."],
    [bullet, "A list item needs a checkbox to be a task: `- [ ] Title`."],
    [fenced, "Checkboxes in a code fence do not count."],
    [prose.find((line) => line.text.startsWith("|")), "The rows of a table are no tasks: write `- [ ] Title`."],
    [prose.find((line) => /^#{2,} .*\d/.test(line.text)), "A heading is a task only in the form `### Task 1: Title`."],
  ] as const;
  // Ralph's own list may describe the project in bullets before it has any task.
  const isForeign = (line: Line): boolean => !file.startsWith(".ralph/") || line === emoji || line === bareBox;
  for (const [line, cause] of candidates) if (line) return { line: line.number, cause, isForeign: isForeign(line) };
  return { line: section?.[0]?.number ?? 1, cause: "", isForeign: false };
}

function structuredCause(file: string, text: string, format: TaskListFormat): Cause {
  const { root, container } = readStructured(file, text, { format });
  if (container || /"tasks"\s*:\s*\[\s*\]/.test(text))
    return { line: lineAt(text, container?.start ?? 0), cause: "The list is empty.", isForeign: false };
  const isForeign =
    root?.kind === "map" &&
    root.entries.some(({ key }) => !/^(?:version|metadata|branch\w*|project|description|\$schema)$/i.test(key));
  return { line: 1, cause: 'The file has no "stories", "userStories" or "tasks" key at its top.', isForeign };
}
