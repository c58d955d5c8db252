// The open views: read-only documents that are asked for again whenever a source changes.
import * as vscode from "vscode";

import { fileName } from "../files";
import { ViewChoice, viewsRequest } from "../protocol";
import { Server } from "../server";
import { onDidChangeSources } from "../sources";
import { Subject, SubjectState } from "../subject";
import { LiveView, ViewKind } from "./liveView";

export const viewScheme = "slanglens-view";

/** VS Code does not bring back a provider's documents after a reload, so the workspace's state lists them. */
interface StoredView {
  subject: SubjectState;
  kind: ViewKind;
  column?: vscode.ViewColumn;
}
const storeKey = "views";

/** The nearest grammar, for a language that no installed extension brings. */
const standIns: Record<string, string> = { glsl: "slang", wgsl: "rust", spirv: "slang-ir" };

function urisOf(tab: vscode.Tab): vscode.Uri[] {
  if (tab.input instanceof vscode.TabInputText) return [tab.input.uri];
  return tab.input instanceof vscode.TabInputTextDiff ? [tab.input.original, tab.input.modified] : [];
}

function tabsWhere(test: (uri: vscode.Uri) => boolean): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter((tab) => urisOf(tab).some(test));
}

export class Views implements vscode.TextDocumentContentProvider, vscode.Disposable {
  /** A tab's title is in its URI, so a view whose function is renamed gets another. */
  private readonly live = new Map<string, LiveView>();
  private readonly snapshots = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly listeners: vscode.Disposable[];
  private readonly retitling = new Set<LiveView>();
  private isRestoring = true;
  private count = 0;

  constructor(
    private readonly server: Server,
    private readonly store: vscode.Memento,
  ) {
    this.listeners = [
      vscode.workspace.registerTextDocumentContentProvider(viewScheme, this),
      onDidChangeSources(server, () => {
        this.refreshAll();
      }),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        for (const uri of closed.flatMap(urisOf)) this.forgetIfHidden(uri.toString());
        this.update();
      }),
    ];
  }

  all(): LiveView[] {
    return [...new Set(this.live.values())];
  }

  at(uri: vscode.Uri | undefined): LiveView | undefined {
    return uri && this.live.get(uri.toString());
  }

  /** The newest one last. */
  urisOf(view: LiveView): vscode.Uri[] {
    return [...this.live].filter(([, each]) => each === view).map(([uri]) => vscode.Uri.parse(uri));
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.at(uri)?.text ?? this.snapshots.get(uri.toString()) ?? "";
  }

  /** Shows a view beside the source. It takes the place of `replaced`, or of an open view with the same title. */
  async open(source: vscode.Uri, choice: ViewChoice, replaced?: LiveView): Promise<void> {
    const client = await this.server.client();
    const { views } = await client.sendRequest(viewsRequest, { textDocument: { uri: source.toString() } });
    const title = views.find(({ id }) => id === choice.view)?.title ?? choice.view;
    const kept = (choice.entry ?? choice.function ?? choice.position) ? undefined : replaced?.subject.state;
    const subject = kept ? new Subject(kept) : await Subject.chosen(client, source, choice);
    const view = new LiveView(subject, { view: choice.view, title, target: choice.target });
    replaced ??= this.all().find((other) => other.subject.source.path === source.path && other.title === view.title);
    const oldTabs = replaced ? this.tabsOf(replaced) : [];
    await this.show(view, oldTabs[0]?.group.viewColumn ?? vscode.ViewColumn.Beside);
    if (replaced) await vscode.window.tabGroups.close(this.tabsOf(replaced), true);
  }

  /** Opens the views that were open when the window was last closed. */
  async restore(): Promise<void> {
    try {
      const leftOver = tabsWhere((uri) => uri.scheme === viewScheme && !this.at(uri));
      await vscode.window.tabGroups.close(leftOver, true);
      for (const { subject, kind, column } of this.store.get<StoredView[]>(storeKey, []))
        await this.show(new LiveView(new Subject(subject), kind), column ?? vscode.ViewColumn.Beside);
    } finally {
      this.isRestoring = false;
    }
  }

  /** A document that keeps the view's current text. */
  async snapshot(view: LiveView): Promise<vscode.Uri> {
    const uri = this.newUri(`${view.title} (before)`);
    this.snapshots.set(uri.toString(), view.text);
    await this.documentIn(uri, view.languageId);
    return uri;
  }

  dispose(): void {
    vscode.Disposable.from(this.changed, ...this.listeners, ...this.all()).dispose();
  }

  private async show(view: LiveView, viewColumn: vscode.ViewColumn): Promise<void> {
    // It is listed first, so that a change during its first refresh is not missed.
    const uri = this.newUri(view.title);
    this.live.set(uri.toString(), view);
    await view.refresh(this.server);
    const document = await this.documentIn(uri, view.languageId);
    // VS Code drops the news of a refresh that ends while the document is being opened.
    this.changed.fire(uri);
    await vscode.window.showTextDocument(document, { viewColumn, preview: false, preserveFocus: true });
  }

  private refreshAll(): void {
    for (const view of this.all()) {
      void view.refresh(this.server).then((isLatest) => {
        if (!isLatest) return;
        for (const uri of this.urisOf(view)) this.changed.fire(uri);
        this.update();
      });
    }
  }

  /** Brings the titles of tabs, and the stored list, up to date. */
  private update(): void {
    const stored: StoredView[] = [];
    for (const view of this.all()) {
      const tab = this.tabsOf(view).find(({ input }) => input instanceof vscode.TabInputText);
      if (!tab) continue;
      const column = tab.group.viewColumn;
      if (view.subject.source.scheme !== "untitled") stored.push({ subject: view.subject.state, kind: view.kind, column });
      // A new tab comes to the front, so a hidden one waits until it is shown.
      const isMisnamed = urisOf(tab).some((uri) => fileName(uri) !== view.title);
      if (isMisnamed && tab.isActive && !this.retitling.has(view)) void this.retitle(view, column);
    }
    if (!this.isRestoring && JSON.stringify(stored) !== JSON.stringify(this.store.get(storeKey, [])))
      void this.store.update(storeKey, stored);
  }

  private async retitle(view: LiveView, column: vscode.ViewColumn): Promise<void> {
    this.retitling.add(view);
    try {
      const old = new Set(this.urisOf(view).map(String));
      await this.show(view, column);
      const oldTabs = tabsWhere((uri) => old.has(uri.toString()));
      await vscode.window.tabGroups.close(
        oldTabs.filter(({ input }) => input instanceof vscode.TabInputText),
        true,
      );
    } finally {
      this.retitling.delete(view);
    }
    this.update();
  }

  private tabsOf(view: LiveView): vscode.Tab[] {
    return tabsWhere((uri) => this.at(uri) === view);
  }

  private forgetIfHidden(uri: string): void {
    if (tabsWhere((shown) => shown.toString() === uri).length > 0) return;
    const view = this.live.get(uri);
    this.live.delete(uri);
    this.snapshots.delete(uri);
    if (view && this.urisOf(view).length === 0) view.dispose();
  }

  private newUri(title: string): vscode.Uri {
    return vscode.Uri.from({ scheme: viewScheme, path: `/${title}`, query: String(++this.count) });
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
