// The calls that Gitea has copied from GitHub.
import { RalphError } from "@ralph/core/errors";
import type { Api, Data } from "./api.ts";
import { orIfRefused } from "./errors.ts";
import type { CiCheck, Forge, Issue, PullRequest } from "./forge.ts";

type IssueData = Data<"GET /repos/{owner}/{repo}/issues">[number];
type RequestData = Pick<
  Data<"GET /repos/{owner}/{repo}/pulls">[number],
  "number" | "html_url" | "state" | "draft" | "merged_at" | "merge_commit_sha" | "updated_at"
> & { head: { ref: string; sha: string } };

/** Gitea keeps no reason for closing, so there a label has to say it. */
const NOT_PLANNED = /(?:^|[/: ])(?:won'?t[ _-]?(?:fix|do)|not[ _-]planned|duplicate|invalid|abandoned)$/i;
const ACCESS_HOLDS_MS = 5 * 60_000;

export const sameName = (one: string, other: string): boolean => one.toLowerCase() === other.toLowerCase();

export function toIssue(repo: string, data: IssueData): Issue {
  const labels = data.labels.map((label) => (typeof label === "string" ? label : (label.name ?? "")));
  const isDone = data.state_reason ? data.state_reason === "completed" : !labels.some((name) => NOT_PLANNED.test(name));
  const { issue_dependencies_summary: blockers, sub_issues_summary: children } = data;
  return {
    repo,
    number: data.number,
    url: data.html_url,
    title: data.title,
    body: data.body ?? "",
    author: data.user?.login ?? "",
    labels,
    state: data.state === "open" ? "open" : isDone ? "done" : "dropped",
    updatedMs: Date.parse(data.updated_at),
    comments: data.comments,
    links: blockers || children ? { blockers: blockers?.total_blocked_by ?? 0, children: children?.total ?? 0 } : null,
  };
}

/** GitHub lists pull requests among issues, and Gitea takes an unknown label for no filter at all. */
export function labelledIssues(repo: string, all: readonly IssueData[], label: string): Issue[] {
  return all
    .flatMap((data) => (data.pull_request ? [] : toIssue(repo, data)))
    .filter(({ labels }) => labels.some((name) => sameName(name, label)))
    .sort((a, b) => a.number - b.number);
}

export function toRequest(data: RequestData): PullRequest {
  return {
    number: data.number,
    url: data.html_url,
    branch: data.head.ref,
    head: data.head.sha,
    state: data.merged_at ? "merged" : data.state === "open" ? "open" : "closed",
    isDraft: data.draft === true,
    mergeCommit: data.merged_at ? data.merge_commit_sha : null,
    updatedMs: Date.parse(data.updated_at),
  };
}

export function statusState(word: string): CiCheck["state"] {
  return word === "pending" ? "pending" : word === "failure" || word === "error" ? "failed" : "passed";
}

/** A job's log, without the time that starts each line. Empty where it has expired or may not be read. */
export async function jobLog(api: Api, job_id: number): Promise<string> {
  const route = "GET /repos/{owner}/{repo}/actions/jobs/{job_id}/logs" satisfies Parameters<Api["call"]>[0];
  const { text } = await api.send(route, { job_id }).catch(orIfRefused({ text: "" }, 403, 404, 410));
  return text.replace(/^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z /gm, "");
}

export async function hasWritePermission(api: Api, username: string): Promise<boolean> {
  const { permission } = await api
    .call("GET /repos/{owner}/{repo}/collaborators/{username}/permission", { username })
    .catch(orIfRefused({ permission: "none" }, 404));
  return ["owner", "admin", "maintain", "write", "push"].includes(permission);
}

/** Remembers each answer for a few minutes. */
export function cachingAccess(ask: Forge["canWrite"]): Forge["canWrite"] {
  const known = new Map<string, { canWrite: boolean; untilMs: number }>();
  return async (login) => {
    const entry = known.get(login);
    if (entry && entry.untilMs > Date.now()) return entry.canWrite;
    const canWrite = login !== "" && (await ask(login));
    known.set(login, { canWrite, untilMs: Date.now() + ACCESS_HOLDS_MS });
    return canWrite;
  };
}

/** Gives whether the token's user is an admin of the repository. */
export async function requireWriteAccess(api: Api, to: readonly ("issues" | "pulls")[]): Promise<boolean> {
  const { repo, host } = api.address;
  const data = await api.call("GET /repos/{owner}/{repo}", {}).catch(orIfRefused(null, 404));
  const refuse = (problem: string, hint: string): RalphError =>
    new RalphError(`${repo} on ${host} ${problem}.`, { hint });
  if (!data) throw refuse("does not exist, or the token may not see it", "Check the token, and repo under [forge].");
  if (data.archived) throw refuse("is archived", "Unarchive it in its settings.");
  // An app's token is given no role at all.
  if (data.permissions?.pull && !data.permissions.push)
    throw refuse("may only be read with this token", "Use the token of someone with write access.");
  if (to.includes("issues") && data.has_issues === false)
    throw refuse("has no issues", "Switch them on in its settings.");
  // Nothing has the number 0, so these change nothing. A token without the scope is refused before that is found.
  const isAllowed = orIfRefused(null, 400, 404, 422);
  if (to.includes("issues"))
    await api.call("PATCH /repos/{owner}/{repo}/issues/{issue_number}", { issue_number: 0 }).catch(isAllowed);
  if (to.includes("pulls"))
    await api.call("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", { pull_number: 0 }).catch(isAllowed);
  return data.permissions?.admin === true;
}

export function commonCalls(api: Api) {
  return {
    repo: api.address.repo,
    issue: ({ repo, number }) =>
      api
        .of(repo)
        .call("GET /repos/{owner}/{repo}/issues/{issue_number}", { issue_number: number })
        // One that was transferred answers from its new place.
        .then((data) => (data.number === number ? toIssue(repo, data) : null), orIfRefused(null, 404, 410)),
    async closeIssue(issue_number) {
      await api.call("PATCH /repos/{owner}/{repo}/issues/{issue_number}", { issue_number, state: "closed" });
    },

    comments: (issue_number) =>
      api.list("GET /repos/{owner}/{repo}/issues/{issue_number}/comments", { issue_number }, (page) =>
        page.map(({ id, user, body }) => ({ id: Number(id), author: user?.login ?? "", body: body ?? "" })),
      ),
    async addComment(issue_number, body) {
      await api.call("POST /repos/{owner}/{repo}/issues/{issue_number}/comments", { issue_number, body });
    },
    async editComment(comment_id, body) {
      await api.call("PATCH /repos/{owner}/{repo}/issues/comments/{comment_id}", { comment_id, body });
    },
    async deleteComment(comment_id) {
      await api
        .call("DELETE /repos/{owner}/{repo}/issues/comments/{comment_id}", { comment_id })
        .catch(orIfRefused(null, 404));
    },

    openRequests: () => api.list("GET /repos/{owner}/{repo}/pulls", { state: "open" }, (page) => page.map(toRequest)),
    request: (pull_number) =>
      api.call("GET /repos/{owner}/{repo}/pulls/{pull_number}", { pull_number }).then(toRequest),
    createRequest: (request) => api.call("POST /repos/{owner}/{repo}/pulls", request).then(toRequest),
    async editRequest(pull_number, text) {
      await api.call("PATCH /repos/{owner}/{repo}/pulls/{pull_number}", { pull_number, ...text });
    },
  } satisfies Partial<Forge>;
}

export const repoLabels = (api: Api): Promise<string[]> =>
  api.list("GET /repos/{owner}/{repo}/labels", {}, (page) => page.map(({ name }) => name));
