import { mkdirSync, rmdirSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { RalphError } from "@ralph/core/errors";
import { confine, findIsolation, isolation } from "@ralph/core/sandbox/confine";
import { linksOut, removeNewLinks } from "@ralph/core/sandbox/links";
import { recordPath, rereadSandboxRecords, type SandboxRecord, sandboxRecordOf } from "@ralph/core/sandbox/record";
import { holds, realPath, writable } from "@ralph/core/sandbox/rules";
import { writeJsonAtomic } from "@ralph/core/system/atomic-write";
import { namesIn, statsOf } from "@ralph/core/system/files";
import { removeFolder } from "@ralph/core/system/remove-folder";
import type { ProcessResult } from "@ralph/core/system/run-process";
import { scratchPath, sweepScratch } from "@ralph/core/system/scratch";
import { oneLine } from "@ralph/core/system/text";
import { type Emit, warn } from "../../events.ts";
import type { Command, Launch } from "../executor.ts";
import { OutputTail } from "../output-tail.ts";
import { type AgentHome, makeAgentHome } from "./agents.ts";
import { makeCaches } from "./caches.ts";
import { Policy, type SandboxRequest } from "./policy.ts";
import { explainRefusals } from "./refusals.ts";
import { wrapped } from "./wrap.ts";

/** Starts the project's code in the system's sandbox, or behind the user's `wrap`. */
export class Sandbox {
  readonly #policy: Policy;
  readonly #emit: Emit;
  readonly #record: SandboxRecord;
  /** The agents' folders, and a temporary one. It goes with the run. */
  readonly #scratch: string;
  readonly #agentHomes = new Map<string, AgentHome>();
  readonly #told = new Set<string>();

  /** `ownFiles` are those that Ralph itself reads or writes in a checkout. */
  constructor(request: SandboxRequest, ownFiles: readonly string[], emit: Emit) {
    const policy = new Policy(request);
    const { root, projectRoot } = request.workspace;
    const places = [projectRoot, root, ...request.worktreeFolders, ...policy.write];
    this.#policy = policy;
    this.#emit = emit;
    this.#scratch = scratchPath(join(policy.folder, "run"));
    this.#record = {
      commonDir: policy.commonDir,
      root: projectRoot,
      writable: [...new Set(places)],
      hidden: policy.hide,
      hasNetwork: policy.hostsFor(undefined) === null,
      ownFiles: [...ownFiles],
      linkTargets: null,
    };
  }

  /** Starts a command for real, and throws where that fails. Nothing runs outside instead. */
  async open(): Promise<void> {
    const { request, folder, caches, write, settings } = this.#policy;
    const { workspace, env, home } = request;
    if (!settings.wrap) {
      sweepScratch(folder);
      for (const path of [join(this.#scratch, "tmp"), ...write.filter(isMissingOutside(workspace.root))])
        mkdirSync(path, { recursive: true, mode: 0o700 });
      makeCaches(home, caches);
    }
    const output = new OutputTail();
    const take = (chunk: Buffer): void => output.push(chunk);
    const probe = { argv: ["/bin/sh", "-c", "exit 0"], cwd: workspace.root, timeoutMs: 300_000 };
    const { code } = await this.launch({ ...probe, onStdout: take, onStderr: take }, env);
    if (code === 0) return;
    throw new RalphError(`The sandbox cannot start: ${oneLine(output.text(), 300) || `status ${code}`}`, {
      hint: settings.wrap ? "Check wrap under [sandbox]: it must run the words that follow it." : isolation().startHint,
    });
  }

  /** From here on Ralph's own git calls are confined too, and links that appear among its files are taken out. */
  guardProject(): void {
    const { workspace, worktreeFolders } = this.#policy.request;
    const { root, projectRoot } = workspace;
    const { commonDir, ownFiles } = this.#record;
    const unfinished = sandboxRecordOf(workspace)?.linkTargets;
    this.#record.linkTargets =
      unfinished ?? [root, projectRoot].flatMap((each) => linksOut(each, ownFiles).map(({ target }) => target));
    this.#removeLinks(root);
    // Only what exists can be made read-only, or writable.
    const inGit = ["hooks", "info", "logs", "worktrees", "refs/ralph"].map((name) => join(commonDir, name));
    const isReftable = statsOf(join(commonDir, "reftable"));
    for (const path of [
      ...inGit.slice(0, isReftable ? -1 : undefined),
      ...worktreeFolders,
      join(projectRoot, ".ralph/agent"),
    ])
      mkdirSync(path, { recursive: true });
    this.#saveRecord();
  }

  #saveRecord(): void {
    const { commonDir, ...record } = this.#record;
    writeJsonAtomic(recordPath(commonDir), { version: 1, ...record });
    rereadSandboxRecords();
  }

  /** `isLast` where no other run is going in the project. */
  async close({ isLast }: { isLast: boolean }): Promise<void> {
    await removeFolder(this.#scratch);
    if (!isLast || !this.#record.linkTargets) return;
    this.#record.linkTargets = null;
    this.#saveRecord();
    for (const folder of this.#policy.request.worktreeFolders)
      if (statsOf(folder)?.isDirectory() && namesIn(folder).length === 0) rmdirSync(folder);
  }

  readonly launch: Launch = async (command, usersEnv) => {
    const { workspace } = this.#policy.request;
    const env = this.#policy.variablesFor(usersEnv, command.agent);
    const { wrap } = this.#policy.settings;
    try {
      return await (wrap ? wrapped(wrap, command, env, this.#record.commonDir) : this.#confine(command, env));
    } finally {
      for (const root of new Set([this.#policy.checkoutAt(command.cwd).root, workspace.projectRoot]))
        this.#removeLinks(root);
    }
  };

  async #confine(command: Command, variables: NodeJS.ProcessEnv): Promise<ProcessResult> {
    const { agent, cwd } = command;
    const program = findIsolation(this.#record, this.#policy.request.env.PATH);
    if (!program)
      throw new RalphError(`The sandbox needs ${isolation().program}, which is not on PATH.`, {
        hint: isolation().installHint,
      });
    const home = agent === undefined ? undefined : this.#homeOf(agent);
    const hosts = this.#policy.hostsFor(agent);
    const { hasOwnLoopback } = isolation();
    // A socket's path may have only 107 bytes.
    const sockets = hosts?.length && hasOwnLoopback ? scratchPath(join(realPath(tmpdir()) ?? "", "net")) : null;
    if (sockets) mkdirSync(sockets, { mode: 0o700 });
    const gateway = hosts?.length ? await (await import("./proxy.ts")).openGateway(hosts, sockets) : null;
    const TMPDIR = hasOwnLoopback ? "/tmp" : join(this.#scratch, "tmp");
    const own = [...(home?.writable ?? []), ...(hasOwnLoopback ? [] : [TMPDIR]), ...(sockets ? [sockets] : [])];
    // Claude Code reads the last two.
    const fixed = { TMPDIR, CLAUDE_CODE_TMPDIR: TMPDIR, IS_SANDBOX: "1" };
    const env = { ...variables, ...fixed, ...home?.env, ...gateway?.env, ...command.env };
    const events = command.env?.RALPH_EVENTS_FILE;
    if (events && statsOf(dirname(events)) && !statsOf(events)) writeFileSync(events, "", { flag: "wx" });

    // An agent's output quotes whatever it has read.
    const output = new OutputTail();
    const noting = (pass: Command["onStdout"]) => (chunk: Buffer) => {
      if (agent === undefined) output.push(chunk);
      pass?.(chunk);
    };
    try {
      const result = await confine(
        { ...command, env, onStdout: noting(command.onStdout), onStderr: noting(command.onStderr) },
        {
          record: this.#record,
          program,
          rules: [...own.map(writable), ...this.#policy.rulesFor(command)],
          network: hosts ? (gateway?.ports ?? []) : "on",
          prelude: gateway?.prelude,
          onRemoved: (path, keptAs) =>
            this.#tell(
              `${path} may not be made in the sandbox, and was moved to ${keptAs}. To allow that, add it to write under [sandbox].`,
            ),
        },
      );
      const failed = { command: agent === undefined ? command.argv.join(" ") : "", cwd, output: output.text(), hosts };
      const refusals = result.code === 0 ? [] : explainRefusals({ ...failed, refused: gateway?.refused ?? [] });
      for (const text of refusals) {
        if (agent === undefined) command.onStderr?.(Buffer.from(`\n${text}\n`));
        this.#tell(text);
      }
      return result;
    } finally {
      home?.saveLogins();
      await gateway?.close();
      if (sockets) await removeFolder(sockets);
    }
  }

  #homeOf(agent: string): AgentHome {
    const folder = join(this.#scratch, `agent-${this.#agentHomes.size}`);
    const home = this.#agentHomes.get(agent) ?? makeAgentHome(this.#policy.request, agent, folder);
    this.#agentHomes.set(agent, home);
    return home;
  }

  #removeLinks(root: string): void {
    for (const path of removeNewLinks(this.#record, root))
      this.#tell(
        `Removed ${relative(root, path)}: a link made in the sandbox, which Ralph would have followed out of it.`,
      );
  }

  #tell(text: string): void {
    if (!this.#told.has(text)) warn(this.#emit, text);
    this.#told.add(text);
  }
}

const isMissingOutside = (root: string) => (path: string) => !holds(root, path) && !statsOf(path);
