import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { JSONRPCClient, type JSONRPCResponse } from "json-rpc-2.0";
import { isFields, parseJson } from "../system/fields.ts";
import { createLineSplitter } from "../system/lines.ts";
import type { BridgeEvent } from "./events.ts";

export interface Task {
  id: string;
  title: string;
  status: "open" | "done" | "blocked" | "deferred";
  verified: boolean;
  attempts: number;
  reason: string | null;
  line: number | null;
  /** Its own file, in a list that is a folder. */
  file?: string;
}

export interface Status {
  done: number;
  total: number;
  blocked: number;
  running: boolean;
  paused: boolean;
  /** Every loop that runs in the project, whoever started it. */
  loops: string[];
}

export interface TaskList {
  file: string | null;
  tasks: Task[];
}

interface Results {
  status: Status;
  tasks: TaskList;
  run: { runId: string };
  step: { message: string };
  stop: { stopped: boolean };
  pause: { paused: boolean };
  resume: { paused: boolean };
}

interface Options {
  /** Starts `ralph`; "bridge" is added. */
  command: readonly string[];
  /** For `ralph bridge`. */
  flags?: readonly string[];
  /** Where the user can set `command`. */
  commandSetting: string;
  cwd: string;
  env: NodeJS.ProcessEnv;
  onEvent(event: BridgeEvent): void;
  /** The process has ended, or could not start. Each waiting request fails with the same words. */
  onExit(why: string): void;
}

const LONGEST_MESSAGE_BYTES = 64 * 2 ** 20;
const KEPT_ERROR_LENGTH = 2000;

/** One `ralph bridge` process. The editor extension and the library both talk to it through this. */
export class BridgeClient {
  readonly #child: ChildProcessWithoutNullStreams;
  readonly #rpc: JSONRPCClient;
  readonly #ended: Promise<void>;
  #whyEnded: string | null = null;

  constructor({ command: [program = "", ...args], flags = [], commandSetting, cwd, env, onEvent, onExit }: Options) {
    const child = spawn(program, [...args, "bridge", ...flags], { cwd, env });
    this.#child = child;
    this.#rpc = new JSONRPCClient((request) => this.#send(request));
    const lines = createLineSplitter(LONGEST_MESSAGE_BYTES, (line) => {
      // A wrapper script may print lines of its own.
      const message = parseJson(line);
      if (!isFields(message)) return;
      if (message.method === "event") onEvent(message.params as BridgeEvent);
      else this.#rpc.receive(message as unknown as JSONRPCResponse);
    });
    let errors = "";
    child.stdout.on("data", lines.push);
    child.stderr.setEncoding("utf8").on("data", (text: string) => {
      errors = (errors + text).slice(-KEPT_ERROR_LENGTH);
    });
    // "close" reports what a broken pipe means.
    child.stdin.on("error", () => {});
    this.#ended = new Promise<string>((resolve) => {
      child.on("error", (error) =>
        resolve(`Could not start ${program} (${error.message}). Install Ralph, or set ${commandSetting}.`),
      );
      child.on("close", (code, signal) => resolve(`ralph bridge ended (${signal ?? code}). ${errors}`.trim()));
    }).then((why) => {
      this.#whyEnded = why;
      this.#rpc.rejectAllPendingRequests(why);
      onExit(why);
    });
  }

  /** Fails with an error whose message includes the remedy. */
  async request<Method extends keyof Results>(method: Method, params: object = {}): Promise<Results[Method]> {
    if (this.#whyEnded) throw new Error(this.#whyEnded);
    return this.#rpc.request(method, params).then(undefined, (cause) => {
      throw new Error([cause.message, cause.data?.hint].filter(Boolean).join(" "), { cause });
    });
  }

  /** Ends the run, if there is one, and the process. */
  close(): Promise<void> {
    if (this.#child.stdin.writable) this.#rpc.notify("stop", { now: true });
    this.#child.stdin.end();
    return this.#ended;
  }

  #send(message: object): void {
    this.#child.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
