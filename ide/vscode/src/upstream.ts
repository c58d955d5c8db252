// Slang's own extension claims the same language and settings, so with both, everything shows twice.
import * as vscode from "vscode";

const upstream = "shader-slang.slang-language-extension";
const storeKey = "toldOfUpstream";

export function warnOfUpstream(store: vscode.Memento): vscode.Disposable {
  const look = async (): Promise<void> => {
    // Only an enabled one is found.
    if (store.get(storeKey) || !vscode.extensions.getExtension(upstream)) return;
    await store.update(storeKey, true);
    // An extension cannot disable another. Its page has that button.
    const commands = { "Show It, to Disable It": "extension.open", "Uninstall It": "workbench.extensions.uninstallExtension" };
    const chosen = await vscode.window.showWarningMessage(
      "The Slang extension by shader-slang is enabled beside Slang Lens, so errors, hovers and completions will show twice.",
      ...(Object.keys(commands) as (keyof typeof commands)[]),
    );
    if (chosen) await vscode.commands.executeCommand(commands[chosen], upstream);
  };
  void look();
  return vscode.extensions.onDidChange(look);
}
