// The request `slanglens/plot`, and what the extension and the plot's page send each other.

export interface PlotChoice {
  input?: string;
  output?: string;
  from?: number;
  to?: number;
  /** Past the last, the inputs are seeded. */
  example?: number;
  /** The values of the other inputs, where the user has changed them. */
  held: Record<string, number>;
}

export interface Plot {
  function: string;
  mode: "backward" | "forward";
  inputs: { name: string; value: number; hasDerivative: boolean; isElement?: boolean }[];
  outputs: string[];
  input: string;
  output: string;
  from: number;
  to: number;
  examples: string[];
  example?: number;
  samples: { x: number; value: number | null; derivative: number | null }[];
  differences: { x: number; slope: number; agrees: boolean }[];
  /** The buffers that get gradients, which the differences say nothing about. */
  unchecked?: string[];
}

/** With an error the page keeps the plot that it has. It stores `state`, which comes back after a reload. */
export type ToPage = ({ plot: Plot; choice: PlotChoice } | { error: string }) & { state: unknown };
/** The page asks with no choice when it has just loaded. */
export interface FromPage {
  choice?: PlotChoice;
}
