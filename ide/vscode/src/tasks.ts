// The `check` task, which reports a whole folder's errors as CI does.
import * as vscode from "vscode";

interface CheckDefinition extends vscode.TaskDefinition {
  args?: string[];
}

export function checkTasks(executable: () => string): vscode.TaskProvider {
  const make = (
    definition: CheckDefinition,
    scope: vscode.WorkspaceFolder | vscode.TaskScope,
    name: string,
  ): vscode.Task => {
    const execution = new vscode.ProcessExecution(executable(), ["check", ...(definition.args ?? [])]);
    const task = new vscode.Task(definition, scope, name, "slanglens", execution, "$slanglens");
    task.group = vscode.TaskGroup.Build;
    return task;
  };
  return {
    provideTasks: () =>
      vscode.workspace.workspaceFolders?.map((folder) => make({ type: "slanglens" }, folder, "check")),
    resolveTask: (task) => make(task.definition, task.scope ?? vscode.TaskScope.Workspace, task.name),
  };
}
