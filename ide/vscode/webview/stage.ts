// The preview's images, each with its caption.
import type { Drawn } from "../src/preview/messages";
import { shown } from "./chart";
import { make, part } from "./elements";

const captionHeight = 22;
const gap = 8;
let aspect = 1;

function captionsOf({ slopes }: Drawn, by: string): string[] {
  if (!slopes) return [""];
  return ["Picture", `Derivative by ${by}`, `Differences, step ${shown(slopes.step)}`, "Where they disagree"];
}

function paint(canvas: HTMLCanvasElement, { width, height }: Drawn, encoded: string): void {
  const bytes = atob(encoded);
  const image = new ImageData(width, height);
  const { data } = image;
  for (let from = 0, to = 0; from < bytes.length; from += 3, to += 4) {
    data[to] = bytes.charCodeAt(from);
    data[to + 1] = bytes.charCodeAt(from + 1);
    data[to + 2] = bytes.charCodeAt(from + 2);
    data[to + 3] = 255;
  }
  Object.assign(canvas, { width, height });
  canvas.getContext("2d")?.putImageData(image, 0, 0);
}

/** Picks the number of columns that makes the images largest. */
export function arrange(): void {
  const stage = part("stage");
  const count = stage.children.length;
  const widthWith = (columns: number): number => {
    const rows = Math.ceil(count / columns);
    const height = (stage.clientHeight - gap * (rows - 1)) / rows - (count > 1 ? captionHeight : 0);
    return Math.max(Math.floor(Math.min((stage.clientWidth - gap * (columns - 1)) / columns, height * aspect)), 32);
  };
  const columns = [1, 2, 4].filter((each) => each <= count).sort((a, b) => widthWith(b) - widthWith(a))[0] ?? 1;
  stage.style.gridTemplateColumns = `repeat(${columns}, ${widthWith(columns)}px)`;
  stage.style.setProperty("--aspect", String(aspect));
}

export function showImages(drawn: Drawn, images: string[], by: string, shape: number): void {
  const stage = part("stage");
  aspect = shape;
  stage.hidden = images.length === 0;
  if (stage.children.length !== images.length)
    stage.replaceChildren(...images.map(() => make("figure", {}, make("figcaption"), make("canvas"))));
  const captions = captionsOf(drawn, by);
  for (const [index, image] of images.entries()) {
    const [caption, canvas] = Array.from(stage.children[index]?.children ?? []);
    if (caption instanceof HTMLElement) caption.textContent = caption.title = captions[index] ?? "";
    if (canvas instanceof HTMLCanvasElement) paint(canvas, drawn, image);
  }
  arrange();
}

/** From 0 to 1 across the image under the pointer. */
export function placeOf({ target, offsetX, offsetY }: MouseEvent): [number, number] | undefined {
  return target instanceof HTMLCanvasElement ? [offsetX / target.clientWidth, offsetY / target.clientHeight] : undefined;
}
