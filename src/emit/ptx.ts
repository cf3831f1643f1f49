// Writes kernels.ptx, straight from the Module. Kernels keep its names and order of parameters.

import { type Listing, Writer } from "../ir/listing.ts";
import type { Module } from "../ir/module.ts";
import { kernelsHeading } from "./host/interface.ts";
import { BodyWriter } from "./ptx/body-writer.ts";
import { FileScope } from "./ptx/file-scope.ts";
import { writeFunction } from "./ptx/function.ts";
import { writeKernel } from "./ptx/kernel.ts";
import { Routine, writeAsciiComment } from "./ptx/routine.ts";

/** The oldest that add doubles atomically. A driver compiles them for any later GPU. */
const DIRECTIVES = [".version 6.0", ".target sm_60", ".address_size 64"];

const LEGEND =
  "Comments show each statement in OpenCL C. A work-group is a block, a work-item is a thread, " +
  "and local memory is .shared. A register such as %sum$2 is one element of a vector or an array.";

function heading(module: Module): Listing {
  const writer = new Writer();
  const legend = module.kernels.length > 0 ? ` ${LEGEND}` : "";
  writeAsciiComment(writer, module.origin, kernelsHeading(module) + legend);
  writer.blank();
  for (const directive of DIRECTIVES) {
    writer.line(undefined, directive);
  }
  return writer.listing;
}

export function emitPtx(module: Module): Listing {
  const file = new FileScope();
  // A function comes before its first caller.
  const functions = new Map<string, Listing>();
  const writeCallees = (caller: BodyWriter): void => {
    for (const [name, call] of caller.values.calls) {
      if (!functions.has(name)) {
        const writer = new BodyWriter(new Routine(call.origin), file, false);
        const listing = writeFunction(writer, call);
        writeCallees(writer);
        functions.set(name, listing);
      }
    }
  };
  const kernels = module.kernels.map((kernel) => {
    const writer = new BodyWriter(new Routine(kernel.origin), file, !module.strictFloat);
    const listing = writeKernel(writer, kernel);
    writeCallees(writer);
    return listing;
  });
  const sections = [file.listing, ...functions.values(), ...kernels];
  return [
    ...heading(module),
    ...sections.flatMap((lines) =>
      lines.length > 0 ? [{ text: "", origin: undefined }, ...lines] : [],
    ),
  ];
}
