import type { Task } from "../task.ts";
import type { Line } from "./lines.ts";
import { headingLevel } from "./sections.ts";

/** A heading with the prose below it, and whose tasks stand there or under its subheadings. */
interface Passage {
  level: number;
  lines: Line[];
  holds: "own" | "others" | "none";
}

/** The text outside the tasks, less that under other tasks' headings. */
export function proseAround(
  text: string,
  lines: readonly Line[],
  items: readonly { head: Line; body: Line[] }[],
  task: Task,
): string {
  const heads = new Set(items.map(({ head }) => head));
  const ofTasks = new Set(items.flatMap(({ head, body }) => [head, ...body]));

  const root: Passage = { level: 0, lines: [], holds: "none" };
  const [parts, open] = [[root], [root]];
  for (const line of lines) {
    const level = ofTasks.has(line) ? 0 : headingLevel(line);
    if (level > 0) {
      while ((open.at(-1)?.level ?? 0) >= level) open.pop();
      open.push({ level, lines: [], holds: "none" });
      parts.push(open.at(-1) as Passage);
    }
    if (heads.has(line))
      for (const part of open) if (part.holds !== "own") part.holds = line.number === task.line ? "own" : "others";
    if (!ofTasks.has(line) && line.kind !== "comment") open.at(-1)?.lines.push(line);
  }
  const shown = parts.filter(({ holds }) => holds !== "others");
  const saysSomething = shown
    .flatMap((part) => part.lines)
    .some((line) => !/^#+\s*(?:tasks|project|plan|todo)$/i.test(line.text));
  const written = (part: Passage): string =>
    part.lines.map(({ start, end, indent }) => " ".repeat(indent) + text.slice(start, end)).join("\n");
  return saysSomething ? shown.map(written).filter(Boolean).join("\n\n") : "";
}
