// Asks VS Code for what its menus and panels would show, which is much quicker than opening each of them.
const assert = require("node:assert");
const { execFileSync } = require("node:child_process");
const vscode = require("vscode");

const { serveActions } = require("./actions.cjs");

const checks = {
  async executeDocumentSymbolProvider(ask) {
    return (await ask())[1].children[0].name === "radius";
  },
  async executeWorkspaceSymbolProvider(_, run) {
    return (await run("ggx"))[0].location.uri.path.endsWith("lobe.slang");
  },
  executeReferenceProvider: async (ask) => (await ask("softplus(")).length === 4,
  executeDocumentHighlights: async (ask) => (await ask("coats)")).length === 2,
  executeImplementationProvider: async (ask) => (await ask("area();"))[0].range.start.line === 11,
  executeDeclarationProvider: async (ask) => (await ask("area() {"))[0].range.start.line === 4,
  executeTypeDefinitionProvider: async (ask) => (await ask("disc.area"))[0].range.start.line === 7,
  async executeDefinitionProvider(ask) {
    const builtin = await vscode.workspace.openTextDocument((await ask("float radius"))[0].uri);
    return builtin.languageId === "slang";
  },
  async prepareCallHierarchy(ask) {
    const callers = await vscode.commands.executeCommand("vscode.provideIncomingCalls", (await ask("paint("))[0]);
    return callers[0].from.name === "twice";
  },
  async prepareTypeHierarchy(ask) {
    const subtypes = await vscode.commands.executeCommand("vscode.provideSubtypes", (await ask("IShape"))[0]);
    return subtypes[0].name === "Disc";
  },
  executeLinkProvider: async (ask) => (await ask())[0].target.path.endsWith("shaping.slang"),
  executeFoldingRangeProvider: async (ask) => (await ask()).some((fold) => fold.start === 7),
  provideDocumentSemanticTokens: async (ask) => (await ask()).data.length > 100,
  async executeSelectionRangeProvider(_, run, document) {
    const [{ parent }] = await run(document.uri, [new vscode.Position(16, 18)]);
    return document.getText(parent.range).startsWith("disc.area");
  },
  async executeFormatRangeProvider(_, run, document) {
    return (await run(document.uri, new vscode.Range(25, 0, 25, 9), { tabSize: 4, insertSpaces: true })).length === 1;
  },
};

async function checkFeatures() {
  const { document } = vscode.window.activeTextEditor;
  for (const [name, check] of Object.entries(checks)) {
    const run = (...rest) => vscode.commands.executeCommand(`vscode.${name}`, ...rest);
    const ask = (text) => (text ? run(document.uri, document.positionAt(document.getText().indexOf(text))) : run(document.uri));
    assert(await check(ask, run, document).catch(() => false), `${name} gave a wrong answer`);
  }
  return `${Object.keys(checks).length} features work`;
}

async function eventually(condition) {
  while (!(await condition())) await new Promise((resolve) => setTimeout(resolve, 100));
}

// The server is a child of this very process. A name is typed until the new one answers, and no letter may be lost.
async function crash() {
  const editor = vscode.window.activeTextEditor;
  const type = (text) => editor.edit((edit) => edit.insert(editor.document.lineAt(15).range.end, text));
  process.kill(Number(execFileSync("pgrep", ["-P", String(process.pid), "-x", "slanglens"])), "SIGKILL");
  const findSymbols = () => vscode.commands.executeCommand("vscode.executeWorkspaceSymbolProvider", "ggx");
  let isBack = false;
  void eventually(async () => (isBack = (await findSymbols()).length > 0));
  await type("int wrong = x");
  while (!isBack) await type("x");
  await type(";");
  const name = `'${/x+/.exec(editor.document.lineAt(15).text)[0]}'`;
  await eventually(() => vscode.languages.getDiagnostics(editor.document.uri).some(({ message }) => message.includes(name)));
  return "restarted";
}

async function runTask() {
  await vscode.tasks.executeTask((await vscode.tasks.fetchTasks({ type: "slanglens" }))[0]);
}

exports.activate = ({ subscriptions }) => {
  subscriptions.push(serveActions());
  // A message in the status bar would fade, or be covered by another.
  const status = vscode.window.createStatusBarItem();
  const reporting = (check) => async () => {
    status.text = `Probe: ${await check().catch((error) => error.message)}`;
    status.show();
  };
  vscode.commands.registerCommand("probe.features", reporting(checkFeatures));
  vscode.commands.registerCommand("probe.crash", reporting(crash));
  vscode.commands.registerCommand("probe.task", runTask);
  vscode.commands.registerCommand("probe.matcher", async () => {
    // The task has its problem matcher only when the server does not report closed files.
    await vscode.workspace.getConfiguration("slanglens").update("workspaceDiagnostics", false, true);
  });
};
