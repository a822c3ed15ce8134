import type { ServerResponse } from "node:http";

export function reply(response: ServerResponse, status: number, type: string, body: string | Buffer): void {
  response.writeHead(status, { "Content-Type": type, "Cache-Control": "no-store" }).end(body);
}

export const replyText = (response: ServerResponse, status: number, text: string): void =>
  reply(response, status, "text/plain; charset=utf-8", `${text}\n`);

export const replyJson = (response: ServerResponse, status: number, value: unknown): void =>
  reply(response, status, "application/json", JSON.stringify(value));

export const replyError = (response: ServerResponse, status: number, error: string): void =>
  replyJson(response, status, { ok: false, error });
