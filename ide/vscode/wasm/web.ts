// The extension's entry point in a browser.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/browser";

import { debugType, refuseInBrowser } from "../src/debug/launch";
import { activateOn } from "../src/extension";
import { startServer } from "./webServer";

export { deactivate } from "../src/extension";

const notIsolated =
  "Slang Lens needs threads, which a browser gives only to a page that is cross-origin isolated. " +
  "Serve the editor with the headers Cross-Origin-Opener-Policy: same-origin and " +
  "Cross-Origin-Embedder-Policy: require-corp, or install the extension on the remote side.";

export function activate(context: vscode.ExtensionContext): void {
  if (!crossOriginIsolated) {
    void vscode.window.showErrorMessage(notIsolated);
    throw new Error(notIsolated);
  }
  activateOn(context, {
    makeClient: (id, name, options) =>
      new LanguageClient(id, name, () => startServer(context, (text) => options.outputChannel?.append(text)), options),
    registerTools: () => [
      vscode.commands.registerCommand("slanglens.debugFunction", refuseInBrowser),
      vscode.debug.registerDebugConfigurationProvider(debugType, { resolveDebugConfiguration: refuseInBrowser }),
    ],
  });
}
