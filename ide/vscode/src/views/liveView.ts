// One view of a source file, and the last text that the server gave for it.
import * as vscode from "vscode";
import { DiagnosticSeverity } from "vscode-languageclient/node";

import { Mapping, ViewChoice, emitRequest } from "../protocol";
import { Server } from "../server";

export class LiveView {
  text = "";
  languageId = "plaintext";
  /** Each `uri` is in VS Code's own spelling, so that it compares equal to a document's. */
  mappings: Mapping[] = [];
  /** Why the text is not that of the current source, if it is not. */
  problem: string | undefined;
  /** The offset in the source that picks the function. It moves with edits. */
  private anchor: number | undefined;
  private pending: vscode.CancellationTokenSource | undefined;

  constructor(
    readonly uri: vscode.Uri,
    readonly source: vscode.Uri,
    private readonly chosen: ViewChoice,
    document: vscode.TextDocument,
  ) {
    const { position } = chosen;
    this.anchor = position && document.offsetAt(new vscode.Position(position.line, position.character));
  }

  async choice(): Promise<ViewChoice> {
    if (this.anchor === undefined) return this.chosen;
    const { line, character } = (await vscode.workspace.openTextDocument(this.source)).positionAt(this.anchor);
    return { ...this.chosen, position: { line, character } };
  }

  follow(changes: readonly vscode.TextDocumentContentChangeEvent[]): void {
    for (const { rangeOffset, rangeLength, text } of changes) {
      if (this.anchor === undefined || rangeOffset > this.anchor) continue;
      if (rangeOffset + rangeLength <= this.anchor) this.anchor += text.length - rangeLength;
      else this.anchor = Math.min(this.anchor, rangeOffset + text.length);
    }
  }

  /** Returns false when a later refresh took over. */
  async refresh(server: Server): Promise<boolean> {
    this.cancel();
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    try {
      const client = await server.client();
      const params = { textDocument: { uri: this.source.toString() }, ...(await this.choice()) };
      const emitted = await client.sendRequest(emitRequest, params, token);
      if (token.isCancellationRequested) return false;
      this.languageId = emitted.languageId;
      const error = emitted.diagnostics.find(({ severity }) => severity === DiagnosticSeverity.Error);
      if (error && emitted.text === "") {
        const message = typeof error.message === "string" ? error.message : "the source has an error";
        this.problem = `line ${error.range.start.line + 1}: ${message}`;
        return true;
      }
      this.problem = undefined;
      this.text = emitted.text;
      this.mappings = emitted.mappings.map((mapping) => ({
        ...mapping,
        uri: vscode.Uri.parse(mapping.uri).toString(),
      }));
    } catch (error) {
      if (token.isCancellationRequested) return false;
      this.problem = error instanceof Error ? error.message : String(error);
    }
    return true;
  }

  cancel(): void {
    this.pending?.cancel();
    this.pending?.dispose();
  }
}
