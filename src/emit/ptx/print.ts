// Prints through the driver's vprintf, which takes a format and an array of its arguments.

import { cast, select } from "../../ir/build.ts";
import type { Expr, Message } from "../../ir/expr.ts";
import { floatConversion } from "../../ir/printed.ts";
import { isFloat, isSigned } from "../../ir/type.ts";
import type { BodyWriter } from "./body-writer.ts";
import { memorySuffix, type Operand } from "./types.ts";

/** The driver ignores any further ones. */
const MOST_ARGUMENTS = 32;

/** Every argument is made this wide. */
const SLOT_BYTES = 8;

/** The generic address of a variable in a state space. */
function pointerTo({ values }: BodyWriter, space: string, identifier: string): Operand {
  return values.temporary("u64", [`cvta.${space}.u64`, identifier]);
}

function stringPointer(writer: BodyWriter, text: string): Operand {
  return pointerTo(writer, "global", writer.file.string(writer.routine.origin, text));
}

function argumentFor(writer: BodyWriter, value: Expr): [conversion: string, slot: Expr] {
  if (value.type === "bool") {
    const word = (text: string): Expr =>
      writer.values.contentsOf(stringPointer(writer, text), "u64");
    return ["%s", select(value, word("true"), word("false"))];
  }
  if (isFloat(value.type)) {
    return [floatConversion(value.type), cast("f64", value)];
  }
  return isSigned(value.type) ? ["%lld", cast("i64", value)] : ["%llu", cast("u64", value)];
}

function callPrintf(writer: BodyWriter, format: string, slots: readonly Expr[]): void {
  const { routine, values, file } = writer;
  const array = routine.array(
    "local",
    routine.name("printed"),
    `.align ${SLOT_BYTES} .b64`,
    slots.length,
  );
  for (const [index, slot] of slots.entries()) {
    const address = `[${array}+${index * SLOT_BYTES}]`;
    routine.emit(`st.local.${memorySuffix(slot.type)}`, address, values.register(slot));
  }
  const pointers = [stringPointer(writer, format), pointerTo(writer, "local", array)];
  values.temporary("i32", ["call", file.symbol("vprintf"), `(${pointers.join(", ")})`]);
}

export function writePrint(writer: BodyWriter, message: Message): void {
  let format = "";
  let slots: Expr[] = [];
  for (const part of message) {
    if (typeof part === "string") {
      format += part.replaceAll("%", "%%");
      continue;
    }
    if (slots.length === MOST_ARGUMENTS) {
      callPrintf(writer, format, slots);
      [format, slots] = ["", []];
    }
    const [conversion, slot] = argumentFor(writer, writer.scalar(part));
    format += conversion;
    slots.push(slot);
  }
  callPrintf(writer, format, slots);
}
