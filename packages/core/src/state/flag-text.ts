// Apart from the schema, because the monitor's page loads the narration too.
import type { Flag } from "./proof.ts";

/** `otherwise` is named where the flag has no file. */
export function describeFlag({ file, detail }: Flag, otherwise = ""): string {
  return [file ?? otherwise, detail].filter(Boolean).join(": ");
}
