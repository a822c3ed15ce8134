import type { Problem } from "../errors.ts";
import { hasCode, messageOf } from "./errno.ts";

export function unreadable(path: string, error: unknown): Problem {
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
