// The everyday features in VS Code, and the extension's task, profiles and restart.
import assert from "node:assert";

export async function testEditing({ page, pane, lineWith, see, insist, pick, command, goTo, screenshot }) {
  const errors = (count) => page.locator(`[id="status.problems"][aria-label*="${count ? `Errors: ${count}` : "No Problems"}"]`);
  const type = (text) => page.keyboard.type(text, { delay: 20 });
  const press = (key) => page.keyboard.press(key);

  await page.locator(".explorer-folders-view").getByText("shapes.slang").dblclick();
  await see("an inlay hint", lineWith(0, "needed: float"));
  await see("skipped code dimmed", pane(0).locator(".squiggly-inline-unnecessary", { hasText: "needed" }));
  await see("the error of a closed file, once", errors(1));
  await command("Probe: Features");
  const verdict = page.locator(".statusbar-item", { hasText: "Probe:" });
  assert.match(await verdict.innerText(), /features work/);
  console.log(`ok: ${(await verdict.innerText()).trim()}`);

  await goTo(16, 2);
  await press("Enter");
  await type("paint(disc,disc.");
  await see("completion", page.locator(".suggest-widget .monaco-list-row.focused", { hasText: "radius" }));
  await see("signature help", page.locator(".parameter-hints-widget .parameter.active", { hasText: "float coats" }));
  await screenshot("completion");
  await press("Escape");
  await type("raduis);");
  await see("the statement formatted as it ends", lineWith(0, "raduis").filter({ hasText: /disc,\s/ }));
  await see("the diagnostic, once", errors(2));
  await goTo(17, 24);
  await insist("a quick fix", () => press("Control+."), page.locator(".action-widget", { hasText: "Change to" }));
  await press("Enter");
  await see("the quick fix applied", lineWith(0, "disc.radius)"));

  await goTo(18, 10);
  await press("F2");
  await page.locator(".rename-box input").fill("litres");
  await press("Enter");
  await see("a preview for skipped code", page.locator(".bulk-edit-panel .monaco-list-row", { hasText: "= 0;" }));
  await screenshot("rename");
  await page.locator(".bulk-edit-panel").getByRole("button", { name: "Apply" }).click();
  await see("the rename", lineWith(0, "return litres;"));

  await command("Probe: Run the Task");
  await see("the check task", page.locator(".xterm-rows", { hasText: /1\serror/ }));
  await command("View: Focus Problems (Errors, Warnings, Infos)");
  await see("its error, once", errors(1));
  await screenshot("task");

  await press("Control+1");
  const chooseProfile = async (current, wanted) => {
    await page.locator(".statusbar-item", { hasText: current }).click();
    await pick(wanted);
    await page.locator(".statusbar-item", { hasText: wanted }).waitFor();
  };
  await chooseProfile("Default", "shadow");
  await see("another profile", errors(0));

  await command("Probe: Crash the Server");
  await see("a diagnostic for what was typed during a restart", page.locator(".statusbar-item", { hasText: "Probe: restarted" }));
  await see("the profile kept", page.locator(".statusbar-item", { hasText: "shadow" }));
  await command("File: Revert File");
  await see("no error left", errors(0));
  await command("Probe: Match the Task's Output");
  await chooseProfile("shadow", "Default");
  await command("Probe: Run the Task");
  // The terminal comes to the front when the task starts.
  await see("the task run again", page.locator(".xterm-rows:visible", { hasText: /1\serror/ }));
  await see("the error that the task found", errors(1));
  await command("View: Focus Problems (Errors, Warnings, Infos)");
  await page.locator(".markers-panel .monaco-list-row", { hasText: /SHADOW_PASSES.*E30015.*Ln 2, Col 30/ }).click();
  await see("its place", lineWith(0, "passCount"));
  await command("View: Close Editor");
  await chooseProfile("Default", "shadow");
  await command("Probe: Run the Task");
  await see("a clean run of the task", page.locator(".xterm-rows:visible", { hasText: /0\serrors/ }));
  await see("its old error dropped", errors(0));
  await press("Control+j");
  await page.locator(".part.panel").waitFor({ state: "hidden" });
}
