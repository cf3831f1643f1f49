// Checks that what the host passes to a kernel fits the kernel's signature.

import { nth, unreachable } from "../ir/assert.ts";
import { refuse } from "../ir/diagnostic.ts";
import { bytesOf, isFloat, type ScalarType } from "../ir/type.ts";
import type { KernelArgument, KernelLaunch } from "./device.ts";
import type { FunctionDefinition, Program } from "./tree.ts";
import { describeType, numberType, quoteType, sameType, type Type } from "./types.ts";

/** Gives the kernel to launch, or throws a DiagnosticError. */
export function checkLaunch(program: Program, launch: KernelLaunch): FunctionDefinition {
  const kernel = program.kernels.find(({ name }) => name === launch.kernel);
  if (kernel === undefined) {
    const message = `The host launches '${launch.kernel}', but there is no such kernel.`;
    refuse("missing-kernel", program.kernels[0]?.span ?? program.span, message);
  }
  const { name, parameters, requiredGroupSize, span } = kernel;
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
  return kernel;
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
        holds(type.target, argument.memory.type)
      );
    case "local":
      return type.kind === "pointer" && type.space === "local";
    case "scalar":
      return sameType(type, hostType(argument.type));
    default:
      return unreachable(argument);
  }
}

function describeArgument(argument: KernelArgument): string {
  switch (argument.kind) {
    case "memory":
      return `__global ${describeType(hostType(argument.memory.type))} *`;
    case "local":
      return "__local void *";
    case "scalar":
      return describeType(hostType(argument.type));
    default:
      return unreachable(argument);
  }
}
