import { resolve } from "node:path";
import * as z from "zod/mini";
import type { Config } from "../config/schema.ts";
import { parseJsonSettings } from "../source-text/json-settings.ts";
import { readSource } from "../source-text/read.ts";
import type { HeldSettings } from "../state/held-settings.ts";
import { compilePattern } from "./pattern.ts";

export interface PermissionRule {
  pattern: string;
  allowWrite: boolean;
  /** "" where the rule gives none. */
  reason: string;
}

export interface Permissions {
  mode: "warn" | "block";
  /** The first rule that matches a path decides; with none, the path is allowed. */
  rules: PermissionRule[];
}

export interface DeniedPath {
  path: string;
  pattern: string;
  reason: string;
}

const LONGEST_PATTERN = 1000;

const ruleSchema = z.object({
  pattern: z.string().check(z.minLength(1), z.maxLength(LONGEST_PATTERN)),
  allow_write: z._default(z.boolean(), true),
  reason: z._default(z.string(), ""),
});

const fileSchema = z.object({
  enabled: z._default(z.boolean(), false),
  enforcement_mode: z.optional(z.pipe(z.string().check(z.toLowerCase()), z.enum(["warn", "block"]))),
  permissions: z._default(z.array(ruleSchema), []),
});

const HINT = `Fix the file: Ralph does not run with rules that it cannot read. A valid one:

  { "enabled": true, "enforcement_mode": "block",
    "permissions": [{ "pattern": "secrets/*", "allow_write": false, "reason": "Not for agents" }] }`;

/** What the permissions file says, whether or not it is switched on. */
export function parsePermissions(text: string, { authorization }: Config): Permissions & { enabled: boolean } {
  const keys = [...Object.keys(fileSchema.shape), ...Object.keys(ruleSchema.shape)];
  const file = parseJsonSettings(authorization.permissions_file, text, { schema: fileSchema, keys, hint: HINT });
  return {
    enabled: file.enabled,
    mode: file.enforcement_mode ?? authorization.enforcement_mode,
    rules: file.permissions.map(({ pattern, allow_write, reason }) => ({ pattern, allowWrite: allow_write, reason })),
  };
}

/** Null where there is no file, or it is switched off. A broken file is an error, never "allow all". */
export function loadPermissions(root: string, config: Config, held?: HeldSettings): Permissions | null {
  const file = config.authorization.permissions_file;
  const path = resolve(root, file);
  const text = held?.has(path) ? (held.get(path) ?? null) : readSource(path, file);
  if (text === null) return null;
  const { enabled, ...permissions } = parsePermissions(text, config);
  return enabled ? permissions : null;
}

/** Those of `paths`, given from the root, that a rule forbids. */
export function deniedPaths({ rules }: Permissions, paths: readonly string[]): DeniedPath[] {
  const compiled = rules.map((rule) => ({ ...rule, matches: compilePattern(rule.pattern) }));
  return paths.flatMap((path) => {
    const rule = compiled.find(({ matches }) => matches(path));
    return rule && !rule.allowWrite ? [{ path, pattern: rule.pattern, reason: rule.reason }] : [];
  });
}
