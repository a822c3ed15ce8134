// Loaded only for `--issues` and `--pr`.

import { RalphError } from "@ralph/core/errors";
import { lanesOf } from "@ralph/core/state/journal";
import { type LaneRecord, workOf } from "@ralph/core/state/lane";
import { tryGit } from "@ralph/core/system/git";
import { listSome, oneLine } from "@ralph/core/system/text";
import { sameName } from "@ralph/forge/common";
import { connectForge } from "@ralph/forge/connect";
import type { Forge } from "@ralph/forge/forge";
import { locateForge } from "@ralph/forge/locate";
import { findToken, TOKEN_VARIABLES } from "@ralph/forge/token";
import { isRequestBranch } from "../../delivery/pull-request/branches.ts";
import { loginWith, Origin } from "../../delivery/pull-request/origin.ts";
import { warn } from "../../events.ts";
import { createExecutor } from "../../exec/executor.ts";
import { urlsOfOrigin } from "../../git/remote.ts";
import { identityOf } from "../../journal/identity.ts";
import { commandTracker } from "../../tasks/tracker/command-tracker.ts";
import { forgeTracker } from "../../tasks/tracker/forge-tracker.ts";
import { startMirror } from "../../tasks/tracker/mirror.ts";
import { branchOfCheckout } from "../recover-project.ts";
import type { RunRequest } from "../request.ts";
import type { Remote, Run } from "../run.ts";
import { chooseJob, labelAskedFor } from "../source.ts";
import { patiently } from "./patience.ts";
import { openRemote } from "./remote.ts";

/** A forge that cannot be reached at the start is more often a wrong address than an outage. */
const OUTAGE_AT_START_MS = 10_000;

/**
 * Refuses a run that could not get its tasks or deliver them, and takes the secrets out of `request.env`, which every
 * process inherits. Gives the function that attaches the connection to the run.
 */
export async function connect(request: RunRequest): Promise<(run: Run) => Promise<Remote>> {
  const { workspace, config, env, control, pr } = request;
  const { root } = workspace;
  const label = labelAskedFor(request);
  const { command } = config.tracker;
  requireSense(request, label);

  const forgeLabel = command ? null : label;
  const found = { ...env };
  const secrets = Object.fromEntries(config.tracker.secrets.map((name) => [name, env[name]]));
  for (const name of [...TOKEN_VARIABLES, ...config.tracker.secrets]) delete env[name];
  const { forge, outlet } = pr || forgeLabel !== null ? await reachForge() : {};
  if (label !== null) startMirror(root, label);
  const identity = await identityOf(workspace);

  return (run) => {
    // Like a notifier, the command needs the network and its secrets, so it has an executor of its own.
    const tracker =
      label !== null && command
        ? commandTracker({
            command,
            label,
            identity,
            cwd: root,
            exec: createExecutor(env),
            secrets,
            signal: control.signal,
          })
        : forge && forgeLabel !== null && forgeTracker(forge, forgeLabel, identity);
    return openRemote(run, tracker || undefined, outlet);
  };

  async function reachForge() {
    const address = locateForge(config.forge, await gitValue(root, ["config", "remote.origin.url"]), found);
    const token = await findToken(address, found);
    for (const [name, value] of Object.entries(env)) if (value?.trim() === token.value) delete env[name];
    const forge = connectForge(address, token, control.signal);
    await patiently(
      {
        ...{ control, backoffMs: 1000, outageMs: OUTAGE_AT_START_MS, giveUp: () => false },
        onWait: ({ message }) => warn((event) => request.listener(event, 0), `Waiting: ${message}.`),
      },
      async () => {
        await forge.requireAccess([
          ...(forgeLabel === null ? [] : ["issues" as const]),
          ...(pr ? ["pulls" as const] : []),
        ]);
        if (forgeLabel !== null) await requireLabel(forge, forgeLabel);
      },
    );
    if (!pr) return { forge };

    const urls = await urlsOfOrigin(root);
    const origin = new Origin({ root, urls, env, signal: control.signal, login: loginWith(token, address) });
    const base = await branchOfCheckout(workspace, chooseJob(request).source);
    await origin.requireReady(base);
    return { forge, outlet: { forge, origin, base, closesIssues: forgeLabel !== null } };
  }
}

function requireSense(request: RunRequest, label: string | null): void {
  if (label?.trim() === "") throw new RalphError("--issues needs a label.", { hint: "Try: ralph run --issues ralph" });
  if (request.step)
    throw new RalphError("ralph step does not work on a tracker's tasks.", {
      hint: "Use ralph run --issues with --max-iterations 1.",
    });
  if (!request.pr) return;
  if (chooseJob(request).source.kind !== "list")
    throw new RalphError("--pr needs tasks, and this project has only a prompt.", {
      hint: "Add one with ralph task add, or use --issues.",
    });
  if (lanesOf(request.workspace, chooseJob(request).source).some(isForTheCheckout)) {
    throw new RalphError("A run without --pr has left work that would be committed to your branch.", {
      hint: "Let ralph run finish it without --pr, or drop it with ralph loops discard.",
    });
  }
  if (!request.config.git.auto_commit)
    throw new RalphError("--pr needs commits, and auto_commit is off.", {
      hint: "Take auto_commit = false out of [git].",
    });
}

/** Unfinished work in the checkout itself is no obstacle: it moves to the task's worktree. */
function isForTheCheckout(lane: LaneRecord): boolean {
  const { worktree, state } = lane;
  if (!worktree) return ["claimed", "checking", "committing"].includes(state.phase);
  return !isRequestBranch(worktree.target) && (workOf(lane) !== null || worktree.passed.length > 0);
}

async function requireLabel(forge: Forge, label: string): Promise<void> {
  const labels = await forge.labels();
  if (labels.some((name) => sameName(name, label))) return;
  const known = listSome(
    labels.map((name) => oneLine(name, 50)),
    15,
  );
  throw new RalphError(`${forge.repo} has no label "${oneLine(label, 80)}".`, {
    hint: `Create it on the forge${known && `, or use one of: ${known}`}.`,
  });
}

async function gitValue(root: string, args: readonly string[]): Promise<string | null> {
  const { ok, stdout } = await tryGit(root, args);
  return ok ? stdout.trim() : null;
}
