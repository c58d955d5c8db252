// Nothing that VS Code shows as current is outdated: Problems, views, plots and the task. `vscode.mjs` passes in its helpers.
import assert from "node:assert";
import { rmSync, writeFileSync } from "node:fs";

const differentiable = (name, body, type = "float") => `[Differentiable]\n${type} ${name}(${type} x)\n{\n    return ${body};\n}\n`;
const first = differentiable("first", "x * 1.25");
const second = differentiable("second", "curve(x) * GAIN");
const third = differentiable("third", "x * 3.25");
const kernel = `RWStructuredBuffer<float> result;\n[numthreads(1, 1, 1)]\nvoid run()\n{\n    result[0] = 7.25;\n}\n`;
const curve = (body) => `[Differentiable]\npublic float curve(float x)\n{\n    return ${body};\n}\n`;
const settings = (gain) =>
  JSON.stringify({
    "slang.predefinedMacros": [`GAIN=${gain}`],
    "slanglens.profile": "shadow",
    "slanglens.profiles": {
      shadow: { "slang.predefinedMacros": ["SHADOW_PASSES=2"] },
      loud: { "slang.predefinedMacros": ["SHADOW_PASSES=2", "GAIN=99.5"] },
    },
  });

async function testProblems({ editor, eventually }) {
  const hasProblem = (name) => async () => (await editor.problems(name)).length > 0;
  const isClean = (name) => async () => (await editor.problems(name)).length === 0;
  writeFileSync("draft.slang", "int fine;\n");
  await editor.show("draft.slang");
  await editor.replace("draft.slang", "fine", "wrong = missing");
  await eventually("an unsaved error", hasProblem("draft.slang"));
  await editor.run("workbench.action.revertAndCloseActiveEditor");
  await eventually("a discarded error dropped", isClean("draft.slang"));

  writeFileSync("broken.slang", "int wrong = missing;\n");
  await editor.show("broken.slang");
  await eventually("a saved error", hasProblem("broken.slang"));
  await editor.move("broken.slang", "moved.slang");
  await eventually("the error under the new name", hasProblem("moved.slang"));
  await eventually("the error dropped under the old name", isClean("broken.slang"));
  rmSync("moved.slang");
  await editor.run("workbench.action.closeActiveEditor");
  await eventually("a removed file's error dropped", isClean("moved.slang"));
}

async function testTask({ page, editor, eventually, see, pick }) {
  const choose = async (current, wanted) => {
    await page.locator(".statusbar-item", { hasText: current }).click();
    await pick(wanted);
    await page.locator(".statusbar-item", { hasText: wanted }).waitFor();
  };
  writeFileSync("local.slang", "int count = FROM_THE_EDITOR;\n");
  await editor.configure("slang.predefinedMacros", ["FROM_THE_EDITOR=1"]);
  await editor.show("passes.slang");
  await choose("shadow", "Default");
  await eventually("no profile, over the file's own", async () => (await editor.problems("passes.slang")).length === 1);
  assert.equal(await editor.runTask(), 1);
  await choose("Default", "loud");
  assert.equal(await editor.runTask(), 0);
  await see("the task name its profile", page.locator(".xterm-rows", { hasText: /Profile:\sloud/ }));
  await choose("loud", "shadow");
  await editor.run("workbench.action.closePanel");
  await editor.run("workbench.action.closeAllEditors");
  return choose;
}

async function testViews({ page, editor, eventually, see, command }, choose) {
  const shows = (what, title, text) =>
    eventually(what, async () => (await editor.views())[title]?.includes(text) && (await notice()) === "");
  const notice = () =>
    page.evaluate(() =>
      [...globalThis.document.querySelectorAll(".view-line span")]
        .map((span) => globalThis.getComputedStyle(span, "::before").content)
        .filter((content) => content.includes("Stale"))
        .join(),
    );
  const isStale = (what, text) => eventually(what, async () => (await notice()).includes(text));
  const plot = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  const plotted = (text) => plot.locator("body:not(.stale) #charts", { hasText: text });

  writeFileSync("curve.slang", curve("sin(x)"));
  writeFileSync("model.slang", `import curve;\n${first}${second}${third}${kernel}`);
  await editor.show("model.slang");
  await editor.openView("model.slang", "second");
  await shows("a view", "second · HLSL", "11.5");

  await editor.replace("model.slang", second, "");
  await isStale("the view of a deleted function", "'second' is no longer in model.slang");
  assert.doesNotMatch((await editor.views())["second · HLSL"], /3\.25/);
  await editor.replace("model.slang", third, third + second.replace("GAIN", "GAIN + 2.75"));
  await shows("the function, written again lower down", "second · HLSL", "2.75");
  await editor.run("workbench.action.files.saveAll");
  writeFileSync("model.slang", `import curve;\n${second.replace("GAIN", "GAIN + 4.75")}${third}${first}${kernel}`);
  await shows("the function, moved by a checkout", "second · HLSL", "4.75");

  await editor.show("model.slang", "curve(x)");
  await command("Slang: Plot Function and Derivative");
  await see("a plot", plot.locator("#verdict", { hasText: "agrees" }));
  await editor.arrange();
  const follows = async (what, change, text) => {
    const before = await plot.locator("#charts").textContent();
    await change();
    await shows(`the view follow ${what}`, "second · HLSL", text);
    await eventually(`the plot follow ${what}`, async () => (await plot.locator("#charts").textContent()) !== before);
  };
  await follows("the settings file", () => writeFileSync("slangdconfig.json", settings(44.5)), "44.5");
  await editor.show("model.slang");
  await follows("the profile", () => choose("shadow", "loud"), "99.5");
  await follows("a closed import", () => writeFileSync("curve.slang", curve("exp(x)")), "exp(");
  writeFileSync("curve.slang", curve("nothing"));
  await isStale("the notice name the import", "curve.slang:4");
  await see("the plot go stale", plot.locator("#error", { hasText: "curve.slang" }));
  await follows("a repair", () => writeFileSync("curve.slang", curve("cos(x)")), "cos(");
  await see("the plot recover", plotted("second"));

  await editor.rename("model.slang", "second", "renamed");
  await shows("the view follow a rename", "renamed · HLSL", "renamed");
  await see("the plot follow it", plotted("renamed"));
  await editor.run("workbench.action.files.saveAll");
  await editor.move("model.slang", "net.slang");
  await editor.replace("net.slang", "4.75", "5.75");
  await shows("the view follow the file", "renamed · HLSL", "5.75");
  await editor.run("workbench.action.files.saveAll");

  // The plot keeps its file's new name when it is next drawn, after a pause, and nothing in it shows that name.
  await new Promise((resolve) => setTimeout(resolve, 3000));
  await editor.reload();
  await shows("the view after a reload", "renamed · HLSL", "99.5");
  await see("the plot after a reload", plotted("renamed"));
  await editor.run("workbench.action.closeAllEditors");

  await editor.show("net.slang");
  await editor.openView("net.slang", "run()", { entry: "run" });
  await editor.rename("net.slang", "run()", "launch");
  await shows("the view follow its entry point", "launch · HLSL", "launch");
  await editor.show("net.slang");
  await editor.replace("net.slang", first, first + differentiable("first", "x * 8.25", "float2"));
  await editor.openView("net.slang", "first(float x");
  await editor.openView("net.slang", "first(float2 x");
  await shows("a view of one overload", "first(float) · HLSL", "1.25");
  await shows("a view of the other", "first(float2) · HLSL", "8.25");
  await editor.run("workbench.action.files.saveAll");
  await editor.run("workbench.action.closeAllEditors");

  await editor.openView(await editor.showUntitled(third), "third");
  await shows("a view of an untitled source", "third · HLSL", "3.25");
  await editor.run("workbench.action.focusFirstEditorGroup");
  await editor.run("workbench.action.revertAndCloseActiveEditor");
  await isStale("the view of a closed one", "its source was closed");
  assert.deepEqual(await editor.untitled(), []);
  await editor.run("workbench.action.closeAllEditors");
}

export async function testStaleness(helpers) {
  const { editor } = helpers;
  await editor.run("workbench.action.files.saveAll");
  await editor.run("workbench.action.closeAllEditors");
  await editor.configure("slanglens.workspaceDiagnostics", true);
  // An earlier part leaves an error in this one.
  rmSync("fit.slang", { force: true });
  writeFileSync("slangdconfig.json", settings(11.5));
  await testProblems(helpers);
  await testViews(helpers, await testTask(helpers));
}
