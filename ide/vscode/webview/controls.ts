// The sliders, colour pickers and file buttons of a preview.
import type { Control } from "../src/preview/messages";
import { make } from "./elements";

export interface ControlEvents {
  changed(name: string, values: number[]): void;
  chooseFile(name: string): void;
}

const rounded = (value: number): string => String(Number(value.toPrecision(6)));

/** With no range from the source, it reaches past the value, and grows when a number is typed. */
function rangeAround(control: Control, value: number): [number, number] {
  if (control.range) return control.range;
  const least = control.kind === "integer" ? 16 : 1;
  const reach = Math.abs(value) <= least ? least : 2 ** Math.ceil(Math.log2(Math.abs(value)) + 1);
  return [value < 0 ? -reach : 0, reach];
}

function slider(control: Control, label: string, value: number, changed: (value: number) => void): HTMLElement[] {
  const step = control.kind === "integer" ? "1" : "any";
  const range = make("input", { type: "range", step, ariaLabel: `${label} slider` });
  const field = make("input", { type: "number", step, ariaLabel: label, value: rounded(value) });
  const place = (at: number): void => {
    [range.min, range.max] = rangeAround(control, at).map(String) as [string, string];
    range.value = String(at);
  };
  place(value);
  range.oninput = () => {
    field.value = rounded(Number(range.valueAsNumber.toPrecision(control.kind === "integer" ? 10 : 3)));
    changed(field.valueAsNumber);
  };
  field.onchange = () => {
    if (!Number.isFinite(field.valueAsNumber)) return;
    if (control.kind === "integer") field.valueAsNumber = Math.round(field.valueAsNumber);
    place(field.valueAsNumber);
    changed(field.valueAsNumber);
  };
  return [range, field];
}

function colourPicker(name: string, values: number[], changed: () => void): HTMLElement[] {
  const level = (value: number): string => Math.round(Math.min(Math.max(value, 0), 1) * 255).toString(16).padStart(2, "0");
  const picker = make("input", { type: "color", ariaLabel: name, value: `#${values.slice(0, 3).map(level).join("")}` });
  picker.oninput = () => {
    for (const index of [0, 1, 2]) values[index] = parseInt(picker.value.slice(1 + 2 * index, 3 + 2 * index), 16) / 255;
    changed();
  };
  return [picker];
}

function row(label: string, parts: HTMLElement[]): HTMLElement[] {
  return [make("span", { className: "name", title: label }, label), make("span", { className: "setting" }, ...parts)];
}

/** Each row is a name and a setting, for a grid of two columns. */
export function rowsOf(control: Control, chosen: number[] | undefined, file: string | undefined, events: ControlEvents): HTMLElement[] {
  const { name, kind, start } = control;
  if (kind === "file") {
    const button = make("button", { ariaLabel: `Choose a file for ${name}` }, file ?? "Choose a file…");
    button.onclick = () => {
      events.chooseFile(name);
    };
    const note = control.url && !file ? `in place of ${control.url}` : "";
    return row(name, [button, make("span", { className: "note", title: note }, note)]);
  }
  const values = [...(chosen?.length === start.length ? chosen : start)];
  const changed = (): void => {
    events.changed(name, values);
  };
  const rows = kind === "colour" ? row(name, colourPicker(name, values, changed)) : [];
  for (const [index, value] of values.entries()) {
    if (kind === "colour" && index < 3) continue;
    const label = values.length === 1 ? name : values.length <= 4 ? `${name}.${"xyzw".charAt(index)}` : `${name}[${index}]`;
    const set = (next: number): void => {
      values[index] = next;
      changed();
    };
    const box = make("input", { type: "checkbox", ariaLabel: label, checked: value !== 0 });
    box.onchange = () => {
      set(Number(box.checked));
    };
    rows.push(...row(label, kind === "toggle" ? [box] : slider(control, label, value, set)));
  }
  return rows;
}
