import { join } from "node:path";
import * as z from "zod/mini";
import { parseJson } from "../system/fields.ts";
import { pathsUnder, readTextIfPresent } from "../system/files.ts";

const attemptSchema = z.object({
  attempt_id: z.string(),
  iteration: z.number(),
  task_key: z.string(),
  agent: z.string(),
  model: z._default(z.nullable(z.string()), null),
  started_at: z.string(),
  ended_at: z.string(),
  result: z.string(),
  reason: z.nullable(z.string()),
  cost_usd: z.nullable(z.number()),
  commit: z.nullable(z.string()),
  log_path: z.string(),
});

const receiptSchema = z.object({
  name: z.string(),
  argv: z.array(z.string()),
  returncode: z.nullable(z.number()),
  started_at: z.string(),
  notes: z.object({ cmd: z.optional(z.string()), agent: z.optional(z.string()) }),
});

const evidenceSchema = z.object({
  citations: z.array(
    z.object({
      type: z.string(),
      reference: z.string(),
      valid: z.optional(z.boolean()),
      problem: z.optional(z.string()),
    }),
  ),
});

export type AttemptStory = Omit<z.infer<typeof attemptSchema>, "task_key"> & {
  receipts: { name: string; command: string; returncode: number | null; file: string }[];
  evidence: z.infer<typeof evidenceSchema>["citations"];
};

/** Every attempt on record for a task, oldest first. Its id may have changed, so it is found by its key. */
export function readStory(root: string, key: string): AttemptStory[] {
  const recordsIn = (folder: string): string[] =>
    pathsUnder(join(root, ".ralph", folder))
      .filter((name) => name.endsWith(".json"))
      .map((name) => join(".ralph", folder, name));
  // Records of other tools, and ones that were cut short, are passed over.
  const read = <T>(schema: z.ZodMiniType<T>, file: string): T | undefined =>
    schema.safeParse(parseJson(readTextIfPresent(join(root, file)) ?? "")).data;
  const receiptFiles = recordsIn("receipts");

  return recordsIn("attempts")
    .flatMap((file) => read(attemptSchema, file) ?? [])
    .filter((attempt) => attempt.task_key === key)
    .sort((a, b) => a.started_at.localeCompare(b.started_at))
    .map(({ task_key, ...attempt }) => ({
      ...attempt,
      receipts: receiptFiles
        .filter((file) => file.includes(`/command-${attempt.attempt_id}-`))
        .flatMap((file) => [read(receiptSchema, file) ?? []].flat().map((receipt) => ({ ...receipt, file })))
        .sort((a, b) => a.started_at.localeCompare(b.started_at))
        .map(({ name, notes, argv, returncode, file }) => ({
          name,
          command: notes.cmd ?? notes.agent ?? argv.join(" "),
          returncode,
          file,
        })),
      evidence: receiptFiles
        .filter((file) => file.endsWith(`/evidence-${attempt.attempt_id}.json`))
        .flatMap((file) => read(evidenceSchema, file)?.citations ?? []),
    }));
}
