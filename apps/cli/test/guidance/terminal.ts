import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { shellQuote } from "@ralph/core/system/text";
import { RALPH_BIN } from "@ralph/testkit/paths";
import { until } from "@ralph/testkit/project";
import { requireProgram } from "@ralph/testkit/requirements";
import type { Project } from "@ralph/testkit/sandbox";
import type { TestContext } from "vitest";

/** Runs `ralph` in a real pseudo-terminal, under a tmux server of the test's own. */
export function openTerminal(context: TestContext, project: Project, args: string[]) {
  const program = requireProgram(context, "tmux");
  const socket = join(project.sandbox.dir, `tmux-${args[0]}-${Math.round(performance.now())}`);
  const tmux = (...words: string[]) =>
    execFileSync(program, ["-u", "-f", "/dev/null", "-S", socket, ...words], {
      cwd: project.root,
      env: { ...project.sandbox.env, SHELL: "/bin/sh" },
      encoding: "utf8",
    });
  const command = [process.execPath, RALPH_BIN, ...args].map(shellQuote).join(" ");
  tmux("new-session", "-d", "-x", "140", "-y", "60", `${command}; echo "status=$?."; sleep 600`);
  context.onTestFinished(() => void tmux("kill-server"));

  const screen = () => tmux("capture-pane", "-p", "-J", "-S", "-");
  return {
    screen,
    /** Waits until `question` is the open one, then presses the keys. */
    async answer(question: string, ...keys: string[]) {
      await until(() => screen().includes(`◆  ${question}`));
      tmux("send-keys", ...keys);
    },
    status: async () => Number((await until(() => /status=(\d+)\./.exec(screen())))[1]),
  };
}
