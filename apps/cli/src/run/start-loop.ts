import { oneLine, plainText, shellQuote } from "@ralph/core/system/text";
import { noteRefusal, type Preview, previewRun, RunControl, runLoop } from "@ralph/loop";
import type { Context } from "../context.ts";
import type { Output } from "../output/output.ts";
import { wantsJson } from "../usage/flags.ts";
import { sandboxJson, sandboxRows } from "../views/sandbox.ts";
import { statusJson } from "../views/status.ts";
import { detach, isDetached, reportToLauncher } from "./detach.ts";
import { inTerminal } from "./engine.ts";
import type { RunArgs } from "./flags.ts";
import { describeGates } from "./header.ts";
import { prepareRun } from "./prepare-run.ts";
import { printSummary } from "./summary.ts";

/** What `run` and `step` do. Gives the exit status. */
export async function startLoop(context: Context, args: RunArgs, { step }: { step: boolean }): Promise<number> {
  try {
    return await startOrRefuse(context, args, step);
  } catch (error) {
    if (!args.dryRun) noteRefusal({ workspace: context.workspace(), home: context.home, env: context.env }, error);
    throw error;
  }
}

async function startOrRefuse(context: Context, args: RunArgs, step: boolean): Promise<number> {
  const { output } = context;
  const json = wantsJson(args);
  const quiet = json || args.quiet === true;
  const { inputs, job } = await prepareRun(context, args, { step, quiet });

  if (args.dryRun) {
    const preview = await previewRun({ ...inputs, ...job, control: new RunControl(), listener: () => {} });
    if (args.issues) output.warn("A dry run does not ask the tracker. Its task is from the last run's issues.");
    if (json) output.json(previewJson(preview));
    else printPreview(output, inputs.workspace.root, preview);
    return 0;
  }
  if (args.detach && !isDetached()) return detach(context, json);

  const summary = await inTerminal(context, inputs, { ...args, quiet }, (surroundings) =>
    runLoop({ ...surroundings, ...job, listener: reportToLauncher(surroundings.listener) }),
  );
  const { reason, message, hint = null, exitCode, loopId, status, error } = summary;
  if (json) output.json({ loop_id: loopId, reason, message, hint, exit_code: exitCode, ...statusJson(status) });
  else printSummary(output, summary);
  if (args.verbose && error instanceof Error) process.stderr.write(`${plainText(error.stack ?? "")}\n`);
  return exitCode;
}

function previewJson({ task, list, agent, model, argv, gates, hooks, limits, sandbox, prompt }: Preview): object {
  const taskList = { task_list: list?.file ?? null, dialect: list?.dialect ?? null };
  const how = { agent, model, argv, gates, hooks, limits, sandbox: sandbox && sandboxJson(sandbox) };
  return { task: task && { id: task.id, title: task.title }, ...taskList, ...how, prompt };
}

function printPreview(output: Output, root: string, preview: Preview): void {
  const { task, list, agent, model, argv, gates, hooks, limits, sandbox, prompt } = preview;
  const row = (label: string, text: string): void =>
    output.line(`${output.style("bold", label.padEnd(9))}${oneLine(text, 4000)}`);
  if (list) row("List", `${list.file}, read as ${list.dialect}`);
  row("Task", task ? `${task.id}: ${task.title}` : "none is ready");
  row("Command", argv.map(shellQuote).join(" "));
  if (model || task?.agent) row("Agent", model ? `${agent}, with the model ${model}` : agent);
  row("Gates", describeGates(root, gates));
  if (hooks.length > 0) row("Hooks", hooks.join(", "));
  row("Limits", limits.join(", "));
  for (const [label, text] of sandbox ? sandboxRows(sandbox, root) : []) row(label, text);
  if (prompt) output.line(`${output.style("bold", "Prompt")}\n\n${plainText(prompt).trimEnd()}`);
}
