import type { Readable, Writable } from "node:stream";
import { isFields, parseJson } from "@ralph/core/system/fields";
import { createLineSplitter } from "@ralph/core/system/lines";
import { oneLine } from "@ralph/core/system/text";
import {
  createJSONRPCErrorResponse,
  JSONRPCErrorCode,
  JSONRPCErrorException,
  type JSONRPCRequest,
  JSONRPCServer,
} from "json-rpc-2.0";
import type { Context } from "../context.ts";
import { withoutTerminal } from "../output/without-terminal.ts";
import { VERSION } from "../version.ts";
import { bridgeMethods } from "./methods.ts";
import { type Notify, problemOf, UNKNOWN_METHOD } from "./protocol.ts";
import { type BridgeArgs, Session } from "./session.ts";

const LONGEST_REQUEST_BYTES = 2 ** 20;

/** Answers requests until the client goes, then ends its run. */
export async function serveBridge(outer: Context, args: BridgeArgs, input: Readable, out: Writable): Promise<void> {
  const send = (message: object): void => void out.write(`${JSON.stringify(message)}\n`);
  const notify: Notify = ({ type, ...fields }) =>
    send({ jsonrpc: "2.0", method: "event", params: { type, ts: new Date().toISOString(), ...fields } });
  const context = withoutTerminal(outer, (text, tone) => notify({ type: "line", text, tone, worker: 0 }));
  const session = new Session(context, args, notify);
  const server = createServer(bridgeMethods(context, args, session));
  const unanswered = new Set<PromiseLike<void>>();

  const lines = createLineSplitter(LONGEST_REQUEST_BYTES, (line) => {
    const request = parseJson(line.trim());
    if (!isFields(request)) return;
    const answered = server.receive({ jsonrpc: "2.0", ...request } as JSONRPCRequest).then((reply) => {
      if (reply && request.id !== undefined) send(reply);
      unanswered.delete(answered);
    });
    unanswered.add(answered);
  });

  notify({ type: "bridge_started", version: VERSION, cwd: context.workspace().root });
  // `ralph loops stop` ends the run, and the editor keeps its bridge.
  process.on("SIGUSR2", () => session.active?.control.stopNow("stopped"));
  await new Promise<void>((gone) => {
    const abandon = (): void => {
      session.active?.control.stopNow("interrupted");
      gone();
    };
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, abandon);
    out.on("error", abandon);
    input.on("data", lines.push).on("error", abandon);
    input.on("end", () => {
      lines.end();
      gone();
    });
  });
  input.destroy();
  // `echo '{"id":1,"method":"step"}' | ralph bridge` still gets its answer, though nobody is left to resume it.
  if (unanswered.size > 0) session.setPaused(false);
  await Promise.all(unanswered);
  session.active?.control.stopNow("stopped");
  await session.active?.outcome;
  notify({ type: "bridge_stopped" });
}

function createServer(methods: ReturnType<typeof bridgeMethods>): JSONRPCServer {
  // Each error goes to the client that caused it.
  const server = new JSONRPCServer({ errorListener: () => {} });
  for (const [name, method] of Object.entries(methods)) server.addMethod(name, async (params) => method(params));
  server.handleMethodNotFound = async ({ id = null, method }) =>
    createJSONRPCErrorResponse(id, UNKNOWN_METHOD, `Unknown method: ${oneLine(String(method))}`);
  server.mapErrorToJSONRPCErrorResponse = (id, error) => {
    const { message, hint } = problemOf(error);
    const code = error instanceof JSONRPCErrorException ? error.code : JSONRPCErrorCode.InternalError;
    return createJSONRPCErrorResponse(id, code, message, { hint });
  };
  return server;
}
