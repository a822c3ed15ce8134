import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";

/** The names under "Commands:". */
const commandsIn = (help) =>
  /^Commands:\n.*?\n\n/ms.exec(help)?.[0].match(/(?<=^ {2}ralph(?: [a-z]+)* )[a-z]+(?= {2}| [<[])/gm) ?? [];

test("every command's help fits 80 and 120 columns, breaks no word, and has an example", async () => {
  const project = createProject({}, { git: false });
  const visited = [];
  async function visit(path) {
    const [narrow, wide] = await Promise.all(
      ["80", "120"].map((COLUMNS) => project.ralph([...path, "--help"], { env: { COLUMNS } })),
    );
    const name = ["ralph", ...path].join(" ");
    visited.push(name);
    expect([narrow.code, narrow.stderr], name).toEqual([0, ""]);
    expect(narrow.stdout).toMatch(new RegExp(`^Usage: ${name} .*\\nExamples:\\n`, "s"));
    const tooLong = (text, width) => text.split("\n").filter((line) => line.length > width);
    expect([...tooLong(narrow.stdout, 80), ...tooLong(wide.stdout, 120)], name).toEqual([]);
    const wordsOf = (text) => text.match(/[^\s#[]+/g).sort();
    expect(wordsOf(narrow.stdout), name).toEqual(wordsOf(wide.stdout));
    for (const command of commandsIn(narrow.stdout)) await visit([...path, command]);
  }

  await visit([]);

  expect(visited).toEqual(expect.arrayContaining(["ralph run", "ralph loops stop", "ralph tools memory add"]));
});

test("the help comes the same by every way of asking", async () => {
  const project = createProject({}, { git: false });
  const helps = (...ways) => Promise.all(ways.map(async (args) => (await project.ralph(args)).stdout));

  const top = await helps([], ["help"], ["-h"]);
  const loops = await helps(["loops", "--help"], ["help", "loops"], ["loops", "help"], ["-v", "loops", "-g", "-h"]);

  expect([new Set(top).size, new Set(loops).size]).toEqual([1, 1]);
  expect(top[0]).toMatch(/ralph run +Work through/);
  expect(top[0]).not.toContain("__");
  expect(loops[0]).toMatch(/list +List loops +\[default\].*-g, --global/s);
});

test("a long example stays on one line, so that it can be copied", async () => {
  const { stdout } = await createProject({}, { git: false }).ralph(["emit", "--help"], { env: { COLUMNS: "80" } });

  expect(stdout).toContain('\n  ralph emit human.guidance "Fix auth first" --project api\n');
});

test("the word help is text where text is expected", async () => {
  const project = createProject();

  await project.ralph(["emit", "note", "help"]);

  expect(await project.json(["events"])).toMatchObject([{ topic: "note", payload: "help" }]);
});

test.for([
  ["stauts", "Did you mean ralph status?"],
  ["stauts --help", "Did you mean ralph status?"],
  ["--color never RUN", "Did you mean ralph run?"],
  ["stop", "Did you mean ralph loops stop?"],
  ["loops stpo", "Did you mean ralph loops stop?"],
  ["tools memory serach x", "Did you mean ralph tools memory search?"],
  ["run --max-iteration 3", "Did you mean --max-iterations?"],
  ["run -p x --dry_run=true", "Did you mean --dry-run?"],
  ["loops --globl", "Did you mean --global?"],
  ["emit --jsno", "Did you mean --json?"],
  ["run --parallel 2", "Did you mean --max-workers 2?"],
  ["resume --auto", "ralph run always carries on"],
  ["state cleanup", "ralph diagnose --fix"],
  ["run --quick", "ralph step"],
  ["--verbosity quiet status", "Use --quiet or --verbose"],
  ["status -g", "ralph report -g"],
  ["xylophone", "Unknown command: ralph xylophone\n  See ralph --help."],
  ["run -z", "Unknown option for ralph run: -z\n  See ralph run --help."],
  ["tools", "ralph tools needs a command."],
  ["loops -g list", "Start with: ralph loops list"],
  ["emit", "ralph emit needs <topic>."],
  ["run --model", "--model needs a value."],
  ["run --max-cost x", '--max-cost needs a number above 0, not "x".\n  See ralph run --help.'],
  ["completion tcsh", 'The shell must be one of "bash", "zsh", "fish", not "tcsh".'],
])("ralph %s is refused with: %s", async ([line, words]) => {
  const { code, stdout, stderr } = await createProject({}, { git: false }).ralph(line.split(" "));

  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toContain(words);
});
