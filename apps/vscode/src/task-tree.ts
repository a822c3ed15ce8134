import type { Task, TaskList } from "@ralph/core/bridge/client";
import * as vscode from "vscode";

export class TaskTree implements vscode.TreeDataProvider<Task> {
  readonly #changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.#changed.event;
  #list: TaskList = { file: null, tasks: [] };
  #underWay: ReadonlySet<string> = new Set();

  show(list: TaskList, underWay: ReadonlySet<string>): void {
    this.#list = list;
    this.#underWay = underWay;
    this.#changed.fire();
  }

  getChildren(parent?: Task): Task[] {
    return parent ? [] : this.#list.tasks;
  }

  getTreeItem(task: Task): vscode.TreeItem {
    const { icon, color, state } = this.#lookOf(task);
    const item = new vscode.TreeItem(task.title);
    item.iconPath = new vscode.ThemeIcon(icon, color ? new vscode.ThemeColor(color) : undefined);
    item.description = task.reason ?? (state === "done, unverified" ? "unverified" : undefined);
    item.tooltip = [`${task.id}: ${task.title}`, state, task.reason].filter(Boolean).join("\n");
    item.accessibilityInformation = { label: `${task.title}: ${state}` };
    const file = task.file ?? this.#list.file;
    if (file && task.line) {
      const selection = new vscode.Range(task.line - 1, 0, task.line - 1, 0);
      item.command = { command: "vscode.open", title: "Open", arguments: [vscode.Uri.file(file), { selection }] };
    }
    return item;
  }

  #lookOf({ id, status, verified }: Task): { icon: string; color?: string; state: string } {
    if (status === "blocked") return { icon: "error", color: "testing.iconFailed", state: "blocked" };
    if (status === "done" && verified) return { icon: "pass-filled", color: "testing.iconPassed", state: "done" };
    if (status === "done") return { icon: "pass", state: "done, unverified" };
    if (status === "deferred") return { icon: "circle-slash", state: "put aside" };
    if (this.#underWay.has(id)) return { icon: "loading~spin", state: "under way" };
    return { icon: "circle-large-outline", state: "open" };
  }
}
