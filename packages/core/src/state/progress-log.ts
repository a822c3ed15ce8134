import { appendFileSync, existsSync } from "node:fs";
import { resolve } from "node:path";
import type { Config } from "../config/schema.ts";
import { writeAtomic } from "../system/atomic-write.ts";
import { readBytes } from "../system/files.ts";
import { oneLine, plainText } from "../system/text.ts";
import type { Task } from "../task-list/task.ts";
import type { Workspace } from "../workspace.ts";

/** Adds to the progress log what became of a task, and below that the words that the next agent should read. */
export function appendProgress(
  { workspace, config }: { workspace: Workspace; config: Config },
  task: Pick<Task, "id" | "title">,
  what: string,
  words = "",
): void {
  const path = resolve(workspace.root, config.files.progress);
  if (!existsSync(path)) writeAtomic(path, "");
  const end = readBytes(path, -2, 2).toString();
  const eol = end === "\r\n" ? end : "\n";
  const lines = [
    `- Task ${oneLine(task.id)} (${oneLine(task.title, 80)}): ${oneLine(what, 300)}`,
    ...(plainText(words).match(/.*\S/g) ?? []).map((line) => `  ${line}`),
  ];
  appendFileSync(path, `${end === "" || end.endsWith("\n") ? "" : eol}${lines.join(eol)}${eol}`);
}
