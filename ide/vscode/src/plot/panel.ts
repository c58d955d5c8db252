// The panel that plots the function at the cursor, and follows edits. `webview/` draws it.
import * as vscode from "vscode";
import { BaseLanguageClient, RequestType } from "vscode-languageclient";

import { showPage } from "../page";
import { Server, messageOf } from "../server";
import { onDidChangeSources } from "../sources";
import { Located, Subject, SubjectState } from "../subject";
import { FromPage, Plot, PlotChoice, ToPage } from "./messages";

const plotRequest = new RequestType<PlotChoice & Located, Plot | null, void>("slanglens/plot");
const viewType = "slanglens.plot";

interface PlotState {
  subject: SubjectState;
  choice: PlotChoice;
}

const pauseAfterTypingMs = 300;

const body = `<div id="controls"></div>
  <p id="error" role="alert" hidden></p>
  <div id="charts"></div>
  <p id="verdict" role="status"></p>`;

class PlotPanel {
  private timer: NodeJS.Timeout | undefined;
  private pending: vscode.CancellationTokenSource | undefined;

  constructor(
    private readonly server: Server,
    private readonly panel: vscode.WebviewPanel,
    private readonly subject: Subject,
    private choice: PlotChoice,
    extension: vscode.Uri,
  ) {
    const subscriptions = vscode.Disposable.from(
      subject,
      panel.webview.onDidReceiveMessage((message: FromPage) => {
        this.choice = message.choice ?? this.choice;
        void this.refresh();
      }),
      onDidChangeSources(server, () => {
        this.cancel();
        // A hidden page is loaded again when it is shown, and then asks.
        if (panel.visible) this.timer = setTimeout(() => void this.refresh(), pauseAfterTypingMs);
      }),
    );
    panel.onDidDispose(() => {
      this.cancel();
      subscriptions.dispose();
    });
    showPage(panel.webview, extension, "plot", body);
  }

  private cancel(): void {
    clearTimeout(this.timer);
    this.pending?.cancel();
  }

  private async refresh(): Promise<void> {
    this.cancel();
    const { token } = (this.pending = new vscode.CancellationTokenSource());
    const result = await this.server
      .client()
      .then((client) => this.draw(client, token))
      .catch((error: unknown) => ({ error: messageOf(error) }));
    if (token.isCancellationRequested) return;
    if ("plot" in result) {
      this.choice = result.choice;
      // In a written derivative, it is the primal that is plotted.
      const isOwn = result.plot.function === this.subject.state.function?.name;
      this.panel.title = `Plot of ${isOwn ? this.subject.title : result.plot.function}`;
    }
    const state: PlotState = { subject: this.subject.state, choice: this.choice };
    await this.panel.webview.postMessage({ ...result, state } satisfies ToPage);
  }

  private async draw(
    client: BaseLanguageClient,
    token: vscode.CancellationToken,
  ): Promise<{ plot: Plot; choice: PlotChoice }> {
    const located = await this.subject.locate(client, token);
    const ask = async (choice: PlotChoice): Promise<{ plot: Plot; choice: PlotChoice }> => {
      const plot = await client.sendRequest(plotRequest, { ...located, ...choice }, token);
      if (!plot) throw new Error("its source cannot be read");
      return { plot, choice };
    };
    const { from, to, example, input, output, held } = this.choice;
    if (input === undefined && output === undefined && Object.keys(held).length === 0) return ask(this.choice);
    // A parameter that the choice names may have been renamed or removed.
    return ask(this.choice).catch(() => ask({ from, to, example, held: {} }));
  }
}

export async function openPlot(server: Server, extension: vscode.Uri): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const subject = await Subject.chosen(await server.client(), editor.document.uri, { position: editor.selection.active });
  if (!subject.state.function) {
    subject.dispose();
    void vscode.window.showInformationMessage("Put the cursor in a differentiable function to plot it.");
    return;
  }
  const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  const panel = vscode.window.createWebviewPanel(viewType, `Plot of ${subject.title}`, place);
  new PlotPanel(server, panel, subject, { held: {} }, extension);
}

export function restorePlots(server: Server, extension: vscode.Uri): vscode.Disposable {
  return vscode.window.registerWebviewPanelSerializer(viewType, {
    deserializeWebviewPanel(panel: vscode.WebviewPanel, state: PlotState | undefined): Promise<void> {
      if (state) new PlotPanel(server, panel, new Subject(state.subject), state.choice, extension);
      else panel.dispose();
      return Promise.resolve();
    },
  });
}
