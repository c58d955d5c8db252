// The extension's entry point where it has Node, and the server is a process.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { registerDebugger } from "./debug/debugger";
import { CommandLine, commandLine } from "./executable";
import { activateOn } from "./extension";
import { checkTasks } from "./tasks";

export { deactivate } from "./extension";

export function activate(context: vscode.ExtensionContext): void {
  const executable = (args: string[]): CommandLine => commandLine(context, args);
  activateOn(context, {
    makeClient: (id, name, options) => new LanguageClient(id, name, executable(["serve", "--stdio"]), options),
    registerTools: (server, profile) => [
      vscode.tasks.registerTaskProvider("slanglens", checkTasks(executable, profile)),
      registerDebugger(server, executable, profile),
    ],
  });
}
