import { readEvents } from "@ralph/core/events/read";
import { listLoops } from "@ralph/core/loops/list";
import { type Entry, requireEntry } from "@ralph/core/state/entries";
import type { Ledger } from "@ralph/core/state/ledger";
import type { Failure } from "@ralph/core/state/schema";
import { type ListStatus, listStatus } from "@ralph/core/task-list/suggest";
import * as z from "zod";
import type { Context } from "../context.ts";
import { projectConfig } from "../project/config.ts";
import { projectLedger } from "../project/ledger.ts";
import { everyReport, projectReport } from "../project/report.ts";
import { knownProjects, readInScope } from "../project/scope.ts";
import { loopsAtWork, statusOrEmpty } from "../project/status.ts";
import { reportJson } from "../report/json.ts";
import { eventJson } from "../views/event.ts";
import { runningJson } from "../views/loop.ts";
import { loopJson } from "../views/loop-list.ts";
import { projectJson } from "../views/project.ts";
import { statusJson } from "../views/status.ts";
import { storyJson } from "../views/task-story.ts";
import { openProject } from "./project.ts";
import { defineTool, flag, LIST, PROJECT, TASK_ID, text } from "./tool.ts";

const OFFSET = {
  offset: z.int().min(0).default(0).describe("Skip this many tasks, to read on where a result was cut"),
};

async function readList(
  server: Context,
  { project, task_list: prdFile }: { project?: string; task_list?: string },
): Promise<{ ledger: Ledger; entries: Entry[]; status: ListStatus }> {
  const context = await openProject(server, project);
  const { config } = projectConfig(context, {});
  const ledger = projectLedger(context, { prdFile }, config);
  const view = ledger.read();
  return { ledger, entries: view.entries, status: listStatus(ledger, config, view) };
}

function failureJson(failure: Failure | undefined): object {
  return { check: failure?.check ?? null, output: failure?.output || null };
}

export const READING_TOOLS = {
  list_projects: defineTool({
    description: "List the projects on this machine that Ralph knows.",
    effect: "reads",
    input: {},
    run: async (_, context) => ({ projects: (await knownProjects(context, true)).map(projectJson) }),
  }),

  list_loops: defineTool({
    description: "List the loops that are running, stale or waiting to be merged, and what each is doing.",
    effect: "reads",
    input: {
      project: text("A project's name or path. Default: every known project"),
      all: flag("Also list merged and discarded loops"),
    },
    async run({ project, all }, context) {
      const projects = await readInScope({ global: true, project }, context, (root) => listLoops(root, { all }));
      return { loops: projects.flatMap(({ loops }) => loops.map((loop) => loopJson(loop, Date.now()))) };
    },
  }),

  get_status: defineTool({
    description: "A project's progress, its running loops, how its last run ended, and each task's status.",
    effect: "reads",
    input: {
      ...LIST,
      status: z.enum(["open", "done", "blocked", "deferred"]).optional().describe("Only these tasks"),
      ...OFFSET,
    },
    async run({ project, task_list: prdFile, status: wanted, offset }, server) {
      const context = await openProject(server, project);
      const status = statusOrEmpty(context, { prdFile }, projectConfig(context, {}).config);
      const tasks = status.tasks.filter((task) => task.status === (wanted ?? task.status)).slice(offset);
      return { ...statusJson({ ...status, tasks }), running: loopsAtWork(context).map(runningJson) };
    },
  }),

  get_task: defineTool({
    description: "One task in full: its criteria, each attempt with its checks and log, and its last failure's output.",
    effect: "reads",
    input: { task: TASK_ID.describe("The task's id"), ...LIST },
    async run(input, server) {
      const { ledger, entries, status } = await readList(server, input);
      const { failure } = requireEntry(entries, input.task).record;
      return { ...storyJson(ledger, status, input.task), ...failureJson(failure) };
    },
  }),

  list_failures: defineTool({
    description:
      "The tasks that are blocked or failed their last attempt, each with the reason and the failed check's output. Where `asks` is true, the reason is the agent's question, for answer_task.",
    effect: "reads",
    input: { ...LIST, ...OFFSET },
    async run(input, server) {
      const { entries, status } = await readList(server, input);
      const failures = new Map(entries.map(({ task, record }) => [task.id, record.failure]));
      const failed = status.tasks.filter(
        ({ id, status }) => status === "blocked" || (status === "open" && failures.get(id)),
      );
      const tasks = failed.slice(input.offset).map(({ id, title, status, attempts, reason, asks, branch }) => {
        return { id, title, status, attempts, reason, asks, branch, ...failureJson(failures.get(id)) };
      });
      return { total: failed.length, tasks, last_run: status.lastRun?.message ?? null };
    },
  }),

  get_report: defineTool({
    description: "What was done and how well it is proved, what it cost, what waits for a person, and the next steps.",
    effect: "reads",
    restates: true,
    input: { ...LIST, all_projects: flag("Report on every known project, without its tasks") },
    async run({ project, task_list: prdFile, all_projects: everywhere }, server) {
      if (everywhere && project === undefined) {
        const reports = await everyReport(server);
        return { projects: reports.map((report) => ({ ...reportJson(report, Date.now()), tasks: undefined })) };
      }
      return reportJson(projectReport(await openProject(server, project), { prdFile }), Date.now());
    },
  }),

  list_events: defineTool({
    description: "What a project's loops and agents reported, newest first.",
    effect: "reads",
    input: {
      ...PROJECT,
      topic: text("Only this topic, such as gate.failed, task.done or human.guidance"),
      last: z.int().min(1).max(200).default(20).describe("How many"),
    },
    async run({ project, ...filter }, server) {
      const found = await readInScope({}, await openProject(server, project), (root) => readEvents(root, filter));
      return {
        events: found.flatMap(({ events, project }) => events.map((event) => eventJson(event, project))).reverse(),
      };
    },
  }),
};
