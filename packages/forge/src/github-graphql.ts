// What only GitHub's GraphQL API tells.
import { isFields, parseJson } from "@ralph/core/system/fields";
import type { Api } from "./api.ts";
import { orIfRefused, Unavailable } from "./errors.ts";
import type { Act } from "./forge.ts";

const queryFor = (subject: string, list: string, fields: string): string => `
  query ($owner: String!, $name: String!, $number: Int!, $after: String) {
    repository(owner: $owner, name: $name) {
      subject: ${subject}(number: $number) {
        list: ${list}(first: 100, after: $after) { pageInfo { hasNextPage endCursor } nodes { ${fields} } }
      }
    }
  }`;

const EDITS = queryFor("issue", "userContentEdits", "editedAt editor { login }");
const THREADS = queryFor("pullRequest", "reviewThreads", "isResolved comments(first: 1) { nodes { fullDatabaseId } }");

interface Answer<Node> {
  errors?: { type?: string }[];
  data?: {
    repository?: { subject?: { list?: { pageInfo: { hasNextPage: boolean; endCursor: string }; nodes: Node[] } } };
  };
}

/** Null where the server has no GraphQL, or does not give the whole list. */
async function allNodes<Node>({ http, address }: Api, query: string, number: number): Promise<Node[] | null> {
  const url = new URL(`${address.apiUrl.replace(/\/v3$/, "")}/graphql`);
  const [owner, name] = address.repo.split("/");
  const nodes: Node[] = [];
  for (let after: string | null = null; ; ) {
    const reply = await http
      .send("POST", url, { query, variables: { owner, name, number, after } })
      .catch(orIfRefused(null, 403, 404));
    if (!reply) return null;
    const answer = parseJson(reply.text);
    if (!isFields(answer)) throw new Unavailable(`${url.host} gives no answer to a query`);
    const { data, errors = [] }: Answer<Node> = answer;
    if (errors.some(({ type }) => type?.startsWith("RATE_LIMIT"))) throw http.noteLimit(url.host, reply.headers);
    const list = data?.repository?.subject?.list;
    if (!list || errors.length > 0) return null;
    nodes.push(...list.nodes);
    if (!list.pageInfo.hasNextPage) return nodes;
    after = list.pageInfo.endCursor;
  }
}

export async function bodyEdits(api: Api, issue: number): Promise<Act[] | null> {
  const nodes = await allNodes<{ editedAt: string; editor: { login: string } | null }>(api, EDITS, issue);
  return nodes?.map(({ editedAt, editor }) => ({ by: editor?.login ?? "", atMs: Date.parse(editedAt) })) ?? null;
}

/** The id of the first comment of each. */
export async function resolvedThreads(api: Api, request: number): Promise<string[]> {
  type Thread = { isResolved: boolean; comments: { nodes: { fullDatabaseId: string }[] } };
  const threads = (await allNodes<Thread>(api, THREADS, request)) ?? [];
  return threads.flatMap(({ isResolved, comments }) => (isResolved && comments.nodes[0]?.fullDatabaseId) || []);
}
