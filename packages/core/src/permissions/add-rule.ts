import { resolve } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import type { Config } from "../config/schema.ts";
import { RalphError } from "../errors.ts";
import { jsonLayout } from "../source-text/edit-json.ts";
import { parseJsonDocument } from "../source-text/json.ts";
import { plainKey } from "../source-text/keys.ts";
import { readSource } from "../source-text/read.ts";
import { splitBom } from "../source-text/splice.ts";
import { writeAtomic } from "../system/atomic-write.ts";
import { withLock } from "../system/lock.ts";
import { type Permissions, parsePermissions } from "./permissions.ts";

export interface AddedRule {
  file: string;
  /** False where the file already forbade that pattern. */
  added: boolean;
  /** An existing file keeps its switch and its mode, so the caller should say when the rule will not block. */
  enabled: boolean;
  mode: Permissions["mode"];
}

const NEW_FILE = `{
  "enabled": true,
  "enforcement_mode": "block",
  "permissions": []
}
`;

/** Forbids `glob`, ahead of every other rule because the first match wins. A new file is switched on, in block mode. */
export function addDenyRule(root: string, config: Config, glob: string, reason?: string): Promise<AddedRule> {
  const file = config.authorization.permissions_file;
  const path = resolve(root, file);
  return withLock(path, () => {
    if (glob.trim() === "") throw new RalphError("The pattern is empty.", { hint: "Give one such as 'secrets/*'." });
    const [bom, text] = splitBom(readSource(path, file) ?? NEW_FILE);
    const { enabled, mode, rules } = parsePermissions(text, config);
    const firstAllow = rules.findIndex((rule) => rule.allowWrite);
    const added = !rules.slice(0, firstAllow < 0 ? undefined : firstAllow).some((rule) => rule.pattern === glob);
    if (added) {
      const longer = withRuleFirst(file, text, { pattern: glob, allow_write: false, reason });
      // A rule that could not be read back would stop every run.
      parsePermissions(longer, config);
      writeAtomic(path, bom + longer);
    }
    return { file, added, enabled, mode };
  });
}

function withRuleFirst(file: string, text: string, rule: object): string {
  const top = parseJsonDocument(file, text).value as Record<string, unknown>;
  const key = Object.keys(top).find((name) => plainKey(name) === "permissions") ?? "permissions";
  const formattingOptions = jsonLayout(text);
  const edits = top[key]
    ? modify(text, [key, 0], rule, { isArrayInsertion: true, formattingOptions })
    : modify(text, [key], [rule], { formattingOptions });
  return applyEdits(text, edits);
}
