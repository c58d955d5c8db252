// Has the server write what it found in the project as a slangdconfig.json.
import * as vscode from "vscode";

import { Server } from "./server";

export async function writeSettings(server: Server): Promise<void> {
  const active = vscode.window.activeTextEditor?.document.uri;
  const folder = active && vscode.workspace.getWorkspaceFolder(active);
  await server.client();
  // The client registers the server's commands, and shows a refusal with its reason.
  await vscode.commands.executeCommand("slanglens.init", { uri: folder && active.toString() });
}
