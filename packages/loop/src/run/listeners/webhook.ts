import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "@ralph/core/system/errno";

const TRY_TIMEOUT_MS = 15_000;
const MOST_TRIES = 4;
const FIRST_WAIT_MS = 500;
/** The process stays until a delivery is over, so the waits must stay short. */
const LONGEST_WAITS_MS = 30_000;

/** Posts `body` as JSON, and again where the server is busy. Throws where it was not taken. */
export async function postToWebhook(url: string, body: object): Promise<void> {
  for (let tries = 1, waitedMs = 0; ; tries++) {
    const { ok, status, headers } = await post(url, body);
    if (ok) return;
    const waitMs = Math.max(askedWaitMs(headers.get("retry-after") ?? ""), FIRST_WAIT_MS * 2 ** (tries - 1));
    waitedMs += waitMs;
    if ((status !== 429 && status < 500) || tries === MOST_TRIES || waitedMs > LONGEST_WAITS_MS)
      throw new Error(`HTTP ${status}${tries > 1 ? `, after ${tries} tries` : ""}`);
    await sleep(waitMs);
  }
}

/** The header holds seconds or a date. */
const askedWaitMs = (header: string): number => Number(header) * 1000 || Date.parse(header) - Date.now() || 0;

async function post(url: string, body: object): Promise<Response> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
    signal: AbortSignal.timeout(TRY_TIMEOUT_MS),
  }).catch((error: Error) => {
    // The address is often a secret, and some errors quote it.
    throw new Error(messageOf(error.cause ?? error).replaceAll(url, "the address"));
  });
  await response.body?.cancel();
  return response;
}
