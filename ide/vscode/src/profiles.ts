// Shows which named set of settings is in use, and switches between them.
import * as vscode from "vscode";

import { profilesRequest } from "./protocol";
import { Server, sourceLanguages } from "./server";

export class Profiles implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("slanglens.profile", vscode.StatusBarAlignment.Right);
  private readonly listeners: vscode.Disposable[];
  /** A server that starts again has forgotten it. */
  private chosen = "";

  constructor(
    private readonly server: Server,
    private readonly onSwitch: () => void,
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
      vscode.window.onDidChangeActiveTextEditor(update),
      vscode.workspace.onDidChangeConfiguration(update),
    ];
  }

  async choose(): Promise<void> {
    const known = await this.ofActiveFile();
    if (!known?.profiles.length) {
      void vscode.window.showInformationMessage(
        "There are no profiles. Define them in the setting slanglens.profiles.",
      );
      return;
    }
    const items = [
      { label: "Default", name: "" },
      ...known.profiles.map((name) => ({ label: name, name, description: name === known.active ? "in use" : "" })),
    ];
    const chosen = await vscode.window.showQuickPick(items, { title: "Settings profile" });
    if (!chosen) return;
    this.chosen = chosen.name;
    await this.select();
    this.onSwitch();
    await this.show();
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }

  private async restore(): Promise<void> {
    if (this.chosen) await this.select();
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
    if (document?.uri.scheme !== "file" || !sourceLanguages().includes(document.languageId)) return undefined;
    const client = await this.server.client();
    return client.sendRequest(profilesRequest, { textDocument: { uri: document.uri.toString() } });
  }

  private async show(): Promise<void> {
    const known = await this.ofActiveFile();
    this.item.text = `$(layers) ${known?.active || "Default"}`;
    if (known?.profiles.length) this.item.show();
    else this.item.hide();
  }
}
