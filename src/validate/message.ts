// Fills in the messages of checks, requirements and prints, as the generated C does.

import { nth } from "../ir/assert.ts";
import type { Message } from "../ir/expr.ts";
import { printedText } from "../ir/printed.ts";
import type { Scalar } from "../ir/type.ts";

/** `values` holds one value for each expression in the message. */
export function formatMessage(message: Message, values: readonly Scalar[]): string {
  let next = 0;
  return message
    .map((part) => (typeof part === "string" ? part : printedText(part.type, nth(values, next++))))
    .join("");
}
