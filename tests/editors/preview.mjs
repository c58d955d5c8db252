// Tries the live preview in VS Code, and takes its picture. `vscode.mjs` passes in its helpers.
import { copyFileSync, writeFileSync } from "node:fs";

const program = `import playground;
import rendering;
import printing;

[playground::FRAME_ID] uniform int frame;
[playground::URL("static/photo.jpg")] Texture2D<float4> photo;

[shader("compute")] [numthreads(8, 8, 1)] [playground::CALL::SIZE_OF("outputTexture")]
void show(uint2 id : SV_DispatchThreadID)
{
    if (all(id == 0)) print("frame %d\\n", frame);
    drawPixel(id, (int2 size) => photo[id / 2] * sqrt(400.0 - id.x) / 20);
}
`;

export async function testPreview({ page, editor, see, insist, command, goTo, clickLens, overtype, screenshot }) {
  const open = async (name) => {
    await command("View: Close All Editor Groups");
    // The list of Quick Open may lack a file that is new.
    await editor.show(name);
    await page.locator(".tab.active", { hasText: name }).waitFor();
  };
  const preview = page.frameLocator("iframe.webview").last().frameLocator("#active-frame");
  const settled = preview.locator("#status", { hasText: " ms" });
  const pixelShows = (what, text) =>
    insist(what, () => preview.locator("canvas").first().hover({ position: { x: 2, y: 2 } }), preview.locator("#pixel", { hasText: text }));

  copyFileSync(new URL("../../examples/ripples.slang", import.meta.url), "ripples.slang");
  writeFileSync("program.slang", program);
  await open("ripples.slang");
  await goTo(21, 5);
  await command("Slang: Preview Shader");
  await see("the sharp picture", preview.locator('canvas[width="512"]'));
  await screenshot("preview-picture");
  await preview.getByLabel("Derivative", { exact: true }).selectOption("radius");
  await see("the verdict on the derivative", preview.locator("#verdict", { hasText: "No pixel has a wrong derivative" }));
  await see("four sharp images", preview.locator('canvas[width="512"]').nth(3));
  await pixelShows("the slopes under the pointer", "differences");
  await screenshot("preview");
  await overtype(26, 12, 0, "7; ");
  await pixelShows("the picture follow an edit", "777");
  await overtype(26, 12, 1, "density");
  await preview.getByLabel("density", { exact: true }).fill("3");
  await preview.getByLabel("density", { exact: true }).press("Enter");
  await pixelShows("the picture follow a control", "333");
  await overtype(26, 12, 7, "nothing");
  await see("an error over the stale picture", preview.locator(".stale #problems .error", { hasText: "nothing" }));
  await screenshot("preview-stale");
  await command("File: Revert File");
  await settled.waitFor();

  await open("program.slang");
  await insist("a preview from a lens", () => clickLens("preview"), page.locator(".tab", { hasText: "Preview of show" }));
  await see("a playground program play", preview.locator("#printed", { hasText: "frame 3" }));
  await see("a file offered for its address", preview.locator("#controls", { hasText: "in place of static/photo.jpg" }));
  await screenshot("preview-playground");
  await preview.getByRole("button", { name: "Stop" }).click();
  await see("it stop", preview.locator("#status", { hasText: "Stopped" }));
  await command("View: Close All Editor Groups");
}
