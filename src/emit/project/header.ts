// Writes the header that a C or C++ program includes to call the pipeline.

import { type Listing, Writer } from "../../ir/listing.ts";
import type { Module } from "../../ir/module.ts";
import { typeName } from "../../ir/type.ts";
import {
  type Argument,
  fullPrototype,
  type Interface,
  preparePrototype,
  simplePrototype,
} from "../host/interface.ts";
import { writeDoc } from "../syntax/doc.ts";
import { commentText, writeComment } from "../syntax/text.ts";

export function describeArgument(arg: Argument): string {
  if (arg.kind === "scalar") {
    return typeName(arg.variable.type);
  }
  const { type, dims } = arg.buffer;
  return `${dims.length}-D ${arg.isOutput ? "output" : "input"} of ${typeName(type)}`;
}

export function emitHeader(module: Module, api: Interface): Listing {
  const writer = new Writer();
  const lines = (...texts: readonly string[]): void => {
    for (const text of texts) {
      writer.line(undefined, text);
    }
  };
  const comment = (text: string): void => writeComment(writer, undefined, text);
  const guard = `OFFLOAD_PIPELINE_${api.name}_H`;
  const width = Math.max(...api.args.map((arg) => arg.identifier.length));

  lines(`// ${commentText(module.name)}, whose arguments are:`);
  lines(...api.args.map((arg) => `//   ${arg.identifier.padEnd(width)}  ${describeArgument(arg)}`));
  comment("Each function returns OFFLOAD_OK, or else offload_error(context) says what went wrong.");
  lines("", `#ifndef ${guard}`, `#define ${guard}`, "", '#include "runtime/offload.h"', "");
  lines("#ifdef __cplusplus", 'extern "C" {', "#endif", "");
  comment(
    "Takes host arrays and their sizes, and returns with the results in host memory. The arrays " +
      "have no gaps, mins of 0 and x varying fastest, except where the source constrains them.",
  );
  writeDoc(writer, undefined, simplePrototype(api), ";");
  lines("");
  comment(
    "Takes buffers with any mins and strides. Results come back to host memory too, except in a " +
      "buffer that has keep_on_device set; the call may then return before the device is done.",
  );
  writeDoc(writer, undefined, fullPrototype(api), ";");
  lines("");
  comment("Opens the device and builds the kernels now. Otherwise the first call does.");
  writeDoc(writer, undefined, preparePrototype(api), ";");
  lines("", "#ifdef __cplusplus", "}", "#endif", "", "#endif");
  return writer.listing;
}
