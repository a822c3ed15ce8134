import type { Busywork } from "./finding.ts";

const KINDS = [
  ["lint", "Lint and formatting", "fix style warnings and run the formatters"],
  ["docs", "Documentation", "improve doc comments and the README"],
  ["types", "Type annotations", "add or tighten types"],
  ["todo", "TODO notes", "resolve TODO and FIXME comments"],
  ["security", "Small security fixes", "clear minor findings of security scanners"],
  ["tests", "Test coverage", "add tests for existing code"],
  ["git", "Git tidiness", "keep commits and branches neat"],
  ["refactor", "Refactoring", "clean up code that already works"],
  ["deps", "Dependency upgrades", "move to newer compatible versions"],
  ["cicd", "CI and hooks", "tune pipelines and hooks"],
] as const;

export function builtinBusywork(): Busywork[] {
  return KINDS.map(([id, name, description]) => ({ id: `busywork-${id}`, name, description, enabled: true }));
}
