// Keeps what a gradient check found in the Problems panel, for as long as it holds.
import * as vscode from "vscode";
import { DiagnosticSeverity } from "vscode-languageclient";

import { Launch } from "./debug/launch";
import { Verdict } from "./protocol";
import { Server } from "./server";
import { onDidEditSources } from "./sources";

/** What the server adds to a finding that a call can show again. */
interface Reproduction {
  uri: string;
  call: string;
  args?: string[];
  rules?: string;
}

function lensOf(range: vscode.Range, { uri, call, args, rules }: Reproduction): vscode.CodeLens {
  const program = vscode.Uri.parse(uri).fsPath;
  const launch: Launch = { program, expression: call, grad: true, args, rules, stopOnEntry: true, stopOn: ["nonFinite"] };
  const title = call.length > 60 ? `${call.slice(0, 60)}…` : call;
  return new vscode.CodeLens(range, { title: `debug ${title}`, command: "slanglens.debug", arguments: [launch] });
}

export class GradientChecks implements vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection("slanglens gradcheck");
  /** By document: one for each finding that can be debugged. */
  private readonly lenses = new Map<string, vscode.CodeLens[]>();
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  private readonly listener: vscode.Disposable;
  /** Counts the edits, since one may come while a check runs. */
  private edits = 0;

  constructor(private readonly server: Server) {
    this.listener = vscode.Disposable.from(
      onDidEditSources(() => {
        this.edits++;
        this.clear();
      }),
      server.onDidOutdate(() => {
        this.clear();
      }),
      this.lensesChanged,
      vscode.languages.registerCodeLensProvider(["slang", "hlsl"], {
        onDidChangeCodeLenses: this.lensesChanged.event,
        provideCodeLenses: ({ uri }) => this.lenses.get(uri.toString()),
      }),
    );
  }

  private clear(): void {
    this.problems.clear();
    if (this.lenses.size === 0) return;
    this.lenses.clear();
    this.lensesChanged.fire();
  }

  async check(argument: unknown): Promise<Verdict> {
    const client = await this.server.client();
    const edits = this.edits;
    const verdict = await client.sendRequest<Verdict>("workspace/executeCommand", {
      command: "slanglens.gradcheck",
      arguments: [argument],
    });
    if (edits !== this.edits) return verdict;
    for (const found of verdict.diagnostics) {
      if (found.severity !== DiagnosticSeverity.Error && found.severity !== DiagnosticSeverity.Warning) continue;
      const uri = vscode.Uri.parse(found.uri);
      const problem = client.protocol2CodeConverter.asDiagnostic(found);
      // An error that stopped the check is shown already, and so is the result of checking twice.
      const isSame = ({ range, message }: vscode.Diagnostic): boolean =>
        range.isEqual(problem.range) && message === problem.message;
      if (vscode.languages.getDiagnostics(uri).some(isSame)) continue;
      this.problems.set(uri, [...(this.problems.get(uri) ?? []), problem]);
      const reproduction = found.data as Reproduction | undefined;
      if (reproduction?.call)
        this.lenses.set(uri.toString(), [...(this.lenses.get(uri.toString()) ?? []), lensOf(problem.range, reproduction)]);
    }
    this.lensesChanged.fire();
    return verdict;
  }

  dispose(): void {
    vscode.Disposable.from(this.problems, this.listener).dispose();
  }
}
