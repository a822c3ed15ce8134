import { setTimeout as sleep } from "node:timers/promises";
import type { ProjectNote } from "@ralph/agents/project-note";
import { RalphError } from "@ralph/core/errors";
import { messageOf } from "@ralph/core/system/errno";
import type { VmSettings } from "../config/settings.ts";
import { NoteReader } from "../projects/note-reader.ts";
import { LoginError } from "../ssh/credentials.ts";
import { FolderFollower, type FolderListener } from "./folder-follower.ts";
import type { Link, LinkOptions } from "./link.ts";
import { openLink } from "./open-link.ts";

export interface VmListener extends Omit<FolderListener, "listed"> {
  noted(notes: ProjectNote[]): void;
  connected(link: Link, problem: RalphError | null): void;
  disconnected(problem: RalphError, nextRetryAt: number): void;
}

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 15_000;
/** Tools such as fail2ban shut out a machine whose logins keep failing. */
const REFUSED_LOGIN = { firstMs: 5000, longestMs: 600_000 };

/** Doubles with each failure in a row. The jitter keeps a fleet from coming back all at once. */
export function retryDelay(failures: number, problem: RalphError, random: number): number {
  const { firstMs, longestMs } =
    problem instanceof LoginError ? REFUSED_LOGIN : { firstMs: FIRST_RETRY_MS, longestMs: LONGEST_RETRY_MS };
  return Math.round(Math.min(firstMs * 2 ** (failures - 1), longestMs) * (0.5 + random / 2));
}

export function asProblem(error: unknown): RalphError {
  if (error instanceof RalphError) return error;
  return new RalphError(messageOf(error), { hint: 'Run "ralph monitor --check" for this VM.', cause: error });
}

/** Follows one VM until `options.signal` aborts, connecting again whenever it must. */
export async function superviseVm(vm: VmSettings, listener: VmListener, options: LinkOptions): Promise<void> {
  let link: Link | undefined;
  let failures = 0;
  const notes = new NoteReader(vm, (all) => listener.noted(all));
  const follower = new FolderFollower(vm, {
    logOpened: (log) => listener.logOpened(log),
    logRemoved: (log) => listener.logRemoved(log),
    caughtUp: () => listener.caughtUp(),
    listed(problem, besideLogs) {
      if (!link) return;
      failures = 0;
      listener.connected(link, problem);
      void notes.update(link.files, besideLogs);
    },
  });

  while (!options.signal.aborted) {
    let problem: RalphError;
    try {
      link = await openLink(vm, options);
      await follower.follow(link);
      problem = asProblem(link.ended.reason);
    } catch (error) {
      problem = asProblem(error);
    }
    link?.close();
    if (options.signal.aborted) return;
    const delay = retryDelay(++failures, problem, Math.random());
    listener.disconnected(problem, Date.now() + delay);
    await sleep(delay, undefined, { signal: options.signal }).catch(() => {});
  }
}
