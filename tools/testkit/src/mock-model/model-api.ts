import type { ErrorPreset, NativeCall, ToolUse, Usage } from "./scenario.ts";

export interface Reply {
  model: string;
  thinking: string;
  text: string;
  calls: NativeCall[];
  usage: Usage;
}

export interface ServerEvent {
  event?: string;
  data: unknown;
}

export type Answer = { status: number; body: unknown; headers?: Record<string, string> } | { events: ServerEvent[] };

/** One provider's wire format. `Body` is the part of its requests that the mock reads. */
export interface ModelApi<Body> {
  offersTools(body: Body): boolean;
  userTexts(body: Body): string[];
  /** The text for a request that offers no tools. */
  aside?(body: Body): string;
  translate(tool: Exclude<ToolUse, NativeCall>, body: Body, root: string): NativeCall;
  errors: Record<ErrorPreset, (resetIn: number) => Answer>;
  whole(reply: Reply): unknown;
  stream(reply: Reply): ServerEvent[];
}

let serial = 0;

export const newId = (prefix: string): string => `${prefix}_mock${++serial}`;

export const epochIn = (seconds: number): number => Math.floor(Date.now() / 1000) + seconds;

/** Cuts text into pieces of up to four words, as a stream would. */
export const fragments = (text: string): string[] => text.match(/(?:\s*\S+){1,4}\s*|\s+/g) ?? [];

export const namedEvent = (type: string, fields: object = {}): ServerEvent => ({
  event: type,
  data: { type, ...fields },
});

export const inputTokens = (usage: Usage): number => usage.input + usage.cacheRead + usage.cacheWrite;
