import { join } from "node:path";
import * as z from "zod/mini";
import { isFields, nestsTooDeep, parseJson } from "../system/fields.ts";
import { readTextIfPresent } from "../system/files.ts";
import { refuseLaterFormat } from "../system/format-version.ts";
import { newRecord, type RunState, stateSchema } from "./schema.ts";

export const stateFileOf = (root: string): string => join(root, ".ralph", "state.json");

export const emptyState = (): RunState => stateSchema.parse({});

export function readStateFile(path: string): RunState | "missing" | "corrupt" {
  const text = readTextIfPresent(path);
  if (text === null) return "missing";
  const data = parseJson(text);
  refuseLaterFormat(path, data);
  if (!isFields(data) || nestsTooDeep(data)) return "corrupt";
  const parsed = stateSchema.safeParse(data);
  if (!parsed.success) return "corrupt";
  return data.version === undefined ? adoptGoldState(parsed.data) : parsed.data;
}

const goldSchema = z.object({
  createdAt: z.catch(z.optional(z.string()), undefined),
  task_attempts: z.catch(z.record(z.string(), z.union([z.number(), z.object({ count: z.number() })])), {}),
  blocked_tasks: z.catch(z.record(z.string(), z.object({ reason: z.optional(z.string()) })), {}),
});

/** ralph-gold writes no version, and keeps attempts and blocks under keys of its own. */
function adoptGoldState(state: RunState): RunState {
  const gold = goldSchema.parse(state);
  for (const id of Object.keys({ ...gold.task_attempts, ...gold.blocked_tasks })) {
    const attempts = gold.task_attempts[id] ?? 0;
    const blocked = gold.blocked_tasks[id];
    state.tasks[id] ??= {
      ...newRecord(id, ""),
      attempts: typeof attempts === "number" ? attempts : attempts.count,
      blocked: blocked && { reason: blocked.reason ?? "blocked by ralph-gold", branch: null },
    };
  }
  state.iteration ||= state.history.at(-1)?.iteration ?? 0;
  state.start_time ??= gold.createdAt ?? null;
  return state;
}
