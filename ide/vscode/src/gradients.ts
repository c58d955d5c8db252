// Keeps what a gradient check found in the Problems panel, for as long as it holds.
import * as vscode from "vscode";
import { DiagnosticSeverity } from "vscode-languageclient";

import { Verdict } from "./protocol";
import { Server } from "./server";
import { onDidEditSources } from "./sources";

export class GradientChecks implements vscode.Disposable {
  private readonly problems = vscode.languages.createDiagnosticCollection("slanglens gradcheck");
  private readonly listener: vscode.Disposable;
  /** Counts the edits, since one may come while a check runs. */
  private edits = 0;

  constructor(private readonly server: Server) {
    this.listener = vscode.Disposable.from(
      onDidEditSources(() => {
        this.edits++;
        this.problems.clear();
      }),
      server.onDidOutdate(() => {
        this.problems.clear();
      }),
    );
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
      if (!vscode.languages.getDiagnostics(uri).some(isSame))
        this.problems.set(uri, [...(this.problems.get(uri) ?? []), problem]);
    }
    return verdict;
  }

  dispose(): void {
    vscode.Disposable.from(this.problems, this.listener).dispose();
  }
}
