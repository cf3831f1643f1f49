// The symbols of operations in C, which OpenCL C and WGSL share.

import type { BinaryOp, CompareOp } from "./expr.ts";

export type InfixOp = Exclude<BinaryOp, "min" | "max">;

export const C_SYMBOLS = {
  add: "+",
  sub: "-",
  mul: "*",
  div: "/",
  quot: "/",
  mod: "%",
  rem: "%",
  and: "&",
  or: "|",
  xor: "^",
  shl: "<<",
  shr: ">>",
  eq: "==",
  ne: "!=",
  lt: "<",
  le: "<=",
  gt: ">",
  ge: ">=",
} as const satisfies Record<InfixOp | CompareOp, string>;
