import { RalphError } from "@ralph/core/errors";
import { hasCode, messageOf } from "@ralph/core/system/errno";

export type Finding =
  | { level: "ok"; message: string }
  | {
      /** An error stops `ralph run`, or makes its result wrong. */
      level: "warning" | "error";
      message: string;
      hint: string;
      /** Only for a cure that can lose nothing. */
      fix?(): unknown;
    };

export const ok = (message: string): Finding => ({ level: "ok", message });

export const warning = (message: string, hint: string): Finding => ({ level: "warning", message, hint });

export const error = (message: string, hint: string): Finding => ({ level: "error", message, hint });

export const fixable = (message: string, fix: () => unknown): Finding => ({
  level: "warning",
  message,
  hint: "Run: ralph diagnose --fix",
  fix,
});

export function findingOf(thrown: unknown): Finding {
  if (thrown instanceof RalphError) return error(thrown.message, thrown.hint);
  const forbidden = hasCode(thrown, "EACCES", "EPERM", "EROFS");
  return error(
    messageOf(thrown),
    forbidden ? "Give your user access to it." : "Correct or remove the file that it names.",
  );
}

/** What `check` finds. Where it throws, that is the finding, so that one fault hides no other. */
export async function attempt(check: () => Finding[] | Promise<Finding[]>): Promise<Finding[]> {
  try {
    return await check();
  } catch (thrown) {
    return [findingOf(thrown)];
  }
}
