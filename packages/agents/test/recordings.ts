import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { AGENT_NAMES } from "../src/events.ts";

/** Output of the real CLIs on a scripted model, each beside a file with its exit code and stderr. */
export const FIXTURES = fileURLToPath(new URL("fixtures", import.meta.url));

/** Names such as "claude/session". */
export const runsIn = (folder: string, formats: readonly string[] = AGENT_NAMES): string[] =>
  formats.flatMap((agent) =>
    readdirSync(join(folder, agent))
      .filter((file) => file.endsWith(".jsonl"))
      .map((file) => `${agent}/${file.replace(".jsonl", "")}`),
  );

export const linesOf = (run: string, folder = FIXTURES): string[] =>
  readFileSync(join(folder, `${run}.jsonl`), "utf8")
    .split("\n")
    .filter(Boolean);
