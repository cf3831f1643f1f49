// Prints OpenCL C's accesses to images, which have one channel and are read without a sampler.

import { nth } from "../../ir/assert.ts";
import { cast } from "../../ir/build.ts";
import type { Expr, Load } from "../../ir/expr.ts";
import type { Store } from "../../ir/stmt.ts";
import { integerRange, isFloat, isSigned, type ScalarType } from "../../ir/type.ts";
import { atom, type Code } from "./code.ts";
import { storedType } from "./dialect.ts";
import { callDoc, concat, type Doc } from "./doc.ts";
import type { Printer } from "./printer.ts";

/** The suffix of the built-ins for a type of pixel, and the type in which they pass it. */
function familyOf(type: ScalarType): { suffix: string; passed: ScalarType } {
  if (isFloat(type)) {
    return { suffix: "f", passed: "f32" };
  }
  return isSigned(type) ? { suffix: "i", passed: "i32" } : { suffix: "ui", passed: "u32" };
}

function position(printer: Printer, indices: readonly Expr[]): Doc {
  const docs = indices.toReversed().map((index) => printer.loose(index).doc);
  if (docs.length === 1) {
    return nth(docs, 0);
  }
  return docs.length === 2 ? callDoc("(int2)", docs) : callDoc("(int4)", [...docs, "0"]);
}

export function printImageLoad(printer: Printer, { buffer, indices, type }: Load): Code {
  const { suffix, passed } = familyOf(type);
  const args = [printer.bufferName(buffer), position(printer, indices)];
  const channel = atom(
    concat(callDoc(`read_image${suffix}`, args), ".x"),
    passed,
    integerRange(type),
  );
  return printer.convert(channel, storedType(type));
}

/** The write saturates, so the value is first wrapped to its type. */
export function printImageStore(printer: Printer, { buffer, indices, value }: Store): Doc {
  const { suffix, passed } = familyOf(value.type);
  const channel = printer.exact(cast(storedType(value.type), value)).doc;
  const pixel = callDoc(`(${printer.spell(passed, 4)})`, [channel]);
  const args = [printer.bufferName(buffer), position(printer, indices), pixel];
  return callDoc(`write_image${suffix}`, args);
}
