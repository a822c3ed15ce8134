import { GUIDANCE_TOPIC } from "@ralph/core/events/log";
import { answer } from "@ralph/core/operations/answer";
import { appendTask } from "@ralph/core/operations/edit-tasks";
import { taskJson } from "@ralph/core/task-list/task-json";
import { busyProcess } from "@ralph/loop";
import * as z from "zod";
import type { Context } from "../context.ts";
import { projectConfig } from "../project/config.ts";
import { listRequest } from "../project/list-access.ts";
import { sendEvent } from "../project/send-event.ts";
import { stopNamedLoop, stoppedJson } from "../project/stop.ts";
import { engineInputs } from "../run/engine.ts";
import { openProject } from "./project.ts";
import { startDetached } from "./start-detached.ts";
import { defineTool, flag, LIST, PROJECT, TASK_ID, text } from "./tool.ts";

const texts = (meaning: string): z.ZodOptional<z.ZodArray<z.ZodString>> =>
  z.array(z.string()).optional().describe(meaning);

const whole = (meaning: string): z.ZodOptional<z.ZodInt> => z.int().min(1).optional().describe(meaning);

const amount = (meaning: string): z.ZodOptional<z.ZodNumber> => z.number().positive().optional().describe(meaning);

const isRunning = ({ workspace }: Context): boolean => busyProcess(workspace()) !== null;

export const STEERING_TOOLS = {
  add_task: defineTool({
    description: "Add a task at the end of a project's list. A running loop takes it up; otherwise use start_loop.",
    effect: "writes",
    restates: true,
    input: {
      title: z.string().describe("What is to be done, in one line"),
      description: text("More about the task"),
      criteria: texts("Acceptance criteria"),
      verify: texts("Shell commands that must pass before the task counts as done. Best are those that fail now"),
      depends_on: z.array(TASK_ID).optional().describe("Ids of tasks that come first"),
      priority: z.number().optional().describe("Lower goes first"),
      group: text("Tasks of one group never run at the same time"),
      model: text("The model for this task, such as opus"),
      agent: text("The agent for this task, such as codex"),
      ...LIST,
    },
    async run({ project, task_list: prdFile, depends_on: dependsOn, ...parts }, server) {
      const context = await openProject(server, project);
      const request = listRequest(context, { prdFile }, projectConfig(context, {}).config);
      const { task, file } = await appendTask(request, { ...parts, dependsOn });
      return { ...taskJson(task), task_list: file, loop_is_running: isRunning(context) };
    },
  }),

  answer_task: defineTool({
    description:
      "Give the user's answer to a blocked task. It opens again, and goes on from its saved work. A running loop takes it up; otherwise use start_loop.",
    effect: "writes",
    restates: true,
    input: {
      task: TASK_ID.describe("The task's id"),
      text: z.string().describe("The task's agent will read it"),
      ...LIST,
    },
    async run({ project, task_list: prdFile, task, text }, server) {
      const context = await openProject(server, project);
      const request = listRequest(context, { prdFile }, engineInputs(context, {}).config);
      const { id, title, branch } = await answer(request, task, text);
      return { id, title, status: "open", branch, loop_is_running: isRunning(context) };
    },
  }),

  guide_loop: defineTool({
    description: "Send guidance to a project's running loops. Every later prompt of their run has it.",
    effect: "writes",
    input: {
      text: z.string().describe("The guidance"),
      loop: text("Only this loop: its id, or the start of it"),
      ...PROJECT,
    },
    async run({ project, loop, text }, server) {
      const event = { topic: GUIDANCE_TOPIC, payload: text };
      const sent =
        loop === undefined
          ? await sendEvent(await openProject(server, project), {}, event)
          : await sendEvent(server, { project, loop }, event);
      return { loop_ids: sent.loopIds };
    },
  }),

  start_loop: defineTool({
    description:
      "Start a loop in the background. It runs coding agents, which change the project, commit and cost money, and it outlives this conversation. Returns once it is under way; follow it with get_status. Defaults come from the project's config.",
    effect: "acts",
    input: {
      ...LIST,
      task_id: TASK_ID.optional().describe("Work on this task alone"),
      // It becomes one argument of a command, for which Linux allows 128 kB.
      prompt: z.string().max(30_000).optional().describe("Make this text the one task, in place of the list"),
      agent: text("Such as claude or codex"),
      model: text("The model for the agent to use"),
      max_iterations: whole("Stop after this many iterations"),
      max_cost: amount("Stop at this many US dollars"),
      max_runtime: amount("Stop after this many seconds"),
      until: text("Start nothing after this local time, such as 07:00"),
      max_workers: whole("Run up to this many tasks at once, each in a worktree"),
      watch: flag("Stay up when nothing is ready, and go on after an answer or a new task"),
      sandbox: z.literal(true).optional().describe("Run agents and checks in the sandbox"),
      issues: text("Take the tasks from the open issues with this label"),
      pr: flag("Push each task and deliver it as a pull request"),
    },
    run: async ({ project, task_list, ...flags }, server) =>
      startDetached(await openProject(server, project), { ...flags, prd_file: task_list }),
  }),

  stop_loop: defineTool({
    description: "Stop a loop and its agent. Unfinished work is kept, and the next run goes on from it.",
    effect: "acts",
    restates: true,
    input: {
      loop: text("Its id, or the start of it. Default: the project's loop"),
      ...PROJECT,
      how: z.enum(["now", "after-iteration", "force"]).default("now").describe("force kills a loop that does not stop"),
    },
    async run({ project, loop: id, how }, server) {
      const context = id === undefined ? await openProject(server, project) : server;
      const target = id === undefined ? {} : { id, project };
      return stoppedJson(await stopNamedLoop(context, target, how === "now" ? "gently" : how));
    },
  }),
};
