// The compiler holds each REST call to GitHub's OpenAPI description. Here they run against an emulator; what that
// lacks is answered by the relay.
import { validate } from "@octokit/graphql-schema";
import { GITHUB_TOKEN, startGithub } from "@ralph/testkit/forge/github";
import { startRelay } from "@ralph/testkit/forge/relay";
import { expect, onTestFinished, test } from "vitest";
import { connectForge } from "./connect.ts";
import { Unavailable } from "./errors.ts";
import type { Issue } from "./forge.ts";

async function onGithub() {
  const github = await startGithub();
  onTestFinished(github.stop);
  const address = { kind: "github", apiUrl: github.relay.url, host: "", repo: "owner/app" } as const;
  return { ...github, forge: connectForge(address, { value: GITHUB_TOKEN, origin: "GH_TOKEN" }) };
}

const graphPage = (nodes: object[], endCursor: string | null = null) => ({
  status: 200,
  body: {
    data: { repository: { subject: { list: { nodes, pageInfo: { hasNextPage: endCursor !== null, endCursor } } } } },
  },
});

test("issues are read from every page, and one that is not planned is not done", async () => {
  const { forge, owner } = await onGithub();
  for (let number = 1; number <= 104; number++)
    await owner("POST /issues", { title: `Issue ${number}`, labels: number > 1 ? ["ralph"] : [] });
  await owner("PATCH /issues/2", { state: "closed", state_reason: "not_planned" });
  await forge.closeIssue(3);

  const open = await forge.openIssues("ralph");

  expect(open.map(({ number }) => number)).toEqual(Array.from({ length: 101 }, (_, index) => index + 4));
  const stateOf = async (number: number) => (await forge.issue({ repo: "owner/app", number }))?.state;
  expect([await stateOf(2), await stateOf(3), await stateOf(999)]).toEqual(["dropped", "done", undefined]);
  expect([await forge.canWrite("owner"), await forge.canWrite("outsider")]).toEqual([true, false]);
});

test("blockers and sub-issues are asked for only where the issue counts some", async () => {
  const { forge, owner, relay } = await onGithub();
  await owner("POST /issues", { title: "Parent", labels: ["ralph"] });
  const [issue] = (await forge.openIssues("ralph")) as [Issue];
  const listing = (repo: string, number: number) => ({
    status: 200,
    body: [{ number, repository_url: `https://example.com/repos/${repo}` }],
  });
  relay.interfere = ({ path }) => (path.includes("blocked_by") ? listing("other/lib", 7) : listing("owner/app", 2));

  expect(await forge.prerequisites(issue)).toEqual([]);
  expect(await forge.prerequisites({ ...issue, links: { blockers: 1, children: 1 } })).toEqual([
    { repo: "other/lib", number: 7 },
    { repo: "owner/app", number: 2 },
  ]);
});

test("edits and resolved threads come from queries that GitHub's schema accepts, page by page", async () => {
  const { forge, owner, relay } = await onGithub();
  await owner("POST /issues", { title: "A" });
  await owner("POST /issues/1/labels", { labels: ["ralph"] });
  const [issue] = (await forge.openIssues("ralph")) as [Issue];
  expect(await forge.history(issue, "ralph")).toMatchObject({ labelled: { by: "owner" }, edits: null });

  relay.interfere = ({ path, body }) => {
    if (path.includes("/pulls/5/comments"))
      return { status: 200, body: [{ id: 11 }, { id: 12, in_reply_to_id: 11 }, { id: 13 }] };
    if (path !== "/graphql") return undefined;
    const thread = (id: string, isResolved: boolean) => ({ isResolved, comments: { nodes: [{ fullDatabaseId: id }] } });
    if (body.includes("reviewThreads")) return graphPage([thread("11", true), thread("13", false)]);
    const editedAt = "2030-01-01T00:00:00Z";
    return JSON.parse(body).variables.after
      ? graphPage([{ editedAt, editor: null }])
      : graphPage([{ editedAt, editor: { login: "outsider" } }], "next");
  };

  expect((await forge.history(issue, "ralph")).edits).toMatchObject([{ by: "outsider" }, { by: "" }]);
  expect(await forge.resolvedNotes(5)).toEqual(["line-11", "line-12"]);
  const queries = new Set(relay.calls.flatMap(({ path, body }) => (path === "/graphql" ? JSON.parse(body).query : [])));
  expect([...queries].map((query) => validate(query))).toEqual([[], []]);
});

test("a request is found by its branch, has its checks and reviews read, and is merged only at the given commit", async () => {
  const { forge, owner } = await onGithub();
  await forge.requireAccess(["issues", "pulls"]);
  expect(await forge.findRequest("ralph/pr/1", "main")).toBeNull();
  const { number, head } = await forge.createRequest({ head: "ralph/pr/1", base: "main", title: "A", body: "" });
  expect(await forge.checks(head)).toEqual([]);
  await owner("POST /check-runs", { name: "lint", head_sha: head, status: "in_progress" });
  const output = { title: "2 failed", summary: "See the parser" };
  await owner("POST /check-runs", { name: "test", head_sha: head, status: "completed", conclusion: "failure", output });
  await owner(`POST /pulls/${number}/reviews`, { event: "COMMENT", body: "Nearly" });
  await owner(`POST /pulls/${number}/comments`, { commit_id: head, path: "a.js", line: 3, body: "Rename this" });

  const checks = (await forge.checks(head)).sort((a, b) => a.name.localeCompare(b.name));
  expect(checks).toMatchObject([
    { name: "lint", state: "pending" },
    { name: "test", state: "failed" },
  ]);
  expect(await checks[1]?.explain()).toBe("2 failed\nSee the parser");
  expect(await forge.reviews(number)).toMatchObject([
    { body: "Nearly" },
    { body: "Rename this", place: { path: "a.js", line: 3 } },
  ]);
  await expect(forge.merge(number, "0".repeat(40), "squash")).rejects.toThrow("refused");
  await forge.merge(number, head, "squash");
  expect(await forge.findRequest("ralph/pr/1", "main")).toMatchObject({ number, state: "merged" });
});

test("a job's log is fetched from its other host without the token, and never shows it", async () => {
  const { forge, relay } = await onGithub();
  const storage = await startRelay("");
  onTestFinished(storage.close);
  const lines = [`echo ${GITHUB_TOKEN}`, "##[error]It broke", "Cleaning up"];
  storage.interfere = () => ({ status: 200, body: lines.map((line) => `2030-01-01T00:00:00.0Z ${line}\n`).join("") });
  const run = { id: 4, name: "test", conclusion: "timed_out", app: { slug: "github-actions" }, output: {} };
  relay.interfere = ({ path }) => {
    if (path.includes("/abc/check-runs")) return { status: 200, body: { check_runs: [run] } };
    if (path.includes("/abc/status")) return { status: 200, body: { state: "pending", statuses: [] } };
    return path.endsWith("/jobs/4/logs") ? { status: 302, headers: { location: `${storage.url}/log` } } : undefined;
  };

  const [check, ...others] = await forge.checks("abc");

  expect(others).toEqual([]);
  expect(await check?.explain()).toBe("echo ***\n##[error]It broke");
  expect(storage.calls[0]?.headers.authorization).toBeUndefined();
});

test("an unchanged list is taken from the last reply", async () => {
  const { forge, relay } = await onGithub();
  relay.interfere = ({ headers }) =>
    headers["if-none-match"] === '"1"'
      ? { status: 304 }
      : { status: 200, headers: { etag: '"1"' }, body: [{ name: "ralph" }] };

  expect([await forge.labels(), await forge.labels()]).toEqual([["ralph"], ["ralph"]]);
  expect(relay.calls.at(-1)?.headers["if-none-match"]).toBe('"1"');
});

test.for([
  [429, { "retry-after": "30" }, "", 30],
  [
    403,
    { date: "Tue, 01 Jan 2030 00:00:00 GMT", "x-ratelimit-remaining": "0", "x-ratelimit-reset": "1893456600" },
    "",
    600,
  ],
  [403, {}, "You have exceeded a secondary rate limit", 60],
] as const)(
  "HTTP %i with %j is a rate limit, during which no call is made",
  async ([status, headers, message, seconds]) => {
    const { forge, relay } = await onGithub();
    relay.interfere = () => ({ status, headers, body: { message } });
    const beforeMs = Date.now();

    const { untilMs } = await forge.labels().catch((error) => error);

    expect(untilMs).toBeGreaterThanOrEqual(beforeMs + seconds * 1000);
    expect(untilMs).toBeLessThanOrEqual(Date.now() + seconds * 1000);
    await expect(forge.labels()).rejects.toThrow(Unavailable);
    expect(relay.calls).toHaveLength(1);
  },
);
