// From a pixel of a preview, or a finding under it, to a debug session with the same inputs.
import * as vscode from "vscode";

import { Launch } from "../debug/launch";
import { Located } from "../subject";
import { Drawn, PreviewChoice } from "./messages";

export function launchOfFrame(located: Located, drawn: Drawn, choice: PreviewChoice, files: Record<string, string>): Launch {
  const controls = new Map(drawn.controls.map((control) => [control.name, control]));
  // The preview keeps the values of controls that an edit has removed.
  const values = Object.entries(choice.values).filter(([name, numbers]) => controls.get(name)?.start.length === numbers.length);
  const settings = [
    ...values.map(([name, numbers]) => `${name}=${numbers.join(",")}`),
    ...Object.entries(files).flatMap(([name, path]) => (controls.has(name) ? [`${name}=@${path}`] : [])),
  ];
  return {
    program: vscode.Uri.parse(located.textDocument.uri).fsPath,
    function: located.function ?? drawn.name,
    position: located.position,
    frame: { number: choice.frame, mouse: choice.mouse, keys: choice.keys },
    args: [`--size=${choice.width}x${choice.height}`, `--time=${choice.time}`, ...settings.flatMap((text) => ["--set", text])],
  };
}
