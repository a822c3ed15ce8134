// What Ralph says in the Agent Client Protocol. What the agent tells of its work is read in @ralph/agents.
import {
  type ClientContext,
  client,
  PROTOCOL_VERSION,
  type RequestPermissionRequest,
  type RequestPermissionResponse,
  type Stream,
} from "@agentclientprotocol/sdk";
import { offeredModels } from "@ralph/agents/acp/models";
import type { AgentFailure } from "@ralph/agents/events";
import { asFields, type Fields } from "@ralph/agents/fields";
import { listSome, oneLine } from "@ralph/core/system/text";

export interface Request {
  /** The agent's, as the user knows it. */
  name: string;
  prompt: string;
  model: string | undefined;
  cwd: string;
}

/** One turn in a new session. Ralph offers no files and no terminal, so the agent's own tools do the work, inside any sandbox. */
export class Conversation {
  /** The agent has been given the prompt. */
  hasPrompted = false;
  /** It has given its last answer, which may be an error. */
  isOver = false;
  isCancelled = false;
  readonly #request: Request;
  #sendCancel: (() => Promise<void>) | undefined;

  constructor(request: Request) {
    this.#request = request;
  }

  /** Gives the reason where Ralph breaks it off. Rejects with the agent's own error, or where the stream closes. */
  hold(stream: Stream): Promise<AgentFailure | null> {
    return client({ name: "ralph" })
      .onRequest("session/request_permission", ({ params }) => this.#permit(params))
      .connectWith(stream, (agent) => this.#talk(agent));
  }

  /** False where no turn is under way. */
  cancel(): boolean {
    if (!this.hasPrompted || this.isOver) return false;
    this.isCancelled = true;
    this.#sendCancel?.().catch(() => {});
    return true;
  }

  async #talk(agent: ClientContext): Promise<AgentFailure | null> {
    const { name, prompt, model, cwd } = this.#request;
    const greeting = await agent.request("initialize", { protocolVersion: PROTOCOL_VERSION, clientCapabilities: {} });
    const version = asFields(greeting).protocolVersion;
    if (version !== PROTOCOL_VERSION) {
      const message = `${name} speaks version ${oneLine(String(version ?? "unknown"), 20)} of the Agent Client Protocol, and Ralph speaks version ${PROTOCOL_VERSION}.`;
      return { kind: "setup", message, hint: "Update the older of the two, or choose another --agent." };
    }
    const session = asFields(await agent.request("session/new", { cwd, mcpServers: [] }));
    const { sessionId } = session;
    if (typeof sessionId !== "string") return breach(name, "it opened a session with no id");
    const refusal = model ? await this.#chooseModel(agent, sessionId, session, model) : null;
    if (refusal) return refusal;

    this.hasPrompted = true;
    this.#sendCancel = () => agent.notify("session/cancel", { sessionId });
    const answer = await agent.request("session/prompt", { sessionId, prompt: [{ type: "text", text: prompt }] });
    return typeof asFields(answer).stopReason === "string"
      ? null
      : breach(name, "it ended its turn with no stopReason");
  }

  async #chooseModel(
    agent: ClientContext,
    sessionId: string,
    session: Fields,
    model: string,
  ): Promise<AgentFailure | null> {
    const { name } = this.#request;
    const offer = offeredModels(session);
    if (!offer) {
      const hint = "Leave the model out, and name it in the agent's own settings or in its runner's argv.";
      return { kind: "setup", message: `${name} offers no choice of model, so it cannot use ${model}.`, hint };
    }
    const { configId, current, choices } = offer;
    const listed =
      choices.find(({ id }) => id === model) ?? choices.find((each) => each.name.toLowerCase() === model.toLowerCase());
    const id = listed?.id ?? model;
    if (id === current) return null;
    // Some take more models than they list.
    const chosen =
      configId === null
        ? agent.request("session/set_model", { sessionId, modelId: id })
        : agent.request("session/set_config_option", { sessionId, configId, value: id });
    try {
      await chosen;
      return null;
    } catch (error) {
      if (listed || !isAgentsError(error)) throw error;
      const ids = listSome(
        choices.map((each) => oneLine(each.id, 60)),
        12,
      );
      return { kind: "setup", message: `${name} has no model "${model}".`, hint: `Choose one of: ${ids}.` };
    }
  }

  /**
   * Nobody is there to ask. A permission for one call leaves nothing in the agent's settings. A judge is not refused
   * either: some agents then end their turn with no verdict, and whatever it changes is undone.
   */
  #permit({ options }: RequestPermissionRequest): RequestPermissionResponse {
    const option =
      options.find(({ kind }) => kind === "allow_once") ?? options.find(({ kind }) => kind === "allow_always");
    return {
      outcome:
        option && !this.isCancelled ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" },
    };
  }
}

export const isAgentsError = (error: unknown): boolean => error instanceof Error && error.name === "RequestError";

export const breach = (name: string, what: string): AgentFailure => ({
  kind: "crash",
  message: `${name} broke the Agent Client Protocol: ${what}.`,
});
