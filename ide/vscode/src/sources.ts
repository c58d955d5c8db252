// When a view or a plot may have become outdated.
import * as vscode from "vscode";

import { isFile } from "./files";
import { Server, sourceLanguages } from "./server";

/** Any file may be imported by a subject's source, so an edit of any counts. */
export function onDidEditSources(listener: () => void): vscode.Disposable {
  const isSource = ({ uri, languageId }: vscode.TextDocument): boolean =>
    (isFile(uri) || uri.scheme === "untitled") && sourceLanguages().includes(languageId);
  return vscode.Disposable.from(
    vscode.workspace.onDidRenameFiles(listener),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (isSource(document) && contentChanges.length > 0) listener();
    }),
    vscode.workspace.onDidCloseTextDocument((document) => {
      if (document.uri.scheme === "untitled") listener();
    }),
  );
}

export function onDidChangeSources(server: Server, listener: () => void): vscode.Disposable {
  // Waiting a turn lets the client pass the change on, and subjects follow it, first.
  const later = (): void => void setTimeout(listener);
  return vscode.Disposable.from(server.onDidStart(later), server.onDidOutdate(later), onDidEditSources(later));
}
