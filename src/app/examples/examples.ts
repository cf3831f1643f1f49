// The pipelines in the gallery. The page opens on the first.

import type { Workspace } from "../../driver/workspace.ts";
import { defined } from "../../ir/assert.ts";

export interface Example {
  /** What `#example/` links go by. */
  readonly name: string;
  readonly title: string;
  readonly about: string;
  readonly workspace: Workspace;
}

const SOURCES = import.meta.glob<string>("./*.{cpp,py}", {
  query: "?raw",
  import: "default",
  eager: true,
});

function example(file: string, title: string, about: string): Example {
  const language = file.endsWith(".py") ? "python" : "cpp";
  const source = defined(SOURCES[`./${file}`], file);
  return { name: file.replace(/\.\w+$/, ""), title, about, workspace: { language, source } };
}

export const EXAMPLES: readonly Example[] = [
  example("blur.cpp", "Blur in local memory", "Two passes in one kernel, with a barrier between."),
  example("smooth.py", "Two kernels", "A separable filter whose middle stays on the device."),
  example("gradient.cpp", "A CPU schedule to offload", "One click makes a kernel of its loop."),
  example("stretch.cpp", "Host table, device lookup", "Each side does the part that suits it."),
  example("program.cpp", "A whole program", "Counts primes in main(), and prints the answer."),
  example("mandelbrot.py", "Mandelbrot set", "A loop in each work-item, and no input at all."),
  example("life.py", "Game of Life", "Three generations fused into one launch."),
  example("median.py", "Median filter", "A sorting network, with a Tuple in local memory."),
  example("unsharp.cpp", "Unsharp mask", "A colour Generator, with parameters to play with."),
  example("transpose.cpp", "Transpose", "A local tile keeps both reads and writes in rows."),
  example("histogram.cpp", "Histogram with atomics", "Many work-items add to the same bins."),
  example("dot.cpp", "Dot product", "Partial sums on the device, by rfactor."),
  example("summed-area.cpp", "Summed-area table", "Two scans: one coalesces, and one does not."),
  example("product.cpp", "Matrix product in registers", "A 4×4 tile of sums for each work-item."),
  example("convolution.py", "Convolution layer", "A Python generator, vectorized over channels."),
  example("gravity.py", "N-body gravity", "All pairs, and much arithmetic for each byte."),
];
