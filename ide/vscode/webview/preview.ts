// The preview's page: its tools, its clock, and what the pointer and the keys tell the shader.
import type { Drawn, FromPage, PixelValues, PreviewChoice, Shown, ToPage } from "../src/preview/messages";
import { shown as rounded } from "./chart";
import { rowsOf } from "./controls";
import { make, part } from "./elements";
import { arrange, placeOf, showImages } from "./stage";

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };
const extension = acquireVsCodeApi();

const mostPrinted = 20_000;
const choice: PreviewChoice = {
  width: 512, height: 512, device: "cpu", checks: true, time: 0, frame: 0, mouse: [0, 0, 0, 0], keys: [], values: {}, forward: false,
};
let drawn: Drawn | undefined;
let isPlaying = true;
let isStopped = false;
let lastTick = performance.now();
let pointer: [number, number] | undefined;
/** What each part of the page was last made from, since making it again would take a slider out of the hand. */
const sources = new Map<HTMLElement, string>();

function draw(restarts = false): void {
  isStopped = false;
  extension.postMessage({ kind: "draw", choice, isPlaying, restarts });
  showTools();
}

function fill(element: HTMLElement, source: unknown, children: () => (Node | string)[]): void {
  const text = JSON.stringify(source);
  if (sources.get(element) !== text) element.replaceChildren(...children());
  sources.set(element, text);
}

function button(onclick: () => void, text = ""): HTMLButtonElement {
  return make("button", { onclick }, text);
}

function picker(ariaLabel: string, changed: (value: string) => void, options: [string, string][] = []): HTMLSelectElement {
  const select = make("select", { ariaLabel, title: ariaLabel }, ...options.map(([text, value]) => new Option(text, value)));
  select.onchange = () => {
    changed(select.value);
  };
  return select;
}

function change(changes: Partial<PreviewChoice>): void {
  Object.assign(choice, changes);
  draw();
}

const play = button(() => {
  isPlaying = isStopped || !isPlaying;
  lastTick = performance.now();
  draw();
});
const stop = button(() => {
  isStopped = true;
  extension.postMessage({ kind: "stop" });
  showTools();
}, "Stop");
const restart = button(() => {
  Object.assign(choice, { time: 0, frame: 0 });
  lastTick = performance.now();
  draw(true);
}, "Restart");
const clock = make("input", { type: "number", step: "0.1", ariaLabel: "Time", title: "Time, in seconds" });
clock.onchange = () => {
  isPlaying = false;
  change({ time: clock.valueAsNumber || 0 });
};
const subjects = picker("What to draw", (name) => {
  extension.postMessage({ kind: "subject", name });
});
const sizes = picker(
  "Size",
  (size) => {
    const [width, height] = size.split("×").map(Number);
    change({ width, height });
  },
  ["512×512", "128×128", "256×256", "1024×1024", "640×360", "1280×720", "1920×1080"].map((size) => [size, size]),
);
const devices = picker(
  "Device",
  (device) => {
    change({ device: device === "vulkan" ? device : "cpu", checks: device === "checked" });
  },
  [["CPU", "checked"], ["CPU, no checks", "unchecked"], ["Vulkan", "vulkan"]],
);
const derivatives = picker("Derivative", (derivative) => {
  change({ derivative });
});
const modes = picker(
  "Mode",
  (mode) => {
    change({ forward: mode === "forward" });
  },
  [["backward", "backward"], ["forward", "forward"]],
);
const step = make("input", { type: "number", step: "any", min: "0", placeholder: "step", ariaLabel: "Step of the differences" });
step.onchange = () => {
  change({ step: step.valueAsNumber || undefined });
};
const status = make("span", { id: "status", className: "note" }, "Drawing…");
part("tools").append(play, stop, restart, clock, subjects, sizes, devices, derivatives, modes, step, status);

function showTools(): void {
  const moves = drawn?.moves ?? false;
  play.textContent = isStopped ? "Run" : isPlaying ? "Pause" : "Play";
  play.hidden = !moves && !isStopped;
  stop.hidden = isStopped;
  restart.hidden = !moves && !drawn?.hasState;
  clock.hidden = !moves;
  if (document.activeElement !== clock) clock.value = choice.time.toFixed(1);
  subjects.hidden = subjects.options.length < 2;
  derivatives.hidden = !drawn?.differentiable.length;
  modes.hidden = step.hidden = !drawn?.slopes;
  if (isStopped) status.textContent = "Stopped";
}

function verdictOf({ slopes, width, height }: Drawn): (Node | string)[] {
  if (!slopes) return [];
  const key = (className: string, text: string): HTMLElement => make("span", { className: `key ${className}` }, text);
  const { differs, jumps, scale } = slopes;
  return [
    key("rises", `+${rounded(scale)}`),
    key("falls", `−${rounded(scale)}`),
    differs > 0 ? key("differs", `The derivative is wrong at ${differs} of ${width * height} pixels.`) : key("agrees", "No pixel has a wrong derivative."),
    ...(jumps > 0 ? [key("jumps", `Jumps that no derivative sees: ${jumps}`)] : []),
  ];
}

function showDrawn(next: Drawn, { images, files }: Shown): void {
  drawn = next;
  subjects.value = next.name;
  // A function with no backward derivative gets its forward one.
  modes.value = next.slopes?.mode ?? modes.value;
  fill(derivatives, next.differentiable, () => [
    new Option("No derivative", ""),
    ...next.differentiable.map((name) => new Option(`Derivative by ${name}`, name, false, name === choice.derivative)),
  ]);
  const events = {
    changed: (name: string, values: number[]): void => {
      change({ values: { ...choice.values, [name]: values } });
    },
    chooseFile: (name: string): void => {
      extension.postMessage({ kind: "file", name });
    },
  };
  const own = <T>(record: Record<string, T>, name: string): T | undefined => (Object.hasOwn(record, name) ? record[name] : undefined);
  fill(part("controls"), [next.controls, files], () =>
    next.controls.flatMap((control) => rowsOf(control, own(choice.values, control.name), own(files, control.name), events)),
  );
  const printed = part("printed");
  const earlier = next.isFirst || !next.hasState ? "" : printed.textContent;
  printed.textContent = (earlier + next.printed).slice(-mostPrinted);
  printed.hidden = printed.textContent === "";
  part("verdict").replaceChildren(...verdictOf(next));
  showImages(next, images, choice.derivative ?? "", choice.width / choice.height);
}

function showFrame(shown: Shown): void {
  if (isStopped) return;
  const { choices, problems, isLast } = shown;
  if (choices.length > 0) fill(subjects, choices, () => choices.map((name) => new Option(name, name)));
  fill(part("problems"), problems, () =>
    problems.map(({ isError, place, message, canDebug }, index) => {
      const link = button(() => {
        extension.postMessage({ kind: "problem", index });
      }, place);
      const debug = button(() => {
        extension.postMessage({ kind: "debugProblem", index });
      }, "Debug");
      const parts = [...(place ? [link, " "] : []), message, ...(canDebug ? [" ", debug] : [])];
      return make("li", { className: isError ? "error" : "warning" }, ...parts);
    }),
  );
  document.body.classList.toggle("stale", !shown.drawn);
  status.textContent = !shown.drawn ? "" : isLast ? `${Math.round(shown.milliseconds)} ms` : "Sharpening…";
  if (shown.drawn) showDrawn(shown.drawn, shown);
  showTools();
  if (isLast) askForPixel();
  if (isLast && isPlaying && shown.drawn?.moves) requestAnimationFrame(tick);
  else lastTick = Number.NaN;
}

function tick(): void {
  if (!isPlaying || isStopped) return;
  const now = performance.now();
  choice.time += Math.min((now - lastTick) / 1000 || 0, 1);
  lastTick = now;
  choice.frame++;
  draw();
  // A click lasts one frame.
  choice.mouse[3] = Math.abs(choice.mouse[3]);
}

function within(fraction: number, size: number): number {
  return Math.min(Math.max(Math.floor(fraction * size), 0), size - 1);
}

function askForPixel(): void {
  if (!pointer || !drawn) return;
  extension.postMessage({ kind: "pixel", x: within(pointer[0], drawn.width), y: within(pointer[1], drawn.height) });
}

function showPixel(x: number, y: number, values: PixelValues | null): void {
  const line = (label: string, channels: string[] | undefined): (Node | string)[] =>
    channels ? [make("span", { className: "note" }, label), ...channels.map((text) => make("span", { className: /n/.test(text) ? "error" : "" }, text))] : [];
  const scale = drawn ? choice.width / drawn.width : 1;
  const place = `${Math.floor(x * scale)}, ${Math.floor(y * scale)}`;
  const lines = values && pointer ? [line(place, values.value), line("derivative", values.derivative), line("differences", values.difference)] : [];
  part("pixel").replaceChildren(...lines.flat());
}

function moveMouse(event: PointerEvent): void {
  pointer = placeOf(event);
  if (!pointer) part("pixel").replaceChildren();
  askForPixel();
  const [, , pressX, pressY] = choice.mouse;
  if (!pointer || (event.buttons & 1) === 0) {
    choice.mouse = [choice.mouse[0], choice.mouse[1], Math.abs(pressX), Math.abs(pressY)];
    return;
  }
  const [x, y] = [Math.floor(pointer[0] * choice.width), Math.floor(pointer[1] * choice.height)];
  choice.mouse = event.type === "pointerdown" ? [x, y, -Math.max(x, 1), -Math.max(y, 1)] : [x, y, pressX, pressY];
}

const stage = part("stage");
stage.onpointerdown = stage.onpointermove = stage.onpointerup = stage.onpointerleave = moveMouse;
stage.title = "Double-click a pixel to debug it, or Shift+click to make it an example";
stage.ondblclick = (event) => {
  const place = placeOf(event);
  if (!place) return;
  isPlaying = false;
  showTools();
  extension.postMessage({ kind: "debugPixel", x: within(place[0], choice.width), y: within(place[1], choice.height) });
};
stage.onclick = (event) => {
  const place = event.shiftKey ? placeOf(event) : undefined;
  if (place) extension.postMessage({ kind: "example", choice, pixel: [within(place[0], choice.width), within(place[1], choice.height)] });
};
stage.onkeydown = stage.onkeyup = ({ type, code, key }) => {
  choice.keys = [...choice.keys.filter((each) => each !== code && each !== key), ...(type === "keydown" ? [code, key] : [])];
};
stage.onblur = () => {
  choice.keys = [];
};
new ResizeObserver(arrange).observe(stage);
window.addEventListener("message", ({ data }: MessageEvent<ToPage>) => {
  if (data.kind === "frame") showFrame(data.shown);
  else showPixel(data.x, data.y, data.values);
});
draw();
