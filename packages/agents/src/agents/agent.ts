import type { SpendingQuery } from "../events.ts";
import type { Fields } from "../fields.ts";
import type { Session } from "../session.ts";

/** Turns the lines of one session into calls on it. */
export interface Reader {
  read(record: Fields): void;
  /** Gives out text that it has held back. */
  flush?(): void;
  spendingQuery?(): SpendingQuery | null;
}

/** All that is particular to one agent CLI. */
export interface Agent {
  title: string;
  /** Absent for a runner that Ralph knows nothing about. */
  npmPackage?: string | undefined;
  /** Reads the prompt from stdin, prints JSON lines, and asks for no permission. */
  argv: readonly string[];
  helpCommand: string;
  budgetFlag?: string;
  /** It reports its cost on SIGINT, and not on SIGTERM. */
  reportsWhenInterrupted?: boolean;
  /** Variables that a command line needs to have its full effect. */
  envFor?(argv: readonly string[]): Record<string, string>;
  loginHint: string;
  /** True for the lines that only this agent prints. */
  recognises(record: Fields): boolean;
  /** The session's id, on a line that may open one. */
  sessionIdOf(record: Fields): string | undefined;
  createReader(session: Session, argv: readonly string[]): Reader;
  /** The API error that it has been retrying since its last line, where only its log on stderr tells. */
  silentRetry?(stderr: string, lastLineMs: number): string | undefined;
  /** The HTTP status that an exit code stands for. */
  statusOfExit?(code: number): number | undefined;
}
