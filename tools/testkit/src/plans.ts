// One plan in each dialect, laid out as its tool lays it out.
import type { Files } from "./sandbox.ts";

export interface Plan {
  /** What `--prd-file` takes. */
  path: string;
  files: Files;
}

const each = (titles: string[], write: (title: string, number: number) => string): string =>
  titles.map((title, index) => write(title, index + 1)).join("");
const single = (path: string, text: string): Plan => ({ path, files: { [path]: text } });
const json = (value: object): string => `${JSON.stringify(value, null, 2)}\n`;

const backlogTask = (title: string, number: number): string => `---
id: TASK-${number}
title: ${title}
status: To Do
assignee: []
labels: []
dependencies: []
---

## Description

What ${title} is for.

## Acceptance Criteria
<!-- AC:BEGIN -->
- [ ] #1 It works
- [ ] #2 It has a test
<!-- AC:END -->
`;

const taskMasterTask = (title: string, index: number): object => ({
  id: index + 1,
  title,
  description: `What ${title} is for.`,
  details: "Keep it small.",
  testStrategy: "Run the unit tests.",
  priority: "medium",
  dependencies: [],
  status: "pending",
  subtasks: [{ id: 1, title: "Write the test", status: "pending" }],
});

export const PLANS = {
  checklist: (titles) => single("TODO.md", `# Notes\n\n${each(titles, (title) => `- [ ] ${title}\n  - It works\n`)}`),
  headings: (titles) =>
    single(
      "docs/plans/2026-05-01-notes.md",
      `# Notes\n\n**Goal:** Keep notes.\n${each(titles, (title, number) => `\n### Task ${number}: ${title}\n\n- [ ] **Step 1: Write the failing test**\n- [ ] **Step 2: Make it pass**\n`)}`,
    ),
  "spec-kit": (titles) =>
    single(
      "specs/001-notes/tasks.md",
      `# Tasks: Notes\n\n## Phase 1: Setup\n\n${each(titles, (title, number) => `- [ ] T${String(number).padStart(3, "0")} [P] ${title}\n`)}`,
    ),
  kiro: (titles) =>
    single(
      ".kiro/specs/notes/tasks.md",
      `# Implementation Plan\n${each(titles, (title, number) => `\n- [ ] ${number}. ${title}\n  - [ ] ${number}.1 Write it\n    - _Requirements: 1.1_\n  - [ ]* ${number}.2 Test it\n`)}`,
    ),
  openspec: (titles) =>
    single(
      "openspec/changes/add-notes/tasks.md",
      `## 1. Notes\n\n${each(titles, (title, number) => `- [ ] 1.${number} ${title}\n  - [ ] Test it\n`)}`,
    ),
  backlog: (titles) => ({
    path: "backlog/tasks",
    files: Object.fromEntries(
      titles.map((title, index) => [`backlog/tasks/task-${index + 1} - ${title}.md`, backlogTask(title, index + 1)]),
    ),
  }),
  "task-master": (titles) =>
    single(".taskmaster/tasks/tasks.json", json({ master: { tasks: titles.map(taskMasterTask), metadata: {} } })),
  json: (titles) =>
    single(
      "prd.json",
      json({
        userStories: titles.map((title, index) => ({
          id: `US-${index + 1}`,
          title,
          acceptanceCriteria: ["It works"],
          passes: false,
        })),
      }),
    ),
  yaml: (titles) =>
    single(
      "tasks.yaml",
      `tasks:\n${each(titles, (title, number) => `  - id: ${number}\n    title: ${title}\n    acceptance:\n      - It works\n    completed: false\n`)}`,
    ),
} satisfies Record<string, (titles: string[]) => Plan>;
