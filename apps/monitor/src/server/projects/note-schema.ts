import type { NeedKind, ProjectNote } from "@ralph/agents/project-note";
import { PROOF_LEVELS } from "@ralph/core/state/proof";
import { parseJson } from "@ralph/core/system/fields";
import { oneLine } from "@ralph/core/system/text";
import * as z from "zod/mini";

const line = z.pipe(
  z.string(),
  z.transform((text) => oneLine(text, 2000)),
);
const maybeLine = z.nullable(line);
const cost = z.nullable(z.number());

const task = z.object({
  id: line,
  title: line,
  status: z.catch(z.enum(["open", "done", "blocked", "deferred"]), "open"),
  proof: z.catch(z.nullable(z.enum(PROOF_LEVELS)), null),
  attempts: z.number(),
  seconds: z.number(),
  costUsd: cost,
  reason: maybeLine,
  commit: maybeLine,
  machine: z.optional(maybeLine),
  // The page makes links of these, so they must lead to a web page and run nothing.
  links: z.catch(
    z.optional(z.array(z.object({ label: line, url: z.string().check(z.regex(/^https?:\/\//)) }))),
    undefined,
  ),
});

const noteSchema: z.ZodMiniType<ProjectNote> = z.object({
  version: z.literal(1),
  root: z.string(),
  name: line,
  writtenMs: z.number(),
  logFolder: z.string(),
  lists: z.array(
    z.object({
      file: z.nullable(z.string()),
      progress: z.object({ done: z.number(), total: z.number(), blocked: z.number() }),
      costUsd: cost,
      tasks: z.array(task),
    }),
  ),
  runs: z.array(
    z.object({
      loopId: line,
      branch: maybeLine,
      file: z.nullable(z.string()),
      startedMs: z.number(),
      isDead: z.boolean(),
      command: z.string(),
    }),
  ),
  needs: z.array(
    z.object({
      // A later release may have more kinds, which the page shows as errors.
      kind: z.custom<NeedKind>((kind) => typeof kind === "string"),
      key: z.string(),
      task: z.nullable(z.object({ id: line, title: line })),
      reason: line,
      hint: maybeLine,
      command: z.string(),
    }),
  ),
  lastHint: maybeLine,
});

/** Null for a text that is no note. The logs then speak for its project. */
export const parseNote = (text: string): ProjectNote | null => noteSchema.safeParse(parseJson(text)).data ?? null;
