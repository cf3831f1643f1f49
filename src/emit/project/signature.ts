// Writes signature.c, which tells the command-line program in runtime/tools about this pipeline.

import { type Listing, Writer } from "../../ir/listing.ts";
import type { Module } from "../../ir/module.ts";
import { isFloat, isSigned, type ScalarType } from "../../ir/type.ts";
import {
  type Argument,
  type Interface,
  type NamedBuffer,
  type ScalarArgument,
  sourceName,
  typeConstant,
} from "../host/interface.ts";
import { LayoutWriter } from "../host/layout.ts";
import { spellConstant, spellType } from "../syntax/dialect.ts";
import { callDoc, commas, writeDoc } from "../syntax/doc.ts";
import { Printer } from "../syntax/printer.ts";
import { stringLiteral } from "../syntax/text.ts";

/** The member of the `scalar` union that holds a value of the type. */
function memberFor(type: ScalarType): string {
  if (type === "bool" || isFloat(type)) {
    return type === "bool" ? "as_bool" : "as_float";
  }
  return isSigned(type) ? "as_signed" : "as_unsigned";
}

function scalarFields({ variable: { type }, value }: ScalarArgument): string[] {
  const fields = [".kind = SCALAR_INPUT", `.type = ${typeConstant(type)}`];
  if (value !== undefined) {
    const literal = spellConstant("c", type, value);
    fields.push(".has_value = true", `.value.${memberFor(type)} = ${literal}`);
  }
  return fields;
}

function bufferFields({ buffer, isOutput, constraints, hostAlignment }: NamedBuffer): string[] {
  const fields = [
    `.kind = ${isOutput ? "BUFFER_OUTPUT" : "BUFFER_INPUT"}`,
    `.type = ${typeConstant(buffer.type)}`,
    `.dimensions = ${buffer.dims.length}`,
  ];
  if (hostAlignment !== undefined) {
    fields.push(`.alignment = ${hostAlignment}`);
  }
  const estimates = constraints.map((constraint) => constraint.estimate?.extent);
  if (isOutput && estimates.length > 0 && !estimates.includes(undefined)) {
    fields.push(".has_estimate = true", `.extents = {${estimates.join(", ")}}`);
  }
  return fields;
}

function writeTable(writer: Writer, args: readonly Argument[]): void {
  writer.line(undefined, `const int pipeline_argument_count = ${args.length};`);
  writer.line(undefined, "argument pipeline_arguments[] = {");
  for (const arg of args) {
    const fields = [
      `.name = ${stringLiteral(sourceName(arg))}`,
      `.identifier = ${stringLiteral(arg.identifier)}`,
      ...(arg.kind === "scalar" ? scalarFields(arg) : bufferFields(arg)),
    ];
    writeDoc(writer, undefined, "    {", commas(fields), "},");
  }
  writer.line(undefined, "};");
}

function writeFunctions(writer: Writer, printer: Printer, api: Interface): void {
  const slot = (arg: Argument): string => `pipeline_arguments[${api.args.indexOf(arg)}]`;
  const values = api.args.map((arg) => {
    if (arg.kind === "buffer") {
      return `&${slot(arg)}.buffer`;
    }
    const { type } = arg.variable;
    const value = `(${spellType("c", type)})${slot(arg)}.value.${memberFor(type)}`;
    printer.bind(arg.variable, value);
    return value;
  });
  const layout = new LayoutWriter(printer, writer, api.buffers, (named) => `${slot(named)}.buffer`);
  writer.block(undefined, "void pipeline_constrain_extents(void)", () => {
    for (const named of api.buffers.filter((each) => each.isOutput)) {
      layout.extents(named);
    }
  });
  writer.blank();
  writer.block(undefined, "void pipeline_lay_out(void)", () => {
    for (const named of api.buffers) {
      layout.minsAndStrides(named);
    }
  });
  writer.blank();
  writer.block(undefined, "offload_status pipeline_call(offload_context *context)", () =>
    writeDoc(writer, undefined, callDoc(`return ${api.name}`, ["context", ...values]), ";"),
  );
}

export function emitSignature({ choices }: Module, api: Interface): Listing {
  const printer = new Printer("c");
  const functions = new Writer();
  writeFunctions(functions, printer, api);

  const top = new Writer();
  top.line(undefined, `// Describes ${api.name} to the command-line program in runtime/tools.`);
  top.blank();
  top.line(undefined, `#include "${api.name}.h"`);
  top.line(undefined, '#include "runtime/tools/pipeline.h"');
  top.blank();
  top.line(undefined, `const char pipeline_name[] = ${stringLiteral(api.name)};`);
  top.line(undefined, `const bool pipeline_is_hybrid = ${choices.gpuRatio !== undefined};`);
  top.line(undefined, `const bool pipeline_has_variants = ${choices.usesLocal !== undefined};`);
  writeTable(top, api.args);
  printer.helpers.write(top);
  top.blank();
  return [...top.listing, ...functions.listing];
}
