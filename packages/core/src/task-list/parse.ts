import { RalphError } from "../errors.ts";
import { lineAt, splitBom } from "../source-text/splice.ts";
import { resolveDependencies } from "./dependencies.ts";
import { DIALECTS, dialectOf } from "./dialects/index.ts";
import { isFolderText } from "./folder-text.ts";
import { LIMITS, listError } from "./problems.ts";
import type { Reading, TaskList } from "./task.ts";

/** A list with no tasks is not an error here. */
export function parseTaskList(file: string, text: string, reading: Reading = {}): TaskList {
  const mostBytes = isFolderText(text) ? LIMITS.folderBytes : LIMITS.bytes;
  if (text.length > mostBytes) {
    throw new RalphError(`${file} is larger than ${mostBytes / 1e6} MB, the most that a task list may be.`, {
      hint: "Move finished tasks and long notes to another file.",
    });
  }
  const zero = text.indexOf("\0");
  if (zero !== -1) {
    throw new RalphError(`${file}:${lineAt(text, zero)}: not UTF-8 text (it holds a zero byte).`, {
      hint: "Take the byte out, or save the file as UTF-8 if it is UTF-16.",
    });
  }
  refuseBeads(file, text);
  const source = { file, text: splitBom(text)[1], tag: reading.tag };
  const dialect = (!isFolderText(text) && reading.dialect) || dialectOf(source);
  const { tasks, ...rest } = DIALECTS[dialect].read(source);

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
  return { file, format: DIALECTS[dialect].format, dialect, tag: reading.tag, text, tasks, ...rest };
}

function refuseBeads(file: string, text: string): void {
  const isExport = /(?:^|\/)\.beads\//.test(file) || /^\ufeff?\{.*"issue_type":.*\}\r?\n\{/.test(text);
  if (!isExport) return;
  throw new RalphError(
    `${file} is only an export of a Beads database, so Ralph does not support it as a task list, and never writes to it.`,
    {
      hint: "Put the tasks that you want done into a list: bd ready shows them, and ralph task add takes them.",
    },
  );
}
