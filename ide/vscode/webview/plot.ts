// The plot's page: its controls, two charts and a verdict. Names from the user's code are only ever set as text.
import type { FromPage, Plot, PlotChoice, ToPage } from "../src/plot/messages";
import { drawChart, shown } from "./chart";
import { part } from "./elements";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void; setState(state: unknown): void };
const extension = acquireVsCodeApi();
let current: { plot: Plot; choice: PlotChoice } | undefined;

function choose(change: Partial<PlotChoice>): void {
  if (!current) return;
  current.choice = { ...current.choice, ...change };
  extension.postMessage({ choice: current.choice });
}

function labelled(text: string, control: HTMLElement): HTMLElement {
  const label = document.createElement("label");
  control.id = `control ${text}`;
  label.append(text, control);
  return label;
}

function picker(text: string, names: string[], chosen: string, changed: (name: string) => void): HTMLElement {
  const select = document.createElement("select");
  for (const name of names) select.add(new Option(name, name, false, name === chosen));
  select.onchange = () => {
    changed(select.value);
  };
  return labelled(text, select);
}

function numberField(text: string, value: number, changed: (value: number) => void): HTMLElement {
  const input = Object.assign(document.createElement("input"), { type: "number", step: "any", value: String(value) });
  input.onchange = () => {
    if (Number.isFinite(input.valueAsNumber)) changed(input.valueAsNumber);
  };
  return labelled(text, input);
}

function drawControls(plot: Plot): void {
  const variable = plot.inputs.filter(({ hasDerivative }) => hasDerivative).map(({ name }) => name);
  const others = plot.inputs.filter(({ name, isElement }) => name !== plot.input && !isElement);
  const starts = [...plot.examples, "seeded values"];
  const start = picker("starting at", starts, starts[plot.example ?? plot.examples.length] ?? "", (text) => {
    choose({ example: starts.indexOf(text), from: undefined, to: undefined, held: {} });
  });
  const focused = document.hasFocus() ? document.activeElement?.id : undefined;
  part("controls").replaceChildren(
    picker("Plot", plot.outputs, plot.output, (output) => {
      choose({ output });
    }),
    picker("along", variable, plot.input, (input) => {
      choose({ input });
    }),
    ...(plot.examples.length > 0 ? [start] : []),
    numberField("from", plot.from, (from) => {
      choose({ from, to: current?.choice.to ?? plot.to });
    }),
    numberField("to", plot.to, (to) => {
      choose({ to, from: current?.choice.from ?? plot.from });
    }),
    ...others.map(({ name, value }) =>
      numberField(`${name} =`, value, (held) => {
        choose({ held: { ...current?.choice.held, [name]: held } });
      }),
    ),
  );
  if (focused) document.getElementById(focused)?.focus();
}

function verdictOf({ differences, samples, input, unchecked = [] }: Plot): string {
  if (differences.length === 0) return "No finite difference could be taken in this range.";
  const wrong = differences.filter(({ agrees }) => !agrees);
  const first = wrong[0];
  if (!first && unchecked.length > 0) {
    return (
      `The gradients that go to ${unchecked.join(", ")} are not checked here; use "check gradients". ` +
      `Along ${input} alone, none of ${differences.length} finite differences (dots) is off.`
    );
  }
  if (!first) return `The derivative agrees with all ${differences.length} finite differences (dots).`;
  const found = samples.find(({ x }) => x === first.x)?.derivative ?? null;
  return (
    `The derivative is off at ${wrong.length} of ${differences.length} finite differences (crosses). ` +
    `At ${input} = ${shown(first.x)} it is ${found === null ? "not finite" : shown(found)}, ` +
    `and the difference is ${shown(first.slope)}.`
  );
}

function drawCharts(): void {
  if (!current) return;
  const { plot } = current;
  const charts = part("charts");
  part("verdict").textContent = verdictOf(plot);
  charts.replaceChildren();
  const size = { width: Math.max(charts.clientWidth, 200), height: Math.max(charts.clientHeight / 2 - 28, 100) };
  const heading = (text: string): void => {
    charts.appendChild(document.createElement("h2")).textContent = text;
  };
  heading(plot.output === "the result" ? plot.function : `${plot.function}: ${plot.output}`);
  drawChart(charts, { kind: "value", curve: plot.samples.map(({ x, value }) => ({ x, y: value })), dots: [], ...size });
  heading(`Its ${plot.mode} derivative along ${plot.input}`);
  drawChart(charts, {
    kind: "derivative",
    curve: plot.samples.map(({ x, derivative }) => ({ x, y: derivative })),
    dots: plot.differences.map(({ x, slope, agrees }) => ({ x, y: slope, isWrong: !agrees })),
    ...size,
  });
}

window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  extension.setState(data.state);
  const error = "error" in data ? data.error : "";
  part("error").textContent = error;
  part("error").hidden = error === "";
  document.body.classList.toggle("stale", error !== "");
  if ("plot" in data) {
    current = data;
    drawControls(data.plot);
  }
  drawCharts();
});
window.addEventListener("resize", drawCharts);
extension.postMessage({});
