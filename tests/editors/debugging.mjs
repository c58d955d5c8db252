// Follows docs/debugging.md in VS Code, and takes its picture. `vscode.mjs` passes in its helpers.
import { writeFileSync } from "node:fs";

const loss = `// example: loss(float3(0.5, 0.25, 1), 2)
[Differentiable]
float loss(float3 albedo, float light)
{
    float3 lit = albedo * light;
    float3 error = lit - 0.25;
    float total = dot(error, error);
    return total / 2;
}
`;
const glow = `[shader("fragment")]
float4 glow(float2 uv : TEXCOORD) : SV_Target
{
    float d = 0.5 - length(uv - 0.5);
    float height = sqrt(d);
    return float4(height, height * uv, 1);
}
`;
const wrong = `[BackwardDerivative(squareBackward)]
float square(float x) { return x * x; }

void squareBackward(inout DifferentialPair<float> x, float d)
{
    x = diffPair(x.p, x.p * d);
}
`;
const racy = `RWStructuredBuffer<float> output;
groupshared float tile[8];
[shader("compute")] [numthreads(8, 1, 1)]
void reverse(uint id : SV_DispatchThreadID)
{
    tile[id] = id;
    output[id] = tile[7 - id];
}
`;

export async function testDebugging({ page, pane, editor, eventually, see, insist, command, goTo, clickLens, screenshot }) {
  const open = async (name, text) => {
    writeFileSync(name, text);
    await editor.run("workbench.action.closeAllEditors");
    await editor.show(name);
  };
  const frame = (name, line) =>
    page.locator(".debug-call-stack .stack-frame", { hasText: name }).filter({ hasText: new RegExp(`slang\\s*${line}:`) });
  const variable = (text) => page.locator(".debug-variables .expression", { hasText: text });
  const stop = async () => {
    await editor.run("workbench.action.debug.stop");
    await page.locator(".debug-toolbar").waitFor({ state: "hidden" });
  };

  await open("loss.slang", loss);
  await goTo(6, 5);
  await page.keyboard.press("F9");
  await insist("a session from a lens", () => clickLens("debug"), page.locator(".debug-toolbar:visible"));
  await editor.run("workbench.view.debug");
  await see("its first stop", frame("loss (forward sweep)", 5));
  await page.keyboard.press("F5");
  await see("the breakpoint in the forward sweep", frame("loss (forward sweep)", 6));
  await page.keyboard.press("F5");
  await see("the breakpoint in the backward sweep", frame("loss (backward sweep)", 6));
  await see("a gradient", variable(/error\.grad.*0\.75, 0\.25, 1\.75/));
  await editor.run("workbench.action.closePanel");
  await screenshot("debugger", { x: 48, y: 35, width: 900, height: 460 });
  await editor.run("workbench.action.debug.stepBack");
  await see("a step back", frame("loss (backward sweep)", 7));
  await see("the gradient as it was then", variable(/error\.grad.*0(\.0)?, 0(\.0)?, 0/));
  await variable(/^lit\s*[=:]/).click({ button: "right" });
  await page.getByRole("menuitem", { name: "Go to the Statement That Made This Value" }).hover();
  await page.keyboard.press("Enter");
  await see("the statement that made a value", frame("loss (forward sweep)", 5));
  await stop();

  await open("glow.slang", glow);
  await insist("a preview", () => clickLens("preview"), page.locator(".tab", { hasText: "Preview of glow" }));
  const preview = page.frameLocator("iframe.webview").last().frameLocator("#active-frame");
  await see("the preview offer its NaN", preview.locator("#problems").getByRole("button", { name: "Debug" }));
  await preview.locator("canvas").first().dblclick({ position: { x: 12, y: 6 } });
  await see("the line that made a NaN pixel", frame("glow", 5));
  await see("the negative number behind it", variable(/^d\s*[=:]\s*-0\.1/));
  await see("the reason", page.locator(".exception-widget", { hasText: "NaN" }));
  await screenshot("debugger-pixel");
  await stop();

  await open("wrong.slang", wrong);
  const lens = pane(0).locator(".codelens-decoration a", { hasText: "debug square(" });
  // The news of the new file on disk may come late, and clears what a check found.
  const checkAndClick = async () => {
    await editor.checkGradients("wrong.slang", "square(float");
    await lens.click({ timeout: 8000 }).catch(() => undefined);
  };
  await insist("a session from a failed check", checkAndClick, frame("square", 2));
  await page.keyboard.press("F10");
  await see("the wrong rule", frame("squareBackward (backward rule)", 6));
  await stop();

  await open("racy.slang", racy);
  await goTo(6, 5);
  await page.keyboard.press("F5");
  await see("F5 start with no launch.json", frame("reverse", 6));
  await stop();
  await command("Notifications: Clear All Notifications");
  await editor.runInTerminal(process.env.SLANGLENS, ["run", "racy.slang"]);
  await eventually("the launch in the terminal", async () => (await page.locator(".xterm-rows").allInnerTexts()).join().includes("launch:"));
  const link = async () => {
    const { x, y, height } = await page.locator(".xterm-rows > div", { hasText: "to debug L8106" }).boundingBox();
    await page.mouse.move(x + 30, y + height / 2, { steps: 3 });
    await page.locator(".xterm-screen.xterm-cursor-pointer, .workbench-hover").first().waitFor();
    await page.keyboard.down("Control");
    await page.mouse.click(x + 31, y + height / 2);
    await page.keyboard.up("Control");
  };
  await insist("a session from a race that run reported", link, page.locator(".exception-widget", { hasText: "a race" }));
  await see("the thread that raced", variable(/^id\s*[=:]\s*0/));
  await screenshot("debugger-race");
  await stop();
  await editor.run("workbench.action.terminal.killAll");
  await editor.run("workbench.debug.viewlet.action.removeAllBreakpoints");
  await editor.run("workbench.action.closePanel");
  await editor.run("workbench.action.closeSidebar");
  await editor.run("workbench.action.closeAllEditors");
}
