import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { createSandbox } from "@ralph/testkit/sandbox";
import { scriptedLoop } from "@ralph/testkit/scripted-loop";
import { median, type Suite } from "../figure.ts";

const [TASKS, GATES] = [10, 10];
const SETTINGS = { "the network on": 'network = "on"', "a list of hosts": 'network = ["example.invalid"]' };

export const suite: Suite = async function* () {
  const sandbox = createSandbox();
  symlinkSync("/usr/bin/bwrap", join(sandbox.bin, "bwrap"));
  // As many things to hide as a developer's machine has.
  const secrets = ".ssh .gnupg .aws .kube .docker .config/gh .mozilla .claude .codex".split(" ");

  /** In milliseconds: from one gate's start to the next one's, and from one agent's to the next one's. */
  async function measure(name: string, settings: string | null): Promise<{ command: number; iteration: number }> {
    const stamp = (file: string): string => `echo "$RALPH_ITERATION $EPOCHREALTIME" >> ~/../records-${name}/${file}`;
    const project = scriptedLoop(sandbox, {
      name,
      tasks: Array.from({ length: TASKS }, (_, index) => `Task${index}`),
      agent: `${stamp("agents")}; finish`,
      gates: Array.from({ length: GATES }, (_, index) => `${stamp("gates")} # ${index}`),
      config: settings ? `[sandbox]\nenabled = true\nwrite = ["../records-${name}"]\n${settings}` : "",
    });
    project.write(Object.fromEntries(secrets.map((folder) => [join(sandbox.home, folder, "key"), ""])));
    const { code, all } = await project.ralph(["run"]);
    if (code !== 0) throw new Error(all);
    const gapsIn = (file: string): number[] => {
      const times =
        project
          .read(join(project.records, file))
          .match(/\d+\.\d+/g)
          ?.map(Number) ?? [];
      return times.slice(1).map((time, index) => (time - (times[index] ?? 0)) * 1000);
    };
    return { command: median(gapsIn("gates")), iteration: median(gapsIn("agents")) };
  }

  try {
    const plain = await measure("plain", null);
    for (const [index, [label, settings]] of Object.entries(SETTINGS).entries()) {
      const { command, iteration } = await measure(`inside-${index}`, settings);
      const baseline = { name: "a command without it", value: plain.command };
      yield {
        name: `What the sandbox adds to a command, with ${label}`,
        value: command - plain.command,
        unit: "ms",
        baseline,
        target: { max: 50 },
      };
      yield {
        name: `An iteration of ${GATES + 2} commands, with Ralph's own git calls`,
        value: iteration,
        unit: "ms",
        baseline: { name: "without it", value: plain.iteration },
        target: { max: plain.iteration + 50 * (GATES + 2) },
      };
    }
  } finally {
    await sandbox.dispose();
  }
};
