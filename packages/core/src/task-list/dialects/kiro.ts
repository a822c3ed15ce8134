import type { Dialect } from "../dialect.ts";
import type { MarkdownList } from "../markdown/read.ts";
import { PLAIN } from "../markdown/read.ts";
import type { Task } from "../task.ts";
import { checkboxDialect } from "./checklist.ts";

const numberOf = ({ title }: Task): string | undefined => /^\d+(?:\.\d+)*(?=\.? )/.exec(title)?.[0];

/** Kiro may write "2. Storage" and "2.1 Add the table" at one level. With no text of its own, the first is only their heading. */
function waitForSubtasks({ items }: MarkdownList): void {
  for (const [index, { task, body }] of items.entries()) {
    const number = body.length === 0 && numberOf(task);
    for (let next = index + 1; number; next++) {
      const child = items[next]?.task;
      if (!child || !numberOf(child)?.startsWith(`${number}.`)) break;
      if (child.status !== "deferred") task.dependsOn.push(child.id);
    }
  }
}

/** To Kiro, `[-]` is the task that is under way. */
export const kiro: Dialect = checkboxDialect(
  ({ file, text }) => /(?:^|\/)\.kiro\//.test(file) || /^[ \t]*- (?:\[.\]\\?\* \d|_Requirements: \d)/m.test(text),
  { marks: { ...PLAIN.marks, blocked: "!" }, ticksSubtasks: true, refine: waitForSubtasks },
);
