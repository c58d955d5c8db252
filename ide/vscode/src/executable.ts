// How slanglens is run as a process.
import { existsSync } from "node:fs";
import * as vscode from "vscode";

export interface CommandLine {
  command: string;
  args: string[];
  options: { env?: Record<string, string> };
}

/** From the arguments of slanglens. */
export type Executable = (args: string[]) => CommandLine;

/** The path is a machine setting, so a workspace cannot choose what runs. */
export function commandLine(context: vscode.ExtensionContext, args: string[]): CommandLine {
  const configured = vscode.workspace.getConfiguration("slanglens").get<string>("server.path");
  if (configured) return { command: configured, args, options: {} };
  const launcher = context.asAbsolutePath("server/slanglens.cjs");
  if (existsSync(launcher)) {
    // The editor's own Node runs the WebAssembly build.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: "1" };
    return { command: process.execPath, args: [launcher, ...args], options: { env } };
  }
  const bundled = context.asAbsolutePath(process.platform === "win32" ? "server/slanglens.exe" : "server/slanglens");
  return { command: existsSync(bundled) ? bundled : "slanglens", args, options: {} };
}
