import { RalphError } from "../errors.ts";
import { isFields } from "./fields.ts";

/**
 * The version of every format that Ralph defines; a record with no `version` has it too. A release that
 * only adds fields leaves it alone, and one that raises it keeps older releases away from the record.
 */
export const FORMAT_VERSION = 1;

/** `name` says where `record` was read. Versions such as "1.2" count by their first number. */
export function refuseLaterFormat(name: string, record: unknown): void {
  const version = isFields(record) ? record.version : undefined;
  const major = typeof version === "string" || typeof version === "number" ? Number.parseInt(`${version}`, 10) : 0;
  if (!(major > FORMAT_VERSION)) return;
  throw new RalphError(`${name} has format version ${major}, from a later Ralph.`, {
    hint: "Upgrade Ralph. This one has left it as it is.",
  });
}
