import type { Endpoints } from "@octokit/types";
import { RalphError } from "@ralph/core/errors";
import { parseJson } from "@ralph/core/system/fields";
import type { Http, Reply } from "./http.ts";
import type { Address } from "./locate.ts";

// These types are generated from GitHub's OpenAPI description, so the compiler holds each call and field to it.
type Route = keyof Endpoints;
type Parameters<R extends Route> = Omit<Endpoints[R]["parameters"], "owner" | "repo">;
export type Data<R extends Route> = Endpoints[R]["response"]["data"];

type Values = Record<string, unknown>;

const PAGES = { github: { key: "per_page", size: 100 }, gitea: { key: "limit", size: 50 } };

/** One repository's REST API. A route's `{names}` are filled in, and the other values become its query or body. */
export class Api {
  readonly http: Http;
  readonly address: Address;

  constructor(http: Http, address: Address) {
    this.http = http;
    this.address = address;
  }

  /** The same API, for another repository. */
  of(repo: string): Api {
    return new Api(this.http, { ...this.address, repo });
  }

  call<R extends Route>(route: R, values: Parameters<R>): Promise<Data<R>> {
    return this.callAny(route, values);
  }

  /** Every page of a list. */
  list<R extends Route, Item>(route: R, values: Parameters<R>, itemsOf: (page: Data<R>) => Item[]): Promise<Item[]> {
    return this.listAny(route, values, itemsOf);
  }

  /** For a call that is Gitea's own. */
  async callAny<T>(route: string, values: Values = {}): Promise<T> {
    return this.#parse(await this.send(route, values));
  }

  async listAny<Page, Item>(route: string, values: Values, itemsOf: (page: Page) => Item[]): Promise<Item[]> {
    const { key, size } = PAGES[this.address.kind];
    const all: Item[] = [];
    let query: Values = { [key]: size, page: 1 };
    for (let page = 1, previous = ""; ; page++) {
      const reply = await this.send(route, { ...values, ...query });
      // Some of Gitea's lists have no pages, and give everything each time.
      if (reply.text === previous) return all;
      previous = reply.text;
      const items = itemsOf(this.#parse(reply)) ?? [];
      all.push(...items);
      // Only the query is followed, so that a link cannot lead the token to another host.
      const next = /<[^>?]*\?([^>]*)>; *rel="next"/.exec(reply.headers.get("link") ?? "")?.[1];
      const hasMore = items.length >= size || all.length < Number(reply.headers.get("x-total-count"));
      if (next) query = Object.fromEntries(new URLSearchParams(next));
      else if (this.address.kind === "gitea" && items.length > 0 && hasMore) query = { ...query, page: page + 1 };
      else return all;
    }
  }

  send(route: string, values: Values): Promise<Reply> {
    const [method = "", template = ""] = route.split(" ");
    const [owner, repo] = this.address.repo.split("/");
    const rest = { ...values };
    const path = template.replace(/\{(\w+)\}/g, (_, name: string) => {
      const value = name === "owner" ? owner : name === "repo" ? repo : values[name];
      delete rest[name];
      return String(value).split("/").map(encodeURIComponent).join("/");
    });
    const url = new URL(this.address.apiUrl + path);
    if (method !== "GET") return this.http.send(method, url, method === "DELETE" ? undefined : rest);
    for (const [name, value] of Object.entries(rest)) url.searchParams.set(name, String(value));
    return this.http.send(method, url);
  }

  #parse<T>({ text }: Reply): T {
    const data = parseJson(text || "null");
    if (typeof data === "object") return data as T;
    throw new RalphError(`${this.address.apiUrl} does not answer as a forge's API does.`, {
      hint: "Correct api_url and kind under [forge] in .ralph/ralph.toml.",
    });
  }
}
