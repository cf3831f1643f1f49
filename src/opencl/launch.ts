// Checks that what the host passes to a kernel fits the kernel's signature.

import { nth, unreachable } from "../ir/assert.ts";
import { refuse } from "../ir/diagnostic.ts";
import { bytesOf, isFloat, type ScalarType } from "../ir/type.ts";
import type { KernelArgument, KernelLaunch, PlainArgument } from "./device.ts";
import { declaredParameters, takeImageApart } from "./image.ts";
import type { FunctionDefinition, Program } from "./tree.ts";
import {
  describeType,
  imageRankOf,
  numberType,
  quoteType,
  SAMPLER,
  sameType,
  type Type,
} from "./types.ts";

export interface CheckedLaunch extends KernelLaunch<PlainArgument> {
  /** It has one parameter for each argument. */
  readonly definition: FunctionDefinition;
}

/** Throws a DiagnosticError unless the launch fits. */
export function checkLaunch(program: Program, launch: KernelLaunch): CheckedLaunch {
  const kernel = program.kernels.find(({ name }) => name === launch.kernel);
  if (kernel === undefined) {
    const message = `The host launches '${launch.kernel}', but there is no such kernel.`;
    refuse("missing-kernel", program.kernels[0]?.span ?? program.span, message);
  }
  const { name, requiredGroupSize, span } = kernel;
  const parameters = declaredParameters(kernel);
  if (parameters.length !== launch.args.length) {
    const passed = `${launch.args.length} (${launch.args.map(describeArgument).join(", ")})`;
    const message = `'${name}' takes ${parameters.length} arguments, but the host passes ${passed}.`;
    refuse("signature-mismatch", span, message);
  }
  for (const [index, parameter] of parameters.entries()) {
    const argument = nth(launch.args, index);
    if (!fits(argument, parameter.type)) {
      const types = `${quoteType(parameter.type)}, but the host passes '${describeArgument(argument)}'`;
      refuse("signature-mismatch", parameter.span, `'${parameter.name}' has the type ${types}.`);
    }
  }
  if (requiredGroupSize?.some((size, dimension) => size !== launch.groupSize[dimension])) {
    const sizes = `${requiredGroupSize.join("x")}, but the host uses ${launch.groupSize.join("x")}`;
    refuse("group-size-mismatch", span, `'${name}' requires work-groups of ${sizes}.`);
  }
  const args = launch.args.flatMap((arg) => (arg.kind === "image" ? takeImageApart(arg) : [arg]));
  return { ...launch, args, definition: kernel };
}

function hostType(scalar: ScalarType): Type {
  return numberType(scalar === "bool" ? "u8" : scalar);
}

/** A kernel may take floats as `float4`, `void` or structs, but not as another kind of number. */
function holds(target: Type, scalar: ScalarType): boolean {
  return (
    target.kind !== "number" ||
    (bytesOf(target.scalar) === bytesOf(scalar) && isFloat(target.scalar) === isFloat(scalar))
  );
}

function fits(argument: KernelArgument, type: Type): boolean {
  switch (argument.kind) {
    case "memory":
      return (
        type.kind === "pointer" &&
        type.space !== "local" &&
        type.imageRank === undefined &&
        holds(type.target, argument.memory.type)
      );
    case "image":
      return imageRankOf(type) === argument.dims.length;
    case "local":
      return type.kind === "pointer" && type.space === "local";
    case "scalar":
      return type !== SAMPLER && sameType(type, hostType(argument.type));
    default:
      return unreachable(argument);
  }
}

function describeArgument(argument: KernelArgument): string {
  switch (argument.kind) {
    case "memory":
      return `__global ${describeType(hostType(argument.memory.type))} *`;
    case "image":
      return `image${argument.dims.length}d_t`;
    case "local":
      return "__local void *";
    case "scalar":
      return describeType(hostType(argument.type));
    default:
      return unreachable(argument);
  }
}
