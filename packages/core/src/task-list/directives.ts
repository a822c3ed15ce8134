import { nameIn } from "./choice.ts";
import { readCommands, withoutCodeMarks } from "./commands.ts";
import type { Part, Task } from "./task.ts";

/** Where a task with no priority stands: after the numbered ones, and before "low". */
export const DEFAULT_PRIORITY = 10_000;

const PRIORITY_WORDS = new Map([
  ["critical", 0],
  ["urgent", 0],
  ["high", 1],
  ["medium", DEFAULT_PRIORITY],
  ["normal", DEFAULT_PRIORITY],
  ["low", 2 * DEFAULT_PRIORITY],
]);

/** "2", "P2" or "high" as a number; null for anything else. */
export function parsePriority(text: string): number | null {
  const word = text.trim().toLowerCase();
  const digits = /^p?(-?\d{1,9}(?:\.\d{1,9})?)(?:$|\s)/.exec(word)?.[1];
  return digits ? Number(digits) : (PRIORITY_WORDS.get(word) ?? null);
}

/** The number, or the word where the number stands only for that word. */
export function spellPriority(priority: number): string | number {
  return priority === PRIORITY_WORDS.get("low") ? "low" : priority;
}

/** A task that has nothing but its title so far. Its `dependsOn` will hold references as they were written. */
export function draftTask(id: string, title: string, line: number): Task {
  return {
    id,
    title,
    status: "open",
    description: "",
    criteria: [],
    verify: [],
    dependsOn: [],
    priority: null,
    group: null,
    checkpoint: /^[^\p{L}\d]{0,8}checkpoint[*_ ]{0,3}:/iu.test(title),
    blockedReason: null,
    line,
  };
}

export type DirectiveName = "verify" | "depends" | "priority" | "group" | "model" | "agent";

export interface Directive {
  name: DirectiveName;
  value: string;
}

const DIRECTIVE = /^([*_]{0,2})(verify|depends[ _-]?on|priority|group|model|agent)(?:\1 ?[:：]| ?[:：]\1)/i;
const BARE_DEPENDS = /^depends on ((?:tasks? )?#?\d[\d ,#]*)\.?$/i;

/** Reads `Verify: npm test`, `**Depends on:** 2` and their like. */
export function parseDirective(text: string): Directive | null {
  const match = DIRECTIVE.exec(text);
  if (!match) {
    const value = BARE_DEPENDS.exec(text)?.[1];
    return value ? { name: "depends", value } : null;
  }
  const word = (match[2] ?? "").toLowerCase();
  const name = word.startsWith("depends") ? "depends" : (word as DirectiveName);
  const written = text.slice(match[0].length).trim();
  const value = name === "model" || name === "agent" ? nameIn(name, written) : written;
  return value === undefined ? null : { name, value };
}

/** Gives the task what a directive says. False means that the line says more, and so is a criterion. */
export function applyDirective(task: Task, { name, value }: Directive): boolean {
  if (value === "") return true;
  switch (name) {
    case "depends":
      task.dependsOn.push(value);
      return true;
    case "group":
      task.group = groupName(value);
      return true;
    case "model":
    case "agent":
      task[name] = value;
      return true;
    case "priority": {
      const priority = parsePriority(withoutCodeMarks(value));
      task.priority = priority ?? task.priority;
      return priority !== null;
    }
    case "verify": {
      const { commands, complete } = readCommands(value);
      for (const command of commands) task.verify.push(command);
      return complete;
    }
  }
}

/** Gives the task a criterion, or what the text directs. */
export function addCriterion(task: Task, text: string): void {
  const directive = parseDirective(text);
  if (!directive || !applyDirective(task, directive)) task.criteria.push(text);
}

export function groupName(text: string): string | null {
  const name = withoutCodeMarks(text);
  return name === "" || name.toLowerCase() === "default" ? null : name;
}

export const partOf = ({ name }: Directive): Part => (name === "depends" ? "dependsOn" : name);
