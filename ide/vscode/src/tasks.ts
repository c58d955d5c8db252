// The `check` task, which reports a whole folder's errors as CI does.
import { ChildProcess, spawn } from "node:child_process";
import * as vscode from "vscode";

import { CommandLine, Executable } from "./executable";
import { writtenSettings } from "./server";

interface CheckDefinition extends vscode.TaskDefinition {
  args?: string[];
}

/** A remote window can miss the output and the end of a terminal's own process when it is as short as a check. */
function terminalFor({ command, args, options }: CommandLine, cwd: string | undefined): vscode.Pseudoterminal {
  const output = new vscode.EventEmitter<string>();
  const ended = new vscode.EventEmitter<number>();
  const write = (text: string): void => {
    output.fire(text.replace(/\r?\n/g, "\r\n"));
  };
  let child: ChildProcess | undefined;
  return {
    onDidWrite: output.event,
    onDidClose: ended.event,
    open: () => {
      child = spawn(command, args, { ...options, cwd });
      for (const stream of [child.stdout, child.stderr]) stream?.setEncoding("utf8").on("data", write);
      child.on("error", (error) => {
        write(`${error.message}\n`);
      });
      child.on("close", (status) => {
        // VS Code takes a terminal that ends at once for one that failed to launch, and matches none of its lines.
        setTimeout(() => {
          ended.fire(status ?? 1);
        }, 600);
      });
    },
    close: () => child?.kill(),
  };
}

/** What the server is told, so that the task and the editor agree. */
export function editorFlags(folder: vscode.WorkspaceFolder | undefined, profile: string | undefined): string[] {
  const scope = folder?.uri.toString();
  const settings = { slang: writtenSettings("slang", scope), slanglens: writtenSettings("slanglens", scope) };
  return ["--editor-settings", JSON.stringify(settings), ...(profile === undefined ? [] : ["--profile", profile])];
}

export function checkTasks(executable: Executable, profile: () => string | undefined): vscode.TaskProvider {
  const make = (
    definition: CheckDefinition,
    scope: vscode.WorkspaceFolder | vscode.TaskScope,
    name: string,
  ): vscode.Task => {
    const folder = typeof scope === "object" ? scope : vscode.workspace.workspaceFolders?.[0];
    const execution = new vscode.CustomExecution((resolved: CheckDefinition) => {
      const args = ["check", ...editorFlags(folder, profile()), ...(resolved.args ?? [])];
      return Promise.resolve(terminalFor(executable(args), folder?.uri.fsPath));
    });
    // Unless told not to, the server fills the Problems panel for closed files too, and a matcher would double them.
    const isReported = vscode.workspace.getConfiguration("slanglens").get<boolean>("workspaceDiagnostics", true);
    const task = new vscode.Task(definition, scope, name, "slanglens", execution, isReported ? [] : "$slanglens");
    task.group = vscode.TaskGroup.Build;
    return task;
  };
  return {
    provideTasks: () =>
      vscode.workspace.workspaceFolders?.map((folder) => make({ type: "slanglens" }, folder, "check")),
    resolveTask: (task) => make(task.definition, task.scope ?? vscode.TaskScope.Workspace, task.name),
  };
}
