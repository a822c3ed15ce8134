import { type Problem, RalphError } from "../errors.ts";
import { hasCode, messageOf } from "./errno.ts";

export function unreadable(path: string, error: unknown): Problem {
  if (error instanceof RalphError && error.message.startsWith(path)) return { path, message: error.message };
  const why = hasCode(error, "EACCES", "EPERM") ? "permission denied" : messageOf(error).replace(/\.$/, "");
  return { path, message: `Could not read ${path}: ${why}.` };
}

/** Runs `read`. Where it throws, notes the problem and gives null, so that one bad file hides no other. */
export function orProblem<T>(path: string, problems: Problem[], read: () => T): T | null {
  try {
    return read();
  } catch (error) {
    problems.push(unreadable(path, error));
    return null;
  }
}

/** Gives a failure that the user can fix as a value. Any other still throws. */
export function orRalphError<T>(action: () => T): T | RalphError {
  try {
    return action();
  } catch (error) {
    if (error instanceof RalphError) return error;
    throw error;
  }
}
