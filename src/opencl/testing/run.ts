// Runs a kernel on any device.

import type { Elements } from "../../ir/array.ts";
import { formatDiagnostic } from "../../ir/diagnostic.ts";
import type { Scalar, ScalarType } from "../../ir/type.ts";
import { compileKernels } from "../compile.ts";
import type { ImageDims, KernelArgument, KernelLaunch } from "../device.ts";
import type { Program } from "../tree.ts";
import type { Runner } from "./pocl.ts";

export interface Data {
  readonly kind: "data";
  readonly type: ScalarType;
  readonly elements: Elements;
  /** Set for a dense image. */
  readonly dims?: ImageDims;
}

/** A launch whose memory is given by its contents. */
export interface Job extends Omit<KernelLaunch, "args"> {
  readonly args: readonly (KernelArgument | Data)[];
}

export function compileOrThrow(text: string): Program {
  const { program, diagnostics } = compileKernels(text);
  if (program === undefined) {
    const files = [{ name: "kernels.cl", text }];
    throw new Error(diagnostics.map((each) => formatDiagnostic(each, files)).join("\n"));
  }
  return program;
}

/** Gives what each buffer holds afterwards. */
export async function runJob(device: Runner, job: Job): Promise<Elements[]> {
  const args = job.args.map((argument): KernelArgument => {
    if (argument.kind !== "data") {
      return argument;
    }
    const memory = device.allocate(argument.type, argument.elements.length);
    device.write(memory, argument.elements);
    const { dims } = argument;
    return dims ? { kind: "image", memory, dims } : { kind: "memory", memory };
  });
  await device.launch({ ...job, args });
  return Promise.all(args.flatMap((arg) => ("memory" in arg ? device.read(arg.memory) : [])));
}

/** The sign of a zero is left open: fmin and fmax may give either, and WGSL may lose it. */
function isSame(a: Scalar, b: Scalar): boolean {
  return a === b || Object.is(a, b);
}

export function firstDifferences(actual: readonly Elements[], expected: readonly Elements[]) {
  return expected.flatMap((elements, buffer) => {
    const index = [...elements].findIndex((value, i) => !isSame(value, actual[buffer][i]));
    return index < 0
      ? []
      : [{ buffer, index, expected: elements[index], actual: actual[buffer][index] }];
  });
}
