import { loadConfig } from "@ralph/core/config/load";
import { addDenyRule } from "@ralph/core/permissions/add-rule";
import { oneLine } from "@ralph/core/system/text";
import type { Context } from "../../context.ts";

interface PathRequest {
  globs: string[];
  reason: string;
  json: boolean;
}

/** Adds a deny rule for each glob. Unlike guidance, such a rule is checked against what the agent changed. */
export async function forbidPaths({ env, output }: Context, root: string, request: PathRequest): Promise<void> {
  const { config } = loadConfig(root, { env });
  const rules = [];
  for (const pattern of request.globs) {
    rules.push({ pattern, ...(await addDenyRule(root, config, pattern, request.reason || undefined)) });
  }
  const [first] = rules;
  if (first && !first.enabled) output.warn(`The rules in ${first.file} are off. Set "enabled" to true there.`);
  else if (first?.mode === "warn")
    output.warn(`The rules in ${first.file} only warn. Set "enforcement_mode" to "block" there.`);
  if (request.json) return output.json(rules);
  for (const { pattern, file, added } of rules) {
    output.line(`${added ? "Denied" : "Already denied"} in ${oneLine(file)}: ${oneLine(pattern)}`);
  }
  if (rules.some(({ added }) => added)) output.line("Path rules apply from the next `ralph run` on.");
}
