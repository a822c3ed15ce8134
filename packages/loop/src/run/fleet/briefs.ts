import { mkdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { CONFIG_FILES } from "@ralph/core/config/load";
import type { Config } from "@ralph/core/config/schema";
import { GUIDANCE_FILE } from "@ralph/core/guidance/guidance";
import type { Entry } from "@ralph/core/state/entries";
import type { HeldSettings } from "@ralph/core/state/held-settings";
import { handOutFolder } from "@ralph/core/state/worktree-lanes";
import { bytesOf, isFile, pathsUnder } from "@ralph/core/system/files";
import { git } from "@ralph/core/system/git";
import { isRequestBranch } from "../../delivery/pull-request/branches.ts";
import { commitOf } from "../../git/refs.ts";
import { WorktreeLane } from "../../journal/worktree-lane.ts";
import { collectCopies, handOutCopies, pathOfCopy } from "../../workplace/worktree/shared-files.ts";
import type { OpenWorktree, Worktree } from "../../workplace/worktree.ts";
import type { RunRequest } from "../request.ts";
import type { Run } from "../run.ts";
import { readFiles, writeFiles } from "./parcels.ts";
import type { Brief, Files, Memory, Result } from "./protocol.ts";

/** These may hold secrets, and no worker needs them. */
const STAYS_AT_HOME = { notify: undefined, tracker: undefined, forge: undefined };

/** Writes what a worker is to know, and takes in its edits to Ralph's files. */
export class Briefs {
  /** By task. As in a local run, a task's first wording holds until a person corrects it, or the run ends. */
  readonly #memories = new Map<string, { memory?: Memory; editedAt?: string }>();
  readonly #run: Run;
  readonly #promptNotes: string[] | undefined;
  /** Read at the start, so that nothing that lands can change the rules of its own run. */
  readonly #settings: Files;
  #committer: Promise<Brief["committer"]> | undefined;

  constructor(run: Run, { held, configFiles, promptNotes }: RunRequest) {
    const { root } = run.workspace;
    this.#run = run;
    this.#promptNotes = promptNotes;
    const configs = [...configFiles, ...CONFIG_FILES.map((file) => resolve(root, file))];
    const rules = run.prompts.settings.files.settings.filter((path) => !configs.includes(path));
    const runners = Object.values(run.config.runners).flatMap(({ argv }) => argv);
    const scripts = runners.filter((word) => word.startsWith(".ralph/") || word.startsWith("./.ralph/"));
    this.#settings = this.#encode([...rules, ...scripts], held);
  }

  async write(place: Worktree, { record }: Entry, base: string): Promise<Brief> {
    const { workspace, config, ledger, gates, steering, budget } = this.#run;
    const { root } = workspace;
    const source = this.#run.source as Brief["source"];
    const shelf = shelfOf(place);
    await handOutCopies(shelf);
    const { entries, state } = ledger.read();
    const { messages } = steering.directions(place.launcher.eventsFile);
    steering.noteSent(messages.join("\n").replaceAll("\r\n", "\n"));
    const { memory, editedAt } = this.#memories.get(record.key) ?? {};
    this.#committer ??= committerOf(root);
    const read = [config.files.feedback, join(workspace.projectRoot, GUIDANCE_FILE)];
    return {
      project: config.core.project_name ?? basename(workspace.projectRoot),
      branch: isRequestBranch(place.lane.worktree.target) ? "pull-request" : place.lane.worktree.target,
      base,
      work: record.resume_from ? await commitOf(root, `refs/heads/${record.resume_from}`) : null,
      committer: await this.#committer,
      config: { ...withPathsOfCopies(root, config), ...STAYS_AT_HOME },
      source: { ...source, file: pathOfCopy(root, source.file) },
      files: { ...this.#settings, ...this.#encode(read), ...readFiles(shelf.lane.dir, pathsUnder(shelf.lane.dir)) },
      key: record.key,
      iteration: place.lane.record.iteration,
      records: entries.map((entry) =>
        entry.record.key === record.key ? record : { ...entry.record, failure: undefined },
      ),
      state: { plans: state.plans, pull_requests: state.pull_requests, gates_passed_once: state.gates_passed_once },
      spent: budget.spent(),
      gates: { latest: gates.latest, red: [...gates.red] },
      messages,
      promptNotes: this.#promptNotes,
      memory: memory && { ...memory, asked: editedAt === record.edited_at ? memory.asked : null },
    };
  }

  /** The worker's edits are held to the same rules as a worktree's. */
  async takeBack(place: Worktree, { record }: Entry, { files, memory }: Result): Promise<void> {
    this.#memories.set(record.key, { memory, editedAt: record.edited_at });
    const shelf = shelfOf(place);
    writeFiles(shelf.lane.dir, files);
    await collectCopies(shelf, null);
  }

  #encode(files: readonly string[], held?: HeldSettings): Files {
    const { root } = this.#run.workspace;
    const encoded = files.flatMap((file) => {
      const path = resolve(root, file);
      const content = held?.has(path) ? held.get(path) : isFile(path) && bytesOf(path);
      return content ? [[pathOfCopy(root, file), Buffer.from(content).toString("base64")]] : [];
    });
    return Object.fromEntries(encoded);
  }
}

/** The lane with a plain folder in place of a worktree, for its copies of Ralph's files. */
function shelfOf(place: Worktree): OpenWorktree {
  const { workspace, lane } = place;
  const dir = join(handOutFolder(workspace, lane.id), "shelf");
  mkdirSync(dir, { recursive: true });
  return { ...place, lane: new WorktreeLane(workspace, { ...lane.record, dir }) };
}

function withPathsOfCopies(root: string, config: Config): Config {
  const { files, gates, authorization } = config;
  const { prd, prd_dialect, ...paths } = files;
  const moved = Object.fromEntries(Object.entries(paths).map(([key, file]) => [key, pathOfCopy(root, file)]));
  const withPrompt = <Opinion extends { prompt?: string }>(opinion: Opinion): Opinion => ({
    ...opinion,
    prompt: opinion.prompt && pathOfCopy(root, opinion.prompt),
  });
  return {
    ...config,
    files: moved as typeof paths,
    gates: { ...gates, llm_judge: withPrompt(gates.llm_judge), review: withPrompt(gates.review) },
    authorization: { ...authorization, permissions_file: pathOfCopy(root, authorization.permissions_file) },
  };
}

async function committerOf(root: string): Promise<Brief["committer"]> {
  const [, name = "", email = ""] = /^(.*) <(.*)>/.exec(await git(root, ["var", "GIT_AUTHOR_IDENT"])) ?? [];
  return { name, email };
}
