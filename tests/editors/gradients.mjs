// Follows docs/wrong-gradient.md in VS Code, and takes its pictures. `vscode.mjs` passes in its helpers.
import { writeFileSync } from "node:fs";
import { join } from "node:path";

const source = `struct Sample { float value; float weight; }

[Differentiable]
float shade(float albedo, no_diff float light)
{
    float lit = albedo * light;
    Sample s = { lit, 0.5 };
    return s.value * s.weight;
}

[BackwardDerivative(squashBackward)]
float squash(float x, float knee)
{
    return x / (knee + abs(x));
}

void squashBackward(inout DifferentialPair<float> x,
    inout DifferentialPair<float> knee, float d)
{
    float sum = knee.p + x.p;
    x = diffPair(x.p, d * knee.p / (sum * sum));
    knee = diffPair(knee.p, -d * x.p / (sum * sum));
}
`;

export async function testGradients({ page, pane, editor, see, insist, command, goTo, hoverShows, clickLens, overtype }) {
  const picture = async (name, clip) => {
    const folder = process.env.SLANGLENS_SCREENSHOTS;
    if (folder) await page.screenshot({ animations: "disabled", clip, path: join(folder, `${name}.png`) });
  };
  writeFileSync("fit.slang", source);
  await command("View: Join All Editor Groups");
  await editor.show("fit.slang");
  await see("the lost derivative", pane(0).locator(".squiggly-warning"));
  await hoverShows("its path", 7, 16, "it passes through 'lit'");
  await picture("lost-derivative", { x: 48, y: 113, width: 640, height: 144 });
  await page.keyboard.press("Escape");

  const verdict = page.locator(".notification-toast", { hasText: "1 failed" });
  await insist("the verdict of a gradient check", () => clickLens("check gradients"), verdict);
  await command("Notifications: Clear All Notifications");

  await goTo(14, 5);
  await command("Slang: Plot Function and Derivative");
  const plot = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  await see("the wrong half of the plot", plot.locator("#verdict", { hasText: "is off at" }));
  await picture("plot", { x: 48, y: 35, width: 1392, height: 700 });
  await overtype(20, 26, 3, "abs(x.p)");
  await see("the plot follow the fix", plot.locator("#verdict", { hasText: "agrees with all" }));
  await plot.getByLabel("along").selectOption("knee");
  await see("another parameter", plot.locator("h2", { hasText: "along knee" }));
  await overtype(20, 26, 3, "bas");
  await see("an error over the stale plot", plot.locator("#error", { hasText: "bas" }));
  await picture("plot-stale");
}
