// Slang's own extension beside ours. `vscode.mjs` passes in its helpers.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Only its name is like the real one. */
export function addUpstream(extensions) {
  const folder = join(extensions, "upstream");
  const manifest = { publisher: "shader-slang", name: "slang-language-extension", version: "0.0.0", main: "./main.js" };
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ ...manifest, engines: { vscode: "^1.91.0" }, activationEvents: [] }));
  writeFileSync(join(folder, "main.js"), "");
}

export async function testUpstream({ page, see, eventually }, extensions) {
  await page.locator(".explorer-folders-view").getByText("shapes.slang").dblclick();
  const notice = page.locator(".notification-toast", { hasText: "shader-slang" });
  await see("the notice of upstream's extension", notice);
  await notice.getByRole("button", { name: "Uninstall It" }).click();
  await eventually("it uninstalled", () => !readFileSync(join(extensions, "extensions.json"), "utf8").includes("shader-slang"));
}
