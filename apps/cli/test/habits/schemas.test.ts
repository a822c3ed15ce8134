import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseToml } from "@ralph/core/source-text/toml";
import { loadYaml } from "@ralph/core/source-text/yaml";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createProject } from "@ralph/testkit/project";
import { Ajv } from "ajv";
import { expect, test } from "vitest";
import { jsonSchemas } from "../../scripts/json-schemas.ts";

const accepts = (schema, value) => new Ajv({ validateFormats: false }).validate(schema, value);

test.for(Object.entries(jsonSchemas()))("schemas/%s is current (pnpm schemas writes it)", ([file, schema]) => {
  expect(JSON.parse(readFileSync(join(REPO_ROOT, "schemas", file), "utf8"))).toEqual(schema);
});

test("the schema and Ralph agree on a ralph.toml, which may start with the line for editors", async () => {
  const project = createProject({ "package.json": '{"scripts":{"test":"true"}}' });
  await project.ralph(["init"]);
  const [{ line }] = await project.json(["schema"]);
  const schema = JSON.parse(readFileSync(new URL(line.replace("#:schema ", "")), "utf8"));
  const verdicts = [
    [project.read(".ralph/ralph.toml"), true],
    ['[runners.mine]\nargv = ["./agent.sh"]\n[hats]\nx = 1', true],
    ['[loop]\nmode = "quick"\n[loop.modes.quick]\nmax_iterations = 3', true],
    ["[loop.modes.quick]\nmax_iterations = 0", false],
    ['[loop]\nmax_cost_usd = "lots"', false],
    ['[git]\nbranch_strategy = "some"', false],
    ['[runners.mine]\nformat = "text"', false],
  ];

  for (const [text, isGood] of verdicts) {
    project.write({ ".ralph/ralph.toml": `${line}\n${text}` });
    const byRalph = (await project.ralph(["config"])).code === 0;
    expect([accepts(schema, parseToml("ralph.toml", text).value), byRalph], text).toEqual([isGood, isGood]);
  }
});

test("the monitor's schema takes the shipped file, and marks a misspelt key", async () => {
  const schema = await createProject().json(["schema", "ralph-monitor.yaml"]);

  expect(accepts(schema, loadYaml().parse(readFileSync(join(REPO_ROOT, "ralph-monitor.yaml"), "utf8")))).toBe(true);
  expect(accepts(schema, { vms: [{ name: "a", watchdir: "/logs" }] })).toBe(false);
});
