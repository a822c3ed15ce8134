import { basename, dirname } from "node:path";
import { BridgeClient, type Status } from "@ralph/core/bridge/client";
import type { BridgeNews } from "@ralph/core/bridge/events";
import { messageOf } from "@ralph/core/system/errno";
import * as vscode from "vscode";
import { TaskTree } from "./task-tree.ts";

const REFRESH_DELAY_MS = 150;

export type Action = "run" | "step" | "pause" | "resume" | "stop";

/** One project's tree, status-bar item and output, kept in step with its bridge. */
export class ProjectView {
  readonly output = vscode.window.createOutputChannel("Ralph");
  readonly #root: string;
  readonly #tasks = new TaskTree();
  readonly #tree = vscode.window.createTreeView("ralph.tasks", { treeDataProvider: this.#tasks });
  readonly #item = vscode.window.createStatusBarItem("ralph.status", vscode.StatusBarAlignment.Left);
  readonly #underWay = new Set<string>();
  readonly #watchers = new Map<string, vscode.Disposable>();
  #client: BridgeClient | null = null;
  #running = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(root: string) {
    this.#root = root;
    this.#item.name = "Ralph";
    this.#item.command = "ralph.showOutput";
    // A loop in a terminal sends this bridge no events, but it writes these.
    this.#watch(root, "{.ralph/state.json,.ralph/loops.json,.ralph/loop.lock,.ralph/ralph.toml,ralph.yml}");
    void this.refresh();
  }

  async act(action: Action): Promise<void> {
    const starts = action === "run" || action === "step";
    if (starts) this.output.show(true);
    let hasStarted = false;
    try {
      const client = this.#connect();
      const wasRunning = (await client.request("status").catch(() => null))?.running;
      hasStarted = starts && wasRunning === false;
      this.#refreshSoon();
      await client.request(action, action === "stop" ? { now: true } : {});
    } catch (error) {
      // A step that fails has said why in its `run_stopped`.
      if (!hasStarted) tell("showErrorMessage", messageOf(error));
    }
    this.#refreshSoon();
  }

  async refresh(): Promise<void> {
    try {
      const client = this.#connect();
      const [status, list] = await Promise.all([client.request("status"), client.request("tasks")]);
      if (list.file) this.#watch(dirname(list.file), basename(list.file));
      this.#tasks.show(list, this.#underWay);
      this.#tree.message = list.tasks.length > 0 ? undefined : "No tasks yet. Add some, or run ralph plan.";
      this.#showStatus(status);
    } catch (error) {
      this.#tasks.show({ file: null, tasks: [] }, this.#underWay);
      this.#tree.message = messageOf(error);
      this.#show(this.#running ? "running" : "idle", "$(warning) Ralph", messageOf(error));
    }
  }

  /** Takes up a changed `ralph.command`, unless that would cut a run short. */
  async reconnect(): Promise<void> {
    if (!this.#running) await this.#client?.close();
    await this.refresh();
  }

  async close(): Promise<void> {
    for (const watcher of this.#watchers.values()) watcher.dispose();
    await this.#client?.close();
    clearTimeout(this.#timer);
    for (const part of [this.#tree, this.#item, this.output]) part.dispose();
  }

  #connect(): BridgeClient {
    this.#client ??= new BridgeClient({
      commandSetting: "ralph.command",
      command: [vscode.workspace.getConfiguration("ralph").get<string[] | string>("command", "ralph")].flat(),
      cwd: this.#root,
      env: process.env,
      onEvent: (event) => this.#take(event),
      onExit: (why) => {
        this.#client = null;
        if (!this.#running) return;
        this.#take({ type: "run_stopped", reason: "error", message: why, hint: null, exitCode: 1 });
      },
    });
    return this.#client;
  }

  #take(event: BridgeNews): void {
    if (event.type === "line") {
      this.output.appendLine(event.tone === "heading" ? event.text : `  ${event.text}`);
      return;
    }
    if (event.type === "iteration_started") this.#underWay.add(event.storyId);
    if (event.type === "iteration_finished") this.#underWay.delete(event.storyId);
    if (event.type === "run_stopped") {
      this.#running = false;
      this.#underWay.clear();
      const { reason, message, hint, exitCode } = event;
      const text = hint ? `${message.replace(/\.?$/, ".")} ${hint}` : message;
      this.output.appendLine(reason === "error" ? `${text}\n` : "");
      if (reason === "error") tell("showErrorMessage", text);
      else if (reason !== "stopped") tell(exitCode === 0 ? "showInformationMessage" : "showWarningMessage", text);
    }
    this.#refreshSoon();
  }

  #showStatus({ done, total, blocked, running, paused, loops }: Status): void {
    this.#running = running;
    const progress = `Ralph ${done}/${total}${blocked > 0 ? `, ${blocked} blocked` : ""}`;
    if (paused) this.#show("paused", `$(debug-pause) ${progress}, paused`, "No new iteration starts");
    else if (running) this.#show("running", `$(loading~spin) ${progress}`, "Running");
    else if (loops.length > 0) this.#show("idle", `$(loading~spin) ${progress}`, "Running outside this window");
    else this.#show("idle", `$(checklist) ${progress}`, "Not running");
  }

  #show(state: "idle" | "running" | "paused", text: string, tooltip: string): void {
    this.#item.text = text;
    this.#item.tooltip = tooltip;
    this.#item.show();
    void vscode.commands.executeCommand("setContext", "ralph.state", state);
  }

  #watch(folder: string, pattern: string): void {
    const key = `${folder}/${pattern}`;
    if (this.#watchers.has(key)) return;
    const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, pattern));
    for (const on of [watcher.onDidCreate, watcher.onDidChange, watcher.onDidDelete]) on(() => this.#refreshSoon());
    this.#watchers.set(key, watcher);
  }

  #refreshSoon(): void {
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      void this.refresh();
    }, REFRESH_DELAY_MS);
  }
}

/** A notification turns [text](command:…) into a button, and task titles come from agents. */
function tell(how: `show${"Information" | "Warning" | "Error"}Message`, text: string): void {
  void vscode.window[how](`Ralph: ${text.replaceAll("](", "] (")}`);
}
