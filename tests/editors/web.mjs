// What only the web extension needs. `vscode.mjs` passes in its helpers.
import assert from "node:assert";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { connect } from "node:net";

/** code-server does not isolate its pages, so this stands before it and adds the headers. Returns its address. */
export async function isolated(url) {
  const { hostname: host, port } = new URL(url);
  const added = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
  const proxy = createServer((asked, answer) => {
    const passed = request({ host, port, path: asked.url, method: asked.method, headers: asked.headers }, (reply) => {
      reply.pipe(answer.writeHead(reply.statusCode, { ...reply.headers, ...added }));
    });
    asked.pipe(passed.on("error", () => answer.destroy()));
  });
  proxy.on("upgrade", (asked, socket) => {
    const server = connect(port, host);
    const headers = Object.entries(asked.headers).map(([name, value]) => `${name}: ${value}\r\n`);
    server.write(`GET ${asked.url} HTTP/1.1\r\n${headers.join("")}\r\n`);
    for (const [from, to] of [[socket, server], [server, socket]]) from.on("error", () => to.destroy()).pipe(to);
  });
  await once(proxy.listen(0, host), "listening");
  return `http://${host}:${proxy.address().port}/`;
}

export async function testWebFiles({ page, editor, eventually, see, command }) {
  const reports = (name, text) => async () => (await editor.problems(name)).some((problem) => problem.includes(text));
  await page.locator(".explorer-folders-view").getByText("shapes.slang").dblclick();
  await eventually("the error of a closed file", reports("passes.slang", "SHADOW_PASSES"));
  assert(page.workers().length >= 5, "the server's threads are not in the page");
  await editor.show("shapes.slang", "float radius");
  await page.keyboard.press("F12");
  await see("a jump into the built-in library", page.locator(".tab.active", { hasText: "scalars.slang" }));
  await editor.show("shapes.slang");
  await command("Probe: Features");
  await see("the editing features", page.locator(".statusbar-item", { hasText: "features work" }));

  writeFileSync("größe #1.slang", "import made_later;\nstatic int size = later;\n");
  await editor.show("größe #1.slang");
  await eventually("a missing import", reports("größe #1.slang", "made_later"));
  writeFileSync("made_later.slang", "static int later = 1;\n");
  await eventually("a new file found", async () => (await editor.problems("größe #1.slang")).length === 0);
  writeFileSync("made_later.slang", "static int renamed = 1;\n");
  await eventually("a changed file read again", reports("größe #1.slang", "'later'"));

  await editor.run("slanglens.debugFunction");
  await see("that there is no debugger", page.locator(".notification-toast", { hasText: "does not run in a browser" }));
  await editor.run("notifications.clearAll");

  await editor.run("slanglens.restart");
  await editor.replace("größe #1.slang", "= later", "= afterRestart");
  await eventually("a server after a restart", reports("größe #1.slang", "afterRestart"));
  await editor.run("workbench.action.files.revert");
  await editor.run("workbench.action.closeAllEditors");
  assert.match(readFileSync("größe #1.slang", "utf8"), /= later/);
}

export async function testWithoutIsolation({ page, see }, address) {
  await page.goto(address);
  await page.locator(".explorer-folders-view").getByText("shapes.slang").dblclick();
  await see("why a page without threads has no server", page.locator(".notification-toast", { hasText: "cross-origin isolated" }));
}
