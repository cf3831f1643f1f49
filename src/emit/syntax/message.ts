// Turns a Message into the arguments of a printf.

import type { Expr, Message } from "../../ir/expr.ts";
import { floatConversion } from "../../ir/printed.ts";
import { isFloat, type ScalarType } from "../../ir/type.ts";
import { conditional, literal } from "./code.ts";
import type { Dialect } from "./dialect.ts";
import type { Doc } from "./doc.ts";
import type { Printer } from "./printer.ts";
import { escapeString, wrappableString } from "./text.ts";

function conversion(dialect: Dialect, type: ScalarType): string {
  switch (type) {
    case "bool":
      return "%s";
    case "f32":
    case "f64":
      return floatConversion(type);
    case "u32":
      return "%u";
    case "i64":
      return dialect === "c" ? '%" PRId64 "' : "%ld";
    case "u64":
      return dialect === "c" ? '%" PRIu64 "' : "%lu";
    default:
      return "%d";
  }
}

function printValue(printer: Printer, value: Expr): Doc {
  const code = printer.exact(value);
  if (value.type !== "bool") {
    return code.doc;
  }
  return conditional(code, literal('"true"', "bool"), literal('"false"', "bool"), "bool").doc;
}

export function formatArguments(printer: Printer, message: Message): Doc[] {
  let format = "";
  let text = "";
  const values: Doc[] = [];
  // Adjacent texts are escaped together, since a trigraph could span them.
  const flush = (): void => {
    format += escapeString(text.replaceAll("%", "%%").replaceAll("\0", ""));
    text = "";
  };
  for (const part of message) {
    if (typeof part === "string") {
      text += part;
    } else if (part.kind === "const" && !isFloat(part.type)) {
      text += part.type === "bool" ? Boolean(part.value) : part.value;
    } else {
      flush();
      format += conversion(printer.dialect, part.type);
      values.push(printValue(printer, part));
    }
  }
  flush();
  // Compilers warn about an empty format.
  return format === "" ? ['"%s"', '""'] : [wrappableString(format), ...values];
}
