import { statSync } from "node:fs";
import { unlessMissing } from "@ralph/core/system/errno";
import { readBytes } from "@ralph/core/system/files";
import type { Task } from "@ralph/core/task-list/task";
import { fromGist } from "../exec/excerpt.ts";
import { firstBytes, lastBytes } from "../exec/output-tail.ts";

type End = "start" | "end";

export const section = (title: string, body: string): string => (body.trim() ? `## ${title}\n\n${body.trim()}` : "");

export const joinParts = (parts: readonly string[]): string => parts.filter(Boolean).join("\n\n");

export const bullets = (items: readonly string[]): string => items.map((item) => `- ${item}`).join("\n");

/** Fenced so that nothing in the text can close the fence. */
export function fenced(text: string): string {
  const fence = "`".repeat((text.match(/`{3,}/g) ?? []).reduce((longest, run) => Math.max(longest, run.length + 1), 3));
  return text.trim() ? `${fence}\n${text.trimEnd()}\n${fence}` : "";
}

function cut(bytes: Buffer, size: number, budget: number, keep: End, rest: string): string {
  if (size <= budget) return new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
  const note = `[Cut: only the ${keep === "start" ? "first" : "last"} ${budget} of ${size} bytes are shown.${rest && ` The rest is in ${rest}.`}]`;
  return keep === "start"
    ? `${firstBytes(bytes, budget)}\n${note}`
    : `${note}\n${lastBytes(bytes, budget).replace(/^.{0,300}\n(?=.)/, "")}`;
}

/** `text` within `budget` bytes, saying so where it was cut. `rest` is where the whole can be read. */
export function within(text: string, budget: number, keep: End, rest = ""): string {
  const bytes = Buffer.from(text);
  return cut(bytes, bytes.length, budget, keep, rest);
}

/** A failed check's output within `budget` bytes: its end, and its fault too where that came earlier. */
export function faultWithin(output: string, budget: number): string {
  const [fault, end] = [fromGist(output), within(output, budget, "end")];
  if (end.includes(fault.split("\n")[0] ?? "")) return end;
  const half = Math.floor(budget / 2);
  return `[Cut: this starts at the first fault.]\n${firstBytes(Buffer.from(fault), half)}\n${within(output, half, "end")}`;
}

/** The same as `within` for a file, of which only what fits is read. "" where there is none. */
export function fileWithin(path: string, name: string, budget: number, keep: End): string {
  const stats = unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
  if (!stats?.isFile() || stats.size === 0) return "";
  return cut(readBytes(path, keep === "start" ? 0 : -(budget + 1), budget + 1), stats.size, budget, keep, name);
}

export function describeTask(task: Task): string {
  const list = (title: string, items: readonly string[]): string =>
    items.length > 0 ? `${title}\n${bullets(items)}` : "";
  const commands = task.verify.map((command) => `\`${command}\``);
  const lists = [list("Acceptance criteria:", task.criteria), list("These commands must pass:", commands)];
  // Its author may have meant such a line for the agent, as in "Model: invoice".
  const choice = [task.model && `Model: ${task.model}`, task.agent && `Agent: ${task.agent}`].filter(Boolean);
  return joinParts([`Task ${task.id}: ${task.title}`, task.description, choice.join("\n"), ...lists]);
}

/** What a task asks for, less what may change with its place in the list. */
export const wordingOf = ({ title, description, criteria }: Task): string =>
  joinParts([title, description, bullets(criteria)]);
