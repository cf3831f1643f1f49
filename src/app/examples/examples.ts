// The pipelines in the menu. The page opens on the first.

import type { Workspace } from "../../driver/workspace.ts";
import blur from "./blur.cpp?raw";
import gradient from "./gradient.cpp?raw";
import histogram from "./histogram.cpp?raw";
import product from "./product.cpp?raw";
import smooth from "./smooth.py?raw";
import stretch from "./stretch.cpp?raw";

export interface Example {
  readonly title: string;
  readonly workspace: Workspace;
}

export const EXAMPLES: readonly Example[] = [
  { title: "Blur in local memory", workspace: { language: "cpp", source: blur } },
  { title: "A CPU schedule to offload", workspace: { language: "cpp", source: gradient } },
  { title: "Host table, device lookup", workspace: { language: "cpp", source: stretch } },
  { title: "Histogram with atomics", workspace: { language: "cpp", source: histogram } },
  { title: "Matrix product in registers", workspace: { language: "cpp", source: product } },
  { title: "Two kernels, in Python", workspace: { language: "python", source: smooth } },
];
