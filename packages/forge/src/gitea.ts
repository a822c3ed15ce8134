// Gitea, and Forgejo, which began as a copy of it.
import { RalphError } from "@ralph/core/errors";
import type { Api, Data } from "./api.ts";
import * as common from "./common.ts";
import { orIfRefused } from "./errors.ts";
import type { Forge, ReviewNote } from "./forge.ts";

const REPO = "/repos/{owner}/{repo}";

type User = { login: string } | null;
type TimelineEvent = { type: string; body: string; user: User; label: { name: string } | null; created_at: string };
type Status = { context: string; status: string; description: string; target_url: string };
type Review = { id: number; user: User; body: string; state: string; dismissed: boolean; comments_count: number };
type LineComment = Record<"body" | "path" | "diff_hunk", string> &
  Record<"id" | "position" | "original_position", number> &
  Record<"user" | "resolver", User>;

const VERDICTS: Record<string, ReviewNote["verdict"]> = { APPROVED: "approved", REQUEST_CHANGES: "changes_requested" };

export function gitea(api: Api): Forge {
  const { repo } = api.address;
  const list = <Item>(path: string, query = {}): Promise<Item[]> =>
    api.listAny(`GET ${path}`, query, (page: Item[]) => page);
  let isAdmin = true;

  /** A status of Gitea Actions links to its job. Older servers give no logs. */
  async function logOf(commit: string, { target_url }: Status): Promise<string> {
    if (!/\/actions\/runs\/\d+\/jobs\/\d+$/.test(target_url)) return "";
    type Job = { id: number; html_url: string };
    const jobs = await api
      .callAny<{ workflow_runs: { id: number }[] }>(`GET ${REPO}/actions/runs`, { head_sha: commit })
      .then(({ workflow_runs }) =>
        Promise.all(
          workflow_runs.map(({ id }) =>
            api.listAny(`GET ${REPO}/actions/runs/${id}/jobs`, {}, (page: { jobs: Job[] }) => page.jobs),
          ),
        ),
      )
      .catch(orIfRefused([], 403, 404));
    const job = jobs.flat().find(({ html_url }) => html_url.endsWith(target_url));
    return job ? common.jobLog(api, job.id) : "";
  }

  async function notesOf(number: number, review: Review): Promise<ReviewNote[]> {
    const { id, user, body, state, comments_count } = review;
    const path = `GET ${REPO}/pulls/${number}/reviews/${id}/comments`;
    const comments = comments_count > 0 ? await api.callAny<LineComment[]>(path) : [];
    const onLines = comments
      .filter(({ resolver }) => !resolver)
      .map((each) => ({
        id: `line-${each.id}`,
        author: each.user?.login ?? "",
        body: each.body,
        place: { path: each.path, line: each.position || each.original_position || null, hunk: each.diff_hunk },
      }));
    return [{ id: `review-${id}`, author: user?.login ?? "", body, verdict: VERDICTS[state] }, ...onLines];
  }

  return {
    ...common.commonCalls(api),
    async requireAccess(to) {
      isAdmin = await common.requireWriteAccess(api, to);
      // Only an admin may ask for a user's permission. Assignees are the writers, unless teams add readers to them.
      if (isAdmin || !(await api.callAny(`GET ${REPO}/teams`).then(() => true, orIfRefused(false, 405)))) return;
      throw new RalphError(`Only an admin of ${repo} may ask who has write access to it, and Ralph has to know.`, {
        hint: "Make the token's user an admin of the repository.",
      });
    },
    canWrite: common.cachingAccess(async (login) =>
      isAdmin
        ? common.hasWritePermission(api, login)
        : (await api.callAny<User[]>(`GET ${REPO}/assignees`)).some((user) => user?.login === login),
    ),
    async labels() {
      const ofOrganisation = await list<{ name: string }>("/orgs/{owner}/labels").catch(orIfRefused([], 403, 404));
      return [...(await common.repoLabels(api)), ...ofOrganisation.map(({ name }) => name)];
    },

    async openIssues(label) {
      type Item = Data<"GET /repos/{owner}/{repo}/issues">[number];
      const filter = { state: "open", type: "issues", ...(!label.includes(",") && { labels: label }) };
      return common.labelledIssues(repo, await list<Item>(`${REPO}/issues`, filter), label);
    },
    async prerequisites({ number }) {
      type Blocker = { number: number; repository: { full_name: string } | null };
      const blockers = await list<Blocker>(`${REPO}/issues/${number}/dependencies`).catch(orIfRefused([], 404));
      return blockers.map((each) => ({ number: each.number, repo: each.repository?.full_name ?? repo }));
    },
    async history({ number }, label) {
      // The body of such an event is "1" where the label was put on, and empty where it was taken off.
      const last = (await list<TimelineEvent>(`${REPO}/issues/${number}/timeline`)).findLast(
        (event) => event.type === "label" && event.body === "1" && common.sameName(event.label?.name ?? "", label),
      );
      return { labelled: last ? { by: last.user?.login ?? "", atMs: Date.parse(last.created_at) } : null, edits: null };
    },

    async findRequest(branch, base) {
      type Found = Parameters<typeof common.toRequest>[0];
      // Only the last part of this path may hold a slash.
      if (!base.includes("/"))
        return api
          .callAny<Found>(`GET ${REPO}/pulls/{base}/{branch}`, { base, branch })
          .then(common.toRequest, orIfRefused(null, 404));
      const all = await list<Found & { head: { label: string } }>(`${REPO}/pulls`, { state: "all", base_branch: base });
      return all.flatMap((each) => (each.head.label === branch ? common.toRequest(each) : []))[0] ?? null;
    },
    async merge(number, head, method) {
      await api.callAny(`POST ${REPO}/pulls/${number}/merge`, { Do: method, head_commit_id: head });
    },
    async checks(commit) {
      const route = `GET ${REPO}/commits/${commit}/status`;
      const statuses = await api.listAny(route, {}, (page: { statuses: Status[] } | null) => page?.statuses ?? []);
      return statuses.map((status) => ({
        // The same job is "ci / test (push)" on the base, and "ci / test (pull_request)" here.
        name: status.context.replace(/ \((?:push|pull_request\w*)\)$/, ""),
        state: status.description === "Has been cancelled" ? "pending" : common.statusState(status.status),
        explain: async () =>
          [status.description, status.target_url, await logOf(commit, status)].filter(Boolean).join("\n"),
      }));
    },
    async reviews(number) {
      const reviews = await list<Review>(`${REPO}/pulls/${number}/reviews`);
      const sent = reviews.filter(({ state, dismissed }) => !dismissed && state !== "PENDING");
      return (await Promise.all(sent.map((review) => notesOf(number, review)))).flat();
    },
    resolvedNotes: async () => [],
  };
}
