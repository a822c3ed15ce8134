import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createProject } from "@ralph/testkit/project";
import { requireSamples } from "@ralph/testkit/requirements";
import { describe, expect, test } from "vitest";
import { DESCRIPTIONS } from "./descriptions.ts";
import { effectiveSettings } from "./effective.ts";
import { type LoadOptions, loadConfig } from "./load.ts";
import { configSchema } from "./schema.ts";

const TOML = ".ralph/ralph.toml";
const load = (files: Record<string, string>, options?: LoadOptions) =>
  loadConfig(createProject(files, { git: false }).root, options);

test("with no files, the defaults hold", () => {
  expect(load({})).toEqual({
    config: configSchema.parse({}),
    warnings: [],
    files: [],
    origins: new Map(),
    unused: [],
    missingFolder: null,
  });
});

test("flags beat the named file, then ralph.toml, then ralph.yml", () => {
  const { config, origins, files } = load(
    {
      "ralph.yml": "event_loop: {max_iterations: 1, max_cost_usd: 1, max_runtime_seconds: 1, prompt: Go}",
      [TOML]: "[loop]\nmax_iterations = 2\nmax_cost_usd = 2\nmax_runtime_seconds = 2",
      "night.toml": "[loop]\nmax_iterations = 3\nmax_cost_usd = 3",
    },
    { env: { RALPH_CONFIG: "night.toml" }, overrides: { loop: { max_iterations: 4, max_cost_usd: undefined } } },
  );
  expect(config.loop).toMatchObject({ max_iterations: 4, max_cost_usd: 3, max_runtime_seconds: 2, prompt: "Go" });
  expect(Object.fromEntries(origins)).toEqual({
    "loop.max_iterations": "flag",
    "loop.max_cost_usd": "night.toml",
    "loop.max_runtime_seconds": TOML,
    "loop.prompt": "ralph.yml",
  });
  expect(files).toHaveLength(3);
});

test("a named YAML file replaces ralph.yml, and a missing one is an error", () => {
  const files = { "ralph.yml": "max_iterations: 7", "other.yml": "agent: codex" };
  expect(load(files, { file: "other.yml" }).config.loop).toMatchObject({ agent: "codex", max_iterations: 50 });
  expect(() => load(files, { file: "gone.toml" })).toThrow("gone.toml does not exist");
});

test("a BOM, CRLF and other letter case change nothing", () => {
  const { config, warnings } = load({
    [TOML]: '\ufeff# Réglages\r\n[Loop]\r\nmaxIterations = 7\r\n\r\n[RUNNERS.Mine]\r\nARGV = ["./エージェント"]\r\n',
    "ralph.yml": "\ufeffEvent_Loop:\r\n  Max-Cost-USD: 2.5\r\n  prompt:\r\nmemories:\r\n",
  });
  expect(config).toMatchObject({
    loop: { max_iterations: 7, max_cost_usd: 2.5 },
    runners: { Mine: { argv: ["./エージェント"] } },
  });
  expect(warnings).toEqual([]);
});

test.for([
  [TOML, "[loop]\nagent = claude", ":2: not valid TOML"],
  [TOML, '[loop]\n\nmax_iterations = "two"', ':3: loop.max_iterations must be a number, not "two".'],
  [TOML, "[loop]\nmax_iterations =\u00a07", ":2: not valid TOML (the line holds a no-break space"],
  [TOML, "loop.max_iterations = -1", ":1: loop.max_iterations must be 1 or more, not -1."],
  [TOML, "#\nloop = { max_iterations = 1.5 }", ":2: loop.max_iterations must be a whole number, not 1.5."],
  [
    TOML,
    '[loop]\nprompt = """\nmax_cost_usd = 1\n"""\nmax_cost_usd = 0',
    ":5: loop.max_cost_usd must be above 0, not 0.",
  ],
  [TOML, '[gates]\ncommands = "npm test"', ':2: gates.commands must be a list in [ ], not "npm test".'],
  [TOML, '[gates.check]\ncommand = "a"', ":1: gates.check must be a list"],
  [TOML, '[[gates.check]]\ncommand = "a"\n[[gates.check]]\ncwd = "."', ":3: gates.check[1].command is missing."],
  [TOML, '[[gates.check]]\ncommand = "a"\ncwd = "a/../../b"', ":3: gates.check[0].cwd must be a folder inside"],
  [TOML, '[[gates.check]]\ncommand = "a"\npaths = "a/**"', ":3: gates.check[0].paths must be a list"],
  [
    "ralph.yml",
    "gates:\n  check:\n    - command: a\n      cwd: /srv",
    ":4: gates.check[0].cwd must be a folder inside",
  ],
  [TOML, 'gates = ["npm test"]', ":1: gates must hold keys"],
  [TOML, '[git]\nbranch_strategy = "x"', ':2: git.branch_strategy must be "none" or "per_prd", not "x".'],
  [TOML, '\n[runners.mine]\nformat = "text"', ":2: runners.mine.argv is missing."],
  [
    TOML,
    '[[scan.patterns]]\npattern = "a"\n[[scan.patterns]]\npattern = 1',
    ":4: scan.patterns[1].pattern must be text",
  ],
  [TOML, "[loop.modes.quality]\nmax_iterations = 0", ":2: loop.modes.quality.max_iterations must be 1 or more"],
  [TOML, '[loop]\nmode = "fast"', ":2: there is no [loop.modes.fast]"],
  [TOML, '[sandbox]\nnetwork = "none"', ':2: sandbox.network must be "on", "off" or a list of hosts, not "none".'],
  ["ralph.yml", "cli:\n  backend: [", ":2: not valid YAML"],
  [
    "ralph.yml",
    "cli: {}\nevent_loop:\n  max_iterations: many",
    ':3: event_loop.max_iterations must be a number, not "many".',
  ],
  ["ralph.yml", "- a", ":1: the file must hold keys"],
  ["ralph.yml", "cli:\n  backend: custom", ":2: the custom backend needs cli.command."],
] as const)("%s with %j is an error, also where a flag overrides it", ([file, text, message]) => {
  expect(() => load({ [file]: text }, { overrides: { loop: { max_iterations: 3 } } })).toThrow(file + message);
});

test("a check's paths that are written from its cwd get a warning", () => {
  const check = '[[gates.check]]\ncommand = "a"\ncwd = "web"\npaths = ["src/**"]';
  expect(load({ [TOML]: check, "web/src/a.js": "" }).warnings).toEqual([
    `${TOML}:4: paths are from the project's root. Did you mean "web/src/**"?`,
  ]);
});

describe("unknown keys", () => {
  test.for([
    [TOML, "[loop]\nmax_iteratons = 2", ":2: unknown key loop.max_iteratons. Did you mean loop.max_iterations?"],
    [TOML, "[loop]\nmax_cost = 2", "Did you mean loop.max_cost_usd?"],
    [TOML, "[loop]\nmax_spend = 2", "unknown key loop.max_spend"],
    [TOML, "[loop]\nrunner_timeout = 2", "Did you mean loop.runner_timeout_seconds?"],
    [TOML, "max_iterations = 2", "Did you mean loop.max_iterations?"],
    [TOML, "max_iteratons = 2", "Did you mean loop.max_iterations?"],
    [TOML, '[runners.a]\nargv = ["a"]\nmax_cost_usd = 2', "Did you mean loop.max_cost_usd?"],
    [TOML, "[lop]\nmax_iterations = 2", "Did you mean loop?"],
    [TOML, "[limits]\nmax_iterations = 2", "Did you mean loop.max_iterations?"],
    [TOML, "[event_loop]\nmax_iterations = 2", "Did you mean loop.max_iterations?"],
    [TOML, '[gates]\ncommand = ["make"]', "Did you mean gates.commands?"],
    [TOML, '[[gates.checks]]\ncommand = "a"', "Did you mean gates.check?"],
    [TOML, '[[gates.check]]\ncommand = "a"\ndir = "b"', ":3: unknown key dir in gates.check. Did you mean cwd?"],
    [TOML, '[[gates.check]]\ncommand = "a"\nfail_fast = false', "Did you mean gates.fail_fast?"],
    [TOML, "[sandbox]\nenable = true", "Did you mean sandbox.enabled?"],
    [TOML, "[sandbx]\nenabled = true", "Did you mean sandbox?"],
    ["ralph.yml", "event_loop:\n  max_iteration: 2", "Did you mean event_loop.max_iterations?"],
  ] as const)("a limit or gate that %s spells %j is refused", ([file, text, message]) => {
    expect(() => load({ [file]: text })).toThrow(message);
  });

  test("another slip is a warning", () => {
    expect(load({ [TOML]: "[git]\nauto_comit = false" }).warnings).toEqual([
      `${TOML}:2: unknown key git.auto_comit. Did you mean git.auto_commit?`,
    ]);
  });

  test("keys with no effect share one warning", () => {
    const { warnings } = load({
      "ralph.yml": "hats:\n  builder: {name: B}\nevent_loop:\n  starting_event: go",
      [TOML]: "[repoprompt]\ntimeout_seconds = 3\n[supervisor]\nmax_runtime_seconds = 0\n[stats]\n[__proto__]\nx = 1",
    });
    expect(warnings).toEqual([
      `These have no effect in ralph.yml: [hats], event_loop.starting_event; nor in ${TOML}: [repoprompt], [supervisor], [stats], [__proto__].`,
    ]);
  });
});

describe("ralph.yml", () => {
  const fromYaml = (text: string, options?: LoadOptions) => load({ "ralph.yml": text }, options).config;

  test("its keys become ours, and the old top-level ones win", () => {
    const config = fromYaml(`max_runtime: 60
cli: {backend: auto, command: /opt/claude, args: [--max-turns, 3]}
event_loop: {max_runtime_seconds: 5, cooldown_delay_seconds: 2, completion_promise: FIN}
core: {project_name: Shop, specs_dir: specs}
memories: {inject: manual, budget: 20}
features: {parallel: false, auto_merge: false}
gates: {commands: [make]}`);
    expect(config.loop.agent).toBeUndefined();
    expect(config).toMatchObject({
      loop: {
        agent_command: "/opt/claude",
        agent_args: ["--max-turns", "3"],
        max_runtime_seconds: 60,
        sleep_seconds_between_iters: 2,
        completion_promise: "FIN",
      },
      core: { project_name: "Shop" },
      files: { specs_dir: "specs" },
      memories: { enabled: false, budget: 20 },
      parallel: { second_run: false, merge_policy: "manual" },
      gates: { commands: ["make"] },
    });
  });

  test.for([
    ["", ["./a", "x", "{prompt}"]],
    ["prompt_flag: -p", ["./a", "x", "-p", "{prompt}"]],
    ["prompt_mode: stdin", ["./a", "x"]],
  ] as const)("a custom backend with %j is a runner", ([more, argv]) => {
    const config = fromYaml(`cli: {backend: custom, command: ./a, args: [x], ${more}}`);
    expect(config).toMatchObject({ loop: { agent: "custom", agent_args: [] }, runners: { custom: { argv } } });
    expect(config.loop.agent_command).toBeUndefined();
  });

  test("one agent's arguments do not reach another", () => {
    const argsFor = (agent: string) =>
      fromYaml("cli: {backend: claude, args: [-x]}", { overrides: { loop: { agent } } }).loop.agent_args;
    expect([argsFor("claude"), argsFor("codex")]).toEqual([["-x"], []]);
  });

  test("aliases cannot make a small file huge", () => {
    const levels = Array.from({ length: 40 }, (_, level) => `  l${level + 1}: &l${level + 1} [*l${level}, *l${level}]`);
    expect(() => fromYaml(`hats:\n  l0: &l0 [x]\n${levels.join("\n")}\ngates: {commands: *l40}`)).toThrow(
      "ralph.yml:21: the aliases stand for more than 10 MB",
    );
  });
});

describe("ralph-gold's ralph.toml", () => {
  test("a mode beats [loop], and a flag beats the mode", () => {
    const files = {
      [TOML]:
        "[loop]\nmax_iterations = 1\n[loop.modes.speed]\nmax_iterations = 2\n[loop.modes.quality]\nmax_iterations = 3",
    };
    const iterations = (options?: LoadOptions) => load(files, options).config.loop.max_iterations;
    expect([
      iterations(),
      iterations({ mode: "quality" }),
      iterations({ overrides: { loop: { max_iterations: 4 } } }),
    ]).toEqual([2, 3, 4]);
    expect(load(files).origins.get("loop.max_iterations")).toBe(`${TOML} (mode speed)`);
    expect(load(files, { mode: "exploration" }).warnings).toEqual([expect.stringContaining("--mode has no effect")]);
  });

  test("a missing specs folder falls back", () => {
    expect(load({ [TOML]: '[files]\nspecs_dir = ".spec"', ".ralph/specs/a.md": "" }).config.files.specs_dir).toBe(
      ".ralph/specs",
    );
  });
});

test("real config files load, with at most one warning", (context) => {
  const orchestrator = requireSamples(context, "orchestrator");
  const gold = join(requireSamples(context, "gold-run"), "dot-ralph/ralph.toml");
  const yamls = readdirSync(orchestrator, { recursive: true, encoding: "utf8" }).filter((path) =>
    path.endsWith("ralph.yml"),
  );
  expect(yamls.length).toBeGreaterThan(0);
  for (const path of yamls) {
    const { origins, warnings } = load({}, { file: join(orchestrator, path) });
    expect([...origins.keys()]).toEqual(expect.arrayContaining(["loop.agent", "loop.max_iterations"]));
    expect(warnings.length).toBeLessThan(2);
  }
  const { config, warnings } = load({}, { file: gold });
  expect(config.loop).toMatchObject({ max_iterations: 20, runner_timeout_seconds: 300 });
  expect(warnings).toEqual([expect.stringContaining("[repoprompt]")]);
});

test("each setting has a description", () => {
  const settings = effectiveSettings(load({}));
  expect(Object.keys(DESCRIPTIONS).sort()).toEqual(settings.map(({ key }) => key).sort());
});

test.each([
  "hooks:\n  enabled: true\n  defaults: {timeout_seconds: 30}\n  events:\n    pre.loop.start: [{name: a, command: [./a.sh]}]\n",
  "hooks: [./a.sh]\n",
  "hooks: false\n",
])("hooks of another shape in ralph.yml have no effect: %j", (text) => {
  const { config, warnings } = load({ "ralph.yml": text });

  expect(config).toEqual(configSchema.parse({}));
  expect(warnings).toEqual([expect.stringMatching(/^These have no effect in ralph.yml: \[?hooks]?\.$/)]);
});

test("Ralph's own hooks work in ralph.yml too, and a misspelt one is named", () => {
  const { config, warnings } = load({ "ralph.yml": "hooks:\n  beforeTask: make db\n  after_tasks: make clean\n" });

  expect(config.hooks.before_task).toBe("make db");
  expect(warnings).toEqual(["ralph.yml:3: unknown key hooks.after_tasks. Did you mean hooks.after_task?"]);
});

test("a command of several lines gets no carriage return from a file with CRLF", () => {
  const { config } = load({ [TOML]: '[hooks]\r\nafter_task = """\r\ncd web\r\nmake\r\n"""\r\n' });

  expect(config.hooks.after_task).toBe("cd web\nmake\n");
});
