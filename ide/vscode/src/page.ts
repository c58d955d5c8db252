// The frame of a page from `webview/`, which may load nothing but its own script and style.
import * as vscode from "vscode";

export function showPage(webview: vscode.Webview, extension: vscode.Uri, name: string, body: string): void {
  const folder = vscode.Uri.joinPath(extension, "out");
  const file = (suffix: string): string => webview.asWebviewUri(vscode.Uri.joinPath(folder, name + suffix)).toString();
  const policy = `default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}`;
  webview.options = { enableScripts: true, localResourceRoots: [folder] };
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}; base-uri 'none'; form-action 'none'">
  <link rel="stylesheet" href="${file(".css")}">
</head>
<body>
  ${body}
  <script src="${file(".js")}"></script>
</body>
</html>`;
}
