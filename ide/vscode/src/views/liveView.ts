// One view of a source file, and the last text that the server gave for it.
import * as vscode from "vscode";
import { DiagnosticSeverity } from "vscode-languageclient";

import { fileName } from "../files";
import { Mapping, PlacedDiagnostic, emitRequest } from "../protocol";
import { Server, messageOf } from "../server";
import { Subject } from "../subject";

export interface ViewKind {
  view: string;
  title: string;
  target?: string;
}

export class LiveView implements vscode.Disposable {
  text = "";
  languageId = "plaintext";
  /** Each `uri` is in VS Code's own spelling, so that it compares equal to a document's. */
  mappings: Mapping[] = [];
  /** Why the text is not that of the current source, if it is not. */
  problem: string | undefined;
  /** It names what `text` shows, so it stays as it is while the view is stale. */
  title: string;
  private pending: vscode.CancellationTokenSource | undefined;

  constructor(
    readonly subject: Subject,
    readonly kind: ViewKind,
  ) {
    this.title = this.currentTitle();
  }

  /** Returns false when a later refresh took over. */
  async refresh(server: Server): Promise<boolean> {
    this.cancel();
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    try {
      const client = await server.client();
      const { view, target } = this.kind;
      const params = { ...(await this.subject.locate(client, token)), view, target };
      const emitted = await client.sendRequest(emitRequest, params, token);
      if (token.isCancellationRequested) return false;
      if (!emitted) throw new Error("its source cannot be read");
      this.languageId = emitted.languageId;
      const error = emitted.diagnostics.find(({ severity }) => severity === DiagnosticSeverity.Error);
      if (emitted.text === "" && emitted.diagnostics[0]) throw new Error(this.describe(error ?? emitted.diagnostics[0]));
      this.problem = undefined;
      this.title = this.currentTitle();
      this.text = emitted.text;
      this.mappings = emitted.mappings.map((mapping) => ({
        ...mapping,
        uri: vscode.Uri.parse(mapping.uri).toString(),
      }));
    } catch (error) {
      if (token.isCancellationRequested) return false;
      this.problem = messageOf(error);
    }
    return true;
  }

  dispose(): void {
    this.cancel();
    this.subject.dispose();
  }

  private cancel(): void {
    this.pending?.cancel();
    this.pending?.dispose();
  }

  private currentTitle(): string {
    return `${this.subject.title} · ${this.kind.title}`.replaceAll("/", "∕");
  }

  private describe({ uri, range, message }: PlacedDiagnostic): string {
    const file = vscode.Uri.parse(uri);
    const place = file.toString() === this.subject.source.toString() ? "line " : `${fileName(file)}:`;
    return `${place}${range.start.line + 1}: ${typeof message === "string" ? message : "there is an error"}`;
  }
}
