import { RalphError } from "@ralph/core/errors";
import { followEvents, GUIDANCE_TOPIC } from "@ralph/core/events/log";
import { readGuidance } from "@ralph/core/guidance/guidance";
import { ForeignFileError } from "@ralph/core/guidance/guidance-file";

export interface Directions {
  forbidden: string[];
  encouraged: string[];
  /** What people have sent to this run, oldest first. */
  messages: string[];
  /** Why the guidance file could not be read, the first time that it could not. */
  problem: string | null;
}

/** Collects what reaches a running loop from outside: emitted events, and the guidance file. */
export class Steering {
  readonly #projectRoot: string;
  readonly #runEventsFile: string | null;
  readonly #followers = new Map<string, ReturnType<typeof followEvents>>();
  readonly #messages = new Map<string, string>();
  /** The keys of the messages that a prompt has held. */
  readonly #sent = new Set<string>();
  #lists: Pick<Directions, "forbidden" | "encouraged"> = { forbidden: [], encouraged: [] };
  #lastProblem: string | null = null;

  /** Messages in the run's own events file reach every prompt. */
  constructor(projectRoot: string, runEventsFile: string | null = null) {
    this.#projectRoot = projectRoot;
    this.#runEventsFile = runEventsFile;
  }

  /** Takes in a loop's new events, and gives the topics of those that were emitted. */
  read(eventsFile: string): string[] {
    const follower = this.#followers.get(eventsFile) ?? followEvents(eventsFile);
    this.#followers.set(eventsFile, follower);
    const events = follower.read().filter((event) => event.hat !== "loop");
    // One message to a parallel run arrives in every worker's file.
    for (const { topic, ts, payload } of events)
      if (topic === GUIDANCE_TOPIC && payload) this.#messages.set(`${ts} ${payload}`, payload);
    return events.map((event) => event.topic);
  }

  forget(eventsFile: string): void {
    this.read(eventsFile);
    this.#followers.delete(eventsFile);
  }

  /** For messages that were sent to a run on another machine. */
  replaceMessages(messages: readonly string[]): void {
    this.#messages.clear();
    for (const message of messages) this.#messages.set(message, message);
  }

  noteSent(prompt: string): void {
    for (const [key, message] of this.#messages)
      if (prompt.includes(message.replaceAll("\r\n", "\n").trim())) this.#sent.add(key);
  }

  /** The messages that came too late for any prompt, or did not fit into one. */
  unsent(): string[] {
    if (this.#runEventsFile) this.read(this.#runEventsFile);
    return [...this.#messages].flatMap(([key, message]) => (this.#sent.has(key) ? [] : message));
  }

  /** A guidance file that breaks mid-run leaves the last good lists in force. */
  directions(eventsFile: string | null = null): Directions {
    for (const file of new Set([this.#runEventsFile, eventsFile])) if (file) this.read(file);
    let problem: string | null = null;
    try {
      this.#lists = readGuidance(this.#projectRoot);
    } catch (error) {
      if (!(error instanceof RalphError)) throw error;
      if (!(error instanceof ForeignFileError)) problem = error.message;
    }
    const isNew = problem !== this.#lastProblem;
    this.#lastProblem = problem;
    return { ...this.#lists, messages: [...this.#messages.values()], problem: isNew ? problem : null };
  }
}
