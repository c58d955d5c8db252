// The panel that draws a shader and follows edits, coarse first and then sharp. `webview/preview.ts` is its page.
import * as vscode from "vscode";
import { DiagnosticSeverity, Position, RequestType } from "vscode-languageclient";

import { Launch, startDebugging } from "../debug/launch";
import { fileName, isFile, serverPath } from "../files";
import { showPage } from "../page";
import { PlacedDiagnostic } from "../protocol";
import { Server, messageOf } from "../server";
import { onDidChangeSources } from "../sources";
import { Located, Subject } from "../subject";
import { launchOfFrame } from "./launch";
import { Drawn, FromPage, PixelValues, PreviewChoice, Problem, Shown, ToPage } from "./messages";

interface FrameQuery extends PreviewChoice, Located {
  id: string;
  coarseness: number;
  restart: boolean;
  files: Record<string, string>;
}

interface Rendered {
  drawn?: Drawn;
  images?: string[];
  choices: string[];
  diagnostics: PlacedDiagnostic[];
}

const renderRequest = new RequestType<FrameQuery, Rendered | null, void>("slanglens/render");
const pixelRequest = new RequestType<{ id: string; x: number; y: number }, PixelValues | null, void>("slanglens/pixel");
const closeRequest = new RequestType<{ id: string }, null, void>("slanglens/closeRender");

/** A frame that would take longer is drawn coarse first. */
const quickFrameMs = 40;

const body = `<div id="tools"></div>
  <div id="stage" tabindex="0"></div>
  <p id="pixel"></p>
  <p id="verdict" role="status"></p>
  <div id="details"><ul id="problems"></ul><div id="controls"></div><pre id="printed" hidden></pre></div>`;

class PreviewPanel {
  private readonly id = crypto.randomUUID();
  /** Nothing runs while this is unset: before the page has loaded, and after Stop. */
  private wish: { choice: PreviewChoice; isPlaying: boolean } | undefined;
  private restarts = false;
  private readonly files: Record<string, string> = {};
  private located: Located | undefined;
  private drawn: Drawn | undefined;
  /** That of the picture on show. */
  private shownChoice: PreviewChoice | undefined;
  private diagnostics: PlacedDiagnostic[] = [];
  private millisecondsPerPixel = 1e-3;
  private pending: { source: vscode.CancellationTokenSource; isQuick: boolean } | undefined;
  private isOutdated = false;

  constructor(
    private readonly server: Server,
    private readonly panel: vscode.WebviewPanel,
    private subject: Subject,
    extension: vscode.Uri,
  ) {
    const subscriptions = vscode.Disposable.from(
      panel.webview.onDidReceiveMessage((message: FromPage) => {
        this.receive(message).catch((error: unknown) => vscode.window.showErrorMessage(messageOf(error)));
      }),
      onDidChangeSources(server, () => {
        this.startOver();
      }),
      panel.onDidChangeViewState(() => {
        if (!panel.visible && this.pending) this.startOver();
        else if (this.isOutdated && !this.pending) void this.refresh();
      }),
    );
    panel.onDidDispose(() => {
      this.stop();
      subscriptions.dispose();
      this.subject.dispose();
      server
        .client()
        .then((client) => client.sendRequest(closeRequest, { id: this.id }))
        .catch(() => undefined);
    });
    showPage(panel.webview, extension, "preview", body);
  }

  private async receive(message: FromPage): Promise<void> {
    switch (message.kind) {
      case "draw":
        this.wish = message;
        this.restarts ||= message.restarts;
        // A slider that keeps moving would cancel every frame, so a quick one may finish.
        if (this.pending?.isQuick && !message.restarts) this.isOutdated = true;
        else await this.refresh();
        break;
      case "stop":
        this.stop();
        break;
      case "example":
        await this.addExample(message.choice, message.pixel);
        break;
      case "subject":
        this.follow(await Subject.chosen(await this.server.client(), this.subject.source, { function: message.name }));
        this.startOver();
        break;
      case "file":
        await this.chooseFile(message.name);
        break;
      case "problem":
        await this.reveal(this.diagnostics[message.index]);
        break;
      case "debugProblem":
        await this.debug(this.diagnostics[message.index]?.data as Partial<Launch>);
        break;
      case "debugPixel":
        await this.debugPixel(message.x, message.y);
        break;
      case "pixel": {
        const { x, y } = message;
        const values = await (await this.server.client()).sendRequest(pixelRequest, { id: this.id, x, y });
        await this.post({ kind: "pixel", x, y, values });
      }
    }
  }

  private async debug(where: Partial<Launch>): Promise<void> {
    if (!this.drawn || !this.shownChoice) return;
    const located = await this.subject.locate(await this.server.client(), new vscode.CancellationTokenSource().token);
    await startDebugging({ ...launchOfFrame(located, this.drawn, this.shownChoice, this.files), ...where });
  }

  /** A pixel that is not finite stops where that began, and any other at its first statement. */
  private async debugPixel(x: number, y: number): Promise<void> {
    if (!this.drawn || !this.shownChoice) return;
    const scale = this.drawn.width / this.shownChoice.width;
    const at = { id: this.id, x: Math.floor(x * scale), y: Math.floor(y * scale) };
    const values = await (await this.server.client()).sendRequest(pixelRequest, at);
    const isFinite = values?.value.every((text) => Number.isFinite(Number(text))) ?? true;
    await this.debug({ pixel: [x, y], ...(isFinite ? { stopOnEntry: true } : { stopOn: ["nonFinite"] }) });
  }

  private follow(subject: Subject): void {
    this.subject.dispose();
    this.subject = subject;
  }

  private async addExample(choice: PreviewChoice, pixel: [number, number]): Promise<void> {
    const client = await this.server.client();
    const { textDocument, ...subject } = await this.subject.locate(client, new vscode.CancellationTokenSource().token);
    const argument = { uri: textDocument.uri, ...subject, ...choice, files: this.files, pixel };
    await client.sendRequest("workspace/executeCommand", { command: "slanglens.addExample", arguments: [argument] });
  }

  private cancel(): void {
    this.pending?.source.cancel();
    this.pending = undefined;
  }

  private stop(): void {
    this.wish = undefined;
    this.cancel();
  }

  private startOver(): void {
    this.located = undefined;
    void this.refresh();
  }

  private async chooseFile(name: string): Promise<void> {
    const [file] =
      (await vscode.window.showOpenDialog({
        title: `A file for ${name}`,
        defaultUri: isFile(this.subject.source) ? vscode.Uri.joinPath(this.subject.source, "..") : undefined,
        filters: { "Images and arrays": ["png", "jpg", "jpeg", "hdr", "exr", "npy"], "All files": ["*"] },
      })) ?? [];
    if (!file) return;
    this.files[name] = serverPath(file);
    await this.refresh();
  }

  private async reveal(diagnostic: PlacedDiagnostic | undefined): Promise<void> {
    if (!diagnostic) return;
    const { line, character } = diagnostic.range.start;
    const selection = new vscode.Range(line, character, line, character);
    await vscode.window.showTextDocument(vscode.Uri.parse(diagnostic.uri), { selection, viewColumn: vscode.ViewColumn.One });
  }

  /** The sides of the squares that stand for one pixel, in each frame to draw. */
  private passes({ width, height }: PreviewChoice, isPlaying: boolean): number[] {
    const needed = Math.ceil(Math.sqrt((this.millisecondsPerPixel * width * height) / quickFrameMs));
    const coarse = Math.min(needed, 32);
    if (coarse <= 1 || (this.drawn?.hasState && this.located)) return [1];
    return isPlaying && this.drawn?.moves && !this.drawn.hasState ? [coarse] : [coarse, 1];
  }

  private async refresh(): Promise<void> {
    this.cancel();
    this.isOutdated = !this.panel.visible;
    if (!this.wish || this.isOutdated) return;
    const { choice, isPlaying } = this.wish;
    const pending = { source: new vscode.CancellationTokenSource(), isQuick: true };
    this.pending = pending;
    const passes = this.passes(choice, isPlaying);
    for (const [index, coarseness] of passes.entries()) {
      pending.isQuick = index === 0;
      const shown = await this.draw(choice, coarseness, pending.source.token);
      if (pending.source.token.isCancellationRequested) return;
      shown.isLast = !shown.drawn || index === passes.length - 1;
      void this.post({ kind: "frame", shown });
      if (shown.isLast || this.hasNews()) break;
    }
    this.pending = undefined;
    if (this.hasNews()) await this.refresh();
  }

  private hasNews(): boolean {
    return this.isOutdated;
  }

  private async draw(choice: PreviewChoice, coarseness: number, token: vscode.CancellationToken): Promise<Shown> {
    const files = Object.fromEntries(Object.entries(this.files).map(([name, path]) => [name, path.replace(/.*[\\/]/, "")]));
    const shown: Shown = { images: [], choices: [], problems: [], files, isLast: true, milliseconds: 0 };
    try {
      const client = await this.server.client();
      const isFresh = !this.located;
      const located = this.located ?? (await this.subject.locate(client, token));
      const start = performance.now();
      const query = { ...located, ...choice, id: this.id, coarseness, restart: this.restarts, files: this.files };
      const rendered = await client.sendRequest(renderRequest, query, token);
      if (token.isCancellationRequested) return shown;
      if (!rendered) throw new Error("its source cannot be read");
      const { drawn, images = [], choices, diagnostics } = rendered;
      const milliseconds = performance.now() - start;
      this.located = located;
      this.restarts = false;
      this.diagnostics = diagnostics;
      if (drawn) {
        this.drawn = drawn;
        this.shownChoice = choice;
        this.panel.title = `Preview of ${drawn.name}`;
        // The first frame after an edit also pays for compiling.
        if (!isFresh || coarseness === 1) this.millisecondsPerPixel = milliseconds / Math.max(drawn.width * drawn.height, 1e3);
      }
      return { ...shown, drawn, images, choices, milliseconds, problems: diagnostics.map(problemOf) };
    } catch (error) {
      if (!token.isCancellationRequested) this.diagnostics = [];
      return { ...shown, problems: [{ isError: true, place: "", message: messageOf(error), canDebug: false }] };
    }
  }

  private async post(message: ToPage): Promise<void> {
    await this.panel.webview.postMessage(message);
  }
}

function problemOf({ uri, range, severity, message, data }: PlacedDiagnostic): Problem {
  const place = `${fileName(vscode.Uri.parse(uri))}:${range.start.line + 1}`;
  const text = typeof message === "string" ? message : message.value;
  return { isError: severity === DiagnosticSeverity.Error, place, message: text, canDebug: data !== undefined };
}

/** No preview comes back after a reload, since nothing may run until the user asks. */
export async function openPreview(server: Server, extension: vscode.Uri, source: vscode.Uri, position: Position): Promise<void> {
  const client = await server.client();
  let subject = await Subject.chosen(client, source, { position });
  const drawable = await client.sendRequest<string[] | null>("slanglens/drawable", { textDocument: { uri: source.toString() } });
  if (!drawable?.includes(subject.state.function?.name ?? "")) {
    subject.dispose();
    subject = await Subject.chosen(client, source, { function: drawable?.[0] });
  }
  const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  const panel = vscode.window.createWebviewPanel("slanglens.preview", `Preview of ${subject.title}`, place, {
    retainContextWhenHidden: true,
  });
  new PreviewPanel(server, panel, subject, extension);
}
