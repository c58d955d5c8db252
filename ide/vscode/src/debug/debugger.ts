// Joins `slanglens dap` to VS Code's debugger.
import * as vscode from "vscode";
import { Position, RequestType } from "vscode-languageclient";

import { Executable } from "../executable";
import { Server, messageOf, sourceLanguages } from "../server";
import { editorFlags } from "../tasks";
import { Launch, configurationOf, debugType, nameOf, startDebugging, withoutPacking } from "./launch";

const launchesRequest = new RequestType<{ textDocument: { uri: string }; position: Position }, Launch[] | null, void>(
  "slanglens/launches",
);

/** What the Variables view gives a command of its menu. */
interface ChosenVariable {
  container: { variablesReference?: number };
  variable: { name: string; evaluateName?: string };
}

/** The examples or the entry point at the cursor, or else a call that the user types. */
async function chooseLaunch(server: Server): Promise<Launch | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (!editor || !sourceLanguages().includes(editor.document.languageId)) throw new Error("Open a Slang file to debug it.");
  const { uri } = editor.document;
  if (uri.scheme !== "file") throw new Error("Save the file to debug it.");
  const client = await server.client();
  const position = client.code2ProtocolConverter.asPosition(editor.selection.active);
  const launches = (await client.sendRequest(launchesRequest, { textDocument: { uri: uri.toString() }, position })) ?? [];
  if (launches.length === 1) return launches[0];
  if (launches.length > 1) {
    const items = launches.map((launch) => ({ label: nameOf(launch), launch }));
    return (await vscode.window.showQuickPick(items, { title: "What to debug" }))?.launch;
  }
  const expression = await vscode.window.showInputBox({ title: "The call to debug", placeHolder: "falloff(2)" });
  return expression ? { program: uri.fsPath, expression, stopOnEntry: true } : undefined;
}

function configurations(server: Server, profile: () => string | undefined): vscode.DebugConfigurationProvider {
  return {
    async resolveDebugConfiguration(_folder, given) {
      if (given.request) return given;
      const launch = await chooseLaunch(server);
      return launch && { ...given, ...configurationOf(launch) };
    },
    // Users' code is added only now, so that no `${...}` in it is replaced.
    resolveDebugConfigurationWithSubstitutedVariables(folder, substituted) {
      const given = withoutPacking(substituted);
      const unsaved = vscode.workspace.textDocuments
        .filter(({ isDirty, uri, languageId }) => isDirty && uri.scheme === "file" && sourceLanguages().includes(languageId))
        .map((document): [string, string] => [document.uri.fsPath, document.getText()]);
      const root = folder?.uri.fsPath;
      const editor = { root, args: editorFlags(folder, profile()), unsaved: Object.fromEntries(unsaved) };
      return { cwd: root, editor, ...given };
    },
  };
}

/** A configuration comes from the workspace, so nothing in it chooses the program. */
function adapters(executable: Executable): vscode.DebugAdapterDescriptorFactory {
  return {
    createDebugAdapterDescriptor() {
      if (!vscode.workspace.isTrusted) throw new Error("Slang code runs only in a trusted workspace.");
      const { command, args, options } = executable(["dap"]);
      return new vscode.DebugAdapterExecutable(command, args, options);
    },
  };
}

/** On a terminal, `slanglens run` follows each finding with the launch that shows it. */
const findingLinks: vscode.TerminalLinkProvider<vscode.TerminalLink & { json: string }> = {
  provideTerminalLinks({ line }) {
    const json = /^to debug \w+, launch: (\{.*\})\s*$/.exec(line)?.[1];
    return json ? [Object.assign(new vscode.TerminalLink(0, line.trimEnd().length, "Debug this"), { json })] : [];
  },
  async handleTerminalLink({ json }) {
    // Any program can print such a line, so only these fields count.
    const { program, entry, function: name, thread, pixel, stopOn, args, cwd } = JSON.parse(json) as Launch;
    // The command knew nothing of the editor's settings.
    await startDebugging({ program, entry, function: name, thread, pixel, stopOn, args, cwd, editor: {} });
  },
};

async function goToOrigin(chosen?: ChosenVariable): Promise<void> {
  const frame = vscode.debug.activeStackItem;
  if (!(frame instanceof vscode.DebugStackFrame)) return;
  const editor = vscode.window.activeTextEditor;
  const range = editor?.selection.isEmpty ? editor.document.getWordRangeAtPosition(editor.selection.active) : editor?.selection;
  const name = chosen?.variable.name ?? (range && editor?.document.getText(range));
  if (name === undefined) return;
  const variablesReference = chosen?.container.variablesReference;
  await frame.session.customRequest("slanglens/origin", { name, variablesReference, frameId: frame.frameId });
}

export function registerDebugger(server: Server, executable: Executable, profile: () => string | undefined): vscode.Disposable {
  const report = (error: unknown): void => void vscode.window.showErrorMessage(messageOf(error));
  return vscode.Disposable.from(
    vscode.debug.registerDebugConfigurationProvider(debugType, configurations(server, profile)),
    vscode.debug.registerDebugAdapterDescriptorFactory(debugType, adapters(executable)),
    vscode.window.registerTerminalLinkProvider(findingLinks),
    vscode.commands.registerCommand("slanglens.debugFunction", () =>
      chooseLaunch(server)
        .then((launch) => launch && startDebugging(launch))
        .catch(report),
    ),
    vscode.commands.registerCommand("slanglens.goToOrigin", (chosen?: ChosenVariable | vscode.Uri) =>
      goToOrigin(chosen instanceof vscode.Uri ? undefined : chosen).catch(report),
    ),
  );
}
