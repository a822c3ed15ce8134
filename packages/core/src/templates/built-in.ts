import { parsePriority } from "../task-list/directives.ts";
import type { Template } from "./template.ts";

function template(name: string, prefix: string, priority: string, description: string, criteria: string[]): Template {
  const titleTemplate = `${prefix}{title}`;
  return {
    name,
    description,
    titleTemplate,
    criteria,
    priority: parsePriority(priority),
    variables: ["title"],
    file: null,
  };
}

export const BUILT_IN_TEMPLATES: readonly Template[] = [
  template("bug-fix", "Fix: ", "high", "Fix a bug at its cause, with a test", [
    "A new test fails without the fix and passes with it",
    "The cause is fixed, wherever else it occurs too",
  ]),
  template("hotfix", "Fix: ", "high", "The smallest change that stops an urgent fault", [
    "The fault no longer occurs",
    "Nothing changes that the fix does not need",
  ]),
  template("feature", "", "", "New behaviour, with tests and docs", [
    "It works from end to end, as a user would reach it",
    "Tests cover the usual case and bad input",
    "The docs describe it",
  ]),
  template("refactor", "Refactor: ", "low", "Better structure, the same behaviour", [
    "Behaviour is unchanged, and no test's expectation is edited",
    "The code that it replaces is gone",
  ]),
  template("docs", "Document: ", "low", "Write or correct documentation", [
    "It agrees with what the code does today",
    "Each example was run",
  ]),
  template("exploration", "Explore: ", "low", "Answer a question before anything is built", [
    "The findings and a recommendation are in a file in the repository",
    "Product code is unchanged",
  ]),
];
