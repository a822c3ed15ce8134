import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@ralph/testkit/project";
import { requireSamples } from "@ralph/testkit/requirements";
import { expect, test } from "vitest";
import { addTask } from "../task-list/edit.ts";
import { parseTaskList } from "../task-list/parse.ts";
import type { Template } from "./template.ts";
import { fillTemplate, listTemplates } from "./templates.ts";

const folder = (files: Record<string, string>) =>
  createProject(Object.fromEntries(Object.entries(files).map(([name, text]) => [`.ralph/templates/${name}`, text])), {
    git: false,
  });
const template = (fields: object) =>
  JSON.stringify({ name: "own", title_template: "{title}", acceptance_criteria: [], ...fields });
const own = (text: string) => listTemplates(folder({ "a.json": text }).root).find(({ file }) => file) as Template;

test("each built-in template makes a task in each format", () => {
  const templates = listTemplates(folder({}).root);
  expect(templates.map(({ name }) => name)).toEqual([
    "bug-fix",
    "docs",
    "exploration",
    "feature",
    "hotfix",
    "refactor",
  ]);
  for (const file of ["PRD.md", "prd.json", "tasks.yaml"]) {
    for (const task of templates.map((each) => fillTemplate(each, { title: "the cart" }))) {
      expect(addTask(parseTaskList(file, ""), task).list.tasks).toMatchObject([task]);
    }
  }
});

test("a project's template replaces the built-in one of its name", () => {
  const { root } = folder({ "x.json": `\ufeff${template({ name: "feature", Priority: "HIGH" })}\r\n`, "notes.md": "" });
  expect(listTemplates(root).filter(({ name }) => name === "feature")).toMatchObject([
    { file: ".ralph/templates/x.json", priority: 1 },
  ]);
});

test("values go in once, and other braces stay", () => {
  const filled = fillTemplate(own(template({ acceptance_criteria: ["{a} and {b}", "Group: {a}"] })), {
    title: "{a} $&",
    a: "ui",
  });
  expect(filled).toMatchObject({ title: "{a} $&", criteria: ["ui and {b}"], group: "ui" });
});

test("a missing value is asked for", () => {
  expect(() => fillTemplate(own(template({ variables: ["route"] })), {})).toThrow(
    expect.objectContaining({ hint: "Add --title <text> --var route=<value>." }),
  );
});

test("a value stays text in a Verify command", async () => {
  const title = `it's "$(touch oops)"; \`touch oops\``;
  const criteria = [`Verify: printf '%s\\n' {title} "a {title}" 'b {title}'`];
  const [command = ""] = fillTemplate(own(template({ acceptance_criteria: criteria })), { title }).verify ?? [];
  const project = folder({});
  expect((await project.spawn(["sh", "-c", command]).finished).stdout).toBe(`${title}\na ${title}\nb ${title}\n`);
  expect(project.exists("oops")).toBe(false);
});

test.for([
  [{ "a.json": "{\n," }, "a.json:2: not valid JSON"],
  [{ "a.json": '{"name": "a"}' }, "a.json:1: title_template is missing"],
  [{ "a.json": template({ priority: "soon" }) }, 'priority must be a number, "high", "medium" or "low", not "soon"'],
  [{ "a.json": template({}), "b.json": template({}) }, 'both name the template "own"'],
] as const)("%j is an error", ([files, message]) => {
  expect(() => listTemplates(folder(files).root)).toThrow(message);
});

test("ralph-gold's template is filled", (context) => {
  const text = readFileSync(join(requireSamples(context, "gold-run"), "dot-ralph/templates/endpoint.json"), "utf8");
  expect(fillTemplate(own(text), { title: "list", route: "/notes" })).toMatchObject({
    title: "Serve /notes: list",
    priority: 1,
  });
});
