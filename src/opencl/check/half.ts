// `vload_half`, `vstore_half` and their kin, which are all that core OpenCL 1.2 can do with a half.

import { nth } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Expr } from "../tree.ts";
import { describeType, HALF, type NumberType, numberType, quoteType, SIZE_T } from "../types.ts";
import { type BuiltinCall, type CompileFunction, expectArgumentCount } from "./call.ts";
import { convertImplicitly } from "./convert.ts";
import { joinLanes } from "./library.ts";
import { expectPointer } from "./places.ts";

const WIDEN = `float from_half(uint bits) {
  uint sign = (bits & 0x8000) << 16, exponent = bits >> 10 & 31, fraction = bits & 1023;
  if (exponent == 0) return as_float(sign | as_uint(fraction * 0x1p-24f));
  return as_float(sign | (exponent == 31 ? 255 : exponent + 112) << 23 | fraction << 13);
}`;

/** For each rounding mode but the default, whether it makes the magnitude larger. */
const ROUNDS_AWAY: ReadonlyMap<string, string> = new Map([
  ["rtz", "false"],
  ["rtp", "!sign"],
  ["rtn", "sign"],
]);

/** A carry out of the fraction goes into the exponent, which is where it belongs. */
function narrowText(from: string, rounding: string): string {
  const away = ROUNDS_AWAY.get(rounding);
  return `ushort to_half(${from} value) {
    int sign = signbit(value) ? 0x8000 : 0;
    if (!isfinite(value)) return sign | (isnan(value) ? 0x7e00 : 0x7c00);
    int exponent = fabs(value) < 0x1p-14f ? -14 : ilogb(value);
    ${from} steps = ldexp(fabs(value), 10 - exponent);
    int rounded = ${away === undefined ? "rint(steps)" : `${away} ? ceil(steps) : floor(steps)`};
    return sign | min((exponent + 14) * 1024 + rounded, ${away ?? "true"} ? 0x7c00 : 0x7bff);
  }`;
}

function valueType(given: Expr | undefined, lanes: number): NumberType {
  const isDouble = given?.type.kind === "number" && given.type.scalar === "f64";
  return numberType(isDouble ? "f64" : "f32", lanes);
}

export function checkHalfAccess(
  call: BuiltinCall,
  [verb, aligned, width = "1", rounding = "rte"]: readonly string[],
  compile: CompileFunction,
): Expr {
  const { name, args, span } = call;
  const isStore = verb === "store";
  expectArgumentCount(call, isStore ? 3 : 2);
  const pointer = nth(args, -1);
  const { target, space, isConst } = expectPointer(pointer);
  if (target !== HALF || (isStore && (isConst || space === "constant"))) {
    const wanted = isStore ? "writable halfs" : "halfs";
    const message = `'${name}' needs a pointer to ${wanted}, not ${quoteType(pointer.type)}.`;
    refuse("type-mismatch", pointer.span, message);
  }
  const type = valueType(isStore ? args[0] : undefined, Number(width));
  const stride = aligned && type.lanes === 3 ? 4 : type.lanes;
  const qualifiers = isStore ? space : `${space} const`;
  const head = `(ulong offset, ${qualifiers} half *halfs`;
  const start = `${qualifiers} ushort *bits = (${qualifiers} ushort *)halfs + offset * ${stride};`;
  const vector = describeType(type);
  const text = isStore
    ? `${narrowText(describeType(numberType(type.scalar)), rounding)}
       void ${name}${head}, ${vector} value) {
         ${start} ${joinLanes(type, " ", (lane) => `*bits++ = to_half(value${lane});`)}
       }`
    : `${WIDEN} ${vector} ${name}${head}) {
         ${vector} value;
         ${start} ${joinLanes(type, " ", (lane) => `value${lane} = from_half(*bits++);`)}
         return value;
       }`;
  const callee = compile(text, span);
  const value = isStore ? [convertImplicitly(nth(args, 0), type)] : [];
  const all = [convertImplicitly(nth(args, -2), SIZE_T), pointer, ...value];
  return { kind: "call", type: callee.result, callee, args: all, isPerLane: false, span };
}
