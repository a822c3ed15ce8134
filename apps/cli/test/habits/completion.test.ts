import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { createLoop, createProject, until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import { expect, test } from "vitest";

const ODD_NAME = "it's $(touch x) a:b";

const SHELLS = {
  bash: { flags: ["--norc"], setUp: 'eval "$(ralph completion bash)"' },
  zsh: { flags: ["-f"], setUp: 'bindkey -e; autoload -U compinit; compinit -uD; eval "$(ralph completion zsh)"' },
  fish: { flags: ["--no-config"], setUp: "ralph completion fish | source" },
};

/** Gives a function that types a line, presses Tab, and tells what words the shell then has. */
async function openShell(context, project, name) {
  const { dir, bin, env } = project.sandbox;
  const [program, shell] = [requireProgram(context, "tmux"), requireProgram(context, name)];
  const tmux = (...words) =>
    execFileSync(program, ["-u", "-f", "/dev/null", "-S", join(dir, "tmux"), ...words], { cwd: project.root, env });
  const record = join(dir, "words-");
  symlinkSync(RALPH_BIN, join(bin, "ralph"));
  project.write({
    [join(bin, "words")]: `#!/bin/sh\nn=$1; shift; printf '%s\\n' "$@" > '${record}'; mv '${record}' '${record}'$n\n`,
  });
  tmux("new-session", "-d", "-x", "200", "-y", "50", shell, ...SHELLS[name].flags);
  context.onTestFinished(() => void tmux("kill-server"));
  const screen = () => String(tmux("capture-pane", "-p"));

  // Keys that arrive before the line editor is back would be taken by the terminal.
  let count = 0;
  async function awaitPrompt() {
    await until(() => existsSync(`${record}${count}`) && /^ready>$/.test(screen().trimEnd().split("\n").at(-1)));
  }
  const prompt = name === "fish" ? "function fish_prompt; echo 'ready> '; end" : "PS1='ready> '";
  await until(() => screen().trim());
  tmux("send-keys", `${SHELLS[name].setUp}; ${prompt}; words 0`, "Enter");
  await awaitPrompt();

  return async (line) => {
    count++;
    tmux("send-keys", "-l", `ralph ${line}`);
    tmux("send-keys", "Tab", "C-a", `words ${count} `, "Enter");
    await awaitPrompt();
    return readFileSync(`${record}${count}`, "utf8").split("\n").slice(1, -1);
  };
}

test.for(Object.keys(SHELLS))("%s completes commands, flags, loops, tasks and projects", async (name, context) => {
  const tasks = [{ id: "login-form", title: "A" }];
  const project = createLoop({
    tasks: null,
    agent: "await_release never",
    files: { "prd.json": JSON.stringify({ userStories: tasks }), "other-list.md": "- [ ] B\n" },
  });
  await project.sandbox.project({}, { name: ODD_NAME }).ralph(["projects", "add"]);
  project.start(["run"]);
  await until(() => project.calls()[0]);
  const [{ id }] = (await project.json(["status"])).running;
  const tab = await openShell(context, project, name);

  expect(await tab("stat")).toEqual(["status"]);
  expect(await tab("tools memory sea")).toEqual(["tools", "memory", "search"]);
  expect(await tab("run --max-i")).toEqual(["run", "--max-iterations"]);
  expect(await tab("run --agent=cod")).toEqual(["run", "--agent=codex"]);
  expect(await tab("loops stop ")).toEqual(["loops", "stop", id]);
  expect(await tab("status lo")).toEqual(["status", "login-form"]);
  expect(await tab("events --project it")).toEqual(["events", "--project", ODD_NAME]);
  expect(await tab("projects remove it\\'s\\ ")).toEqual(["projects", "remove", ODD_NAME]);
  expect(await tab("run --prd-file oth")).toEqual(["run", "--prd-file", "other-list.md"]);
  expect(await tab("run --prd-file=oth")).toEqual(["run", "--prd-file=other-list.md"]);
  expect(await tab("loops stop oth")).toEqual(["loops", "stop", "oth"]);
});

test("values follow the flags already typed, and hidden things stay hidden", async () => {
  const project = createLoop({ files: { "other.md": "- [ ] B\n- [ ] C\n" } });
  const offered = async (...words) => (await project.ralph(["__complete", "--", ...words])).stdout.match(/^.*(?=\t)/gm);

  expect(await offered("step", "--prd-file", "other.md", "--task-id", "")).toEqual(["1", "2"]);
  expect(await offered("--color", "")).toEqual(["auto", "always", "never"]);
  expect(await offered("run", "-b", "s")).toEqual(["script"]);
  expect(await offered("run", "--no-")).toContain("--no-tui");
  expect(await offered("config", "gates.com")).toEqual(["gates.commands"]);
  expect(await offered("tasks", "rm", "")).toEqual(["1"]);
  expect(await offered("task", "add", "--template", "")).toEqual(
    (await project.json(["task", "templates"])).map(({ name }) => name),
  );
  await project.ralph(["snapshot", "before"]);
  expect(await offered("rollback", "")).toEqual(["before"]);
  await project.ralph(["tools", "memory", "add", "A note"]);
  expect(await offered("tools", "memory", "show", "")).toEqual([expect.stringMatching(/^mem-/)]);
  expect(await offered("help", "loo")).toEqual(["loops"]);
  expect(await offered("status", "1", "")).toBeNull();
  expect(await offered("_")).toBeNull();
});

test("completing writes nothing", async () => {
  const project = createProject();

  for (const words of [["loops", "stop"], ["status"], ["projects", "remove"]]) {
    await project.ralph(["__complete", "--", ...words, ""]);
  }

  expect([project.exists(".ralph"), existsSync(join(project.sandbox.home, ".ralph"))]).toEqual([false, false]);
});
