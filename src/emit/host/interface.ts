// The names and prototypes of a pipeline's C interface, on which the header, host.c and the
// command-line program all agree.

import { defined } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Module } from "../../ir/module.ts";
import type { BufferArgument, Input, ScalarInput } from "../../ir/pipeline.ts";
import { type ScalarType, typeName } from "../../ir/type.ts";
import { spellType } from "../syntax/dialect.ts";
import { callDoc, commas, concat, type Doc } from "../syntax/doc.ts";
import { Namer } from "../syntax/namer.ts";

/** As OFFLOAD_MAX_DIMENSIONS in the runtime. */
const MAX_DIMENSIONS = 16;

/** Identifiers that host.c spells out wherever it likes. */
const FIXED_NAMES = ["context", "program", "run", "buffers"];

export interface ScalarArgument extends ScalarInput {
  readonly identifier: string;
}

export interface NamedBuffer extends BufferArgument {
  readonly isOutput: boolean;
  readonly identifier: string;
  /** The variable that holds its offload_buffer. */
  readonly descriptor: string;
  /** The simple entry point's parameters. */
  readonly pointer: string;
  readonly extents: readonly string[];
}

export type Argument = ScalarArgument | NamedBuffer;

export interface Interface {
  /** The full entry point, which also names the header. */
  readonly name: string;
  readonly simpleName: string;
  readonly prepareName: string;
  /** Inputs, then outputs. */
  readonly args: readonly Argument[];
  readonly buffers: readonly NamedBuffer[];
}

export function sourceName(arg: Input): string {
  return arg.kind === "scalar" ? arg.variable.name : arg.buffer.name;
}

export function typeConstant(type: ScalarType): string {
  return `OFFLOAD_${typeName(type).toUpperCase()}`;
}

/** A scope in which the fixed names and the arguments' are taken. */
export function argumentScope({ name, simpleName, args, buffers }: Interface): Namer {
  const namer = new Namer();
  namer.reserve(...FIXED_NAMES, name, simpleName, ...args.map((arg) => arg.identifier));
  namer.reserve(...buffers.map((buffer) => buffer.descriptor));
  return namer;
}

function checkDimensions({ buffer, span }: BufferArgument): void {
  const count = buffer.dims.length;
  if (count > MAX_DIMENSIONS) {
    const limit = `a generated program takes buffers of at most ${MAX_DIMENSIONS}`;
    refuse("too-many-dimensions", span, `${buffer.name} has ${count} dimensions, but ${limit}.`);
  }
}

function entryNames(module: Module): Pick<Interface, "name" | "simpleName" | "prepareName"> {
  const fileScope = new Namer();
  fileScope.reserve(...FIXED_NAMES);
  const name = fileScope.declareGlobal(module.name, "pipeline");
  return {
    name,
    simpleName: fileScope.declareGlobal(`${name}_simple`),
    prepareName: fileScope.declareGlobal(`${name}_prepare`),
  };
}

/** Opens a file of kernels. By its first words the runtime refuses another pipeline's file. */
export function kernelsHeading(module: Module): string {
  const about =
    module.kernels.length > 0
      ? "the kernels that host.c launches. An edit needs no rebuild."
      : "its schedule puts nothing on the device, so there are no kernels.";
  return `${entryNames(module).name}: ${about}`;
}

export function interfaceOf(module: Module): Interface {
  const names = entryNames(module);
  const { name } = names;

  // An output often has the pipeline's name. Only the simple entry point must not hide that.
  const namer = new Namer();
  namer.reserve(...FIXED_NAMES);
  const all = [...module.inputs, ...module.outputs];
  const identifiers = namer.declareAll(all, sourceName);
  namer.reserve(name);
  const args = all.map((arg, index): Argument => {
    const own = defined(identifiers.get(arg));
    const isHiding = own === name;
    if (arg.kind === "scalar") {
      return { ...arg, identifier: isHiding ? namer.declare(`${own}_value`) : own };
    }
    checkDimensions(arg);
    return {
      ...arg,
      isOutput: index >= module.inputs.length,
      identifier: own,
      descriptor: namer.declare(`${own}_buffer`),
      pointer: isHiding ? namer.declare(`${own}_data`) : own,
      extents: arg.buffer.dims.map((dim) => namer.declare(dim.extent.name, own)),
    };
  });
  return { ...names, args, buffers: args.filter((arg) => arg.kind === "buffer") };
}

function scalarParameter(arg: ScalarArgument): string {
  return `${spellType("c", arg.variable.type)} ${arg.identifier}`;
}

/** `nameOf` names a buffer's parameter. */
export function fullParameters(
  args: readonly Argument[],
  nameOf: (buffer: NamedBuffer) => string,
): string[] {
  return args.map((arg) =>
    arg.kind === "scalar" ? scalarParameter(arg) : `offload_buffer *${nameOf(arg)}`,
  );
}

export const CONTEXT_PARAMETER = "offload_context *context";

export function fullPrototype({ name, args }: Interface): Doc {
  const parameters = fullParameters(args, (buffer) => buffer.identifier);
  return callDoc(`offload_status ${name}`, [CONTEXT_PARAMETER, ...parameters]);
}

export function simplePrototype({ simpleName, args }: Interface): Doc {
  const groups = args.map((arg) => {
    if (arg.kind === "scalar") {
      return scalarParameter(arg);
    }
    const type = `${arg.isOutput ? "" : "const "}${spellType("c", arg.buffer.type)}`;
    return commas([`${type} *${arg.pointer}`, ...arg.extents.map((extent) => `int ${extent}`)]);
  });
  return callDoc(`offload_status ${simpleName}`, [CONTEXT_PARAMETER, ...groups]);
}

export function preparePrototype({ prepareName }: Interface): Doc {
  return callDoc(`offload_status ${prepareName}`, [CONTEXT_PARAMETER]);
}

/** An array of int32_t, as an argument. */
export function intList(items: readonly Doc[]): Doc {
  return items.length > 0 ? concat("(int32_t[]){", commas(items), "}") : "NULL";
}
