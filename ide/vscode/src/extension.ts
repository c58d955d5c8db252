// Joins the extension's parts to VS Code. `desktop.ts` and `web.ts` are the entry points, and add what differs.
import * as vscode from "vscode";

import { Launch, startDebugging } from "./debug/launch";
import { ExampleTests } from "./examples";
import { GradientChecks } from "./gradients";
import { openPlot, restorePlots } from "./plot/panel";
import { openPreview } from "./preview/panel";
import { Profiles } from "./profiles";
import { ViewChoice } from "./protocol";
import { ClientMaker, Server, sourceLanguages } from "./server";
import { writeSettings } from "./settingsFile";
import { warnOfUpstream } from "./upstream";
import { chooseValues } from "./values";
import { changeView, compareViews, openView } from "./views/commands";
import { linkPanes } from "./views/linking";
import { Views } from "./views/views";

export interface Platform {
  makeClient: ClientMaker;
  /** What starts processes of its own. */
  registerTools(server: Server, profile: () => string | undefined): vscode.Disposable[];
}

let running: Server | undefined;

export function activateOn(context: vscode.ExtensionContext, platform: Platform): void {
  const server: Server = new Server(platform.makeClient, {
    // Other editors get a file on disk for this command. Here it opens a live view.
    "slanglens.showView": (argument) => {
      const { uri, view, ...subject } = argument as Partial<ViewChoice> & { uri: string };
      return view ? views.open(vscode.Uri.parse(uri), { view, ...subject }) : openView(server, views);
    },
    "slanglens.render": (argument) => {
      const { uri, position } = argument as { uri: string; position: vscode.Position };
      return openPreview(server, context.extensionUri, vscode.Uri.parse(uri), position);
    },
    "slanglens.chooseTrip": (argument) => chooseValues(server, "Trip", argument),
    "slanglens.chooseCall": (argument) => chooseValues(server, "Call", argument),
    "slanglens.gradcheck": (argument) => gradients.check(argument),
    "slanglens.debug": (argument) => startDebugging(argument as Launch),
  });
  const views: Views = new Views(server, context.workspaceState);
  const gradients: GradientChecks = new GradientChecks(server);
  const profiles = new Profiles(server, context.workspaceState);
  running = server;

  const report = (error: unknown): void => {
    server.log.error(`The server did not start; check the setting slanglens.server.path. ${String(error)}`);
  };
  // An HLSL file activates the extension too, and must start nothing unless the user has opted in.
  const startIfNeeded = (): void => {
    const languages = sourceLanguages();
    if (vscode.workspace.textDocuments.some((document) => languages.includes(document.languageId))) {
      server.client().catch(report);
    }
  };

  const command = vscode.commands.registerCommand;
  context.subscriptions.push(
    server,
    views,
    gradients,
    new ExampleTests(server),
    profiles,
    restorePlots(server, context.extensionUri),
    linkPanes(views),
    warnOfUpstream(context.globalState),
    ...platform.registerTools(server, () => profiles.chosen),
    command("slanglens.openView", () => openView(server, views)),
    command("slanglens.changeView", (uri?: vscode.Uri) => changeView(server, views, uri)),
    command("slanglens.compareViews", (uri?: vscode.Uri) => compareViews(views, uri)),
    command("slanglens.plot", () => openPlot(server, context.extensionUri)),
    command("slanglens.preview", () => {
      const editor = vscode.window.activeTextEditor;
      return editor && openPreview(server, context.extensionUri, editor.document.uri, editor.selection.active);
    }),
    command("slanglens.chooseProfile", () => profiles.choose()),
    command("slanglens.writeSettings", () => writeSettings(server)),
    command("slanglens.restart", () => server.restart()),
    command("slanglens.showLog", () => {
      server.log.show();
    }),
    vscode.workspace.onDidOpenTextDocument(startIfNeeded),
    // The server learns of trust only as it starts.
    vscode.workspace.onDidGrantWorkspaceTrust(() => {
      server.stop().then(startIfNeeded, report);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("slanglens.server") || change.affectsConfiguration("slanglens.hlslFiles")) {
        server.stop().then(startIfNeeded, report);
      } else if (change.affectsConfiguration("slang") || change.affectsConfiguration("slanglens")) {
        void server.settingsChanged();
      }
    }),
  );
  startIfNeeded();
  views.restore().catch(report);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
