// One bad file costs one crash, and a server that always crashes is given up. `vscode.mjs` passes in its helpers.
import assert from "node:assert";
import { readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const starts = () => readFileSync(join(homedir(), "starts"), "utf8").split("\n").length - 1;

export async function testCrashes({ page, editor, eventually, see }) {
  const reports = (name, text) => async () => (await editor.problems(name)).some((problem) => problem.includes(text));
  await editor.run("workbench.action.closeAllEditors");
  writeFileSync("good.slang", "int good = first;\n");
  writeFileSync("bad.slang", "int crashByWrite;\n");
  await editor.show("good.slang");
  await editor.show("bad.slang");
  await editor.configureUser("slanglens.server.path", fileURLToPath(new URL("faulty/slanglens", import.meta.url)));
  await eventually("the bad file set aside", reports("bad.slang", "leaves this file alone"));
  await see("the notice of the crash", page.locator(".notification-list-item", { hasText: "'bad.slang'" }));
  await editor.show("good.slang");
  await editor.replace("good.slang", "first", "second");
  await eventually("another file checked after the crash", reports("good.slang", "second"));
  await editor.show("bad.slang");
  await editor.replace("bad.slang", "crashByWrite", "mended = third");
  await editor.run("workbench.action.files.save");
  await eventually("the mended file checked again", reports("bad.slang", "third"));
  assert.equal(starts(), 2);

  writeFileSync(join(homedir(), "forgetful"), "");
  await editor.replace("bad.slang", "mended", "crashByWrite");
  await see("the editor give up", page.locator(".notification-list-item", { hasText: "keeps crashing" }));
  assert.equal(starts(), 8);
  await editor.replace("bad.slang", "crashByWrite = third", "mended = fourth");
  await editor.run("slanglens.restart");
  await eventually("a server after a restart by hand", reports("bad.slang", "fourth"));
}
