import { existsSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { GUIDANCE_BYTES } from "@ralph/core/guidance/guidance";
import { memoriesForPrompt } from "@ralph/core/memories/prompt";
import { unlessMissing } from "@ralph/core/system/errno";
import { pathsUnder } from "@ralph/core/system/files";
import { listSome } from "@ralph/core/system/text";
import { introductionFor } from "@ralph/core/task-list/dialects/index";
import { companionsOf } from "@ralph/core/task-list/plans";
import type { Task, TaskList } from "@ralph/core/task-list/task";
import type { Project } from "../project.ts";
import { bullets, fenced, fileWithin, joinParts, section, within } from "./sections.ts";
import type { Directions } from "./steering.ts";

const MESSAGES_BYTES = 3000;

export function projectNotes({ workspace, config }: Project): string {
  const file =
    [config.files.agents, "AGENTS.md"].find((name) => existsSync(resolve(workspace.root, name))) ?? config.files.agents;
  const text = fileWithin(resolve(workspace.root, file), file, config.prompt.max_agents_chars, "start");
  return section(`About this project (${file})`, text);
}

export function specs({ workspace, config }: Project): string {
  const { max_specs_files, max_specs_chars, max_single_spec_chars } = config.prompt;
  const folder = [config.files.specs_dir, ".ralph/specs"].find((name) => existsSync(resolve(workspace.root, name)));
  if (!folder) return "";
  const names = pathsUnder(resolve(workspace.root, folder)).filter((name) => /\.md$/i.test(name));
  const shown: string[] = [];
  const leftOut: string[] = [];
  let room = max_specs_chars;
  for (const file of names.sort().map((name) => join(folder, name))) {
    if (shown.length >= max_specs_files || room < Math.min(200, max_specs_chars || 1)) {
      leftOut.push(file);
      continue;
    }
    const text = fileWithin(resolve(workspace.root, file), file, Math.min(room, max_single_spec_chars), "start").trim();
    if (text) shown.push(`### ${file}\n\n${text}`);
    room -= Buffer.byteLength(text);
  }
  const note =
    leftOut.length > 0 ? `[Cut: left out ${listSome(leftOut, 10)}. Read them if they bear on the work.]` : "";
  return section("Specifications", joinParts([...shown, note]));
}

/** What the list, and the plan that the task came from, say of the work as a whole. */
export function background(
  { workspace, config }: Project,
  list: TaskList,
  task: Task,
  plan?: { goal: string; assumptions: string },
): string {
  const room = config.prompt.max_introduction_chars;
  const documents = bullets(companionsOf(workspace.root, list.file).slice(0, 20));
  const half = Math.floor(room / 2);
  const introduction = within(introductionFor(list, task), room, "start", list.file);
  return joinParts([
    section(`What ${list.file} says beside its tasks`, fenced(introduction)),
    section("Documents that go with the plan", documents && `Read what bears on your task:\n${documents}`),
    section("The goal that this task was planned for", within(plan?.goal ?? "", half, "start")),
    section("What the planner assumed", within(plan?.assumptions ?? "", half, "start")),
  ]);
}

/** Null where all of the user's feedback fits. */
export function feedbackTrouble({ workspace, config }: Project): string | null {
  const [file, room] = [config.files.feedback, config.prompt.max_feedback_chars];
  const size = unlessMissing(() => statSync(resolve(workspace.root, file), { throwIfNoEntry: false }))?.size ?? 0;
  return size > room
    ? `${file} is too large: prompts get only its last ${room} bytes. Shorten it, or raise max_feedback_chars under [prompt].`
    : null;
}

export function memories({ workspace, config }: Project): string {
  if (!config.memories.enabled) return "";
  const howTo =
    'To leave a lasting fact for later iterations, run: ralph tools memory add "<text>" --type pattern|decision|fix|context';
  return section("Memories", joinParts([howTo, memoriesForPrompt(workspace.projectRoot, config.memories.budget)]));
}

export function guidance({ forbidden, encouraged }: Directions): string {
  const list = (title: string, items: string[], budget: number): string =>
    items.length > 0 ? `${title}\n${within(bullets(items), budget, "start", ".claude/ralph-config.json")}` : "";
  const forbids = list("Forbidden, whatever else is said:", forbidden, GUIDANCE_BYTES.forbidden);
  const encourages = list("Encouraged:", encouraged, GUIDANCE_BYTES.encouraged);
  return section("Guidance from the user", joinParts([forbids, encourages]));
}

export function feedback({ workspace, config }: Project, { messages }: Directions): string {
  const file = config.files.feedback;
  const written = fileWithin(resolve(workspace.root, file), file, config.prompt.max_feedback_chars, "end");
  const sent = section("Messages from the user during this run", within(bullets(messages), MESSAGES_BYTES, "end"));
  return joinParts([section(`Feedback from the user (${file})`, written), sent]);
}

export function recentProgress({ workspace, config }: Project): string {
  const file = config.files.progress;
  const { context_progress_max_chars, context_progress_max_lines } = config.prompt;
  const lines = fileWithin(resolve(workspace.root, file), file, context_progress_max_chars, "end")
    .trimEnd()
    .split("\n");
  const shown = lines.slice(Math.max(0, lines.length - context_progress_max_lines));
  const note = `[Cut: only the last ${shown.length} lines are shown. The rest is in ${file}.]`;
  return section(`Progress so far (${file})`, (shown.length < lines.length ? [note, ...shown] : shown).join("\n"));
}
