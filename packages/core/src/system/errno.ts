import { RalphError } from "../errors.ts";

/** True for a system error with one of these codes, such as "ENOENT". */
export function hasCode(error: unknown, ...codes: string[]): boolean {
  return codes.includes((error as NodeJS.ErrnoException | null)?.code ?? "");
}

/** Runs `read`, and gives null where the path does not exist. A forbidden path still throws. */
export function unlessMissing<T>(read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    if (hasCode(error, "ENOENT", "ENOTDIR")) return null;
    throw error;
  }
}

/** What the user can do about an error, where that is known. */
export function remedyFor(error: unknown): string | undefined {
  if (error instanceof RalphError) return error.hint;
  return hasCode(error, "ENOSPC", "EDQUOT") ? "Free some disk space, then try again." : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
