// The requests behind a preview, and what the extension and the preview's page send each other.

export interface Control {
  name: string;
  kind: "real" | "integer" | "toggle" | "colour" | "file";
  start: number[];
  range?: [number, number];
  url?: string;
}

/** What the page decides about a frame. */
export interface PreviewChoice {
  width: number;
  height: number;
  device: string;
  checks: boolean;
  time: number;
  frame: number;
  mouse: [number, number, number, number];
  keys: string[];
  values: Record<string, number[]>;
  derivative?: string;
  forward: boolean;
  step?: number;
}

export interface Drawn {
  name: string;
  /** Of each image, which a coarse frame makes smaller. */
  width: number;
  height: number;
  controls: Control[];
  differentiable: string[];
  moves: boolean;
  /** Frames share buffers and textures, so another size starts the program again. */
  hasState: boolean;
  isFirst: boolean;
  printed: string;
  slopes?: { mode: string; step: number; scale: number; differs: number; jumps: number };
}

/** Red, green, blue and alpha, as text. */
export interface PixelValues {
  value: string[];
  derivative?: string[];
  difference?: string[];
}

export interface Problem {
  isError: boolean;
  place: string;
  message: string;
  canDebug: boolean;
}

export interface Shown {
  /** Missing after an error. The page then keeps the picture that it has. */
  drawn?: Drawn;
  /** Base64 of three bytes for each pixel. */
  images: string[];
  choices: string[];
  problems: Problem[];
  /** The names of the chosen files. */
  files: Record<string, string>;
  /** No sharper frame follows. */
  isLast: boolean;
  milliseconds: number;
}

export type ToPage =
  | { kind: "frame"; shown: Shown }
  | { kind: "pixel"; x: number; y: number; values: PixelValues | null };

export type FromPage =
  | { kind: "draw"; choice: PreviewChoice; isPlaying: boolean; restarts: boolean }
  | { kind: "stop" }
  | { kind: "example"; choice: PreviewChoice; pixel: [number, number] }
  | { kind: "subject"; name: string }
  | { kind: "file"; name: string }
  | { kind: "problem"; index: number }
  | { kind: "debugProblem"; index: number }
  /** In the pixels of the whole size. */
  | { kind: "debugPixel"; x: number; y: number }
  | { kind: "pixel"; x: number; y: number };
