// Starts the language server, and shows its state.
import * as vscode from "vscode";
import { BaseLanguageClient, LanguageClientOptions, Middleware, RevealOutputChannelOn, State } from "vscode-languageclient";

import { fileSchemes } from "./files";
import { outdatedNotification } from "./protocol";
import { restartAfterCrashes } from "./restarts";

/** The server's commands that the extension carries out in its own way, by name. */
type OwnCommands = Record<string, (argument: unknown) => Promise<unknown>>;

export type ClientMaker = (id: string, name: string, options: LanguageClientOptions) => BaseLanguageClient;

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function sourceLanguages(): string[] {
  return vscode.workspace.getConfiguration("slanglens").get<boolean>("hlslFiles") ? ["slang", "hlsl"] : ["slang"];
}

const editorOnlySettings = new Set(["server", "trace", "hlslFiles"]);

/** Only what the user has set, so that VS Code's defaults never hide a `slangdconfig.json`. */
export function writtenSettings(section: string, scope: string | undefined): Record<string, unknown> {
  const root = vscode.workspace.getConfiguration(undefined, scope === undefined ? null : vscode.Uri.parse(scope));
  const levels = root.inspect<Record<string, unknown>>(section);
  const values = root.get<Record<string, unknown>>(section, {});
  const written = { ...levels?.globalValue, ...levels?.workspaceValue, ...levels?.workspaceFolderValue };
  const isWanted = (key: string): boolean =>
    !editorOnlySettings.has(key) &&
    (key in written || JSON.stringify(values[key]) !== JSON.stringify(levels?.defaultValue?.[key]));
  return Object.fromEntries(Object.entries(values).filter(([key]) => isWanted(key)));
}

export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Slang Lens", { log: true });
  private readonly status = vscode.languages.createLanguageStatusItem("slanglens", "slang");
  private readonly started = new vscode.EventEmitter<void>();
  readonly onDidStart = this.started.event;
  private readonly outdated = new vscode.EventEmitter<void>();
  /** The disk, the settings or the profile have changed. */
  readonly onDidOutdate = this.outdated.event;
  private current: BaseLanguageClient | undefined;

  constructor(
    private readonly newClient: ClientMaker,
    private readonly ownCommands: OwnCommands,
  ) {
    this.status.name = "Slang Lens";
  }

  /** Starts the server if nothing has yet. */
  async client(): Promise<BaseLanguageClient> {
    this.current ??= this.makeClient();
    const client = this.current;
    await client.start();
    return client;
  }

  get isRunning(): boolean {
    return this.current?.isRunning() ?? false;
  }

  async restart(): Promise<void> {
    await this.stop();
    await this.client();
  }

  /** With no settings in it, the notification makes the server ask for them. */
  async settingsChanged(): Promise<void> {
    if (this.current?.isRunning())
      await this.current.sendNotification("workspace/didChangeConfiguration", { settings: null });
  }

  async stop(): Promise<void> {
    const client = this.current;
    this.current = undefined;
    if (client?.isRunning()) await client.dispose();
  }

  dispose(): void {
    this.status.dispose();
    this.started.dispose();
    this.outdated.dispose();
    this.log.dispose();
  }

  private makeClient(): BaseLanguageClient {
    const schemes = [...fileSchemes(), "untitled"];
    const client = this.newClient("slanglens", "Slang Lens", {
      documentSelector: sourceLanguages().flatMap((language) => schemes.map((scheme) => ({ language, scheme }))),
      initializationOptions: () => ({ trusted: vscode.workspace.isTrusted }),
      outputChannel: this.log,
      // A refusal is shown with its reason, and needs no second message that only names the request.
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      errorHandler: restartAfterCrashes(),
      middleware: this.middleware(),
    });
    this.status.selector = sourceLanguages();
    client.onNotification(outdatedNotification, () => {
      this.outdated.fire();
    });
    client.onDidChangeState(({ newState }) => {
      this.showState(newState);
      if (newState === State.Running) this.started.fire();
    });
    return client;
  }

  private middleware(): Middleware {
    const opening = new Map<vscode.TextDocument, Promise<void>>();
    return {
      // As a server starts, the client first sends the hidden documents, and lets an edit overtake the opening of a
      // visible one. The server would miss that edit for good.
      didOpen: (document, next) => {
        const sent = next(document).finally(() => opening.delete(document));
        opening.set(document, sent);
        return sent;
      },
      didChange: (event, next) => opening.get(event.document)?.then(() => next(event)) ?? next(event),
      executeCommand: async (command, args, next): Promise<unknown> => {
        try {
          return await (this.ownCommands[command]?.(args[0]) ?? next(command, args));
        } catch (error) {
          void vscode.window.showErrorMessage(messageOf(error));
          return undefined;
        }
      },
      workspace: {
        configuration: ({ items }) => items.map((item) => writtenSettings(item.section ?? "slang", item.scopeUri)),
      },
    };
  }

  private showState(state: State): void {
    const isUp = state === State.Running || state === State.Starting;
    this.status.text = "Slang Lens";
    this.status.busy = state === State.Starting;
    this.status.detail = isUp ? this.current?.initializeResult?.serverInfo?.version : "stopped";
    this.status.severity = isUp ? vscode.LanguageStatusSeverity.Information : vscode.LanguageStatusSeverity.Error;
    this.status.command = isUp
      ? { command: "slanglens.showLog", title: "Show Log" }
      : { command: "slanglens.restart", title: "Restart" };
  }
}
