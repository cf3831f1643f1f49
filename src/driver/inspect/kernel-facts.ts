// What a kernel asks of a device, read from its text and its launches, so that an edit counts.

import { defined, nth } from "../../ir/assert.ts";
import type { KernelLaunch } from "../../opencl/device.ts";
import { checkLaunch } from "../../opencl/launch.ts";
import { reachableFunctions, statementsIn } from "../../opencl/traverse.ts";
import type { FunctionDefinition } from "../../opencl/tree.ts";
import { type Space, sizeOf } from "../../opencl/types.ts";
import { Simulator } from "../../simulator/simulator.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { smallVersionOf } from "../arbitrate.ts";
import { type Demands, type LimitWarning, limitWarnings } from "./device-limits.ts";
import type { Subject } from "./subject.ts";

export interface KernelFacts extends Demands {
  readonly kernel: string;
  /** The Func that it is named after. */
  readonly func?: string;
  readonly launches: number;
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
    .filter(({ type }) => space === "local" || type.kind === "array" || type.kind === "struct");
  return total(variables.map(({ type }) => sizeOf(type)));
}

function localArgumentBytes({ args }: KernelLaunch): number {
  return total(args.map((argument) => (argument.kind === "local" ? argument.bytes : 0)));
}

/** `launches` are all of one kernel, and there is at least one. */
function factsOf({ program, rebuilt }: Subject, launches: readonly KernelLaunch[]): KernelFacts {
  const { kernel: name, groups, groupSize } = nth(launches, 0);
  const kernel = defined(program.kernels.find((each) => each.name === name));
  const givenBytes = launches.map(localArgumentBytes).reduce((a, b) => Math.max(a, b));
  const demands = {
    groupSize,
    localBytes: declaredBytes(kernel, "local") + givenBytes,
    privateBytes: declaredBytes(kernel, "private"),
  };
  return {
    ...demands,
    kernel: name,
    func: rebuilt.module.kernels.find((each) => each.name === name)?.origin.func?.name,
    launches: launches.length,
    groups,
    warnings: limitWarnings(demands),
  };
}

/** In the order of the kernels' first launches. */
export function factsOfLaunches(
  subject: Subject,
  launches: readonly KernelLaunch[],
): KernelFacts[] {
  const names = new Set(launches.map(({ kernel }) => kernel));
  const launchesOf = (name: string): KernelLaunch[] =>
    launches.filter(({ kernel }) => kernel === name);
  return [...names].map((name) => factsOf(subject, launchesOf(name)));
}

/** Runs the host program alone, so it is quick however heavy the kernels are. */
export async function kernelFacts(subject: Subject): Promise<readonly KernelFacts[]> {
  const { rebuilt, program } = subject;
  const launches: KernelLaunch[] = [];
  class IdleDevice extends Simulator {
    override async launch(launch: KernelLaunch): Promise<void> {
      checkLaunch(program, launch);
      launches.push(launch);
    }
  }
  const problem = smallVersionOf(subject.problem, rebuilt);
  await runOnDevice(rebuilt.module, problem, new IdleDevice(program));
  return factsOfLaunches(subject, launches);
}
