import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";

/** The names under "Commands:", or under the groups' titles at the top. */
const commandsIn = (help) =>
  help
    .split("\n\n")
    .filter((block) => /^(?!Usage|Options|Arguments|Examples).*:\n/.test(block))
    .flatMap((block) => block.match(/(?<=^ {2})[a-z][\w-]*/gm));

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
    // An example is never wrapped, so that it can be copied.
    const tooLong = (text, width) => text.split("\n").filter((line) => line.length > width && !/^ {2}\S/.test(line));
    expect([...tooLong(narrow.stdout, 80), ...tooLong(wide.stdout, 120)], name).toEqual([]);
    expect(narrow.stdout.split(/\s+/)).toEqual(wide.stdout.split(/\s+/));
    for (const command of commandsIn(narrow.stdout)) await visit([...path, command]);
  }

  await visit([]);

  expect(visited).toEqual(expect.arrayContaining(["ralph run", "ralph loops stop", "ralph tools memory add"]));
});

test("the help is grouped, and comes the same by every way of asking", async () => {
  const project = createProject({}, { git: false });
  const helps = (...ways) => Promise.all(ways.map(async (args) => (await project.ralph(args)).stdout));

  const top = await helps([], ["help"], ["-h"]);
  const loops = await helps(["loops", "--help"], ["help", "loops"], ["loops", "help"], ["-v", "loops", "-g", "-h"]);

  expect([new Set(top).size, new Set(loops).size]).toEqual([1, 1]);
  expect(top[0]).toMatch(/Run the loop:\n {2}run +Work through/);
  expect(top[0]).not.toContain("__");
  expect(loops[0]).toMatch(/list +List loops \(the default\).*-g, --global/s);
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
  ["emit", "ralph emit needs <topic>."],
  ["run --model", "--model needs a value."],
  ["run --max-cost x", '--max-cost needs a number above 0, not "x".\n  See ralph run --help.'],
  ["completion tcsh", 'The shell must be one of "bash", "zsh", "fish", not "tcsh".'],
])("ralph %s is refused with: %s", async ([line, words]) => {
  const { code, stdout, stderr } = await createProject({}, { git: false }).ralph(line.split(" "));

  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr).toContain(words);
});
