// Which documents are files, and what the server calls them.
import * as vscode from "vscode";

export const inBrowser = "WorkerGlobalScope" in globalThis;
/** In a browser, the server's copies of the built-in library lie under one of these. */
const storageSchemes = ["vscode-userdata", "vscode-remote"];

/** In a browser, the server reads through the editor, so any folder of the workspace will do. */
export function fileSchemes(): string[] {
  const folders = vscode.workspace.workspaceFolders ?? [];
  return inBrowser ? [...new Set(["file", ...storageSchemes, ...folders.map(({ uri }) => uri.scheme)])] : ["file"];
}

export function isFile(uri: vscode.Uri): boolean {
  return fileSchemes().includes(uri.scheme);
}

export function fileName({ path }: vscode.Uri): string {
  return path.slice(path.lastIndexOf("/") + 1);
}

/** As protocol/uri.cpp has it. */
export function serverPath(uri: vscode.Uri): string {
  if (uri.scheme === "file") return inBrowser ? uri.path : uri.fsPath;
  const root = uri.with({ path: "/", query: "", fragment: "" }).toString();
  return `/@${root.replace("://", ":").slice(0, -1)}${uri.path}`;
}

/** Undoes `serverPath` in a browser. */
export function uriOfServerPath(path: string): vscode.Uri {
  const [, scheme, authority, rest] = /^\/@([^/:]+):([^/]*)(.*)$/s.exec(path) ?? [];
  if (scheme === undefined) return vscode.Uri.from({ scheme: "file", path });
  return vscode.Uri.from({ scheme, authority: decodeURIComponent(authority ?? ""), path: rest || "/" });
}
