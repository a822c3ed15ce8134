import type { Config } from "@ralph/core/config/schema";
import { flakyFlag, isSound } from "./level.ts";
import { type Check, MOVED } from "./pipeline.ts";

/** Binds the commands' results to the files that they ran on, before anything slow or paid builds on them. */
export function steadinessCheck({ same_tree }: Config["proof"]): Check {
  return {
    async run(change, _, { results }) {
      if (same_tree && results.length > 0 && (await change.claim?.hasMoved())) return MOVED;
      return { flags: results.filter((result) => result.passed && !isSound(change, result)).map(flakyFlag) };
    },
  };
}
