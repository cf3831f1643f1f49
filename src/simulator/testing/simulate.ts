// Runs small kernels on the simulator. Each parameter's name says what it gets: `in` is 0, 1, 2 and
// so on, `out` is an output and `tmp` an intermediate, both uninitialised, and `n` is 4.

import { allocateElements, type Elements } from "../../ir/array.ts";
import { positionAt } from "../../ir/source.ts";
import type { DeviceMemory, KernelArgument } from "../../opencl/device.ts";
import { compileOrThrow } from "../../opencl/testing/run.ts";
import type { Variable } from "../../opencl/tree.ts";
import { Halted } from "../findings.ts";
import { Simulator, type SimulatorOptions } from "../simulator.ts";

export interface Options extends SimulatorOptions {
  readonly groups?: number;
  readonly size?: number;
  readonly length?: number;
}

/** The body is the whole of one kernel, whose line 1 is the body's. */
export function kernelOf(body: string, name = "k"): string {
  return `kernel void ${name}(global const int *in, global int *out, global int *tmp, int n) { int i = get_global_id(0), l = get_local_id(0); ${body} }`;
}

/** Launches every kernel of the text, in order. */
export async function simulate(text: string, options: Options = {}) {
  const { groups = 2, size = 4, length = groups * size } = options;
  const program = compileOrThrow(text);
  const simulator = new Simulator(program, options);
  const memories = new Map<string, DeviceMemory>();

  function argumentFor({ name, type }: Variable): KernelArgument {
    if (type.kind !== "pointer") {
      return { kind: "scalar", type: "i32", value: 4 };
    }
    if (type.space === "local") {
      return { kind: "local", bytes: 4 * size };
    }
    const scalar = type.target.kind === "number" ? type.target.scalar : "i32";
    const memory =
      memories.get(name) ?? simulator.allocate(scalar, length, { name, isOutput: name === "out" });
    if (!memories.has(name)) {
      const elements = allocateElements(scalar, length);
      for (let i = 0; i < length; i++) {
        elements[i] = scalar.match(/[iu]64/) ? BigInt(i) : i;
      }
      simulator.write(memory, elements, name !== "in");
    }
    memories.set(name, memory);
    return { kind: "memory", memory };
  }

  let out: Elements | undefined;
  try {
    for (const { name, parameters } of program.kernels) {
      const args = parameters.map(argumentFor);
      await simulator.launch({
        kernel: name,
        groups: [groups, 1, 1],
        groupSize: [size, 1, 1],
        args,
      });
    }
    out = await simulator.read(memories.get("out"));
  } catch (error) {
    if (!(error instanceof Halted)) {
      throw error;
    }
  }
  const { findings } = simulator;
  const found = findings.map(({ code, span }) => `${code} at ${text.slice(span.start, span.end)}`);
  const lineOf = ({ start }: { start: number }): number => positionAt(text, start).line;
  return { simulator, findings, found, lineOf, out: out && [...out] };
}
