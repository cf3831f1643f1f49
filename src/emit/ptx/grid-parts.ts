// CUDA allows 65,535 blocks in y and in z, so host.c launches a larger grid in parts. A kernel takes
// the index of its part's first block after its own parameters, for each of those axes that it reads.

import { nth } from "../../ir/assert.ts";
import type { Kernel } from "../../ir/module.ts";
import { usesOf } from "../syntax/uses.ts";

/** As in core_cuda_kernel.c. */
export const MOST_BLOCKS = 65535;

export const LIMITED_AXES: readonly number[] = [1, 2];

export function shiftedAxes({ body, groupIds }: Kernel): number[] {
  const { variables } = usesOf(body);
  return LIMITED_AXES.filter((d) => variables.has(nth(groupIds, d)));
}
