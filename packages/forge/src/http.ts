import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@ralph/core/system/errno";
import { isFields, parseJson } from "@ralph/core/system/fields";
import { oneLine } from "@ralph/core/system/text";
import { Refused, Unavailable } from "./errors.ts";
import { type Token, withoutToken } from "./token.ts";

export interface Reply {
  text: string;
  headers: Headers;
}

export interface HttpOptions {
  token: Token;
  signal?: AbortSignal;
  /** GitHub asks for a pause between writes. */
  writeGapMs?: number;
}

const TIMEOUT_MS = 60_000;
const MOST_CACHED = 1000;
/** Of a longer reply, which can only be a log, the end is kept. */
const LARGEST_REPLY_BYTES = 32 * 2 ** 20;
const FIRST_LIMIT_WAIT_MS = 60_000;

/** Makes one call at a time, and none while a rate limit holds. It repeats nothing: the caller starts again. */
export class Http {
  readonly #options: HttpOptions;
  /** GitHub does not count a call that it answers with "not modified". */
  readonly #cache = new Map<string, Reply>();
  #turn: Promise<unknown> = Promise.resolve();
  #lastWriteMs = 0;
  #limit: Unavailable | null = null;
  #limitsInARow = 0;

  constructor(options: HttpOptions) {
    this.#options = options;
  }

  send(method: string, url: URL, body?: object): Promise<Reply> {
    const reply = this.#turn.then(() => this.#send(method, url, body));
    this.#turn = reply.catch(() => {});
    return reply;
  }

  /** Starts the wait that a reply's headers ask for. */
  noteLimit(host: string, headers: Headers): Unavailable {
    const waitMs = askedWaitMs(headers) ?? FIRST_LIMIT_WAIT_MS * 2 ** Math.min(this.#limitsInARow++, 5);
    this.#limit = new Unavailable(`the rate limit of ${host} is reached`, Date.now() + Math.max(waitMs, 1000));
    return this.#limit;
  }

  async #send(method: string, url: URL, body?: object): Promise<Reply> {
    const { token, signal, writeGapMs = 0 } = this.#options;
    if (Date.now() < (this.#limit?.untilMs ?? 0)) throw this.#limit;
    if (method !== "GET") {
      await sleep(Math.max(0, Math.min(writeGapMs, this.#lastWriteMs + writeGapMs - Date.now())));
      this.#lastWriteMs = Date.now();
    }
    const cached = method === "GET" ? this.#cache.get(url.href) : undefined;
    const { status, ...reply } = await exchange(url, token, {
      method,
      headers: {
        accept: "application/json",
        "user-agent": "ralph",
        // `fetch` leaves this out where it follows a redirect to another host, as for a job's log.
        authorization: `token ${token.value}`,
        ...(body && { "content-type": "application/json" }),
        ...(cached && { "if-none-match": cached.headers.get("etag") ?? "" }),
      },
      body: body && JSON.stringify(body),
      signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), ...(signal ? [signal] : [])]),
    });
    if (status === 304 && cached) return cached;
    if (status >= 300) throw this.#failure(`${method} ${url.pathname}`, url.host, status, reply);

    this.#limitsInARow = 0;
    this.#cache.delete(url.href);
    const isJson = reply.headers.get("content-type")?.includes("json");
    if (method === "GET" && isJson && reply.headers.has("etag")) this.#cache.set(url.href, reply);
    if (this.#cache.size > MOST_CACHED) this.#cache.delete(this.#cache.keys().next().value ?? "");
    return reply;
  }

  #failure(call: string, host: string, status: number, { text, headers }: Reply): Error {
    const reason = reasonIn(text);
    const namesWait = askedWaitMs(headers) !== null;
    if (
      status === 429 ||
      (status === 403 && (namesWait || /rate limit/i.test(reason))) ||
      (status === 503 && namesWait)
    )
      return this.noteLimit(host, headers);
    if (status >= 500 || status === 408) return new Unavailable(`${host} answers with HTTP ${status}`);
    const { origin } = this.#options.token;
    const hint =
      status === 401
        ? `The token from ${origin} is wrong or has expired. Make a new one.`
        : `Check that the token from ${origin} may read and write the repository's contents, issues and pull requests.`;
    return new Refused(call, status, reason, hint);
  }
}

async function exchange(url: URL, token: Token, init: RequestInit): Promise<Reply & { status: number }> {
  try {
    const { status, headers, body } = await fetch(url, init);
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      for (size += chunk.length; size > LARGEST_REPLY_BYTES; ) size -= chunks.shift()?.length ?? size;
    }
    return { status, headers, text: withoutToken(Buffer.concat(chunks).toString(), token) };
  } catch (error) {
    const why = withoutToken(messageOf((error as Error).cause ?? error), token);
    throw new Unavailable(`${url.host} cannot be reached: ${oneLine(why)}`);
  }
}

/** Times are the server's, so they are measured against its own clock. */
function askedWaitMs(headers: Headers): number | null {
  const nowMs = Date.parse(headers.get("date") ?? "") || Date.now();
  const after = headers.get("retry-after");
  const isUsedUp = headers.get("x-ratelimit-remaining") === "0";
  const resetMs = isUsedUp ? Number.parseInt(headers.get("x-ratelimit-reset") ?? "", 10) * 1000 : Number.NaN;
  const waitMs = after && /^\d+$/.test(after) ? Number(after) * 1000 : (after ? Date.parse(after) : resetMs) - nowMs;
  return Number.isNaN(waitMs) ? null : waitMs;
}

function reasonIn(text: string): string {
  const data = parseJson(text);
  const parts = isFields(data) ? [data, ...(Array.isArray(data.errors) ? data.errors : [])] : [];
  const said = parts.flatMap((part) => (isFields(part) && typeof part.message === "string" ? part.message : []));
  return oneLine(said.join(": "), 300).replace(/\.$/, "") || "no reason given";
}
