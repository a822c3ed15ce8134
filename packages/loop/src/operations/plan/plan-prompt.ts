import { gateCommands } from "@ralph/core/config/gates";
import { memoriesForPrompt } from "@ralph/core/memories/prompt";
import { oneLine } from "@ralph/core/system/text";
import { DIALECTS } from "@ralph/core/task-list/dialects/index";
import { addTask } from "@ralph/core/task-list/edit";
import type { TaskList } from "@ralph/core/task-list/task";
import type { PromptSources } from "../../prompt/build-prompt.ts";
import * as context from "../../prompt/project-context.ts";
import { bullets, fenced, joinParts, section, within } from "../../prompt/sections.ts";
import type { Directions } from "../../prompt/steering.ts";

const LIST_BYTES = 12_000;
const EXAMPLE_LINES = 32;

/** `problems` are those of the agent's last draft, which is still in the file. */
type Brief = { directions: Directions; list: TaskList; goal: string | null; problems: readonly string[] };

export function planPrompt(sources: PromptSources, { directions, list, goal, problems }: Brief): string {
  const { memories } = sources.config;
  const gates = gateCommands(sources.config)
    .map((command) => `\`${command}\``)
    .join(", ");
  const rules = [
    `Write the tasks into ${list.file}, and change no other file: anything else is undone. Do not commit.`,
    "Add new tasks after the existing ones. Keep every existing task, with its place, its wording and its mark.",
    "Mark no task as done or blocked.",
    "Nobody is there to answer questions. Where the goal is unclear, take the most reasonable reading.",
    "In your last message, list the assumptions that you made, and nothing else. The agents who do the tasks will read it.",
  ];
  if (gates)
    rules.push(`Ralph runs ${gates} after every task, so a Verify command should check what is special to its task.`);
  const syntax = `${DIALECTS[list.dialect].howToWrite} This is how the file would go on if it had two more tasks. They are only examples.`;
  const existing = list.tasks.map(({ id, status, title }) => `${id} (${status}): ${oneLine(title)}`);
  const parts = [
    sources.settings.prompts.plan.trim(),
    section("Rules", bullets(rules)),
    section("How to write a task", joinParts([syntax, fenced(exampleFor(list))])),
    context.projectNotes(sources),
    context.specs(sources),
    context.guidance(directions),
    section("Memories", memories.enabled ? memoriesForPrompt(sources.workspace.projectRoot, memories.budget) : ""),
    context.feedback(sources, directions),
    section("Existing tasks", within(bullets(existing), LIST_BYTES, "end", list.file) || "There are none yet."),
    section("The goal", goal ?? "Whatever the specifications above ask for, and the project does not do yet."),
    ...(problems.length > 0
      ? [
          section("What is wrong with your draft", `It is still in ${list.file}. Fix it.\n\n${bullets(problems)}`),
          section("The file before your draft", fenced(within(list.text, LIST_BYTES, "start"))),
        ]
      : []),
    `Write the plan into ${list.file} now.`,
  ];
  return `${joinParts(parts)}\n`;
}

/** Made by the list's own editor, so that it has this very file's keys, ids and indentation. */
function exampleFor(list: TaskList): string {
  const first = addTask(list, {
    title: "Add the cart model",
    description: "Put it in src/cart.js.",
    criteria: ["An empty cart's total is 0"],
    verify: ["npm test -- cart"],
  });
  const second = addTask(first.list, {
    title: "Show the cart's total",
    criteria: ["The checkout page shows it"],
    verify: ["npm test -- checkout"],
    dependsOn: [first.id],
  });
  const lines = second.list.text.split(/\r?\n/);
  const start = (second.list.tasks[list.tasks.length]?.line ?? 1) - 1;
  return lines.slice(start, start + EXAMPLE_LINES).join("\n");
}
