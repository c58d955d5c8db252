// Lights the lines that match the cursor in the other pane, and marks a view that is stale.
import * as vscode from "vscode";

import { Mapping } from "../protocol";
import { LiveView } from "./liveView";
import { Views, viewScheme } from "./views";

/** The view's lines behind the selection in `editor`, which shows either the view or a source. */
function selected(view: LiveView, editor: vscode.TextEditor): Mapping[] {
  const uri = editor.document.uri.toString();
  const isSelected = (line: number): boolean =>
    line >= editor.selection.start.line && line <= editor.selection.end.line;
  if (editor.document.uri.scheme === viewScheme) return view.mappings.filter(({ line }) => isSelected(line));
  return view.mappings.filter((mapping) => mapping.uri === uri && isSelected(mapping.range.start.line));
}

function lineRange(line: number): vscode.Range {
  return new vscode.Range(line, 0, line, 0);
}

export function linkPanes(views: Views): vscode.Disposable {
  const color = new vscode.ThemeColor("slanglens.linkedLine");
  const linked = vscode.window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: color,
    overviewRulerColor: new vscode.ThemeColor("editorOverviewRuler.infoForeground"),
  });
  const faded = vscode.window.createTextEditorDecorationType({ opacity: "0.5" });
  const notice = vscode.window.createTextEditorDecorationType({
    before: { color: new vscode.ThemeColor("editorWarning.foreground"), margin: "0 2em 0 0" },
  });

  const markStale = (editor: vscode.TextEditor, view: LiveView): void => {
    const { problem } = view;
    const contentText = `${view.text === "" ? "No view yet" : "Stale"}, ${problem ?? ""}`;
    // It sits on the first visible line, so that it cannot be scrolled out of sight.
    const range = lineRange(editor.visibleRanges[0]?.start.line ?? 0);
    editor.setDecorations(faded, problem ? [new vscode.Range(0, 0, editor.document.lineCount, 0)] : []);
    editor.setDecorations(notice, problem ? [{ range, renderOptions: { before: { contentText } } }] : []);
  };

  const linesFor = (editor: vscode.TextEditor, active: vscode.TextEditor | undefined): number[] => {
    if (!active || editor === active) return [];
    const shown = views.at(editor.document.uri);
    const view = shown ?? views.at(active.document.uri);
    if (!view || view.problem) return [];
    const isOtherView = active.document.uri.scheme === viewScheme && views.at(active.document.uri) !== view;
    const mappings = isOtherView ? [] : selected(view, active);
    if (shown) return mappings.map(({ line }) => line);
    return mappings.filter(({ uri }) => uri === editor.document.uri.toString()).map(({ range }) => range.start.line);
  };

  const paint = (reveal: boolean): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const view = views.at(editor.document.uri);
      if (view) markStale(editor, view);
      const ranges = [...new Set(linesFor(editor, vscode.window.activeTextEditor))].map(lineRange);
      editor.setDecorations(linked, ranges);
      const isInSight = ranges.some((range) => editor.visibleRanges.some((visible) => visible.contains(range)));
      if (reveal && ranges[0] && !isInSight) editor.revealRange(ranges[0], vscode.TextEditorRevealType.InCenter);
    }
  };
  const repaint = (): void => {
    paint(false);
  };

  return vscode.Disposable.from(
    linked,
    faded,
    notice,
    views.onDidChange(repaint),
    vscode.window.onDidChangeVisibleTextEditors(repaint),
    vscode.window.onDidChangeTextEditorVisibleRanges(({ textEditor }) => {
      if (views.at(textEditor.document.uri)?.problem) repaint();
    }),
    vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
      if (textEditor === vscode.window.activeTextEditor) paint(true);
    }),
    vscode.workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === viewScheme) repaint();
    }),
  );
}
