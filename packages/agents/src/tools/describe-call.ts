import { listSome, oneLine } from "@ralph/core/system/text";
import { asFields, asList, asText, type Fields } from "../fields.ts";
import { filePathOf, type ToolKind, toolKind } from "./tool-kinds.ts";

const DETAIL_LENGTH = 100;

const NEEDS_TIDYING = /[^ -~]|^ | $| {2}/;

function detailOf(value: unknown): string {
  const text = asText(value);
  return text.length <= DETAIL_LENGTH && !NEEDS_TIDYING.test(text) ? text : oneLine(text, DETAIL_LENGTH);
}

const phrase = (verb: string, detail: unknown, otherwise: string): string => `${verb} ${detailOf(detail) || otherwise}`;

function labelled(label: string, detail: unknown): string {
  const line = detailOf(detail);
  return line ? `${label}: ${line}` : label;
}

function fileName(input: Fields): string {
  const path = filePathOf(input);
  return path.slice(path.lastIndexOf("/", path.length - 2) + 1);
}

function describePatch(input: Fields): string {
  const changes = asList(input.changes).map(asFields);
  const all = (kind: string): boolean => changes.length > 0 && changes.every((change) => change.kind === kind);
  const verb = all("add") ? "Creating" : all("delete") ? "Deleting" : "Editing";
  return phrase(verb, listSome(changes.map(fileName), 3), "files");
}

function describePlan(input: Fields): string {
  const steps = asList(input.todos ?? input.items).map(asFields);
  if (steps.length === 0) return labelled("Updating its plan", input.subject);
  const done = steps.filter((step) => step.completed === true || step.status === "completed");
  return `Updating its plan (${done.length} of ${steps.length} done)`;
}

/** The host alone: the rest of an address may hold a password or a token. */
const hostIn = (text: string): string | undefined =>
  /https?:\/\/(?:[^\s/]*@)?([^\s/?#]+)/i.exec(text.slice(0, 2000))?.[1];

const DESCRIPTIONS: Record<ToolKind, (input: Fields) => string> = {
  read: (input) => phrase("Reading", fileName(input), "files"),
  edit: (input) => phrase("Editing", fileName(input), "a file"),
  write: (input) => phrase("Writing", fileName(input), "a file"),
  patch: describePatch,
  shell: (input) => phrase("Running", input.command, "a command"),
  list: (input) => phrase("Listing", fileName(input), "a folder"),
  glob: (input) => phrase("Finding", input.pattern, "files"),
  grep: (input) => phrase("Searching for", input.pattern, "text"),
  fetch: (input) => phrase("Fetching", hostIn(asText(input.url ?? input.prompt)), "a page"),
  webSearch: (input) => labelled("Searching the web", input.query),
  subagent: (input) => labelled("Starting a sub-agent", input.description ?? input.prompt),
  waitForSubagent: () => "Waiting for a sub-agent",
  plan: describePlan,
  skill: (input) => labelled("Using a skill", input.skill ?? input.name),
};

/** One plain line for a tool call of any agent: "Editing cart.ts", "Running npm test". */
export function describeCall(name: string, input: Fields): string {
  const kind = toolKind(name);
  if (kind) return DESCRIPTIONS[kind](input);
  const mcp = /^mcp__(.{1,80}?)__(.+)/.exec(name);
  const firstText = Object.values(input).find((value) => typeof value === "string");
  return labelled(phrase("Using", mcp ? `${mcp[2]} (${mcp[1]})` : name, "a tool"), firstText);
}
