// Loaded only for `--fleet`.

import { randomUUID } from "node:crypto";
import { resolve } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { shortHash } from "@ralph/core/state/entries";
import { GitRemote, urlsOfOrigin } from "../../git/remote.ts";
import { identityOf } from "../../journal/identity.ts";
import { branchOfCheckout } from "../recover-project.ts";
import type { FleetAccess, RunRequest } from "../request.ts";
import type { Fleet, Run } from "../run.ts";
import { chooseJob } from "../source.ts";
import { Briefs } from "./briefs.ts";
import { handOutTasks } from "./hand-out.ts";
import { Outbox } from "./outbox.ts";
import { Roster } from "./roster.ts";
import { openTemporal } from "./temporal.ts";

/** Refuses a run that could reach no worker. Gives the means to attach the fleet to the run. */
export async function connectFleet(
  request: RunRequest,
  access: FleetAccess,
): Promise<{ attach(run: Run): Promise<Fleet>; close(): Promise<void> }> {
  const { workspace, env, pr } = request;
  const { root } = workspace;
  const { source } = chooseJob(request);
  if (source.kind !== "list")
    throw new RalphError("--fleet needs tasks, and this project has only a prompt.", {
      hint: "Add one with ralph task add.",
    });
  const { dispatcher } = await openTemporal(access, request);

  async function attach(run: Run): Promise<Fleet> {
    const remote = new GitRemote({ root, env, urls: await urlsOfOrigin(root), login: run.remote?.login });
    const outbox = new Outbox(remote, shortHash(await identityOf(workspace)));
    // A pull request starts from the forge's own branch.
    if (!pr) await outbox.requireReady(await branchOfCheckout(workspace, source));
    const roster = new Roster(dispatcher, access, run.loop.emit);
    const briefs = new Briefs(run, request);
    const job = { version: access.version, run: randomUUID(), repository: addressForWorkers(remote) };
    const link = { dispatcher, outbox, roster, briefs, job };
    return { work: (scope, pool) => handOutTasks(run, link, scope, pool) };
  }
  return { attach, close: dispatcher.close };
}

/** Without the password or token that a URL may hold. Each worker has its own. */
function addressForWorkers({ setup: { root, urls } }: GitRemote): string {
  if (!urls.fetch.includes(":")) return resolve(root, urls.fetch);
  return urls.fetch.replace(/^(https?:\/\/)[^/]*@/i, "$1").replace(/^(\w+:\/\/[^/:@]*):[^/]*@/, "$1@");
}
