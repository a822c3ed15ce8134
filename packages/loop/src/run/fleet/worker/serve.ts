import { hostname } from "node:os";
import { join } from "node:path";
import { shortHash } from "@ralph/core/state/entries";
import { messageOf, remedyFor } from "@ralph/core/system/errno";
import type { Release } from "@ralph/core/system/lock";
import { tryLock } from "@ralph/core/system/lock";
import { listSome, oneLine, shellQuote } from "@ralph/core/system/text";
import type * as FleetPackage from "@ralph/fleet";
import type { Assignment } from "@ralph/fleet";
import { Unavailable } from "@ralph/forge/errors";
import type { Rest } from "../../../agent/pool.ts";
import type { Emit } from "../../../events.ts";
import { inform, warn } from "../../../events.ts";
import type { FleetAccess, Surroundings } from "../../request.ts";
import { insisting } from "../insist.ts";
import type { Job, Refusal, Trouble } from "../protocol.ts";
import { identify, jobSchema, otherVersion } from "../protocol.ts";
import { UNFIT_FOR_MS } from "../roster.ts";
import { openTemporal } from "../temporal.ts";
import { isSameRepository } from "./clone.ts";
import { LackOfAgent } from "./iteration.ts";
import { Slot } from "./slot.ts";

const RETRY_MS = { elsewhere: 300, later: 5000 };

export interface WorkerRequest extends Pick<Surroundings, "home" | "env" | "ralphArgv" | "control" | "listener"> {
  fleet: FleetAccess;
  name: string;
  slots: number;
  /** The only ones that it works on, by the URLs with which it reaches them. None stands for all. */
  repositories: string[];
}

/** Does other machines' iterations until it is stopped. */
export async function serveFleet(request: WorkerRequest): Promise<void> {
  const { fleet, name, slots, repositories, control, listener } = request;
  const emit: Emit = (event) => listener(event, 0);
  const { library, settings, dispatcher } = await openTemporal(fleet, request);
  await dispatcher.close();
  const { folder, release } = await takeFolder(request.home);
  const worker = identify({ name, slots, version: fleet.version }, shortHash(`${hostname()} ${folder}`).slice(0, 6));
  const all = Array.from({ length: slots }, (_, index) => new Slot(request, worker, folder, index + 1));
  const free = [...all];
  /** By run. */
  const troubles = new Map<string, Trouble & { untilMs: number }>();
  let rest: Rest | null = null;
  let polling = new AbortController();

  function refuse({ message, hint }: Trouble, isLasting = true, lacksAgent = false): FleetPackage.Refusal {
    const refusal: Refusal = { worker, message: oneLine(message, 400), hint, isLasting, lacksAgent };
    return { refusal, retryMs: isLasting ? RETRY_MS.elsewhere : RETRY_MS.later };
  }

  function noteTrouble(job: Job, trouble: Trouble): void {
    troubles.set(job.run, { ...trouble, untilMs: Date.now() + UNFIT_FOR_MS });
    warn(emit, `${trouble.message} ${trouble.hint}`);
  }

  async function work(assignment: Assignment): Promise<{ result: string | null } | FleetPackage.Refusal> {
    const { data: job } = jobSchema.safeParse(assignment.job);
    if (job?.version !== fleet.version) return refuse(otherVersion(fleet.version, job?.version ?? "another version"));
    const url =
      repositories.length > 0 ? repositories.find((own) => isSameRepository(own, job.repository)) : job.repository;
    if (!url)
      return refuse({
        message: "it is limited to other repositories",
        hint: `Start it with --repo ${shellQuote(job.repository)} too.`,
      });
    const known = troubles.get(job.run);
    if (known && known.untilMs > Date.now()) return refuse(known);
    if (polling.signal.aborted || control.signal.aborted)
      return refuse({ message: "it has just stopped taking any", hint: "" }, false);

    // The slot that was used last has the project set up. Temporal gives no more jobs than there are slots.
    const slot = free.pop() as Slot;
    try {
      const { ref, result } = await slot.work(job, url, assignment);
      if (result?.trouble) noteTrouble(job, result.trouble);
      if (result?.rest) {
        rest = { ...result.rest, untilMs: Date.now() + result.rest.ms };
        polling.abort();
      }
      return { result: ref };
    } catch (error) {
      const trouble = { message: messageOf(error), hint: remedyFor(error) ?? "" };
      if (error instanceof LackOfAgent) return refuse(trouble, false, true);
      if (error instanceof Unavailable) warn(emit, error.message);
      else noteTrouble(job, trouble);
      return refuse(trouble, !(error instanceof Unavailable));
    } finally {
      free.push(slot);
    }
  }

  /** Takes jobs until the account meets a limit, and then waits that out. */
  async function takeJobs(): Promise<void> {
    [polling, rest] = [new AbortController(), null];
    const signal = AbortSignal.any([control.signal, polling.signal]);
    await library.serve({ settings, identity: worker, slots, signal, work });
    if (!rest) return;
    const { cause, untilMs, detail } = rest;
    emit({ type: "waiting", cause, untilMs, detail });
    await control.sleepUntil(untilMs);
    // A new connection would fail where the server is away just now.
    await insisting(emit, () => control.signal.aborted)(awaitServer);
  }

  async function awaitServer(): Promise<void> {
    const probe = library.connect(settings);
    await probe
      .workers()
      .catch((error) => Promise.reject(new Unavailable(messageOf(error))))
      .finally(probe.close);
  }

  const whose = repositories.length > 0 ? `from ${listSome(repositories)}` : "of whoever can reach that server";
  inform(emit, `${name} takes tasks through ${fleet.address}, ${slots} at a time. It runs the code ${whose}.`);
  try {
    while (!control.signal.aborted) await takeJobs();
  } finally {
    await Promise.all(all.map((slot) => slot.close()));
    await release();
  }
}

/** Several workers may share a home. Each takes the first folder that no living one has. */
async function takeFolder(home: string): Promise<{ folder: string; release: Release }> {
  for (let number = 1; ; number++) {
    const folder = join(home, ".local/state/ralph", `worker-${number}`);
    const release = await tryLock(folder);
    if (release) return { folder, release };
  }
}
