import { writeFileSync } from "node:fs";
import { createLoop, createProject } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";
import { habitsOf, SAVED } from "./ways-to-save.ts";

const TOTAL = "Show the café's total 合計";

const LISTS = {
  "PRD.md": `## Tasks

- [x] Add the cart
- [ ] ${TOTAL}
  - An empty cart shows 0
  - Verify: \`test -f total\`
  - Depends on: 1
`,
  "prd.json": `{
  "stories": [
    { "id": "1", "title": "Add the cart", "passes": true },
    {
      "id": "2",
      "title": "${TOTAL}",
      "acceptance": ["An empty cart shows 0"],
      "verify": ["test -f total"],
      "depends_on": ["1"],
      "passes": false
    }
  ]
}
`,
  "tasks.yaml": `tasks:
  - id: 1
    title: Add the cart
    completed: true
  - id: 2
    title: ${TOTAL}
    acceptance:
      - An empty cart shows 0
    verify: [test -f total]
    depends_on: [1]
    completed: false
`,
};

const TASKS = [
  { id: "1", title: "Add the cart", status: "done" },
  {
    id: "2",
    title: TOTAL,
    status: "open",
    criteria: ["An empty cart shows 0"],
    verify: ["test -f total"],
    depends_on: ["1"],
  },
];

const bullets = (bullet) => (text) => text.replace(/^( *)- /gm, `$1${bullet} `);
const tabs = (text) => text.replace(/^(?: {2})+/gm, (indent) => "\t".repeat(indent.length / 2));
const upperKeys = (text) => text.replace(/\w+(?="?:)/g, (key) => key.toUpperCase());

const TYPED = {
  "PRD.md": {
    "with stars": bullets("*"),
    "with a word processor's dashes": bullets("–"),
    "with numbers": (text) => text.replace("- [x]", "1. [x]").replace("- [ ]", "2) [ ]"),
    "with tabs": tabs,
    "in capitals": (text) => text.replace(/Tasks|\[x\]|Verify|Depends on/g, (word) => word.toUpperCase()),
    "on a CJK keyboard": (text) =>
      bullets("・")(text)
        .replace("[x]", "[ｘ]")
        .replace("[ ]", "[\u3000]")
        .replace(/^ {2}/gm, "\u3000\u3000")
        .replace(/: /g, "："),
    "below front matter and a title": (text) => `---\ntitle: Shop\n---\n\nShop\n====\n\n- [ ] Not a task\n\n${text}`,
  },
  "prd.json": {
    "with tabs": tabs,
    "in capitals": upperKeys,
    "below a comment, with last commas": (text) => `// Shop\n${text.replace("false", "false,")}`,
  },
  "tasks.yaml": {
    "in capitals": (text) => upperKeys(text).replace("true", "Yes"),
    "below a title": (text) => `# Shop\n---\n${text}`,
  },
};

describe.for(Object.entries(LISTS))("%s", ([file, clean]) => {
  test.for([...SAVED, ...Object.entries(TYPED[file])])("saved %s is read and edited", async ([, save]) => {
    const saved = save(clean);
    const project = createProject({ [file]: saved });

    expect(await project.json(["task", "list"])).toMatchObject(TASKS);
    await project.ralph(["task", "add", "Überweisung 支払い", "--depends-on", "2"]);
    await project.ralph(["task", "done", "2"]);

    expect(await project.json(["task", "list"])).toMatchObject([
      TASKS[0],
      { ...TASKS[1], status: "done" },
      { title: "Überweisung 支払い", status: "open", depends_on: ["2"] },
    ]);
    expect(habitsOf(project.read(file))).toEqual(habitsOf(saved));
  });

  test.for([
    ["UTF-16", Buffer.from(`\ufeff${clean}`, "utf16le")],
    ["Latin-1", Buffer.from(clean.replace(" 合計", ""), "latin1")],
  ])("saved as %s is refused with its line", async ([, bytes]) => {
    const project = createProject();
    writeFileSync(project.path(file), bytes);

    const { code, stderr } = await project.ralph(["task", "add", "More"]);

    expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(/:\d+: not UTF-8 text/) });
    expect(project.read(file)).toBe(bytes.toString());
  });
});

test("a run that git's autocrlf gave a CRLF list changes only its ticks", async () => {
  const list = "\ufeff# Plan\r\n\r\n* [ ] Café\r\n\t* Verify: test -f Café.txt\r\n* [ ] 合計\r\n";
  const project = createLoop({ tasks: list.replaceAll("\r", "") });
  project.git("config", "core.autocrlf", "true");
  project.write({ ".ralph/PRD.md": list });
  project.git("add", "-A");

  const { code, all } = await project.ralph(["run", "--parallel"]);

  expect(code, all).toBe(0);
  expect(project.read(".ralph/PRD.md")).toBe(list.replaceAll("[ ]", "[x]"));
  expect(project.git("show", "HEAD:.ralph/PRD.md")).toBe(list.replaceAll("[ ]", "[x]").replaceAll("\r", "").trimEnd());
});

test.for([
  ["tasks.yaml", LISTS["tasks.yaml"].replace(/^ {4}/gm, "\t"), /tasks.yaml:3: .*Tabs/],
  ["prd.json", `\`\`\`json\n${LISTS["prd.json"]}\`\`\`\n`, /prd.json:1: .*code fence/],
  ["prd.json", LISTS["prd.json"].replace('"Add the cart"', "“Add the cart”"), /prd.json:3: .*curly quotes/],
  ["prd.json", `Shop plan\n${LISTS["prd.json"]}`, /prd.json:1: not valid JSON/],
])("a %s that cannot be read names the cause (%#)", async ([file, text, cause]) => {
  const { code, stderr } = await createProject({ [file]: text }).ralph(["status"]);

  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(cause) });
});
