// What `slanglens dap` is launched with, and how a session starts with no `launch.json`.
import * as vscode from "vscode";
import { Position } from "vscode-languageclient";

import { inBrowser } from "../files";

export const debugType = "slanglens";

export function refuseInBrowser(): undefined {
  void vscode.window.showErrorMessage("The Slang debugger does not run in a browser. Use desktop VS Code, or a remote.");
}

export interface Launch {
  program: string;
  expression?: string;
  grad?: boolean;
  rules?: string;
  entry?: string;
  function?: string;
  position?: Position;
  thread?: number[];
  pixel?: number[];
  frame?: { number: number; mouse: number[]; keys: string[] };
  stopOnEntry?: boolean;
  stopOn?: string[];
  args?: string[];
  cwd?: string;
  editor?: object;
}

export function nameOf(launch: Launch): string {
  return launch.expression ?? launch.entry ?? launch.function ?? launch.program.replace(/.*[\\/]/, "");
}

/** The launch travels packed, since VS Code would carry out a `${command:...}` in an example or a file's name. */
export function configurationOf(launch: Launch): vscode.DebugConfiguration {
  const packed = JSON.stringify(launch).replaceAll("$", "\\u0024");
  return { type: debugType, request: "launch", name: nameOf(launch).replaceAll("${", "$ {"), packed };
}

export function withoutPacking({ packed, ...rest }: vscode.DebugConfiguration): vscode.DebugConfiguration {
  return typeof packed === "string" ? { ...(JSON.parse(packed) as Launch), ...rest } : rest;
}

export async function startDebugging(launch: Launch): Promise<boolean> {
  if (inBrowser) {
    refuseInBrowser();
    return false;
  }
  const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(launch.cwd ?? launch.program));
  // The adapter gets the unsaved text, as the preview and the gradient check did.
  return vscode.debug.startDebugging(folder, configurationOf(launch), { suppressSaveBeforeStart: true });
}
