import { existsSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { type Action, ProjectView } from "./project-view.ts";

const ACTIONS: Action[] = ["run", "step", "pause", "resume", "stop"];

let view: ProjectView | undefined;

export function activate({ subscriptions }: vscode.ExtensionContext): void {
  function openView(): ProjectView | undefined {
    const folders = vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? [];
    const isProject = (folder: string): boolean =>
      [".ralph", "ralph.yml"].some((name) => existsSync(join(folder, name)));
    const root = folders.find(isProject) ?? folders[0];
    if (root) view ??= new ProjectView(root);
    else void vscode.window.showErrorMessage("Ralph: open a project's folder first.");
    return view;
  }

  const { registerCommand } = vscode.commands;
  subscriptions.push(
    ...ACTIONS.map((action) => registerCommand(`ralph.${action}`, () => openView()?.act(action))),
    registerCommand("ralph.refresh", () => openView()?.refresh()),
    registerCommand("ralph.showOutput", () => openView()?.output.show(true)),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("ralph.command")) void view?.reconnect();
    }),
  );
  if (vscode.workspace.workspaceFolders?.length) openView();
}

export async function deactivate(): Promise<void> {
  await view?.close();
}
