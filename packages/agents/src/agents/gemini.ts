import { asAmount, asFields, asText, asTime, type Fields } from "../fields.ts";
import { Fragments } from "../fragments.ts";
import type { Session } from "../session.ts";
import type { Agent, Reader } from "./agent.ts";

const TELLING_STATUSES = [400, 401, 402, 403, 404, 408, 429, 500, 502, 503, 504];

/** For each type of line, a field that no other agent's line of that type has. */
const OWN_FIELDS = new Map<unknown, string>([
  ["init", "session_id"],
  ["message", "timestamp"],
  ["tool_use", "tool_name"],
  ["tool_result", "tool_id"],
  ["error", "severity"],
  ["result", "status"],
]);

export const gemini: Agent = {
  title: "Gemini CLI",
  npmPackage: "@google/gemini-cli",
  argv: ["gemini", "--output-format", "stream-json", "--approval-mode", "yolo", "--skip-trust"],
  // It reads the project's settings, with their MCP servers and hooks, before it looks at the flag.
  envFor: (argv): Record<string, string> =>
    argv.includes("--skip-trust") ? { GEMINI_CLI_TRUST_WORKSPACE: "true" } : {},
  helpCommand: "gemini --help",
  loginHint: "Run `gemini` and sign in, or set a valid GEMINI_API_KEY.",
  recognises(record) {
    const field = OWN_FIELDS.get(record.type);
    return field !== undefined && field in record;
  },
  sessionIdOf: (record) => (record.type === "init" ? asText(record.session_id) : undefined),
  createReader: (session) => new GeminiReader(session),
  // It exits with the HTTP status, of which the system keeps the lowest byte.
  statusOfExit: (code) => TELLING_STATUSES.find((status) => status % 256 === code),
};

class GeminiReader implements Reader {
  private readonly session: Session;
  private readonly fragments: Fragments;
  /** An error that the model has not spoken after. The result does not repeat it, and may even report success. */
  private lastError = "";

  constructor(session: Session) {
    this.session = session;
    this.fragments = new Fragments(session);
  }

  read(record: Fields): void {
    const { session } = this;
    if (!OWN_FIELDS.has(record.type)) return;
    if (record.type !== "message") this.flush();
    session.timeMs = asTime(record.timestamp);
    switch (record.type) {
      case "init":
        session.start(asText(record.session_id), asText(record.model));
        break;
      case "message":
        // The other role is an echo of the prompt.
        if (record.role === "assistant") this.hold(asText(record.content));
        break;
      case "tool_use":
        this.lastError = "";
        session.callTool(asText(record.tool_id), asText(record.tool_name), record.parameters);
        break;
      case "tool_result":
        session.finalText.replace("");
        session.finishTool({
          id: asText(record.tool_id),
          failed: record.status === "error",
          output: asText(asFields(record.error).message) || asText(record.output),
        });
        break;
      case "error":
        this.readError(asText(record.message));
        break;
      case "result":
        this.readResult(record);
        break;
    }
  }

  flush(): void {
    this.fragments.flush();
  }

  private readError(message: string): void {
    const { session } = this;
    session.notice(message);
    this.lastError = message;
    // So a hook sends it back to work.
    if (!message.startsWith("Agent execution blocked")) return;
    session.keepEnding();
    session.finalText.replace("");
  }

  private hold(fragment: string): void {
    this.lastError = "";
    this.fragments.add("text", fragment);
  }

  private readResult(record: Fields): void {
    const { session } = this;
    session.tokens = asAmount(asFields(record.stats).total_tokens);
    const error = asFields(record.error);
    const message = asText(error.message) || this.lastError;
    const failed = record.status === "error" || message !== "";
    session.finish(failed ? session.classify({ message, code: asText(error.type) }) : null);
  }
}
