import { resolve } from "node:path";
import { statusOf } from "@ralph/core/state/status";
import type { Task } from "@ralph/core/task-list/task";
import { JSONRPCErrorCode, JSONRPCErrorException } from "json-rpc-2.0";
import * as z from "zod/mini";
import type { Context } from "../context.ts";
import { projectConfig } from "../project/config.ts";
import { projectLedger } from "../project/ledger.ts";
import { loopsAtWork } from "../project/status.ts";
import { VERSION } from "../version.ts";
import { stepResult } from "./protocol.ts";
import type { BridgeArgs, Order, Session } from "./session.ts";

const WHOLE = "must be a whole number of 1 or more";
const orderSchema = z.object(
  {
    agent: z.nullish(z.string("must be text")),
    taskId: z.nullish(z.string("must be text")),
    maxIterations: z.nullish(z.int(WHOLE).check(z.gte(1, WHOLE))),
  },
  "must be an object",
);
const stopSchema = z.object({ now: z.nullish(z.boolean("must be true or false")) }, "must be an object");

function check<Schema extends z.ZodMiniType>(schema: Schema, params: unknown): z.infer<Schema> {
  const parsed = schema.safeParse(params ?? {});
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => `${["params", ...path].join(".")} ${message}.`);
  throw new JSONRPCErrorException(problems.join(" "), JSONRPCErrorCode.InvalidParams);
}

function orderOf(params: unknown, step: boolean): Order {
  const { agent, taskId, maxIterations } = check(orderSchema, params);
  return { step, agent: agent || undefined, taskId: taskId ?? undefined, maxIterations: maxIterations ?? undefined };
}

/** What a client can ask, by name. Config and list are read afresh for each request. */
export function bridgeMethods(
  context: Context,
  args: BridgeArgs,
  session: Session,
): Record<string, (params: unknown) => unknown> {
  const { root } = context.workspace();
  const inRoot = (file: string | null): string | null => file && resolve(root, file);
  return {
    ping: () => ({ ok: true, version: VERSION, cwd: root, time: new Date().toISOString() }),

    status() {
      const { config } = projectConfig(context, args);
      const { files } = config;
      const ledger = projectLedger(context, args, config);
      const { taskList, progress, next, costUsd } = statusOf(ledger);
      const format = ledger.read().list?.format ?? "prompt";
      return {
        version: VERSION,
        cwd: root,
        prd: inRoot(taskList),
        progress: inRoot(files.progress),
        agents: inRoot(files.agents),
        prompt: inRoot(files.prompt),
        ...progress,
        costUsd,
        next: next && { ...next, kind: format === "markdown" ? "md" : format },
        running: session.active !== null,
        paused: session.active?.control.paused ?? false,
        activeRunId: session.active?.runId ?? null,
        loops: loopsAtWork(context).map(({ id }) => id),
        last: null,
      };
    },

    tasks() {
      const ledger = projectLedger(context, args, projectConfig(context, args).config);
      const { taskList, tasks } = statusOf(ledger);
      const listed = new Map(ledger.read().list?.tasks.map((task) => [task.id, task]));
      const placeOf = ({ line, file }: Partial<Task> = {}): object => ({
        line: line ?? null,
        ...(file && { file: inRoot(`${taskList}/${file}`) }),
      });
      return { file: inRoot(taskList), tasks: tasks.map((task) => ({ ...task, ...placeOf(listed.get(task.id)) })) };
    },

    async step(params) {
      const outcome = await session.start(orderOf(params, true)).outcome;
      if ("error" in outcome) throw outcome.error;
      return stepResult(outcome.lastIteration, outcome.summary.message);
    },

    run: (params) => ({ runId: session.start(orderOf(params, false)).runId }),

    stop(params) {
      const control = session.active?.control;
      if (check(stopSchema, params).now) control?.stopNow("stopped");
      else control?.stopAfterIteration();
      return { ok: true, stopped: control !== undefined };
    },

    pause: () => ({ ok: true, paused: session.setPaused(true) }),
    resume: () => ({ ok: true, paused: session.setPaused(false) }),
  };
}
