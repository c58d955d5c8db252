// Tries examples in VS Code: the test view, the actions that write them, and the plot. `vscode.mjs` passes in its helpers.
import { writeFileSync } from "node:fs";

const source = `// example: falloff(2) ~= 0.25
// example: falloff(40) ~= 3
[Differentiable]
float falloff(float distance) { return 1 / (distance * distance); }

float3 paint(float2 uv) { return float3(uv, 0); }
`;

export async function testExamples({ page, editor, lineWith, see, eventually, insist, command, goTo, screenshot }) {
  writeFileSync("tested.slang", source);
  writeFileSync("unopened.slang", "// example: twice(2) == 4\nint twice(int x) { return 2 * x; }\n");
  await command("View: Close All Editor Groups");
  await editor.show("tested.slang");
  await see("an example's button in the gutter", page.locator(".testing-run-glyph"));

  await command("Testing: Focus on Test Explorer View");
  const row = (pattern) => page.locator(".test-explorer").getByRole("treeitem", { name: pattern });
  await insist("a closed file in the test view", () => command("Test: Refresh Tests"), row(/unopened\.slang/));
  await command("Test: Run All Tests");
  await see("an example that passes", row(/unopened\.slang.*Passed/));
  await see("one that fails", row(/^tested\.slang.*Failed/));
  await see("the reason beside it", page.locator(".editor-group-container").getByText(/but\s3\sis\sexpected/));
  await screenshot("test-view");

  await page.keyboard.press("Escape");
  await goTo(2, 15);
  const action = (title) => page.locator(".action-widget .monaco-list-row", { hasText: title });
  await insist("the action that records a value", () => command("Refactor..."), action("Record this example"));
  await page.keyboard.press("Enter");
  await see("the recorded value", lineWith(0, "falloff(40) ~= 0.000625"));
  await command("Test: Run All Tests");
  await see("the mended example pass", row(/^tested\.slang.*Passed/));

  const view = page.frameLocator("iframe.webview").last().frameLocator("#active-frame");
  await goTo(4, 40);
  await command("Slang: Plot Function and Derivative");
  await view.getByLabel("starting at").selectOption("falloff(40) ~= 0.000625");
  await eventually("the plot around an example", async () => (await view.locator('[id="control to"]').inputValue()) === "80");

  await goTo(6, 30);
  await command("Slang: Preview Shader");
  await see("the picture", view.locator('canvas[width="512"]'));
  await view.locator("canvas").first().click({ modifiers: ["Shift"] });
  await see("the example of a pixel", lineWith(0, "// example: paint(float2(0."));
  await command("File: Save All");
  await command("View: Show Explorer");
  await command("View: Toggle Primary Side Bar Visibility");
}
