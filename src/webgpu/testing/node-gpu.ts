// WebGPU in Node, through Dawn. vitest.config.ts points it at a software adapter.

import { create } from "webgpu";
import { WebGpu } from "../webgpu.ts";

/** Node aborts if this is ever collected. */
export const NODE_GPU: GPU = create([]);

export function nodeWebGpu(): WebGpu {
  return new WebGpu(NODE_GPU);
}
