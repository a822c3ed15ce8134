import { createLoop, createProject } from "@ralph/testkit/project";
import { describe, expect, test } from "vitest";
import { habitsOf, SAVED } from "./ways-to-save.ts";

const tabs = (text) => text.replace(/^ +/gm, "\t");
const capitals = (text) => text.replace(/\w+(?="?:| =|\]$)/gm, (key) => key.toUpperCase());
const titled = (mark) => (text) => `${mark} Réglages 設定\n\n${text}`;

const JSON_HABITS = [...SAVED, ["with tabs", tabs], ["below a title", titled("//")]];

describe.for([
  [
    ".ralph/ralph.toml",
    '[loop]\n  max_iterations = 7\n\n[gates]\n  commands = ["echo café 合計"]\n',
    [["with tabs", tabs]],
  ],
  ["ralph.yml", "event_loop:\n  max_iterations: 7\ngates:\n  commands:\n    - echo café 合計\n", []],
])("%s", ([file, clean, more]) => {
  const habits = [...SAVED, ["in capitals", capitals], ["below a title", titled("#")], ...more];
  test.for(habits)("saved %s gives its settings, also after init has added to it", async ([, save]) => {
    const saved = save(clean);
    const project = createProject({ [file]: saved });

    expect(await project.ralph(["init"])).toMatchObject({ code: 0 });

    const { stdout, stderr } = await project.ralph(["config", "--json"]);
    const values = Object.fromEntries(JSON.parse(stdout).settings.map(({ key, value }) => [key, value]));
    expect(values).toMatchObject({ "loop.max_iterations": 7, "gates.commands": ["echo café 合計"] });
    expect(stderr).toBe("");
    expect(habitsOf(project.read(file))).toEqual(habitsOf(saved));
  });
});

test.for([
  [".ralph/ralph.toml", "[loop]\nagent = “claude”\n", /ralph.toml:2: .*curly quotes/],
  [".ralph/ralph.toml", "[loop]\rmax_iterations = 7\r", /ralph.toml:1: .*CR alone/],
  [".ralph/ralph.toml", "[loop]\nmax_cost_usd = 2,5\n", /ralph.toml:2: not valid TOML/],
  ["ralph.yml", "cli:\n  backend:\u00a0codex\n", /ralph.yml:2: .*no-break space/],
  ["ralph.yml", "event_loop:\n  max_cost_usd: 2,5\n", /ralph.yml:2: .*must be a number/],
])("a %s that cannot be read names the cause (%#)", async ([file, text, cause]) => {
  const { code, stderr } = await createProject({ [file]: text }).ralph(["config"]);

  expect({ code, stderr }).toEqual({ code: 1, stderr: expect.stringMatching(cause) });
});

describe("ralph-config.json", () => {
  const FILE = ".claude/ralph-config.json";
  const CLEAN = `${JSON.stringify({ version: "3.0.0", guidance: { forbidden: ["café 合計"] } }, null, 2)}\n`;

  test.for(JSON_HABITS)("saved %s is read and added to", async ([, save]) => {
    const saved = save(CLEAN);
    const project = createProject({ [FILE]: saved });

    await project.ralph(["forbid", "Migrations"]);

    expect(await project.json(["forbid", "list"])).toEqual(["café 合計", "Migrations"]);
    expect(habitsOf(project.read(FILE))).toEqual(habitsOf(saved));
    expect(project.read(FILE).includes("// Réglages")).toBe(saved.includes("// Réglages"));
  });

  test("with a key in other letter case is refused, since other tools would not read it", async () => {
    const project = createProject({ [FILE]: CLEAN.replace("forbidden", "Forbidden") });

    expect((await project.ralph(["forbid", "list"])).stderr).toMatch(/:4: .*Did you mean "forbidden"/);
  });
});

describe("permissions.json", () => {
  const FILE = ".ralph/permissions.json";
  const rules = { enabled: true, enforcement_mode: "block", permissions: [{ pattern: "clés/*", allow_write: false }] };
  const CLEAN = `${JSON.stringify(rules, null, 2)}\n`;

  test.for([...JSON_HABITS, ["in capitals", capitals]])("saved %s is added to and enforced", async ([, save]) => {
    const saved = save(CLEAN);
    const agent = "mkdir clés 鍵; touch clés/a 鍵/b allowed";
    const project = createLoop({ agent, files: { [FILE]: saved } });

    await project.ralph(["forbid", "--path", "鍵/*"]);
    await project.ralph(["step"]);

    expect(["clés/a", "鍵/b", "allowed"].filter(project.exists)).toEqual(["allowed"]);
    expect(habitsOf(project.read(FILE))).toEqual(habitsOf(saved));
  });
});

describe("a template", () => {
  const template = { name: "page", title_template: "Página {title}", acceptance_criteria: ["{title} 表示"] };
  const CLEAN = `${JSON.stringify({ ...template, variables: ["title"] }, null, 2)}\n`;

  test.for([...JSON_HABITS, ["in capitals", (text) => text.replace(/"\w+":|\btitle\b/g, (key) => key.toUpperCase())]])(
    "saved %s gives its task",
    async ([, save]) => {
      const project = createProject({ ".ralph/templates/My Page.JSON": save(CLEAN) });

      await project.ralph(["task", "add", "-t", "page", "--title", "Cart"]);

      expect(await project.json(["task", "list"])).toMatchObject([{ title: "Página Cart", criteria: ["Cart 表示"] }]);
    },
  );
});

describe("memories.md", () => {
  const FILE = ".ralph/agent/memories.md";
  const CLEAN = `# Memories

## Fixes

### mem-1772359200-0a3f
> Démarrer la base
> 先に起動
<!-- tags: db | created: 2026-03-01 -->

### mem-1772359100-0b40
> Out of date
<!-- tags: db | created: 2026-03-01 -->
`;

  test.for([
    ...SAVED,
    ["with CR alone", (text) => text.replaceAll("\n", "\r")],
    ["with tabs", (text) => text.replace(/^> /gm, "\t>\t")],
    ["in capitals", (text) => text.replace(/Fixes|mem-\S+|tags|created/g, (word) => word.toUpperCase())],
    ["from a web page", (text) => text.replace(/^(#+|>) /gm, "$1\u00a0")],
    ["with other heading levels", (text) => text.replace(/^### /gm, "####")],
    ["below a title", (text) => `Notes on the shop\n=====\n\n${text}`],
  ])("saved %s is read and edited", async ([, save]) => {
    const saved = save(CLEAN);
    const project = createProject({ [FILE]: saved });

    await project.ralph(["tools", "memory", "add", "Nouveau 新", "--type", "fix"]);
    await project.ralph(["tools", "memory", "delete", "mem-1772359100-0b40"]);

    expect(await project.json(["tools", "memory", "list"])).toMatchObject([
      { memory_type: "fix", content: "Nouveau 新" },
      { memory_type: "fix", content: "Démarrer la base\n先に起動", tags: ["db"], created: "2026-03-01" },
    ]);
    expect(habitsOf(project.read(FILE))).toEqual(habitsOf(saved));
  });
});
