// The panel that plots the function at the cursor, and follows edits. `webview/` draws it.
import * as vscode from "vscode";
import { Position, RequestType, TextDocumentIdentifier } from "vscode-languageclient/node";

import { viewsRequest } from "../protocol";
import { Server, sourceLanguages } from "../server";
import { FromPage, Plot, PlotChoice, ToPage } from "./messages";

type PlotParameters = PlotChoice & { textDocument: TextDocumentIdentifier; function: string; position: Position };
const plotRequest = new RequestType<PlotParameters, Plot, void>("slanglens/plot");

const pauseAfterTypingMs = 300;

function pageHtml(webview: vscode.Webview, folder: vscode.Uri): string {
  const file = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}; base-uri 'none'; form-action 'none'">
  <link rel="stylesheet" href="${file("plot.css")}">
</head>
<body>
  <div id="controls"></div>
  <p id="error" role="alert" hidden></p>
  <div id="charts"></div>
  <p id="verdict" role="status"></p>
  <script src="${file("plot.js")}"></script>
</body>
</html>`;
}

class PlotPanel {
  private choice: PlotChoice = { from: -2, to: 2, held: {} };
  private timer: NodeJS.Timeout | undefined;
  private pending: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly panel: vscode.WebviewPanel,
    private readonly source: vscode.Uri,
    private readonly name: string,
    private position: vscode.Position,
  ) {
    const subscriptions = [
      panel.webview.onDidReceiveMessage((message: FromPage) => {
        this.choice = message.choice ?? this.choice;
        void this.refresh();
      }),
      vscode.workspace.onDidChangeTextDocument((event) => {
        if (sourceLanguages().includes(event.document.languageId) && event.contentChanges.length > 0) this.follow(event);
      }),
    ];
    panel.onDidDispose(() => {
      this.cancel();
      for (const subscription of subscriptions) subscription.dispose();
    });
  }

  private follow({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    // The position tells overloads apart, so it moves with the lines above it.
    for (const { range, text } of document.uri.toString() === this.source.toString() ? contentChanges : []) {
      if (range.end.line >= this.position.line) continue;
      this.position = this.position.translate(text.split("\n").length - 1 - (range.end.line - range.start.line));
    }
    this.cancel();
    // A hidden page is loaded again when it is shown, and then asks.
    if (this.panel.visible) this.timer = setTimeout(() => void this.refresh(), pauseAfterTypingMs);
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.pending?.cancel();
  }

  private async refresh(): Promise<void> {
    this.cancel();
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    const choice = this.choice;
    const subject = {
      textDocument: { uri: this.source.toString() },
      function: this.name,
      position: { line: this.position.line, character: this.position.character },
    };
    let message: ToPage;
    try {
      const client = await this.server.client();
      message = { plot: await client.sendRequest(plotRequest, { ...subject, ...choice }, token), choice };
    } catch (error) {
      message = { error: error instanceof Error ? error.message : String(error) };
    }
    if (!token.isCancellationRequested) await this.panel.webview.postMessage(message);
  }
}

export async function openPlot(server: Server, extension: vscode.Uri): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { uri } = editor.document;
  const position = editor.selection.active;
  const client = await server.client();
  const { function: name } = await client.sendRequest(viewsRequest, {
    textDocument: { uri: uri.toString() },
    position: { line: position.line, character: position.character },
  });
  if (name === undefined) {
    void vscode.window.showInformationMessage("Put the cursor in a differentiable function to plot it.");
    return;
  }
  const folder = vscode.Uri.joinPath(extension, "out");
  const panel = vscode.window.createWebviewPanel(
    "slanglens.plot",
    `Plot of ${name}`,
    { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
    { enableScripts: true, localResourceRoots: [folder] },
  );
  new PlotPanel(server, panel, uri, name, position);
  panel.webview.html = pageHtml(panel.webview, folder);
}
