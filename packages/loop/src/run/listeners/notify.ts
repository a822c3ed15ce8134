import { basename } from "node:path";
import { narrateLoopEvent } from "@ralph/agents/narrate-loop";
import type { Config } from "@ralph/core/config/schema";
import { messageOf } from "@ralph/core/system/errno";
import { oneLine } from "@ralph/core/system/text";
import type { Workspace } from "@ralph/core/workspace";
import type { Emit, RunEvent } from "../../events.ts";
import type { Executor } from "../../exec/executor.ts";
import { OutputTail } from "../../exec/output-tail.ts";
import { SHELL } from "../../exec/shell-command.ts";
import { postToWebhook } from "./webhook.ts";

const TIMEOUT_MS = 15_000;
/** Discord refuses more than 2,000 characters. */
const LONGEST_TEXT = 1500;

type Occasion = Config["notify"]["on"][number];

export interface Addressee {
  workspace: Workspace;
  exec: Executor;
  notify: Config["notify"];
}

interface Notification {
  event: Occasion;
  /** The message as Slack reads it, with `&`, `<` and `>` escaped. */
  text: string;
  /** The message as it is, under the name that Discord reads. */
  content: string;
  /** Tells Discord to ping nobody. */
  allowed_mentions: { parse: [] };
  project: string;
  loop_id: string;
  details: object;
}

type News = Pick<Notification, "event" | "text" | "loop_id" | "details">;

function occasionOf(event: RunEvent): Occasion | null {
  if (event.type === "run_ended") return "end";
  if (event.type === "pull_request" && event.state === "opened") return "waiting";
  if (event.type === "task_blocked" || (event.type === "merge" && event.state === "needs_review")) return "blocked";
  return event.type === "waiting" && event.cause !== "other_loop" ? "waiting" : null;
}

/**
 * Tells a person, through `[notify]`. Nothing waits for a delivery but the process's own exit, so a
 * slow or failing notifier costs a warning and no more.
 */
export function createNotifier(addressee: Addressee, onTrouble: (text: string) => void): Emit {
  let run = { project: "", loopId: "" };
  /** An outage backs off many times over; one message is enough until work goes on. */
  let toldOfWait = false;

  return (event) => {
    if (event.type === "agent_output" || event.type === "log_opened") return;
    if (event.type === "run_started") run = event;
    if (event.type === "iteration_finished" && event.outcome !== "cut_short") toldOfWait = false;
    const occasion = occasionOf(event);
    if (!occasion || (event.type === "waiting" && toldOfWait)) return;
    toldOfWait ||= event.type === "waiting";
    const reason = event.type === "task_blocked" ? ` Reason: ${event.reason}` : "";
    const text = `${run.project}: ${narrateLoopEvent(event, Date.now())?.text}${reason}`;
    send(addressee, { event: occasion, text, loop_id: run.loopId, details: event }, onTrouble);
  };
}

/** For the watchdog, since a run that was killed cannot say so itself. */
export function notifyOfKill(addressee: Addressee, loopId: string, name?: string): void {
  const message = "The loop was killed. ralph run carries on from there.";
  const text = `${name ?? basename(addressee.workspace.projectRoot)}: ${message}`;
  const details = { type: "run_ended", reason: "killed", message };
  send(addressee, { event: "end", text, loop_id: loopId, details }, () => {});
}

/** The words may be an agent's, and a command may pass them to any chat. A space of no width breaks a mention. */
const withoutMentions = (text: string): string =>
  text.replace(/@(?=everyone|here|channel\b|all\b|room\b)|<(?=[@!])/gi, "$&\u200b");

function send(addressee: Addressee, news: News, onTrouble: (text: string) => void): void {
  const { command, webhook, on } = addressee.notify;
  if (!on.includes(news.event)) return;
  const content = withoutMentions(oneLine(news.text, LONGEST_TEXT));
  const text = content.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
  const project = addressee.workspace.projectRoot;
  const message: Notification = { ...news, text, content, allowed_mentions: { parse: [] }, project };
  const report = (name: string) => (error: unknown) =>
    onTrouble(`The notify ${name} failed: ${oneLine(messageOf(error))}`);
  if (command) runCommand(command, message, addressee).catch(report("command"));
  if (webhook) postToWebhook(webhook, message).catch(report("webhook"));
}

/** The message travels in variables and on standard input, never in the command line. */
async function runCommand(command: string, message: Notification, { workspace, exec }: Addressee): Promise<void> {
  const stderr = new OutputTail();
  const { event, content, project, loop_id } = message;
  const { ending, code } = await exec.run({
    argv: [...SHELL, command],
    cwd: workspace.root,
    env: { RALPH_EVENT: event, RALPH_MESSAGE: content, RALPH_PROJECT: project, RALPH_LOOP_ID: loop_id },
    stdin: `${JSON.stringify(message)}\n`,
    timeoutMs: TIMEOUT_MS,
    onStderr: (chunk) => stderr.push(chunk),
  });
  if (ending === "timeout") throw new Error("it timed out");
  if (code !== 0) throw new Error(stderr.text(200) || `status ${code}`);
}
