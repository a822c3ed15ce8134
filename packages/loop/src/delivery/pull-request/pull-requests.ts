import { RalphError } from "@ralph/core/errors";
import { storePath } from "@ralph/core/state/store";
import { withLockInTurn } from "@ralph/core/system/lock-in-turn";
import { listSome, oneLine } from "@ralph/core/system/text";
import { Changes } from "@ralph/forge/changes";
import { Refused, Unavailable } from "@ralph/forge/errors";
import type { CiCheck, PullRequest } from "@ralph/forge/forge";
import { isAncestor } from "../../git/refs.ts";
import { assessCi, assessReviews, type CiVerdict, type Reviews } from "./assess.ts";
import { concludeClosed, concludeMerged, tidyUp } from "./conclude.ts";
import type { Merger } from "./merge-in.ts";
import type { Tips } from "./origin.ts";
import { findOpened, type Outlet, publish } from "./publish.ts";
import { openRequests } from "./records.ts";
import { type Books, Request } from "./request.ts";
import { catchUpWithBase, followRemote, takeIncoming } from "./update-branch.ts";

/** CI moves no time stamp, so requests take turns to have it read. This bounds the calls of an idle poll. */
const TURNS_PER_POLL = 2;
/** A request whose CI is running gets this many times the turns of another. */
const RUNNING_WEIGHT = 4;
const TURNS_PER_REVIEW = 5;
const FEEDBACK_BUDGETS = 3;

/**
 * `ended` only books the requests that were merged or closed, and `handed_in` only publishes new work.
 * `poll` reads what has changed or has its turn, and `all` reads everything.
 */
type Depth = "ended" | "handed_in" | "poll" | "all";

interface Setup extends Books, Outlet {
  merger: Merger;
  /** Whether a task that is not handed in yet could still join the run's one request. */
  hasMoreWork(): boolean;
  /** Called after each merge. */
  onMerged(): Promise<void>;
}

/** What this process has last seen of a request. */
interface Look {
  poll: number;
  turns: number;
  isRunning: boolean;
  reviews?: Reviews;
  /** A head and a base that are known to fit. */
  fitted?: string;
}

/** Takes each pull request one step further. A pass works from the ledger, git and the forge, so it can be repeated from any point. */
export class PullRequests {
  readonly #setup: Setup;
  readonly #changes = new Changes<string>();
  readonly #looks = new Map<string, Look>();
  #polls = 0;
  #tips: Tips = new Map();
  #baseChecks: { key: string; checks: CiCheck[] } | null = null;

  constructor(setup: Setup) {
    this.#setup = setup;
  }

  pass(depth: Depth): Promise<void> {
    const { workspace, merger } = this.#setup;
    return withLockInTurn(storePath(workspace, "pull-requests"), () => this.#pass(depth), merger.lifetime.signal);
  }

  async #pass(depth: Depth): Promise<void> {
    const { ledger, forge, merger } = this.#setup;
    const requests = openRequests(ledger)
      .filter(({ incoming }) => depth !== "handed_in" || incoming.length > 0)
      .map(({ branch }) => new Request(this.#setup, branch));
    if (requests.length === 0) return;
    // Fetched first: a base that holds a request's own merge must never be merged into that request.
    await this.#fetch();
    if (depth === "all") this.#baseChecks = null;
    const listed = depth === "handed_in" ? [] : await forge.openRequests();
    const due = depth === "all" ? requests : depth === "poll" ? this.#whoseTurn(requests) : [];
    for (const request of requests) {
      if (merger.lifetime.signal.aborted) return;
      const seen = listed.find(({ number }) => number === request.record.number);
      if (depth === "ended" && (seen || request.record.number === null)) continue;
      await this.#follow(request, seen, due.includes(request)).catch((error) => this.#setBack(request, error));
    }
    await tidyUp(this.#setup);
  }

  async #fetch(): Promise<void> {
    this.#tips = await this.#setup.origin.fetch(openRequests(this.#setup.ledger).map(({ base }) => base));
  }

  #lookAt({ branch }: Request): Look {
    const look = this.#looks.get(branch) ?? { poll: 0, turns: 0, isRunning: true };
    this.#looks.set(branch, look);
    return look;
  }

  #whoseTurn(requests: readonly Request[]): Request[] {
    this.#polls++;
    const claim = (request: Request): number => {
      const { poll, isRunning } = this.#lookAt(request);
      return (this.#polls - poll) * (isRunning ? RUNNING_WEIGHT : 1);
    };
    const due = requests
      .filter(({ waiting }) => waiting.length > 0)
      .sort((a, b) => claim(b) - claim(a))
      .slice(0, TURNS_PER_POLL);
    for (const request of due) this.#lookAt(request).poll = this.#polls;
    return due;
  }

  /** Trouble with one request blocks its tasks, and leaves the others alone. */
  async #setBack(request: Request, error: unknown): Promise<void> {
    const isAboutAll = error instanceof Unavailable || (error instanceof Refused && error.status === 401);
    if (!(error instanceof RalphError) || isAboutAll || this.#setup.merger.lifetime.signal.aborted) throw error;
    await request.block(request.waiting, oneLine(`${error.message} ${error.hint}`, 600), null);
  }

  async #follow(request: Request, listed: PullRequest | undefined, hasTurn: boolean): Promise<void> {
    const { forge, merger } = this.#setup;
    const { number, branch, base } = request.record;
    const remote = listed ?? (await (number === null ? findOpened(request, forge) : forge.request(number)));
    if (remote?.state === "merged") return this.#finish(request, remote);
    if (remote?.state === "closed") return concludeClosed(request, forge, remote.number);
    if (request.waiting.length === 0) return;

    const before = request.record.pushed;
    await followRemote(request, this.#tips.get(branch));
    if (!(await takeIncoming(request, merger))) return;
    // While an agent has one of its tasks, the branch stays as that agent found it.
    const isAtRest = request.tasks.every(
      ({ task, record }) => task.status === "done" || (task.status === "open" && record.submission?.waits),
    );
    const [look, baseTip] = [this.#lookAt(request), this.#tips.get(base) ?? ""];
    const fit = (): string => `${request.record.head} ${baseTip}`;
    if (isAtRest && remote && look.fitted !== fit() && (await catchUpWithBase(request, merger, baseTip)))
      look.fitted = fit();
    if (request.waiting.length === 0 || !(await publish(request, this.#setup))) return;
    if (request.record.pushed !== before) look.isRunning = true;
    else if (remote && isAtRest) await this.#judge(request, remote, hasTurn);
  }

  async #judge(request: Request, remote: PullRequest, hasTurn: boolean): Promise<void> {
    const { forge, config } = this.#setup;
    const { branch, base, head, seen } = request.record;
    const look = this.#lookAt(request);
    const stamp = `${remote.updatedMs} ${head} ${seen.length}`;
    const hasChanged = this.#changes.isStale(branch, stamp);
    if (!head || !(hasChanged || hasTurn)) return;

    const budget = config.prompt.max_failure_chars;
    const readReviews = (): Promise<Reviews> =>
      this.#changes.read(branch, stamp, () => assessReviews(forge, remote.number, seen, FEEDBACK_BUDGETS * budget));
    const onBase = (): Promise<CiCheck[]> => this.#checksOnBase(this.#tips.get(base) ?? "");
    const ci = await assessCi(await forge.checks(head), onBase, budget);
    look.isRunning = ci.state === "waiting" || (ci.state === "absent" && !this.#hasHadTimeToStart(request));
    const mayMerge =
      config.forge.merge !== "never" &&
      !look.isRunning &&
      look.reviews &&
      !(await this.#obstacle(request, remote, ci, look.reviews));
    if (hasChanged || mayMerge || !look.reviews || ++look.turns % TURNS_PER_REVIEW === 0)
      look.reviews = await readReviews();

    const repairs = [ci.state === "red" ? ci : [], look.reviews.repair ?? []].flat();
    if (repairs.length > 0) {
      look.reviews = undefined;
      const [reason, feedback] = [
        repairs.map((each) => each.reason).join("; "),
        repairs.map((each) => each.feedback).join("\n\n"),
      ];
      return request.sendBack({ reason, feedback, seen: repairs.flatMap((each) => each.seen) });
    }
    const obstacle = await this.#obstacle(request, remote, ci, look.reviews);
    await (obstacle ? request.waitFor(obstacle) : this.#merge(request, remote));
  }

  /** Shared by the requests, and read again every few polls. */
  async #checksOnBase(tip: string): Promise<CiCheck[]> {
    const key = `${tip} ${Math.floor(this.#polls / TURNS_PER_REVIEW)}`;
    if (this.#baseChecks?.key !== key) this.#baseChecks = { key, checks: await this.#setup.forge.checks(tip) };
    return this.#baseChecks.checks;
  }

  #hasHadTimeToStart({ record }: Request): boolean {
    return Date.now() >= record.pushed_ms + this.#setup.config.forge.ci_start_seconds * 1000;
  }

  /** What the request waits for. Null where Ralph is to merge it. */
  async #obstacle(
    request: Request,
    remote: PullRequest,
    ci: CiVerdict,
    { objectors, isApproved }: Reviews,
  ): Promise<string | null> {
    const { config, hasMoreWork } = this.#setup;
    const { base, is_shared, needs_approval } = request.record;
    if (ci.state === "waiting") return ci.waitsFor;
    if (ci.state === "red") return "a repair";
    if (objectors.length > 0) return `${listSome(objectors)} to review it again`;
    if (config.forge.merge === "never") return "a person to review and merge it";
    if (remote.isDraft) return "a person to mark it as ready";
    if (needs_approval && !isApproved) return "an approval, since an agent answered feedback without a change";
    if (is_shared && hasMoreWork()) return "the run's other tasks";
    if (ci.state === "green") return null;
    // For a moment after a push there are no checks, and a project whose base has some will get some here too.
    const isCiDue =
      !this.#hasHadTimeToStart(request) || (await this.#checksOnBase(this.#tips.get(base) ?? "")).length > 0;
    return isCiDue ? "CI to start" : null;
  }

  async #merge(request: Request, { number }: PullRequest): Promise<void> {
    const { workspace, config, forge } = this.#setup;
    const { base, checked } = request.record;
    const method = config.forge.merge;
    await this.#fetch();
    if (method === "never" || !checked || !(await isAncestor(workspace.root, this.#tips.get(base) ?? "", checked)))
      return;
    try {
      await forge.merge(number, checked, method);
    } catch (error) {
      if (!(error instanceof Refused) || error.status === 401) throw error;
      return request.waitFor(`the forge to allow the merge: ${error.reason}`);
    }
    const merged = await forge.request(number);
    if (merged.state === "merged") await this.#finish(request, merged);
  }

  /** The base is fetched first, because the tasks that waited for these start from it. */
  async #finish(request: Request, merged: PullRequest): Promise<void> {
    await this.#fetch();
    await concludeMerged(request, merged);
    this.#looks.delete(request.branch);
    this.#changes.forget(request.branch);
    await this.#setup.onMerged();
  }
}
