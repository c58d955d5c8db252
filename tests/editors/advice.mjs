// What VS Code shows of gradient checks, fixes and completion. `vscode.mjs` passes in its helpers.
import assert from "node:assert";
import { writeFileSync } from "node:fs";

const rules = `[BackwardDerivative(squareBackward)]
float square(float x) { return x * x; }

void squareBackward(inout DifferentialPair<float> x, float d)
{
    x = diffPair(x.p, 3 * x.p * d);
}

RWStructuredBuffer<float> weights;
RWStructuredBuffer<float> weightGradients;

[BackwardDerivative(weightBackward)]
float weight(no_diff int index) { return weights[index]; }
void weightBackward(no_diff int index, float d) { weightGradients[index] -= d; }

[Differentiable]
float weighted(float x) { return x * weight(0); }

int plain(int n) { return n; }
`;

const slips = `[Differentiable] float loss(float x) { return x; }
[Diferentiable] float other(float x) { return x; }
void train(inout DifferentialPair<float> x) { bwd_diff(los)(x, 1); }
int unfinished()
{
    int value = 1
    return value;
}
`;

async function testChecks({ page, editor, eventually, see, command }) {
  const plot = page.frameLocator("iframe.webview").frameLocator("#active-frame");
  writeFileSync("rules.slang", rules);
  await editor.show("rules.slang");
  await editor.checkGradients("rules.slang", "square(");
  await eventually("the blamed rule selected", async () => (await editor.selection()).includes("squareBackward"));
  const failures = async () => (await editor.problems("rules.slang")).filter((message) => /\d\.\d/.test(message));
  await eventually("the failure in Problems, with its numbers", async () => (await failures()).length === 1);
  await command("Slang: Plot Function and Derivative");
  await see("the plot of the rule's function", plot.locator("h2", { hasText: /^square$/ }));
  await editor.replace("rules.slang", "3 * x.p", "2 * x.p");
  await eventually("the failure dropped by an edit", async () => (await failures()).length === 0);
  await editor.run("workbench.action.files.saveAll");
  await editor.run("workbench.action.closeAllEditors");

  await editor.show("rules.slang", "weighted");
  await command("Slang: Plot Function and Derivative");
  await see("the plot own up to unchecked buffers", plot.locator("#verdict", { hasText: /weightGradients.*not checked/ }));
  assert.doesNotMatch(await plot.locator("#verdict").textContent(), /agrees/);

  await editor.run("notifications.clearAll");
  await editor.checkGradients("rules.slang", "RWStructuredBuffer");
  await editor.run("notifications.showList");
  const messages = page.locator(".notifications-center .notification-list-item-message");
  await see("a refusal", messages);
  assert.equal(await messages.count(), 1);
  assert.doesNotMatch(await messages.innerText(), /Request .*failed/);
  await editor.run("notifications.clearAll");
  await editor.run("notifications.hideList");
  await editor.run("workbench.action.closeAllEditors");
}

async function testSuggestions({ editor, eventually }) {
  writeFileSync("slips.slang", slips);
  await editor.show("slips.slang");
  const offers = (what, place, pattern) =>
    eventually(what, async () => pattern.test((await editor.fixes("slips.slang", place))[0] ?? ""));
  await offers("the file's own function first", "bwd_diff(los", /loss/);
  await offers("a fix for an attribute", "[Diferentiable", /Differentiable/);
  await offers("a semicolon where it belongs", "int value = 1", /;/);

  writeFileSync("names.slang", "import ;\nstruct T { int _primal; int __pack_load() { return 0; } int load() { return 0; } }\nint f(T t) { return t.; }\n");
  assert.deepEqual(await editor.completions("names.slang", "return t."), ["load", "_primal", "__pack_load"]);
  assert((await editor.completions("names.slang", "import ")).includes("installed_kit"));
  console.log("ok: completion of an installed module, and of public members first");
  await editor.run("workbench.action.closeAllEditors");
}

export async function testAdvice(helpers) {
  await testChecks(helpers);
  await testSuggestions(helpers);
}
