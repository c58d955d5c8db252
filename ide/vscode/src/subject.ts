// The function that a view or a plot shows, followed through edits, renames and changes on disk.
import * as vscode from "vscode";
import { BaseLanguageClient, Position } from "vscode-languageclient";

import { fileName } from "./files";
import { FunctionInfo, ViewChoice, functionsRequest } from "./protocol";

interface Identity {
  name: string;
  parameters: string;
  isOverloaded: boolean;
}

/** What is stored across a reload. With no function, the subject is the whole file. */
export interface SubjectState {
  source: string;
  function?: Identity;
}

/** The part of a request that names the subject. */
export interface Located {
  textDocument: { uri: string };
  function?: string;
  position?: Position;
}

interface Span {
  start: number;
  end: number;
}

function spanOf(document: vscode.TextDocument, { start, end }: FunctionInfo["range"]): Span {
  const offset = ({ line, character }: Position): number => document.offsetAt(new vscode.Position(line, character));
  return { start: offset(start), end: offset(end) };
}

/** Nothing if the change reaches both into the name and out of it, since what stands there then is anyone's guess. */
function moved(name: Span, { rangeOffset, rangeLength, text }: vscode.TextDocumentContentChangeEvent): Span | undefined {
  const end = rangeOffset + rangeLength;
  const growth = text.length - rangeLength;
  if (rangeOffset >= name.start && end <= name.end && /^\w*$/.test(text)) return { ...name, end: name.end + growth };
  if (end <= name.start) return { start: name.start + growth, end: name.end + growth };
  return rangeOffset >= name.end ? name : undefined;
}

export class Subject implements vscode.Disposable {
  source: vscode.Uri;
  private identity: Identity | undefined;
  /** Where the function's name is, for as long as edits leave no doubt. It is what follows a rename. */
  private name: Span | undefined;
  /** The text that `name` holds for, while the document is closed and its changes go unseen. */
  private closedText: string | undefined;
  private readonly listeners: vscode.Disposable;

  constructor(state: SubjectState) {
    this.source = vscode.Uri.parse(state.source);
    this.identity = state.function;
    const isSource = ({ uri }: vscode.TextDocument): boolean => uri.toString() === this.source.toString();
    this.listeners = vscode.Disposable.from(
      vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        for (const change of isSource(document) ? contentChanges : []) this.name &&= moved(this.name, change);
      }),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (isSource(document)) this.closedText = document.getText();
      }),
      vscode.workspace.onDidOpenTextDocument((document) => {
        if (isSource(document) && document.getText() !== this.closedText) this.name = undefined;
      }),
      vscode.workspace.onDidRenameFiles(({ files }) => {
        for (const { oldUri, newUri } of files) {
          if (!`${this.source.path}/`.startsWith(`${oldUri.path}/`)) continue;
          this.source = newUri.with({ path: newUri.path + this.source.path.slice(oldUri.path.length) });
          this.name = undefined;
          break;
        }
      }),
    );
  }

  /** The function that the choice names or points into, or else the file. */
  static async chosen(client: BaseLanguageClient, source: vscode.Uri, choice: Partial<ViewChoice>): Promise<Subject> {
    const subject = new Subject({ source: source.toString() });
    try {
      const { document, functions } = await subject.functions(client);
      const named = choice.entry ?? choice.function;
      const cursor = choice.position && spanOf(document, { start: choice.position, end: choice.position }).start;
      const candidates = functions.filter(({ name }) => named === undefined || name === named);
      const around = candidates.filter(({ range }) => {
        const { start, end } = spanOf(document, range);
        return cursor !== undefined && start <= cursor && cursor <= end;
      });
      const found = around.at(-1) ?? (named === undefined ? undefined : candidates[0]);
      if (found) subject.settleOn(found, functions, document);
      else if (named !== undefined) subject.identity = { name: named, parameters: "", isOverloaded: false };
      return subject;
    } catch (error) {
      subject.dispose();
      throw error;
    }
  }

  get state(): SubjectState {
    return { source: this.source.toString(), function: this.identity };
  }

  get title(): string {
    if (!this.identity) return fileName(this.source);
    const { name, parameters, isOverloaded } = this.identity;
    return isOverloaded ? `${name}(${parameters})` : name;
  }

  /** Throws when the function is gone. */
  async locate(client: BaseLanguageClient, token: vscode.CancellationToken): Promise<Located> {
    const identity = this.identity;
    if (!identity) return { textDocument: { uri: (await this.document()).uri.toString() } };
    const { document, functions } = await this.functions(client, token);
    const namesakes = functions.filter(({ name }) => name === identity.name);
    const found =
      functions.find(({ nameRange }) => spanOf(document, nameRange).start === this.name?.start) ??
      namesakes.find(({ parameters }) => parameters === identity.parameters) ??
      (namesakes.length === 1 && !identity.isOverloaded ? namesakes[0] : undefined);
    if (!found) throw new Error(`'${this.title}' is no longer in ${fileName(this.source)}`);
    this.settleOn(found, functions, document);
    return { textDocument: { uri: document.uri.toString() }, function: found.name, position: found.nameRange.start };
  }

  dispose(): void {
    this.listeners.dispose();
  }

  private settleOn(found: FunctionInfo, functions: FunctionInfo[], document: vscode.TextDocument): void {
    const isOverloaded = functions.some((other) => other !== found && other.name === found.name);
    this.identity = { name: found.name, parameters: found.parameters, isOverloaded };
    this.name = spanOf(document, found.nameRange);
  }

  private async document(): Promise<vscode.TextDocument> {
    const open = vscode.workspace.textDocuments.find(({ uri }) => uri.toString() === this.source.toString());
    if (open) return open;
    // Asking for an untitled document would make an empty one.
    if (this.source.scheme === "untitled") throw new Error("its source was closed");
    return vscode.workspace.openTextDocument(this.source);
  }

  /** Those of the document's current text. */
  private async functions(
    client: BaseLanguageClient,
    token?: vscode.CancellationToken,
  ): Promise<{ document: vscode.TextDocument; functions: FunctionInfo[] }> {
    for (;;) {
      const document = await this.document();
      const { version } = document;
      const params = { textDocument: { uri: document.uri.toString() } };
      const functions = (await client.sendRequest(functionsRequest, params, token)) ?? [];
      if (document.version === version) return { document, functions };
    }
  }
}
