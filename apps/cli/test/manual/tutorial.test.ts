import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { until, useSandbox } from "@ralph/testkit/project";
import { expect, test } from "vitest";
import { examplesOf, readPage } from "./pages.ts";

const PAGE = "docs/tutorial.md";

/** Stands in for Claude Code. It writes a function and its test, and asks for the domain until it is told. */
const AGENT = String.raw`#!/usr/bin/env bash
[ "$1" = --version ] && exec echo 2.1.358
say() { printf '{"type":"result","subtype":"success","is_error":false,"result":"%s","total_cost_usd":0.12}\n' "$1"; exit; }
prompt=$(cat)
[[ $RALPH_TASK_ID = 3 && $prompt != *blog.example* ]] && say "BLOCKED: Which domain is the blog on?"
name=$(echo "$RALPH_TASK_TITLE" | sed "s/^Add //; s/(.*//")
echo "exports.$name = () => 1;" > "$name.js"
echo "require('node:test')('$name', () => require('assert').equal(require('./$name').$name(), 1));" > "$name.test.js"
sed "s/^- \[ \] Add $name/- [x] Add $name/" "$RALPH_TASK_FILE" > "$TMPDIR/list" && cat "$TMPDIR/list" > "$RALPH_TASK_FILE"
say Done.
`;

/** Leaves out what differs from run to run: paths, commits, times and the columns' widths. */
const steady = (text: string): string =>
  text
    .replace(/\/\S+\/blog|\b[\da-f]{7}\b|\d\d:\d\d/g, "…")
    // A very short time is not shown at all.
    .replace(/\b(?:\d+m )?[\d.]+s\b/g, "")
    .replace(/ +/g, " ");

test("the tutorial's commands work as they are typed, and print what it shows", async () => {
  const sandbox = useSandbox();
  symlinkSync(RALPH_BIN, join(sandbox.bin, "ralph"));
  const folder = sandbox.project({}, { git: false });
  folder.write({ [join(sandbox.bin, "claude")]: AGENT });
  const env = { npm_config_update_notifier: "false", npm_config_offline: "true", COLUMNS: "120" };
  let printed = "";

  for (const line of examplesOf(PAGE).flat().filter(Boolean)) {
    const cwd = folder.exists("blog") ? "blog" : ".";
    if (line === "ralph report")
      await until(async () => !(await folder.ralph(["status"], { cwd })).all.includes("Running"));
    const { code, all } = await folder.spawn(["bash", "-c", line], { cwd, env }).finished;
    expect(code, `${line}\n${all}`).toBe(0);
    printed += all;
  }

  const shown = readPage(PAGE).match(/(?<=```text\n).*?(?=```)/gs);
  expect(shown).toHaveLength(2);
  for (const text of shown) expect(steady(printed)).toContain(steady(text));
  expect((await folder.json(["status"], { cwd: "blog" })).progress).toMatchObject({ done: 3, total: 3 });
});
