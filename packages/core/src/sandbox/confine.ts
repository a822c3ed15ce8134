import { createHash } from "node:crypto";
import { cpSync, existsSync, mkdirSync, rmSync } from "node:fs";
import { basename, delimiter, isAbsolute, join } from "node:path";
import { RalphError } from "../errors.ts";
import { writeAtomic } from "../system/atomic-write.ts";
import { isFile, statsOf } from "../system/files.ts";
import { type ProcessOptions, type ProcessResult, runProcess } from "../system/run-process.ts";
import { oneLine } from "../system/text.ts";
import { bubblewrap } from "./bubblewrap.ts";
import type { Confinement, Isolation } from "./isolation.ts";
import type { SandboxRecord } from "./record.ts";
import { holds, type Rule, realPath, settle } from "./rules.ts";
import { seatbelt } from "./seatbelt.ts";

export const isolation = (): Isolation => (process.platform === "darwin" ? seatbelt : bubblewrap);

/** PATH without the folders in which a confined command could have left a program. */
export function trustedPath({ writable }: SandboxRecord, path = ""): string[] {
  const isTrusted = (folder: string): boolean =>
    isAbsolute(folder) && !writable.some((each) => holds(each, folder) || holds(each, realPath(folder) ?? folder));
  return path.split(delimiter).filter(isTrusted);
}

/** Null where it is not installed. */
export const findIsolation = (record: SandboxRecord, path: string | undefined): string | null =>
  trustedPath(record, path)
    .map((folder) => join(folder, isolation().program))
    .find(isFile) ?? null;

export interface Terms {
  record: SandboxRecord;
  /** From `findIsolation`. */
  program: string;
  rules: readonly Rule[];
  network: Confinement["network"];
  /** Shell code to run inside, before the command. */
  prelude?: string;
  /** Told of each forbidden file that the command made, and of where it was moved to. */
  onRemoved?(path: string, keptAs: string): void;
}

/** The shell's first byte on standard error tells a sandbox that did not start from a command that failed. */
const STARTED = String.raw`printf '\0' >&2; exec "$@"`;

/** A socket or a worktree can go between the look at the disk and the start. */
const MOST_STARTS = 3;

/** Runs a command inside the rules. Throws where the sandbox does not start. */
export async function confine(command: ProcessOptions, terms: Terms): Promise<ProcessResult> {
  for (let starts = 1; ; starts++) {
    const result = await start(command, terms);
    if (typeof result !== "string") return result;
    if (starts === MOST_STARTS)
      throw new RalphError(`The sandbox cannot start: ${oneLine(result, 300)}`, { hint: isolation().startHint });
  }
}

/** Gives the sandbox's complaint where the command did not get to run. */
async function start(command: ProcessOptions, terms: Terms): Promise<ProcessResult | string> {
  const { record, program, network, prelude = "", onRemoved } = terms;
  const { rules, absent } = settle(terms.rules);
  const fileWith = (text: string): string => {
    const path = join(
      record.commonDir,
      "ralph",
      "sandbox",
      createHash("sha256").update(text).digest("hex").slice(0, 16),
    );
    if (!existsSync(path)) writeAtomic(path, text, { durable: false });
    return path;
  };
  const args = isolation().argsFor({ rules, absent, network, cwd: realPath(command.cwd) ?? command.cwd, fileWith });
  let complaint: string | null = "";
  function onStderr(chunk: Buffer): void {
    const from = complaint === null ? 0 : chunk.indexOf(0) + 1;
    complaint = complaint === null || from > 0 ? null : complaint + chunk.toString();
    if (complaint === null && from < chunk.length) command.onStderr?.(chunk.subarray(from));
  }
  try {
    const argv = [program, ...args, "/bin/sh", "-c", prelude + STARTED, "sh", ...command.argv];
    const result = await runProcess({ ...command, argv, onStderr, isSupervisor: isolation() === bubblewrap });
    if (complaint === null || result.ending !== "exit" || result.signal) return result;
    return complaint || `status ${result.code}`;
  } finally {
    // No mount can cover a path that does not exist.
    for (const path of absent.filter(statsOf)) {
      const keptAs = takeOut(record, path);
      onRemoved?.(path, keptAs);
    }
  }
}

/** Moves what a command has left to the store, and gives its new path. */
export function takeOut({ commonDir }: Pick<SandboxRecord, "commonDir">, path: string): string {
  const folder = join(commonDir, "ralph", "undone");
  const keptAs = join(folder, `${Date.now()}-${process.hrtime.bigint()}-${basename(path)}`);
  mkdirSync(folder, { recursive: true });
  cpSync(path, keptAs, { recursive: true, verbatimSymlinks: true });
  rmSync(path, { recursive: true, force: true });
  return keptAs;
}
