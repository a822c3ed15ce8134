import { join } from "node:path";
import { PRESETS } from "@ralph/agents/acp/presets";
import { AGENTS } from "@ralph/agents/agents/index";
import { REPO_ROOT } from "@ralph/testkit/paths";
import { createProject } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { codeIn, proseOf, readPage } from "./pages.ts";

const GENERATED = ["commands.md", "config.md"];

test("the commands and the config keys are those of the code (pnpm reference writes them)", async () => {
  const emptied = GENERATED.map((page) => [page, readPage(`docs/${page}`).replace(/(?<=-->\n).*(?=<!--)/s, "")]);
  const copy = createProject(Object.fromEntries(emptied));
  const script = ["node_modules/tsx/dist/cli.mjs", "apps/cli/scripts/write-reference.ts"];

  const { code, all } = await copy.spawn([process.execPath, ...script.map((file) => join(REPO_ROOT, file)), copy.root])
    .finished;

  expect(code, all).toBe(0);
  for (const page of GENERATED) expect(readPage(`docs/${page}`)).toBe(copy.read(page));
});

test("the manual names every agent that Ralph knows", () => {
  expect(codeIn(proseOf("docs/agents.md"))).toEqual(expect.arrayContaining(Object.keys({ ...AGENTS, ...PRESETS })));
});
