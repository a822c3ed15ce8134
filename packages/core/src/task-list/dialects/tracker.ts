// Ralph's copy of a tracker's tasks. Each is a line with a box, then a line of JSON, so no text can pass for a task.
import { RalphError } from "../../errors.ts";
import { isFields, parseJson } from "../../system/fields.ts";
import { readChoice } from "../choice.ts";
import type { Dialect } from "../dialect.ts";
import { draftTask } from "../directives.ts";
import { listError } from "../problems.ts";
import type { Task, TaskStatus } from "../task.ts";
import { labelOfList } from "../tracker-file.ts";

export type TrackerTask = Pick<
  Task,
  | "id"
  | "title"
  | "status"
  | "description"
  | "criteria"
  | "verify"
  | "dependsOn"
  | "priority"
  | "blockedReason"
  | "model"
  | "agent"
>;

const HEADER = "# Tasks from the tracker\n\nRalph rewrites this file. Only the tick on the task in hand counts.\n\n";
const MARKS: Record<TaskStatus, string> = { open: " ", done: "x", blocked: "-", deferred: "~" };

function linesOf(task: TrackerTask): string {
  const { id, title, status, description, criteria, verify, dependsOn, priority, blockedReason, model, agent } = task;
  const details = { id, description, criteria, verify, dependsOn, priority, blockedReason, model, agent };
  return `- [${MARKS[status]}] ${title}\n  ${JSON.stringify(details)}\n`;
}

/** Each title must be one line. */
export const writeTrackerList = (tasks: readonly TrackerTask[]): string => HEADER + tasks.map(linesOf).join("");

function readTasks(file: string, text: string): Task[] {
  const lines = text.split(/\r?\n/);
  return lines.flatMap((line, index) => {
    const [, mark, title = ""] = /^- \[(.)\] (.*)$/s.exec(line) ?? [];
    if (!mark) return [];
    const details = parseJson(lines[index + 1] ?? "");
    if (!isFields(details) || typeof details.id !== "string")
      throw listError(
        file,
        index + 1,
        "this task is not from the tracker.",
        "Delete the file: the next run writes it anew.",
      );
    const texts = (value: unknown): string[] => (Array.isArray(value) ? value.map(String) : []);
    const status = (Object.keys(MARKS) as TaskStatus[]).find((each) => MARKS[each] === mark.toLowerCase()) ?? "open";
    return {
      ...draftTask(details.id, title, index + 1),
      status,
      description: String(details.description ?? ""),
      criteria: texts(details.criteria),
      verify: texts(details.verify),
      dependsOn: texts(details.dependsOn),
      priority: typeof details.priority === "number" ? details.priority : null,
      blockedReason: typeof details.blockedReason === "string" ? details.blockedReason : null,
      ...readChoice((part) => String(details[part] ?? "")),
    };
  });
}

function refuse(): never {
  throw new RalphError("These tasks come from a tracker, and are changed there.", {
    hint: "Edit the issue. For a list of the project's own, add --prd-file.",
  });
}

export const tracker: Dialect = {
  // Its tasks have ids of their own.
  format: "json",
  recognises: ({ file }) => labelOfList(file) !== null,
  read: ({ file, text }) => ({ tasks: readTasks(file, text), branch: null }),
  editor: ({ file, text }) => ({
    setStatus: (index, status, reason) =>
      writeTrackerList(
        readTasks(file, text).map((task, at) =>
          at === index ? { ...task, status, blockedReason: reason ?? null } : task,
        ),
      ),
    add: refuse,
    remove: refuse,
    setPart: refuse,
  }),
  introduction: () => "",
  howToTick: "change its `[ ]` to `[x]`",
  howToWrite: "",
};
