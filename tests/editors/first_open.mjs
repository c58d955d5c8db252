// A project with no settings, and the command that writes them. `vscode.mjs` passes in its helpers.
import assert from "node:assert";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export async function testFirstOpen({ page, editor, eventually, see, command }) {
  const kept = join(homedir(), "settings of the other tests");
  renameSync("slangdconfig.json", kept);
  writeFileSync("lights.slang", "static const int lights[LIGHT_COUNT] = { 1, 2, 3 };\n");
  writeFileSync("build.sh", "slangc lights.slang -DLIGHT_COUNT=3 -o lights.spv\n");
  await editor.show("lights.slang");
  const notes = page.locator(".editor-group-container.active .squiggly-info");
  await see("the note on a value that was learnt", notes);

  await command("Slang: Write Settings from the Project");
  await see("the written settings", page.locator(".tab.active", { hasText: "slangdconfig.json" }));
  const written = readFileSync("slangdconfig.json", "utf8");
  assert.match(written, /"LIGHT_COUNT=3"/);
  await editor.show("lights.slang");
  await page.locator(".editor-group-container.active .view-line", { hasText: "lights[" }).waitFor();
  const isQuiet = async () => (await notes.count()) + (await editor.problems("lights.slang")).length === 0;
  await eventually("nothing assumed", isQuiet);

  await command("Slang: Write Settings from the Project");
  await see("the refusal to replace them", page.locator(".notification-toast", { hasText: "is there already" }));
  assert.equal(readFileSync("slangdconfig.json", "utf8"), written);
  assert.deepEqual(await editor.problems("slangdconfig.json"), []);

  await editor.run("notifications.clearAll");
  await editor.run("workbench.action.closeAllEditors");
  for (const name of ["lights.slang", "build.sh"]) rmSync(name);
  renameSync(kept, "slangdconfig.json");
}
