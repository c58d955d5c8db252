// The commands that open, change and compare views, with their pickers.
import * as vscode from "vscode";

import { fileName } from "../files";
import { ViewChoice, ViewChoices, viewsRequest } from "../protocol";
import { Server } from "../server";
import { Views } from "./views";

type Item = vscode.QuickPickItem & { change?: Partial<ViewChoice> };

function heading(label: string): Item {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

async function choicesAt(server: Server, source: vscode.Uri, position?: vscode.Position): Promise<ViewChoices> {
  const client = await server.client();
  return client.sendRequest(viewsRequest, {
    textDocument: { uri: source.toString() },
    position: position && { line: position.line, character: position.character },
  });
}

function viewItems(choices: ViewChoices): Item[] {
  return choices.views
    .filter(({ languageId }) => languageId !== "binary")
    .map(({ id, title }) => ({ label: title, description: id, change: { view: id } }));
}

async function functionItems(source: vscode.Uri): Promise<Item[]> {
  const collect = (symbols: vscode.DocumentSymbol[], prefix: string): Item[] =>
    symbols.flatMap(({ kind, name, detail, selectionRange, children }) => {
      if (kind !== vscode.SymbolKind.Function && kind !== vscode.SymbolKind.Method) {
        return collect(children, `${prefix}${name}.`);
      }
      const { line, character } = selectionRange.start;
      return { label: prefix + name, description: detail, change: { position: { line, character } } };
    });
  const command = "vscode.executeDocumentSymbolProvider";
  return collect(
    (await vscode.commands.executeCommand<vscode.DocumentSymbol[] | undefined>(command, source)) ?? [],
    "",
  );
}

/** A view of the function at the cursor; outside functions, of an entry point. */
export async function openView(server: Server, views: Views): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return;
  const { uri } = editor.document;
  const { line, character } = editor.selection.active;
  const choices = await choicesAt(server, uri, editor.selection.active);
  const title = `Live view of ${choices.function ?? fileName(uri)}`;
  const view = (await vscode.window.showQuickPick(viewItems(choices), { title, matchOnDescription: true }))?.change
    ?.view;
  if (!view) return;

  if (choices.function !== undefined) return views.open(uri, { view, position: { line, character } });
  if (choices.entryPoints.length === 1 || view === "preprocessed") return views.open(uri, { view });
  const subject = await vscode.window.showQuickPick(await subjectItems(choices, uri), { title });
  if (subject) await views.open(uri, { view, ...subject.change });
}

async function subjectItems(choices: ViewChoices, source: vscode.Uri): Promise<Item[]> {
  return [
    heading("Entry points"),
    ...choices.entryPoints.map(({ name, stage }) => ({
      label: name,
      description: stage,
      change: { entry: name },
    })),
    heading("Functions"),
    ...(await functionItems(source)),
  ];
}

export async function changeView(server: Server, views: Views, uri: vscode.Uri | undefined): Promise<void> {
  const view = views.at(uri ?? vscode.window.activeTextEditor?.document.uri);
  if (!view) return;
  const { source } = view.subject;
  const choices = await choicesAt(server, source);
  const items = [heading("Views"), ...viewItems(choices), ...(await subjectItems(choices, source))];
  const picked = await vscode.window.showQuickPick(items, { title: "Change the view", matchOnDescription: true });
  if (picked) await views.open(source, { ...view.kind, ...picked.change }, view);
}

export async function compareViews(views: Views, uri: vscode.Uri | undefined): Promise<void> {
  uri ??= vscode.window.activeTextEditor?.document.uri;
  const view = views.at(uri);
  if (!view) return;
  const others = views.all().filter((other) => other !== view);
  const items = [
    { label: "Its text as it is now", description: "to see what your next edits change", uri: undefined },
    ...others.map((other) => ({ label: other.title, uri: views.urisOf(other).at(-1) })),
  ];
  const picked = await vscode.window.showQuickPick(items, { title: "Compare this view with" });
  if (picked) await vscode.commands.executeCommand("vscode.diff", picked.uri ?? (await views.snapshot(view)), uri);
}
