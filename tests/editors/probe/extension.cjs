// Asks VS Code for what its menus and panels would show, which is much quicker than opening each of them.
const assert = require("node:assert");
const { execFileSync } = require("node:child_process");
const vscode = require("vscode");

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

// The server is a child of this very process.
async function crash() {
  process.kill(Number(execFileSync("pgrep", ["-P", String(process.pid), "-x", "slanglens"])), "SIGKILL");
  let symbols;
  while (!symbols?.length) {
    await new Promise((resolve) => setTimeout(resolve, 1000));
    symbols = await vscode.commands.executeCommand("vscode.executeWorkspaceSymbolProvider", "ggx");
  }
  vscode.window.setStatusBarMessage("Probe: restarted", 10_000);
}

exports.activate = () => {
  vscode.commands.registerCommand("probe.crash", crash);
  vscode.commands.registerCommand("probe.task", async () => {
    await vscode.tasks.executeTask((await vscode.tasks.fetchTasks({ type: "slanglens" }))[0]);
  });
  vscode.commands.registerCommand("probe.features", async () => {
    vscode.window.setStatusBarMessage(`Probe: ${await checkFeatures().catch((error) => error.message)}`, 10_000);
  });
};
