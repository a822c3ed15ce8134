import { narrateLoopEvent } from "@ralph/agents/narrate-loop";
import { messageOf } from "@ralph/core/system/errno";
import { runProcess } from "@ralph/core/system/run-process";
import { oneLine } from "@ralph/core/system/text";
import { SHELL } from "../checks/command.ts";
import type { Listener, RunEvent } from "../events.ts";
import { OutputTail } from "../output-tail.ts";
import type { Surroundings } from "../run/request.ts";

const TIMEOUT_MS = 5000;

type Occasion = "end" | "blocked" | "waiting";

interface Notification {
  event: Occasion;
  /** The names under which Slack and Discord look for the message. */
  text: string;
  content: string;
  project: string;
  loop_id: string;
  details: RunEvent;
}

function occasionOf(event: RunEvent): Occasion | null {
  if (event.type === "run_ended") return "end";
  if (event.type === "task_blocked" || (event.type === "merge" && event.state === "needs_review")) return "blocked";
  return event.type === "waiting" && event.cause !== "other_loop" ? "waiting" : null;
}

/** Tells a person, through `[notify]`, beside the loop: a slow or failing notifier costs a warning and no more. */
export function createNotifier(
  surroundings: Surroundings,
  onTrouble: (text: string) => void,
): { take: Listener; drain(): Promise<unknown> } {
  const { notify } = surroundings.config;
  const sending = new Set<Promise<void>>();
  let run = { project: "", loopId: "" };
  /** An outage backs off many times over; one message is enough until work goes on. */
  let toldOfWait = false;

  function send(name: string, delivery: Promise<void>): void {
    const sent = delivery
      .catch((error) => onTrouble(`The notify ${name} failed: ${oneLine(messageOf(error))}`))
      .finally(() => sending.delete(sent));
    sending.add(sent);
  }

  return {
    take(event) {
      if (event.type === "agent_output" || event.type === "log_opened") return;
      if (event.type === "run_started") run = event;
      if (event.type === "iteration_finished" && event.outcome !== "cut_short") toldOfWait = false;
      const occasion = occasionOf(event);
      if (!occasion || !notify.on.includes(occasion) || (occasion === "waiting" && toldOfWait)) return;
      toldOfWait ||= occasion === "waiting";
      const reason = event.type === "task_blocked" ? ` Reason: ${event.reason}` : "";
      const text = `${run.project}: ${narrateLoopEvent(event, Date.now())?.text}${reason}`;
      const message = {
        event: occasion,
        text,
        content: text,
        project: surroundings.workspace.projectRoot,
        loop_id: run.loopId,
        details: event,
      };
      if (notify.command) send("command", runCommand(notify.command, message, surroundings));
      if (notify.webhook) send("webhook", post(notify.webhook, message));
    },
    drain: () => Promise.all(sending),
  };
}

/** The message travels in variables and on standard input, never in the command line. */
async function runCommand(command: string, message: Notification, { workspace, env }: Surroundings): Promise<void> {
  const stderr = new OutputTail();
  const { ending, code } = await runProcess({
    argv: [...SHELL, command],
    cwd: workspace.root,
    env: {
      ...env,
      RALPH_EVENT: message.event,
      RALPH_MESSAGE: message.text,
      RALPH_PROJECT: message.project,
      RALPH_LOOP_ID: message.loop_id,
    },
    stdin: `${JSON.stringify(message)}\n`,
    timeoutMs: TIMEOUT_MS,
    onStderr: (chunk) => stderr.push(chunk),
  });
  if (ending === "timeout") throw new Error("it timed out");
  if (code !== 0) throw new Error(stderr.text(200) || `status ${code}`);
}

async function post(url: string, message: Notification): Promise<void> {
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(message),
    signal: AbortSignal.timeout(TIMEOUT_MS),
  }).catch((error: Error) => {
    // The address is often a secret, and some errors quote it.
    throw new Error(messageOf(error.cause ?? error).replaceAll(url, "the address"));
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
}
