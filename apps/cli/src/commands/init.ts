import { realpathSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { gateCommands } from "@ralph/core/config/gates";
import { CONFIG_FILE } from "@ralph/core/config/load";
import { RalphError } from "@ralph/core/errors";
import { type InitResult, initProject } from "@ralph/core/scaffold/init";
import { lacksTestGate } from "@ralph/core/scaffold/test-gate";
import { unlessMissing } from "@ralph/core/system/errno";
import { count, oneLine, plainText } from "@ralph/core/system/text";
import { findTaskList } from "@ralph/core/task-list/locate";
import { installedAgents } from "@ralph/loop";
import { defineCommand } from "../command.ts";
import type { Context } from "../context.ts";
import { formatTable } from "../output/table.ts";
import { textFlag, wantsJson, withJsonFlags } from "../usage/flags.ts";

type Agents = ReturnType<typeof installedAgents>;

export const command = defineCommand({
  options: (parser) =>
    // The last two are ralph-gold's way to choose the list's format.
    withJsonFlags(parser, ["markdown", "yaml"], "Output format, or that of a new task list")
      .option("force", { type: "boolean", describe: "Archive .ralph/, then write ralph.toml afresh" })
      .option("prd-file", textFlag("The task list to adopt or start")),
  examples: [
    ["$0 init", "Set up, or add what is missing"],
    ["$0 init --prd-file docs/TODO.md", "Use a list that is not at a usual place"],
  ],

  async run(args, context) {
    const { root, gitDir } = context.workspace();
    if (!gitDir && root === unlessMissing(() => realpathSync(context.home))) {
      throw new RalphError("Your home folder cannot be a project: ~/.ralph holds the list of all of them.", {
        hint: "Go to the project's folder, and run `ralph init` there.",
      });
    }
    const newYaml = args.format === "yaml" && !findTaskList(root) ? "tasks.yaml" : undefined;
    const listFile = args.prdFile === undefined ? newYaml : resolve(context.cwd, args.prdFile);
    const result = await initProject(root, { force: args.force, taskList: listFile });
    const { taskList } = result;
    const gates = gateCommands(result.config);
    const hasTestGate = !lacksTestGate(root, gates);
    const agents = installedAgents({ config: result.config, env: context.env, workspace: context.workspace() });
    for (const warning of result.warnings) context.output.warn(warning);
    if (!wantsJson(args)) return print(result, hasTestGate, agents, context);
    context.output.json({
      project: root,
      created: result.created,
      added_keys: result.addedKeys,
      archive: result.archive,
      task_list: taskList?.file ?? null,
      progress: taskList?.total == null ? null : { done: taskList.done, total: taskList.total },
      agent: agents.main,
      installed_agents: agents.installed,
      gates,
      has_test_gate: hasTestGate,
      setup_command: result.config.parallel.setup_command ?? null,
      copy_files: result.config.parallel.copy_files,
      warnings: result.warnings,
    });
  },
});

function print(result: InitResult, hasTestGate: boolean, agents: Agents, context: Context): void {
  const { output } = context;
  const { root } = context.workspace();
  const { created, addedKeys, archive, config } = result;
  const folder = plainText(join(root, ".ralph"));
  const isNew = created.includes(CONFIG_FILE) && !archive;

  if (archive) output.line(`Archived to ${archive}/, and wrote ralph.toml afresh.\nTasks, prompts and notes are kept.`);
  else if (isNew) output.line(`Set up ${folder}`);
  else if (created.length + addedKeys.length > 0) output.line(`Added what was missing to ${folder}`);
  else output.line(`${folder} is already set up. Nothing was changed.`);

  const newFiles = isNew ? [] : created.filter((file) => file !== CONFIG_FILE);
  const gates = gateCommands(config);
  const facts = {
    "New files": newFiles,
    "New settings": addedKeys,
    Tasks: [describeTasks(result)],
    Agent: [describeAgents(agents)],
    Gates: hasTestGate
      ? gates
      : [...gates, gates.length > 0 ? "(no test gate: these run no tests)" : "none found, so there is no test gate"],
    "Set-up": [config.parallel.setup_command ?? "", ...config.parallel.copy_files.map((file) => `copy ${file}`)],
  };
  const rows = Object.entries(facts).flatMap(([label, values]) =>
    values.filter(Boolean).map((value, index) => [index === 0 ? label : "", oneLine(value)]),
  );
  output.line();
  const paint = (text: string, _row: number, column: number): string =>
    column === 0 ? output.style("dim", text) : text;
  for (const line of formatTable(rows, { columns: null, paint })) output.line(`  ${line}`);

  output.line(`\n${output.style("bold", "Next")}`);
  for (const [index, step] of nextSteps(result, hasTestGate, context).entries())
    output.line(`  ${index + 1}. ${plainText(step)}`);
}

function describeAgents({ main, installed }: Agents): string {
  if (!main) return "none found on PATH; `ralph diagnose` tells how to get one";
  const others = installed.filter((name) => name !== main);
  return others.length > 0 ? `${main} (also installed: ${others.join(", ")})` : main;
}

function describeTasks({ taskList, config }: InitResult): string {
  if (!taskList)
    return `no list: the prompt in ${config.loop.prompt ? "the config" : config.loop.prompt_file} is the one task`;
  const { file, done, total } = taskList;
  if (total === null) return `${file} (cannot be read)`;
  return `${file} (${total === 0 ? "no tasks yet" : `${done} of ${count(total, "task")} done`})`;
}

function nextSteps({ taskList, config }: InitResult, hasTestGate: boolean, context: Context): string[] {
  const { root, gitDir } = context.workspace();
  const fromHere = (file: string): string => relative(context.cwd, resolve(root, file));
  const steps: string[] = [];
  if (!gitDir) steps.push("Run `git init` and commit your files: the loop works in a git repository.");
  if (taskList?.total === null) steps.push(`Fix ${fromHere(taskList.file)}.`);
  else if (taskList && taskList.done === taskList.total) {
    steps.push(`Add tasks to ${fromHere(taskList.file)}, or run \`ralph plan "what to build"\`.`);
  }
  if (!hasTestGate) {
    const risk = gateCommands(config).length > 0 ? "untested" : "unverified";
    steps.push(`Name your tests under [gates] in ${fromHere(CONFIG_FILE)}, or work will go ${risk}.`);
  }
  return [...steps, "See what would happen with `ralph run --dry-run`.", "Start the loop with `ralph run`."];
}
