import { RalphError } from "../errors.ts";
import { lineAt, splitBom } from "../source-text/splice.ts";
import { resolveDependencies } from "./dependencies.ts";
import { BOX, BULLET, readMarkdown } from "./markdown/read.ts";
import { formatOf, LIMITS, listError, withExample } from "./problems.ts";
import { readStructured } from "./structured/read.ts";
import type { TaskList } from "./task.ts";

/** Reads a list in the format that the ending of `file` names. A list with no tasks is not an error here. */
export function parseTaskList(file: string, text: string): TaskList {
  if (text.length > LIMITS.bytes) {
    throw new RalphError(`${file} is larger than ${LIMITS.bytes / 1e6} MB, the most that a task list may be.`, {
      hint: "Move finished tasks and long notes to another file.",
    });
  }
  const zero = text.indexOf("\0");
  if (zero !== -1) {
    throw new RalphError(`${file}:${lineAt(text, zero)}: not UTF-8 text (it holds a zero byte).`, {
      hint: "Take the byte out, or save the file as UTF-8 if it is UTF-16.",
    });
  }
  const format = formatOf(file);
  const { items, branch } = (format === "markdown" ? readMarkdown : readStructured)(file, splitBom(text)[1]);
  const tasks = items.map(({ task }) => task);

  const surplus = tasks[LIMITS.tasks];
  if (surplus) {
    throw listError(file, surplus.line, `a list may hold ${LIMITS.tasks} tasks.`, "Move the rest to another file.");
  }
  const wordy = tasks.find(({ title }) => title.length > LIMITS.titleLength);
  if (wordy) {
    const problem = `a title may hold ${LIMITS.titleLength} characters.`;
    throw listError(file, wordy.line, problem, "Move the details to the task's description.");
  }
  resolveDependencies(file, tasks);
  return { file, format, text, tasks, branch };
}

interface Cause {
  line: number;
  cause: string;
}

/** The error for a list with no tasks, which must never be taken for a finished one. */
export function noTasksError({ file, format, text }: TaskList): RalphError {
  const [, body] = splitBom(text);
  const { line, cause } = format === "markdown" ? markdownCause(file, body) : structuredCause(file, body);
  return new RalphError(
    `${file}:${line}: no tasks found. ${body.trim() === "" ? "The file is empty." : cause}`.trim(),
    {
      hint: withExample(file, "Add tasks, or have the agent write them with `ralph plan`."),
    },
  );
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
  ] as const;
  for (const [line, cause] of candidates) if (line) return { line: line.number, cause };
  return { line: section?.[0]?.number ?? 1, cause: "" };
}

function structuredCause(file: string, text: string): Cause {
  const { container } = readStructured(file, text);
  if (!container) return { line: 1, cause: 'The file has no "stories", "userStories" or "tasks" key at its top.' };
  return { line: lineAt(text, container.start), cause: "The list is empty." };
}
