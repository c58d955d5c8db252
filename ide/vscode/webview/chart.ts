// Draws one curve, with dots on top, as SVG.

export interface Dot {
  x: number;
  y: number;
  isWrong: boolean;
}

export interface Chart {
  kind: "value" | "derivative";
  /** A null breaks the curve. */
  curve: { x: number; y: number | null }[];
  dots: Dot[];
  width: number;
  height: number;
}

const margin = { left: 52, right: 14, top: 8, bottom: 22 };

export function shown(number: number): string {
  const size = Math.abs(number);
  if (size !== 0 && (size >= 1e5 || size < 1e-3)) return number.toExponential(1);
  return String(Number(number.toPrecision(5)));
}

function add(parent: Element, name: string, attributes: Record<string, string | number>, text = ""): Element {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** Round numbers, about `count` of them. */
function ticks(low: number, high: number, count: number): number[] {
  const rough = (high - low) / count;
  const unit = 10 ** Math.floor(Math.log10(rough));
  const step = unit * ([1, 2, 5].find((factor) => factor * unit >= rough) ?? 10);
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, index) => (first + index) * step);
}

/** A pole would flatten the rest of the curve, so the range leaves out what is far beyond most values. */
function rangeOf(values: number[]): [number, number] {
  const sorted = [...values].sort((a, b) => a - b);
  const at = (share: number): number => sorted[Math.round(share * (sorted.length - 1))] ?? 0;
  const reach = 3 * (at(0.95) - at(0.05)) || Infinity;
  const low = Math.max(at(0), at(0.05) - reach);
  const high = Math.min(at(1), at(0.95) + reach);
  const pad = Math.max(0.08 * (high - low), 1e-3 * Math.abs(high)) || 1;
  return [low - pad, high + pad];
}

export function drawChart(parent: Element, { kind, curve, dots, width, height }: Chart): void {
  const svg = add(parent, "svg", { width, height, class: kind, role: "img", "aria-label": `The ${kind}` });
  const [left, right] = [curve[0]?.x ?? 0, curve.at(-1)?.x ?? 1];
  const [low, high] = rangeOf([...curve, ...dots].flatMap(({ y }) => y ?? []));
  const inner = { width: width - margin.left - margin.right, height: height - margin.top - margin.bottom };
  const across = (x: number): number => ((x - left) / (right - left)) * inner.width;
  const down = (y: number): number => Math.max(-1, Math.min(2, (high - y) / (high - low))) * inner.height;

  const axes = add(svg, "g", { transform: `translate(${margin.left} ${margin.top})` });
  for (const x of ticks(left, right, Math.max(2, inner.width / 80))) {
    add(axes, "line", { x1: across(x), x2: across(x), y1: 0, y2: inner.height, class: x === 0 ? "axis" : "grid" });
    add(axes, "text", { x: across(x), y: inner.height + 15, "text-anchor": "middle" }, shown(x));
  }
  for (const y of ticks(low, high, Math.max(3, inner.height / 40))) {
    add(axes, "line", { x1: 0, x2: inner.width, y1: down(y), y2: down(y), class: y === 0 ? "axis" : "grid" });
    add(axes, "text", { x: -6, y: down(y) + 4, "text-anchor": "end" }, shown(y));
  }

  // An inner `svg` clips what is in it.
  const area = add(svg, "svg", { x: margin.left, y: margin.top, ...inner });
  const steps = curve.map(({ x, y }, index) =>
    y === null ? "" : `${(curve[index - 1]?.y ?? null) === null ? "M" : "L"}${across(x)} ${down(y)}`,
  );
  add(area, "path", { d: steps.join(""), class: "curve" });
  for (const { x, y, isWrong } of dots) {
    // The two differ in shape too, for those who do not see the colours.
    const mark = isWrong
      ? add(area, "path", { d: `M${across(x) - 4} ${down(y) - 4}l8 8m0 -8l-8 8`, class: "wrong" })
      : add(area, "circle", { cx: across(x), cy: down(y), r: 3.5, class: "right" });
    add(mark, "title", {}, `${shown(y)} at ${shown(x)}`);
  }
}
