// What a test does in the editor without keys or clicks. It leaves `{ name, args }` in a file, and waits for the answer's.
const { existsSync, readFileSync, renameSync, rmSync, writeFileSync } = require("node:fs");
const { homedir } = require("node:os");
const { join } = require("node:path");
const vscode = require("vscode");

const run = vscode.commands.executeCommand;
const uriOf = (name) =>
  name.startsWith("untitled:") ? vscode.Uri.parse(name) : vscode.Uri.joinPath(vscode.workspace.workspaceFolders[0].uri, name);

async function rangeOf(name, text) {
  const document = await vscode.workspace.openTextDocument(uriOf(name));
  const start = document.getText().indexOf(text);
  if (start < 0) throw new Error(`${name} lacks ${text}`);
  return new vscode.Range(document.positionAt(start), document.positionAt(start + text.length));
}

async function placeOf(name, text) {
  const { line, character } = (await rangeOf(name, text)).start;
  return { uri: uriOf(name).toString(), position: { line, character } };
}

async function apply(fill) {
  const edit = new vscode.WorkspaceEdit();
  await fill(edit);
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error("the edit was refused");
}

const actions = {
  run: async (command) => void (await run(command)),
  async show(name, text = "") {
    const { start } = await rangeOf(name, text);
    const options = { viewColumn: 1, preview: false, selection: new vscode.Range(start, start) };
    await vscode.window.showTextDocument(uriOf(name), options);
  },
  async showUntitled(content) {
    const document = await vscode.workspace.openTextDocument({ language: "slang", content });
    await vscode.window.showTextDocument(document);
    return document.uri.toString();
  },
  untitled: () => vscode.workspace.textDocuments.filter(({ isUntitled }) => isUntitled).map(({ uri }) => uri.path),
  replace: (name, old, text) => apply(async (edit) => edit.replace(uriOf(name), await rangeOf(name, old), text)),
  move: (name, to) => apply((edit) => edit.renameFile(uriOf(name), uriOf(to))),
  async rename(name, text, to) {
    await vscode.workspace.applyEdit(await run("vscode.executeDocumentRenameProvider", uriOf(name), (await rangeOf(name, text)).start, to));
  },
  configure: (key, value) => vscode.workspace.getConfiguration().update(key, value),
  configureUser: (key, value) => vscode.workspace.getConfiguration().update(key, value, true),
  problems: (name) =>
    vscode.languages
      .getDiagnostics(uriOf(name))
      .filter(({ severity }) => severity === vscode.DiagnosticSeverity.Error)
      .map(({ message, relatedInformation = [] }) => [message, ...relatedInformation.map((note) => note.message)].join("\n")),
  selection() {
    const { document, selection } = vscode.window.activeTextEditor;
    return document.lineAt(selection.start.line).text;
  },
  async openView(name, text, choice) {
    const { uri, position } = await placeOf(name, text);
    await run("slanglens.showView", { uri, view: "hlsl", ...(choice ?? { position }) });
  },
  /** The text of each view, by its tab's title. */
  views() {
    const uris = vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ input }) => input?.uri));
    const isView = ({ uri }) => uri.scheme === "slanglens-view" && uris.some((shown) => `${shown}` === `${uri}`);
    return Object.fromEntries(vscode.workspace.textDocuments.filter(isView).map((view) => [view.uri.path.slice(1), view.getText()]));
  },
  /** Moves the front tab of the second group to a third, so that the one behind it shows. */
  async arrange() {
    await run("workbench.action.focusSecondEditorGroup");
    await run("workbench.action.moveEditorToRightGroup");
  },
  checkGradients: async (name, text) => void (await run("slanglens.gradcheck", await placeOf(name, text))),
  /** These two put the cursor behind the text. */
  async fixes(name, text) {
    const { end } = await rangeOf(name, text);
    const found = await run("vscode.executeCodeActionProvider", uriOf(name), new vscode.Range(end, end), "quickfix");
    return found.map(({ title }) => title);
  },
  async completions(name, text) {
    const { items } = await run("vscode.executeCompletionItemProvider", uriOf(name), (await rangeOf(name, text)).end);
    const own = items.filter(({ kind }) => kind !== vscode.CompletionItemKind.Snippet);
    return own.sort((a, b) => (a.sortText < b.sortText ? -1 : 1)).map(({ label }) => label.label ?? label);
  },
  runInTerminal(program, args) {
    const terminal = vscode.window.createTerminal({ shellPath: "/bin/sh", shellArgs: ["-c", '"$@"; exec cat', "sh", program, ...args] });
    terminal.show();
  },
  async runTask() {
    const ended = new Promise((resolve) => vscode.tasks.onDidEndTaskProcess(({ exitCode }) => resolve(exitCode)));
    await vscode.tasks.executeTask((await vscode.tasks.fetchTasks({ type: "slanglens" }))[0]);
    return ended;
  },
};

exports.serveActions = () => {
  const [question, draft, answer] = ["question", "draft answer", "answer"].map((name) => join(homedir(), name));
  const timer = setInterval(async () => {
    if (!existsSync(question)) return;
    const { name, args } = JSON.parse(readFileSync(question, "utf8"));
    rmSync(question);
    const result = await (async () => ({ value: await actions[name](...args) }))().catch((error) => ({ error: error.stack }));
    writeFileSync(draft, JSON.stringify(result));
    renameSync(draft, answer);
  }, 30);
  return { dispose: () => clearInterval(timer) };
};
