// Prints what only OpenCL C has: building, loading and taking apart vectors.

import type { Lane, Load, Vector } from "../../ir/expr.ts";
import type { Store } from "../../ir/stmt.ts";
import { atom, type Code, called, infix, literal, prefixed, stripped, suffixed } from "./code.ts";
import { storedType } from "./dialect.ts";
import { callDoc, concat, type Doc } from "./doc.ts";
import { truth } from "./logic.ts";
import type { Printer } from "./printer.ts";
import { union, wrapped } from "./range.ts";

export function printVector(printer: Printer, { elements, type, lanes }: Vector): Code {
  const codes = elements.map((element) => stripped(printer.exact(element)));
  const held = type === "bool" ? "i32" : type;
  const range = wrapped(codes.map((code) => code.range).reduce(union), held);
  // A bool that is cast to a vector would become -1 already.
  const numbers = codes.map((code) => (code.type === "bool" ? printer.convert(code, held) : code));
  const built: Code = {
    ...called(`(${printer.spell(held, lanes)})`, numbers, held, range),
    form: "prefix",
  };
  return type === "bool" ? prefixed("-", built, held) : built;
}

/**
 * A vector in memory, as something to read or assign to. Undefined if it may not be aligned, and so
 * needs vload or vstore.
 */
export function wholeVector(
  printer: Printer,
  { buffer, indices, isAligned }: Load | Store,
  lanes: number,
  qualifiers: string,
): Doc | undefined {
  if (printer.vectorArrays.has(buffer)) {
    return printer.element(buffer, indices.slice(0, -1));
  }
  const space = printer.alignedArrays.has(buffer) ? "__local" : "__global";
  const pointer = `${space} ${qualifiers}${printer.spell(buffer.type, lanes)} *`;
  return isAligned ? concat(`*(${pointer})&`, printer.element(buffer, indices)) : undefined;
}

export function printVectorLoad(printer: Printer, expr: Load): Code {
  const { buffer, indices, type, lanes, isAligned } = expr;
  const whole = wholeVector(printer, expr, lanes, "const ");
  if (whole) {
    return isAligned ? { ...atom(whole, type), form: "prefix" } : atom(whole, type);
  }
  const address = concat("&", printer.element(buffer, indices));
  const loaded = atom(callDoc(`vload${lanes}`, ["0", address]), storedType(type));
  return type === "bool" ? infix("!=", loaded, literal("(uchar)0", "u8"), "i8") : loaded;
}

export function printLane(printer: Printer, { value, index, type }: Lane): Code {
  const whole = printer.loose(value);
  const lane = { ...suffixed(whole, `.s${index.toString(16)}`, whole.type), range: whole.range };
  return type === "bool" ? truth("!=", lane, literal("0", "i32")) : lane;
}
