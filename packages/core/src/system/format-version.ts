import { RalphError } from "../errors.ts";
import { isFields } from "./fields.ts";

/**
 * The version of each format that Ralph defines, unless it has an upgrade of its own. A release that only
 * adds fields leaves it alone, and one that raises it keeps older releases away from the record.
 */
export const FORMAT_VERSION = 1;

/** Versions such as "1.2" count by their first number. A record with no `version` has the first. */
export function versionOf(record: unknown): number {
  const version = isFields(record) ? record.version : undefined;
  const major = typeof version === "string" || typeof version === "number" ? Number.parseInt(`${version}`, 10) : 0;
  return Math.max(major || 0, FORMAT_VERSION);
}

/** `name` says where `record` was read. */
export function refuseLaterFormat(name: string, record: unknown, latest = FORMAT_VERSION): void {
  if (versionOf(record) <= latest) return;
  throw new RalphError(`${name} has format version ${versionOf(record)}, from a later Ralph.`, {
    hint: "Upgrade Ralph. This one has left it as it is.",
  });
}
