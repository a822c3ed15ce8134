import * as z from "zod/mini";

/** From the weakest to the strongest. */
export const PROOF_LEVELS = ["unverified", "checked", "proved"] as const;

/** `proved`: a check failed before the task's change and passes after it. `checked`: the checks pass. */
export type ProofLevel = "unverified" | "checked" | "proved";

/** Something about a done task that a person should look at. Later releases may add kinds. */
export interface Flag {
  kind: string;
  /** Null where it is about no one file. */
  file: string | null;
  detail: string;
}

/** What stands behind a task that is done. */
export interface Proof {
  level: ProofLevel;
  flags: Flag[];
  /** The tests, or else the commands, that failed without the change. */
  witnesses?: string[];
}

export const proofSchema: z.ZodMiniType<Proof> = z.object({
  level: z.enum(PROOF_LEVELS),
  flags: z.array(z.object({ kind: z.string(), file: z.nullable(z.string()), detail: z.string() })),
  witnesses: z.optional(z.array(z.string())),
});

export const isVerified = ({ level }: Proof): boolean => level !== "unverified";

/** Release 0.1.0 stored only whether a command had passed. */
export function proofOf({ proof, verified }: { proof?: Proof; verified?: boolean }): Proof {
  return proof ?? { level: verified ? "checked" : "unverified", flags: [] };
}
