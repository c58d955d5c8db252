// The open views: read-only documents that are asked for again whenever a source changes.
import { posix } from "node:path";
import * as vscode from "vscode";

import { ViewChoice, viewsRequest } from "../protocol";
import { Server, sourceLanguages } from "../server";
import { LiveView } from "./liveView";

export const viewScheme = "slanglens-view";

/** The nearest grammar, for a language that no installed extension brings. */
const standIns: Record<string, string> = { glsl: "slang", wgsl: "rust", spirv: "slang-ir" };

function urisOf(tab: vscode.Tab): vscode.Uri[] {
  if (tab.input instanceof vscode.TabInputText) return [tab.input.uri];
  return tab.input instanceof vscode.TabInputTextDiff ? [tab.input.original, tab.input.modified] : [];
}

function tabsShowing(uri: string): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter((tab) => urisOf(tab).some((shown) => shown.toString() === uri));
}

export class Views implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly live = new Map<string, LiveView>();
  private readonly snapshots = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable[];
  private count = 0;

  constructor(private readonly server: Server) {
    const refreshAll = (): void => {
      this.refreshAll();
    };
    this.listeners = [
      vscode.workspace.registerTextDocumentContentProvider(viewScheme, this),
      server.onDidStart(refreshAll),
      vscode.workspace.onDidSaveTextDocument(refreshAll),
      vscode.workspace.onDidChangeTextDocument((change) => {
        this.onEdit(change);
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        for (const uri of closed.flatMap(urisOf)) this.forgetIfHidden(uri.toString());
      }),
    ];
  }

  all(): LiveView[] {
    return [...this.live.values()];
  }

  at(uri: vscode.Uri | undefined): LiveView | undefined {
    return uri && this.live.get(uri.toString());
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.at(uri)?.text ?? this.snapshots.get(uri.toString()) ?? "";
  }

  /** Shows a view beside the source. It takes the place of `replaced`, or of an open view with the same title. */
  async open(source: vscode.Uri, choice: ViewChoice, replaced?: LiveView): Promise<void> {
    const title = await this.titleOf(source, choice);
    replaced ??= this.all().find((view) => view.source.path === source.path && view.uri.path === `/${title}`);
    const view = new LiveView(this.newUri(title), source, choice, await vscode.workspace.openTextDocument(source));
    this.live.set(view.uri.toString(), view);
    await view.refresh(this.server);

    const oldTabs = replaced ? tabsShowing(replaced.uri.toString()) : [];
    const viewColumn = oldTabs[0]?.group.viewColumn ?? vscode.ViewColumn.Beside;
    const document = await this.documentIn(view.uri, view.languageId);
    await vscode.window.showTextDocument(document, { viewColumn, preview: false, preserveFocus: true });
    if (replaced) await vscode.window.tabGroups.close(tabsShowing(replaced.uri.toString()), true);
  }

  /** A document that keeps the view's current text. */
  async snapshot(view: LiveView): Promise<vscode.Uri> {
    const uri = this.newUri(`${posix.basename(view.uri.path)} (before)`);
    this.snapshots.set(uri.toString(), view.text);
    await this.documentIn(uri, view.languageId);
    return uri;
  }

  refreshAll(): void {
    for (const view of this.live.values()) {
      void view.refresh(this.server).then((isLatest) => {
        if (isLatest) this.changed.fire(view.uri);
      });
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.listeners).dispose();
  }

  private onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document.uri.scheme === viewScheme || contentChanges.length === 0) return;
    if (!sourceLanguages().includes(document.languageId)) return;
    for (const view of this.live.values()) {
      if (view.source.toString() === document.uri.toString()) view.follow(contentChanges);
    }
    // Any file may be imported by a view's source. Waiting a turn lets the client pass the edit on first.
    setTimeout(() => {
      this.refreshAll();
    });
  }

  private forgetIfHidden(uri: string): void {
    if (tabsShowing(uri).length > 0) return;
    this.live.get(uri)?.cancel();
    this.live.delete(uri);
    this.snapshots.delete(uri);
  }

  private newUri(title: string): vscode.Uri {
    return vscode.Uri.from({ scheme: viewScheme, path: `/${title}`, query: String(++this.count) });
  }

  private async titleOf(source: vscode.Uri, choice: ViewChoice): Promise<string> {
    const client = await this.server.client();
    const known = await client.sendRequest(viewsRequest, {
      textDocument: { uri: source.toString() },
      position: choice.position,
    });
    const subject = choice.entry ?? choice.function ?? known.function ?? posix.basename(source.path);
    const title = known.views.find(({ id }) => id === choice.view)?.title ?? choice.view;
    return `${subject} · ${title}`.replaceAll("/", "∕");
  }

  private async documentIn(uri: vscode.Uri, languageId: string): Promise<vscode.TextDocument> {
    const isKnown = (await vscode.languages.getLanguages()).includes(languageId);
    const document = await vscode.workspace.openTextDocument(uri);
    return vscode.languages.setTextDocumentLanguage(
      document,
      isKnown ? languageId : (standIns[languageId] ?? "plaintext"),
    );
  }
}
