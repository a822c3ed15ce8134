import type { Api, Data } from "./api.ts";
import * as common from "./common.ts";
import { orIfRefused } from "./errors.ts";
import type { Act, CiCheck, Forge, IssueRef, ReviewNote } from "./forge.ts";
import { bodyEdits, resolvedThreads } from "./github-graphql.ts";

type CheckRun = Data<"GET /repos/{owner}/{repo}/commits/{ref}/check-runs">["check_runs"][number];

const CONCLUSIONS: Record<string, CiCheck["state"]> = {
  success: "passed",
  neutral: "passed",
  skipped: "passed",
  failure: "failed",
  timed_out: "failed",
};

const VERDICTS: Record<string, ReviewNote["verdict"]> = {
  APPROVED: "approved",
  CHANGES_REQUESTED: "changes_requested",
};

const toRefs = (page: { number: number; repository_url: string }[]): IssueRef[] =>
  page.map(({ number, repository_url }) => ({ number, repo: repository_url.split("/").slice(-2).join("/") }));

export function github(api: Api): Forge {
  const { repo } = api.address;

  const lineComments = (pull_number: number) =>
    api.list("GET /repos/{owner}/{repo}/pulls/{pull_number}/comments", { pull_number }, (page) => page);

  async function explain({ id, app, output }: CheckRun): Promise<string> {
    const annotations = await api
      .list("GET /repos/{owner}/{repo}/check-runs/{check_run_id}/annotations", { check_run_id: Number(id) }, (page) =>
        (Array.isArray(page) ? page : []).map(({ path, start_line, message }) => `${path}:${start_line}: ${message}`),
      )
      .catch(orIfRefused([], 403, 404));
    // A job of GitHub Actions has the id of its check run.
    const log = app?.slug === "github-actions" ? await common.jobLog(api, Number(id)) : "";
    // What follows the last error is the runner's cleaning up.
    const upToFault = log.replace(/(##\[error\].*)(?![\s\S]*##\[error\])[\s\S]*/, "$1");
    return [output.title, output.summary, output.text, ...annotations, upToFault].filter(Boolean).join("\n");
  }

  return {
    ...common.commonCalls(api),
    requireAccess: async (to) => void (await common.requireWriteAccess(api, to)),
    canWrite: common.cachingAccess((login) => common.hasWritePermission(api, login)),
    labels: () => common.repoLabels(api),

    async openIssues(label) {
      // A comma separates labels here, so such a label is looked for among all issues.
      const filter = label.includes(",") ? {} : { labels: label };
      const all = await api.list("GET /repos/{owner}/{repo}/issues", { state: "open", ...filter }, (page) => page);
      return common.labelledIssues(repo, all, label);
    },
    async prerequisites({ number: issue_number, links }) {
      const blockers = links?.blockers
        ? await api.list(
            "GET /repos/{owner}/{repo}/issues/{issue_number}/dependencies/blocked_by",
            { issue_number },
            toRefs,
          )
        : [];
      const children = links?.children
        ? await api.list("GET /repos/{owner}/{repo}/issues/{issue_number}/sub_issues", { issue_number }, toRefs)
        : [];
      return [...blockers, ...children];
    },
    async history({ number: issue_number }, label) {
      const route = "GET /repos/{owner}/{repo}/issues/{issue_number}/events";
      const events = await api.list(route, { issue_number }, (page) => page);
      const acts = (wanted: (event: (typeof events)[number]) => boolean): Act[] =>
        events
          .filter(wanted)
          .map(({ actor, created_at }) => ({ by: actor?.login ?? "", atMs: Date.parse(created_at) }));
      const labellings = acts(
        (each) => each.event === "labeled" && "label" in each && common.sameName(each.label.name, label),
      );
      const edits = await bodyEdits(api, issue_number);
      return {
        labelled: labellings.sort((a, b) => a.atMs - b.atMs).at(-1) ?? null,
        edits: edits && [...edits, ...acts(({ event }) => event === "renamed")],
      };
    },

    async findRequest(branch, base) {
      const filter = { head: `${repo.split("/")[0]}:${branch}`, base, state: "all" } as const;
      const all = await api.list("GET /repos/{owner}/{repo}/pulls", filter, (page) => page.map(common.toRequest));
      return all.find((request) => request.branch === branch) ?? null;
    },
    async merge(pull_number, sha, merge_method) {
      await api.call("PUT /repos/{owner}/{repo}/pulls/{pull_number}/merge", { pull_number, sha, merge_method });
    },
    async checks(ref) {
      const runs = await api
        .list("GET /repos/{owner}/{repo}/commits/{ref}/check-runs", { ref }, (page) => page.check_runs)
        .catch(orIfRefused([], 404, 422));
      // Its overall state is "pending" also where there is no status, so only the statuses themselves are read.
      const statuses = await api
        .list("GET /repos/{owner}/{repo}/commits/{ref}/status", { ref }, (page) => page.statuses)
        .catch(orIfRefused([], 404));
      return [
        ...runs.map((run) => ({
          name: run.name,
          state: CONCLUSIONS[run.conclusion ?? ""] ?? "pending",
          explain: () => explain(run),
        })),
        ...statuses.map(({ context, state, description, target_url }) => ({
          name: context,
          state: common.statusState(state),
          explain: async () => [description, target_url].filter(Boolean).join("\n"),
        })),
      ];
    },
    async reviews(pull_number) {
      const reviews = await api.list(
        "GET /repos/{owner}/{repo}/pulls/{pull_number}/reviews",
        { pull_number },
        (page) => page,
      );
      const unsent = reviews.filter(({ state }) => state === "PENDING").map(({ id }) => id);
      const summaries = reviews
        .filter(({ state }) => state !== "PENDING" && state !== "DISMISSED")
        .map(({ id, user, body, state }) => ({
          id: `review-${id}`,
          author: user?.login ?? "",
          body: body ?? "",
          verdict: VERDICTS[state],
        }));
      const onLines = (await lineComments(pull_number))
        .filter((comment) => !unsent.includes(comment.pull_request_review_id ?? -1))
        .map(({ id, user, body, path, line, original_line, diff_hunk }) => ({
          id: `line-${id}`,
          author: user?.login ?? "",
          body,
          place: { path, line: line ?? original_line ?? null, hunk: diff_hunk ?? "" },
        }));
      return [...summaries, ...onLines];
    },
    async resolvedNotes(number) {
      const threads = await resolvedThreads(api, number);
      const comments = threads.length > 0 ? await lineComments(number) : [];
      return comments.flatMap(({ id, in_reply_to_id }) =>
        threads.includes(String(in_reply_to_id ?? id)) ? `line-${id}` : [],
      );
    },
  };
}
