// Drives VS Code (code-server in Chromium) with the packaged extension. Arguments: the .vsix, Chromium's path, and a kind.
// The kind is `vscode` for a native server, `universal` for WebAssembly under Node, and `vscode-web` for it in the page.
import { execFileSync, spawn } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { testAdvice } from "./advice.mjs";
import { testCrashes } from "./crashes.mjs";
import { testDebugging } from "./debugging.mjs";
import { testEditing } from "./editing.mjs";
import { testExamples } from "./examples.mjs";
import { testFirstOpen } from "./first_open.mjs";
import { testGradients } from "./gradients.mjs";
import { testPreview } from "./preview.mjs";
import { testStaleness } from "./staleness.mjs";
import { testValues } from "./values.mjs";
import { addUpstream, testUpstream } from "./upstream.mjs";
import { isolated, testWebFiles, testWithoutIsolation } from "./web.mjs";

const { chromium } = createRequire(new URL("../../ide/vscode/", import.meta.url))("playwright-core");
const [vsix, executablePath, kind] = process.argv.slice(2);
const isWeb = kind === "vscode-web";
const data = join(homedir(), "data");
const options = ["--user-data-dir", data, "--extensions-dir", join(data, "extensions")];

const settings = {
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "editor.fontFamily": "DejaVu Sans Mono",
  "editor.fontSize": 13,
  "editor.quickSuggestions": { other: false },
  "editor.formatOnType": true,
  "terminal.integrated.gpuAcceleration": "off",
  "telemetry.telemetryLevel": "off",
  "files.autoSave": "off",
  "extensions.autoCheckUpdates": false,
  "remote.extensionKind": isWeb ? { "slanglens.slanglens": ["web"] } : {},
};

async function startEditor() {
  mkdirSync(join(data, "User"), { recursive: true });
  writeFileSync(join(data, "User/settings.json"), JSON.stringify(settings));
  cpSync(new URL("probe", import.meta.url), join(data, "extensions/probe"), { recursive: true });
  if (!isWeb) addUpstream(join(data, "extensions"));
  const packages = join(homedir(), "python/lib/python3.12/site-packages/kit");
  mkdirSync(packages, { recursive: true });
  writeFileSync(join(packages, "installed_kit.slang"), "");
  const env = { ...process.env, EXTENSIONS_GALLERY: "{}", VIRTUAL_ENV: join(homedir(), "python") };
  execFileSync("code-server", [...options, "--install-extension", vsix], { env });
  const offline = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
  const server = spawn("code-server", [...options, ...offline, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "inherit"],
  });
  process.on("exit", () => process.kill(-server.pid));
  for await (const line of createInterface(server.stdout)) {
    const url = /listening on (http\S+)/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error("code-server did not start");
}

for (const signal of ["SIGTERM", "SIGINT"]) process.on(signal, () => process.exit(1));
const url = await startEditor();
const browser = await chromium.launch({
  executablePath,
  args: ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-quic"],
});
const page = await browser.newPage({ viewport: { width: 1440, height: 760 } });
page.setDefaultTimeout(90_000);

const pane = (index) => page.locator(".editor-group-container").nth(index);
// The editor draws each space as a no-break one, which `\s` matches.
const textPattern = (text) => new RegExp(text.replace(/[^\w\s]/g, "\\$&").replaceAll(" ", "\\s"));
const lineWith = (index, text) =>
  pane(index)
    .locator(".view-line", { hasText: textPattern(text) })
    .first();

async function see(what, locator, timeout) {
  await locator.first().waitFor({ timeout });
  console.log(`ok: ${what}`);
}

// VS Code may drop a hover, a menu or a click on a lens when it redraws at that moment, so this asks again.
async function insist(what, action, locator) {
  for (let timeout = 10_000; ; timeout *= 2) {
    await action();
    try {
      return await see(what, locator, timeout);
    } catch (error) {
      if (timeout > 60_000) throw error;
      await page.keyboard.press("Escape");
    }
  }
}

async function pick(text, row = text) {
  await page.locator(".quick-input-widget input").fill(text);
  await page
    .locator(".quick-input-list .label-name")
    .getByText(row, { exact: typeof row === "string" })
    .first()
    .click();
}

async function command(title) {
  await page.keyboard.press("F1");
  await pick(`>${title}`, title);
}

async function goTo(line, column) {
  await page.keyboard.press("Control+1");
  await page.keyboard.press("Control+g");
  await pick(`:${line}:${column}`, new RegExp(`line ${line}\\b`, "i"));
  await page.locator(".statusbar", { hasText: new RegExp(`Ln ${line}, Col ${column}(?!\\d)`) }).waitFor();
}

async function hoverShows(what, line, column, text) {
  await goTo(line, column);
  await insist(what, () => command("Show or Focus Hover"), page.locator(".monaco-hover:visible", { hasText: text }));
}

const clickLens = (title) => pane(0).locator(".codelens-decoration a", { hasText: title }).last().click();

async function overtype(line, column, length, text) {
  await goTo(line, column);
  for (let count = 0; count < length; count++) await page.keyboard.press("Shift+ArrowRight");
  await page.keyboard.insertText(text);
}

async function until(what, condition, pause) {
  for (const deadline = Date.now() + 90_000; !(await condition()); await sleep(pause)) {
    if (Date.now() > deadline) throw new Error(`never came: ${what}`);
  }
}

async function eventually(what, condition) {
  await until(what, condition, 200);
  console.log(`ok: ${what}`);
}

async function askProbe(name, ...args) {
  const [draft, question, answer] = ["draft question", "question", "answer"].map((file) => join(homedir(), file));
  writeFileSync(draft, JSON.stringify({ name, args }));
  renameSync(draft, question);
  await until(`the probe's answer to ${name}`, () => existsSync(answer), 20);
  const { value, error } = JSON.parse(readFileSync(answer, "utf8"));
  rmSync(answer);
  if (error) throw new Error(error);
  return value;
}

async function reload() {
  const loaded = page.waitForEvent("load");
  await command("Developer: Reload Window");
  await loaded;
  await page.locator(".statusbar").waitFor();
}

// Its methods are those of probe/actions.cjs.
const editor = new Proxy({ reload }, { get: (own, name) => own[name] ?? ((...args) => askProbe(name, ...args)) });

async function screenshot(name, clip) {
  if (process.env.SLANGLENS_SCREENSHOTS)
    await page.screenshot({ animations: "disabled", clip, path: join(process.env.SLANGLENS_SCREENSHOTS, `${name}.png`) });
}

async function testViews() {
  await page.locator(".explorer-folders-view").getByText("lobe.slang").dblclick();
  await see("a code lens", page.locator(".codelens-decoration a"));
  await command("View: Toggle Primary Side Bar Visibility");

  await goTo(16, 25);
  await page.keyboard.press("F12");
  await see("the jump to the primal", page.locator(".tab.active", { hasText: "shaping.slang" }));
  await command("View: Close Editor");

  await hoverShows("a derivative in the hover", 8, 8, "inout DifferentialPair<float> roughness");
  await page.keyboard.press("Escape");

  await command("Slang: Show Live View");
  await pick("HLSL");
  await see("the view", lineWith(1, "3.14159"));
  await overtype(13, 18, 7, "2.71875");
  await see("the view follow an edit", lineWith(1, "2.71875"));
  const lit = pane(1).locator(".view-overlays [class*=TextEditorDecorationType]");
  await see("the matching line lit", lit);

  await overtype(11, 24, 5, "alpah");
  await see("the diagnostic", pane(0).locator(".squiggly-error"));
  await page.waitForFunction(
    (group) =>
      [...group.querySelectorAll(".view-line span")].some((span) =>
        span.ownerDocument.defaultView.getComputedStyle(span, "::before").content.includes("Stale"),
      ),
    await pane(1).elementHandle(),
  );
  await see("the stale view keep its text", lineWith(1, "2.71875"));
  await screenshot("stale");
  await overtype(11, 24, 5, "alpha");
  await overtype(13, 18, 7, "3.14159");

  await page.keyboard.press("Control+2");
  await command("Slang: Change View, Entry Point or Function");
  await pick("Backward derivative");
  await see("the backward derivative", lineWith(1, "inout DifferentialPair<float> roughness"));
  await goTo(12, 11);
  await lit.first().waitFor();
  await screenshot("live-view");

  await page.keyboard.press("Control+2");
  await command("Slang: Compare Views");
  await pick("Its text as it is now");
  await pane(1).locator(".monaco-diff-editor").waitFor();
  await overtype(13, 18, 7, "2.71875");
  await see("the edit in a comparison", pane(1).locator(".char-insert"));
  await screenshot("compare");

  await page.keyboard.press("Control+1");
  await insist("a view from a lens", () => clickLens("SPIR-V"), lineWith(1, "OpCapability"));
  await screenshot("spirv");
}

try {
  const query = `?folder=${encodeURIComponent(process.cwd())}`;
  await page.goto((isWeb ? await isolated(url) : url) + query);
  if (isWeb) {
    await testWebFiles({ page, editor, eventually, see, command });
  } else {
    await testUpstream({ page, see, eventually }, join(data, "extensions"));
    await testEditing({ page, pane, lineWith, see, insist, pick, command, goTo, screenshot });
  }
  await testViews();
  await testGradients({ page, pane, editor, see, insist, command, goTo, hoverShows, clickLens, overtype });
  // The two that a browser skips run tasks and read the environment.
  if (isWeb) {
    await editor.run("workbench.action.files.saveAll");
  } else {
    await testStaleness({ page, editor, eventually, see, pick, command });
    await testAdvice({ page, editor, eventually, see, command });
  }
  await testPreview({ page, editor, see, insist, command, goTo, clickLens, overtype, screenshot });
  if (!isWeb) await testDebugging({ page, pane, editor, eventually, see, insist, command, goTo, clickLens, screenshot });
  await testExamples({ page, editor, lineWith, see, eventually, insist, command, goTo, screenshot });
  await testFirstOpen({ page, editor, eventually, see, command });
  await testValues({ page, pane, lineWith, editor, see, insist, command, hoverShows, overtype, screenshot });
  if (kind === "vscode") await testCrashes({ page, editor, eventually, see });
  if (isWeb) await testWithoutIsolation({ page, see }, url + query);
} catch (error) {
  console.error(error);
  await screenshot("failure");
  process.exitCode = 1;
}
await browser.close();
process.exit();
