// Shows which named set of settings is in use, and switches between them.
import * as vscode from "vscode";

import { isFile } from "./files";
import { profilesRequest } from "./protocol";
import { Server, sourceLanguages } from "./server";

const storeKey = "profile";

export class Profiles implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("slanglens.profile", vscode.StatusBarAlignment.Right);
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly server: Server,
    private readonly store: vscode.Memento,
  ) {
    this.item.name = this.item.tooltip = "Slang settings profile";
    this.item.command = "slanglens.chooseProfile";
    const update = (): void => {
      this.show().catch(() => {
        this.item.hide();
      });
    };
    this.listeners = [
      server.onDidStart(() => {
        this.restore().then(update, update);
      }),
      server.onDidOutdate(update),
      vscode.window.onDidChangeActiveTextEditor(update),
      vscode.workspace.onDidChangeConfiguration(update),
      vscode.workspace.onDidSaveTextDocument(update),
    ];
  }

  /** Empty for no profile, and absent while the choice is left to `slanglens.profile`. */
  get chosen(): string | undefined {
    return this.store.get(storeKey);
  }

  async choose(): Promise<void> {
    const known = await this.ofActiveFile();
    if (!known || (known.profiles.length === 0 && !this.chosen)) {
      void vscode.window.showInformationMessage(
        "There are no profiles. Define them in the setting slanglens.profiles.",
      );
      return;
    }
    const items: (vscode.QuickPickItem & { name?: string })[] = ["", ...known.profiles].map((name) => ({
      label: name || "Default",
      name,
      description: name === known.active ? "in use" : "",
    }));
    if (this.chosen !== undefined) items.push({ label: "As the settings say", description: "slanglens.profile" });
    const chosen = await vscode.window.showQuickPick(items, { title: "Settings profile" });
    if (!chosen) return;
    await this.store.update(storeKey, chosen.name);
    await this.select();
    await this.show();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }

  /** A server that starts again has forgotten the choice. */
  private async restore(): Promise<void> {
    if (this.chosen !== undefined) await this.select();
  }

  private async select(): Promise<void> {
    const client = await this.server.client();
    await client.sendRequest("workspace/executeCommand", {
      command: "slanglens.selectProfile",
      arguments: [{ name: this.chosen }],
    });
  }

  private async ofActiveFile(): Promise<{ profiles: string[]; active: string } | undefined> {
    const document = vscode.window.activeTextEditor?.document;
    if (!document || !isFile(document.uri) || !sourceLanguages().includes(document.languageId)) return undefined;
    const client = await this.server.client();
    return client.sendRequest(profilesRequest, { textDocument: { uri: document.uri.toString() } });
  }

  private async show(): Promise<void> {
    const known = await this.ofActiveFile();
    this.item.text = `$(layers) ${known?.active || "Default"}`;
    if (known && (known.profiles.length > 0 || known.active)) this.item.show();
    else this.item.hide();
  }
}
