import { closeSync, mkdirSync, openSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import type { ProcessResult } from "@ralph/core/system/run-process";

/** A runaway printer must not fill the disk. */
const LARGEST_LOG_BYTES = 256 * 2 ** 20;

export const logFileOf = (root: string, id: string): string =>
  join(root, ".ralph", "logs", `${/-iter\d+$/.test(id) ? "iteration" : "run"}-${id}.log`);

/** Writes one artifact. Its folder is made again if an agent has deleted it. */
export function writeArtifact(root: string, file: string, content: string | object): string {
  const path = join(root, ".ralph", file);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
  return path;
}

/** The log, receipts and prompts of one iteration, or of one other job such as a merge. */
export class Recorder {
  readonly id: string;
  readonly logFile: string;
  readonly #root: string;
  readonly #contextFolder: string;
  readonly #uses = new Map<string, number>();
  #descriptor: number | null = null;
  #loggedBytes = 0;

  constructor(root: string, id: string, contextFolder = id) {
    this.#root = root;
    this.id = id;
    this.#contextFolder = join("context", contextFolder);
    this.logFile = logFileOf(root, id);
  }

  /** Written at once, so that the log can be followed and survives a crash. */
  log(output: Buffer | string): void {
    if (this.#loggedBytes > LARGEST_LOG_BYTES) return;
    if (this.#descriptor === null) {
      mkdirSync(dirname(this.logFile), { recursive: true });
      this.#descriptor = openSync(this.logFile, "a");
    }
    writeFileSync(this.#descriptor, output);
    this.#loggedBytes += output.length;
    if (this.#loggedBytes > LARGEST_LOG_BYTES)
      writeFileSync(this.#descriptor, "\n--- cut here: the log has reached 256 MB ---\n");
  }

  heading(text: string): void {
    this.log(`${this.#loggedBytes > 0 ? "\n" : ""}--- ${text} ---\n`);
  }

  context(name: string, text: string): string {
    return writeArtifact(this.#root, join(this.#contextFolder, name), text);
  }

  savePrompt(role: string, prompt: string): string {
    return this.context(`PROMPT_${role}.md`, prompt);
  }

  receipt(name: string, argv: readonly string[], result: ProcessResult, notes: object): void {
    const use = (this.#uses.get(name) ?? 0) + 1;
    this.#uses.set(name, use);
    const now = Date.now();
    writeArtifact(this.#root, join("receipts", `command-${this.id}-${name}${use > 1 ? `-${use}` : ""}.json`), {
      attempt_id: this.id,
      name,
      argv,
      returncode: result.code,
      ending: result.ending,
      started_at: new Date(now - result.durationMs).toISOString(),
      ended_at: new Date(now).toISOString(),
      duration_seconds: Math.round(result.durationMs) / 1000,
      log_path: relative(this.#root, this.logFile),
      notes,
    });
  }

  close(): void {
    if (this.#descriptor !== null) closeSync(this.#descriptor);
    this.#descriptor = null;
  }
}
