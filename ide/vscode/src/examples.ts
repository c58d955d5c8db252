// Lists the `// example:` comments in VS Code's test view, and runs them on the server.
import * as vscode from "vscode";
import { DiagnosticSeverity, Range, RequestType, TextDocumentIdentifier } from "vscode-languageclient";

import { fileName, isFile } from "./files";
import { PlacedDiagnostic } from "./protocol";
import { Server, messageOf, sourceLanguages } from "./server";

interface Example {
  uri: string;
  range: Range;
  function: string;
  text: string;
}

interface ExampleResult extends Example {
  passed: boolean;
  value: string;
  printed: string;
  diagnostics: PlacedDiagnostic[];
}

const listRequest = new RequestType<{ textDocument?: TextDocumentIdentifier }, Example[] | null, void>("slanglens/examples");
const testRequest = new RequestType<{ textDocument: TextDocumentIdentifier; range?: Range }, ExampleResult[] | null, void>(
  "slanglens/test",
);

const pauseAfterTypingMs = 400;

function rangeOf({ start, end }: Range): vscode.Range {
  return new vscode.Range(start.line, start.character, end.line, end.character);
}

function childrenOf(items: vscode.TestItemCollection): vscode.TestItem[] {
  return [...items].map(([, item]) => item);
}

export class ExampleTests implements vscode.Disposable {
  private readonly controller = vscode.tests.createTestController("slanglens", "Slang examples");
  private readonly subscriptions: vscode.Disposable;
  private readonly timers = new Map<string, ReturnType<typeof setTimeout>>();
  /** The whole workspace is listed only once the test view has asked for it. */
  private listsAll = false;
  private hasStarted = false;

  constructor(private readonly server: Server) {
    this.controller.refreshHandler = () => this.listAll();
    // VS Code asks for any file that is opened, and that alone must not start the server.
    this.controller.resolveHandler = async () => {
      this.listsAll = true;
      if (this.hasStarted) await this.listAll();
    };
    this.controller.createRunProfile("Run", vscode.TestRunProfileKind.Run, (request, token) => this.run(request, token), true);
    const listAgain = (): void => {
      this.hasStarted = true;
      if (this.listsAll) this.later("", () => this.listAll());
      else for (const document of vscode.workspace.textDocuments) this.follow(document);
    };
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.onDidOpenTextDocument((document) => {
        this.follow(document);
      }),
      vscode.workspace.onDidChangeTextDocument(({ document }) => {
        this.follow(document);
      }),
      server.onDidStart(listAgain),
      server.onDidOutdate(listAgain),
    );
  }

  dispose(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
    vscode.Disposable.from(this.subscriptions, this.controller).dispose();
  }

  private later(key: string, work: () => Promise<void>): void {
    clearTimeout(this.timers.get(key));
    const start = (): void => {
      this.timers.delete(key);
      // It must not revive a server that was given up. One that starts lists them again.
      if (!this.server.isRunning) return;
      work().catch((error: unknown) => {
        this.server.log.warn(`The examples were not listed. ${messageOf(error)}`);
      });
    };
    this.timers.set(key, setTimeout(start, pauseAfterTypingMs));
  }

  private follow(document: vscode.TextDocument): void {
    if (!isFile(document.uri) || !sourceLanguages().includes(document.languageId)) return;
    this.later(document.uri.toString(), async () => {
      if (this.controller.items.get(document.uri.toString()) ?? document.getText().includes("example:")) await this.list(document.uri);
    });
  }

  private async list(uri: vscode.Uri): Promise<void> {
    const client = await this.server.client();
    const textDocument = { uri: client.code2ProtocolConverter.asUri(uri) };
    this.show(uri, (await client.sendRequest(listRequest, { textDocument })) ?? []);
  }

  private async listAll(): Promise<void> {
    this.listsAll = true;
    const byFile = new Map<string, Example[]>(childrenOf(this.controller.items).map(({ id }) => [id, []]));
    for (const example of (await (await this.server.client()).sendRequest(listRequest, {})) ?? []) {
      const id = vscode.Uri.parse(example.uri).toString();
      byFile.set(id, [...(byFile.get(id) ?? []), example]);
    }
    for (const [id, examples] of byFile) {
      const uri = vscode.Uri.parse(id);
      // An open file may lie outside the workspace.
      if (examples.length === 0 && vscode.workspace.textDocuments.some((open) => open.uri.toString() === id)) await this.list(uri);
      else this.show(uri, examples);
    }
  }

  private show(uri: vscode.Uri, examples: Example[]): void {
    const id = uri.toString();
    if (examples.length === 0) {
      this.controller.items.delete(id);
      return;
    }
    const file = this.controller.items.get(id) ?? this.controller.createTestItem(id, fileName(uri), uri);
    const counts = new Map<string, number>();
    const items = examples.map((example) => {
      // An example keeps its result while lines come and go above it.
      const place = (counts.get(example.function) ?? 0) + 1;
      counts.set(example.function, place);
      // In a label, `$(name)` would be an icon.
      const item = this.controller.createTestItem(`${example.function} ${place}`, example.text.replaceAll("$(", "\\$("), uri);
      item.range = rangeOf(example.range);
      return item;
    });
    file.children.replace(items);
    this.controller.items.add(file);
  }

  private async run(request: vscode.TestRunRequest, token: vscode.CancellationToken): Promise<void> {
    if (!request.include) await this.listAll();
    const run = this.controller.createTestRun(request);
    const excluded = new Set(request.exclude?.map(({ id, parent }) => `${parent?.id} ${id}`));
    for (const chosen of request.include ?? childrenOf(this.controller.items)) {
      const file = chosen.parent ?? chosen;
      if (!file.uri || token.isCancellationRequested || request.exclude?.includes(file)) continue;
      const isWanted = ({ id }: vscode.TestItem): boolean => (chosen === file || id === chosen.id) && !excluded.has(`${file.id} ${id}`);
      try {
        // The text may have changed since it was listed.
        await this.list(file.uri);
        await this.runFile(run, file.uri, childrenOf(file.children).filter(isWanted), token);
      } catch (error) {
        for (const item of childrenOf(file.children).filter(isWanted)) {
          if (error instanceof vscode.CancellationError) run.skipped(item);
          else run.errored(item, new vscode.TestMessage(messageOf(error)));
        }
      }
    }
    run.end();
  }

  private async runFile(run: vscode.TestRun, uri: vscode.Uri, items: vscode.TestItem[], token: vscode.CancellationToken): Promise<void> {
    const client = await this.server.client();
    const textDocument = { uri: client.code2ProtocolConverter.asUri(uri) };
    for (const item of items) run.started(item);
    const only = items.length === 1 ? items[0]?.range : undefined;
    const range = only && client.code2ProtocolConverter.asRange(only);
    const results = (await client.sendRequest(testRequest, { textDocument, range }, token)) ?? [];
    for (const item of items) {
      const result = results.find((each) => each.range.start.line === item.range?.start.line);
      if (result) this.report(run, item, result);
      else run.skipped(item);
    }
  }

  private report(run: vscode.TestRun, item: vscode.TestItem, { passed, text, value, printed, diagnostics }: ExampleResult): void {
    const textOf = ({ message }: PlacedDiagnostic): string => (typeof message === "string" ? message : message.value);
    const lines = [...printed.split("\n").filter(Boolean), value ? `${text} is ${value}` : text, ...diagnostics.map(textOf)];
    // The output goes to a terminal, which would obey a shader's control characters.
    run.appendOutput(lines.map((line) => `${line.replace(/\p{Cc}/gu, " ")}\r\n`).join(""), undefined, item);
    if (passed) {
      run.passed(item);
      return;
    }
    const errors = diagnostics.filter(({ severity }) => severity === DiagnosticSeverity.Error);
    run.failed(
      item,
      errors.map((error) => {
        const message = new vscode.TestMessage(textOf(error));
        message.location = new vscode.Location(vscode.Uri.parse(error.uri), rangeOf(error.range));
        return message;
      }),
    );
  }
}
