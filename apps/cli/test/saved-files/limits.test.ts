import { truncateSync } from "node:fs";
import { createLoop } from "@ralph/testkit/project";
import { expect, test } from "vitest";

const LIST = ["task", "list", "--prd-file"];
const MEMORIES = ".ralph/agent/memories.md";
const GUIDANCE = ".claude/ralph-config.json";
const PERMISSIONS = ".ralph/permissions.json";
const TEMPLATE = ".ralph/templates/page.json";

const READERS = [
  ["PRD.md", [...LIST, "PRD.md"], 2],
  ["prd.json", [...LIST, "prd.json"], 2],
  ["tasks.yaml", [...LIST, "tasks.yaml"], 2],
  ["ralph.toml", ["config"], 1],
  ["ralph.yml", ["config"], 1],
  [PERMISSIONS, ["run"], 1],
  [TEMPLATE, ["task", "templates"], 1],
  [GUIDANCE, ["forbid", "list"], 10],
  [MEMORIES, ["tools", "memory", "add", "More"], 10],
];

async function refusal(project, args) {
  const { code, stderr } = await project.ralph(args);
  expect(code, stderr).toBe(1);
  return stderr;
}

test.for(READERS)("a %s of 8 GB is refused unread", async ([file, args, megabytes]) => {
  const project = createLoop();
  project.write({ [file]: "" });
  truncateSync(project.path(file), 8e9);

  expect(await refusal(project, args)).toContain(`${file} is larger than ${megabytes} MB`);
});

test.for(READERS.filter(([file]) => !file.endsWith(".md")))(
  "a %s nested without end is refused",
  async ([file, args]) => {
    const project = createLoop();
    const value = `${"[".repeat(50_000)}${"]".repeat(50_000)}`;
    project.write({ [file]: file.endsWith(".toml") ? `a = ${value}` : `{ "a": ${value} }` });

    expect(await refusal(project, args)).toMatch(/:1: .*nested/);
  },
);

const template = (fields) => ({ name: "page", title_template: "Page", acceptance_criteria: [], ...fields });

test.for([
  [PERMISSIONS, { permissions: [{ pattern: "[".repeat(100_000) }] }, /pattern must be at most 1000 characters/],
  [TEMPLATE, template({ acceptance_criteria: ["{a}".repeat(100_000)] }), /must be at most 10000 characters/],
  [TEMPLATE, template({ priority: { toString: 1 } }), /priority must be/],
  [GUIDANCE, { version: { toString: 1 } }, /is not a Ralph guidance file/],
])("a %s with an absurd value is refused (%#)", async ([file, content, message]) => {
  const project = createLoop();
  project.write({ [file]: JSON.stringify(content) });

  expect(await refusal(project, READERS.find(([name]) => name === file)[1])).toMatch(message);
});

test("a pattern past the limit is not added to the permissions", async () => {
  const project = createLoop();

  expect(await refusal(project, ["forbid", "--path", "a".repeat(1001)])).toContain("at most 1000 characters");
  expect(project.exists(PERMISSIONS)).toBe(false);
});
