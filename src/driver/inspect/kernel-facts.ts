// What a kernel asks of a device, read from its text and its launches, so that an edit counts.

import { defined, nth } from "../../ir/assert.ts";
import type { KernelLaunch } from "../../opencl/device.ts";
import { reachableFunctions, statementsIn } from "../../opencl/traverse.ts";
import type { FunctionDefinition, Program } from "../../opencl/tree.ts";
import { type Space, sizeOf } from "../../opencl/types.ts";
import { type Demands, type LimitWarning, limitWarnings } from "./device-limits.ts";

export interface KernelFacts extends Demands {
  /** Those of its first launch. */
  readonly groups: readonly number[];
  readonly warnings: readonly LimitWarning[];
}

function total(sizes: readonly number[]): number {
  return sizes.reduce((sum, size) => sum + size, 0);
}

/** Private scalars are left out: how many registers they take is up to the device's compiler. */
function declaredBytes(kernel: FunctionDefinition, space: Space): number {
  const variables = [...reachableFunctions(kernel)]
    .filter(({ isBuiltin }) => !isBuiltin)
    .flatMap(({ body }) => statementsIn(body))
    .flatMap((stmt) => (stmt.kind === "declare" ? [stmt.variable] : []))
    .filter((variable) => variable.space === space)
    .filter(({ type }) => space === "local" || type.kind === "array");
  return total(variables.map(({ type }) => sizeOf(type)));
}

function localArgumentBytes({ args }: KernelLaunch): number {
  return total(args.map((argument) => (argument.kind === "local" ? argument.bytes : 0)));
}

/** `launches` are all of one kernel, and there is at least one. */
export function kernelFacts(program: Program, launches: readonly KernelLaunch[]): KernelFacts {
  const { kernel: name, groups, groupSize } = nth(launches, 0);
  const kernel = defined(program.kernels.find((each) => each.name === name));
  const givenBytes = launches.map(localArgumentBytes).reduce((a, b) => Math.max(a, b));
  const demands = {
    groupSize,
    localBytes: declaredBytes(kernel, "local") + givenBytes,
    privateBytes: declaredBytes(kernel, "private"),
  };
  return { ...demands, groups, warnings: limitWarnings(demands) };
}
