import { describe, expect, test } from "vitest";
import { introductionFor } from "./dialects/index.ts";
import { updateTask } from "./edit.ts";
import { parseTaskList } from "./parse.ts";

const LISTS = {
  "PRD.md":
    "\ufeff# Shop\r\n\r\n* [x] First\r\n* [ ] Second\r\n    Some words.\r\n    * It works\r\n      and is fast\r\n    * Verify:\r\n      ```\r\n      old\r\n      ```\r\n    * Priority: 3\r\n* [ ] Third\r\n    * Depends on: Second\r\n",
  "prd.json": JSON.stringify(
    {
      stories: [
        { id: 1, title: "First", passes: true },
        {
          id: 2,
          title: "Second",
          description: "Some words.",
          acceptance: ["It works and is fast", "Verify: `old`"],
          priority: 3,
        },
        { id: 3, title: "Third", depends_on: ["Second"] },
      ],
    },
    null,
    2,
  ),
  "tasks.yaml":
    "tasks:\n  - id: 1\n    title: First\n    completed: true\n  - id: 2\n    title: Second # mine\n    description: |\n      Some words.\n    acceptance:\n      - It works and is fast\n      - Verify: old --check\n    priority: 3\n  - id: 3\n    title: Third\n    depends_on: [Second]\n",
};

describe.for(Object.entries(LISTS))("in %s", ([file, text]) => {
  test.for([
    { title: 'A "new": title' },
    { description: "Other words.\nOn two lines." },
    { description: "" },
    { criteria: ["One", "Two"] },
    { criteria: [] },
    { verify: ["npm test", "a\nb"] },
    { verify: [] },
    { dependsOn: ["1"] },
    { priority: 1, group: "db" },
    { priority: null },
  ])("%j changes that part and no other", (changes) => {
    const list = parseTaskList(file, text);
    const withoutLines = (tasks) => tasks.map(({ line, ...task }) => task);

    const edited = updateTask(list, "2", changes);

    expect(withoutLines(edited.tasks)).toEqual(withoutLines(list.tasks.with(1, { ...list.tasks[1], ...changes })));
    expect(/(?<!\r)\n/.test(edited.text)).toBe(!text.includes("\r\n"));
  });
});

test.for([
  [
    "PRD.md",
    "# Shop\n\nMoney is in cents.\n<!-- hint -->\n## Tasks\n### Back end\nNo new packages.\n- [ ] A\n  - Mine\n### Front end\nUse grids.\n- [ ] B\n## Notes\nShip by May.\n",
    "# Shop\nMoney is in cents.\n\n## Tasks\n\n### Back end\nNo new packages.\n\n## Notes\nShip by May.",
  ],
  ["PRD.md", "# Project\n\n## Tasks\n\n- [ ] A\n", ""],
  [
    "prd.json",
    '{ "project": "Shop", "branchName": "x", "goals": ["Fast", "Small"], "stories": [{ "title": "A" }] }',
    "project: Shop\ngoals: Fast; Small",
  ],
  ["tasks.yaml", "metadata:\n  description: Sells socks\ntasks:\n  - title: A\n", "description: Sells socks"],
])("the introduction of %s is what bears on the first task: %#", ([file, text, introduction]) => {
  const list = parseTaskList(file, text);

  expect(introductionFor(list, list.tasks[0])).toBe(introduction);
});
