// Tries inline values in VS Code, and takes their picture. `vscode.mjs` passes in its helpers.
import { rmSync, writeFileSync } from "node:fs";

const program = `[Differentiable]
float absorb(float density, no_diff float length)
{
    return exp(-density * length);
}

// example: fog(float3(1, 0.5, 0.25), 0.4)
[Differentiable]
float3 fog(float3 light, float density)
{
    if (density <= 0)
        return light;
    float clear = 1;
    [MaxIters(8)]
    for (int step = 0; step < 8; step++)
    {
        let thinner = density / (1 + step);
        clear *= absorb(thinner, 0.5);
    }
    let haze = 0.2 * (1 - clear);
    return light * clear + haze;
}
`;

export async function testValues({ page, pane, lineWith, editor, see, insist, command, hoverShows, overtype, screenshot }) {
  writeFileSync("fog.slang", program);
  await command("View: Close All Editor Groups");
  await editor.show("fog.slang");
  await see("a value and its gradient", lineWith(0, "haze = 0.08387 ∇ 3"));
  await see("the range over a loop's trips", lineWith(0, "thinner = 0.05 .. 0.4"));
  await see("the call that the example made", lineWith(0, "call 1 of 8"));
  await see("a branch that is not taken", pane(0).locator(".squiggly-inline-unnecessary"));
  await screenshot("inline-values");
  await overtype(7, 39, 3, "0.8");
  await see("values follow an edit", lineWith(0, "thinner = 0.1 .. 0.8"));
  // The hint is drawn anew as it becomes a link, so the click goes to its place.
  const clickHint = async (text) => {
    const box = await pane(0).locator(".view-line span span", { hasText: text }).last().boundingBox();
    if (!box) return;
    await page.keyboard.down("Control");
    await page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 });
    await page.mouse.click(box.x + box.width / 2, box.y + box.height / 2, { delay: 200 });
    await page.keyboard.up("Control");
  };
  await insist("a question from a click on a hint", () => clickHint(/8\strips/), page.locator(".quick-input-widget", { hasText: "Which trip" }));
  await page.keyboard.type("4");
  await page.keyboard.press("Enter");
  await see("the chosen trip", lineWith(0, "thinner = 0.2 ∇"));
  await see("its call", lineWith(0, "call 4 of 8"));
  await hoverShows("the whole value in a hover", 17, 14, "gradient = -0.1");
  await page.keyboard.press("Escape");
  await command("File: Revert File");
  await command("View: Close All Editor Groups");
  rmSync("fog.slang");
}
