import { clip, oneLine, plainText } from "@ralph/core/system/text";
import { addCriterion, draftTask, parseDirective, parsePriority } from "@ralph/core/task-list/directives";
import type { Wording } from "./tracker.ts";

const LONGEST_TITLE = 250;
const LONGEST_BODY = 65_536;

const ITEM = /^\s*(?:[-*+]|\d+[.)])\s+(?:\[([ xX])\]\s+)?(.*)$/;
const REFERENCE = /(?:[\w.-]+\/[\w.-]+)?#\d+/g;
const NAMES_BLOCKERS = /^[*_]{0,2}(?:depends[ _-]?on|blocked[ _-]?by)\b/i;
const IS_REFERENCE = /^(?:[\w.-]+\/[\w.-]+)?#\d+(?:\s|$)/;

/** Whoever approves an issue reads its page, which shows neither comments nor these characters. */
const asShown = (text: string): string =>
  plainText(text)
    .replace(/[\u{e0000}-\u{e007f}]/gu, "")
    .replace(/(^ *(`{3,}|~{3,})[\s\S]*?^ *\2|`[^`\n]+`)|<!--[\s\S]*?(?:-->|(?![\s\S]))/gm, "$1");

/** "P1", "priority: high" and "priority/low"; the most urgent counts. */
function priorityIn(labels: readonly string[]): number | null {
  const words = labels.flatMap(
    (label) =>
      /^(?:prio(?:rity)?[\s:/_-]+(.+)|(p\d|urgent|critical)\b.*|(\w+)[ -]priority)$/i.exec(label)?.slice(1) ?? [],
  );
  const numbers = words.flatMap((word) => (word ? (parsePriority(word) ?? []) : []));
  return numbers.length > 0 ? Math.min(...numbers) : null;
}

/** An issue as a task, and the issues that its text says must come first, as "#3" or "owner/name#3". */
export function readWording(
  title: string,
  body: string,
  labels: readonly string[] = [],
): Wording & { after: string[] } {
  const task = draftTask("", oneLine(asShown(title), LONGEST_TITLE) || "No title", 0);
  const prose: string[] = [];
  const after: string[] = [];
  let fence = "";
  let isUnderCriteria = false;
  for (const line of asShown(clip(body, LONGEST_BODY)).split("\n")) {
    const marks = /^\s*(`{3,}|~{3,})/.exec(line)?.[1];
    const isCode = fence !== "" || marks !== undefined;
    if (marks) fence = fence === "" ? marks : marks.startsWith(fence) ? "" : fence;
    const [, box, item] = ITEM.exec(line) ?? [];
    const text = (item ?? line).trim();
    if (!isCode && item === undefined && text)
      isUnderCriteria = /^[#*_\s]*(?:acceptance|criteria|done when)/i.test(text);
    const references =
      NAMES_BLOCKERS.test(text) || (box === " " && IS_REFERENCE.test(text)) ? text.match(REFERENCE) : null;
    const directive = parseDirective(text)?.name;
    if (isCode || (item === undefined && /^(?: {4}|\t)/.test(line))) prose.push(line);
    else if (references)
      after.push(...(box ? references.slice(0, IS_REFERENCE.test(text) ? 1 : undefined) : references));
    else if (directive && directive !== "depends" && directive !== "group") addCriterion(task, text);
    else if (text && (box || (item && isUnderCriteria))) task.criteria.push(text);
    else prose.push(line);
  }
  const { criteria, verify, model, agent } = task;
  const priority = priorityIn(labels) ?? task.priority;
  return { title: task.title, description: prose.join("\n").trim(), criteria, verify, priority, model, agent, after };
}
