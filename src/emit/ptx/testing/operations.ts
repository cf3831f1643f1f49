// What PTX's instructions on registers do, after the ISA manual and not after the IR. An integer
// register holds a bigint, a float register a number, and a predicate a boolean. Where the manual
// leaves a result open, it is one that the IR does not want.

import { roundToEven, wrap } from "../../../ir/arithmetic.ts";

const UNSPECIFIED = 0x5a5a5a5an;

export function widthOf(type: string) {
  return Number(type.slice(1));
}

/** Reads a register's bits as the type. */
export function fitter(type: string) {
  const width = widthOf(type);
  if (type === "pred") {
    return Boolean;
  }
  if (type[0] === "f") {
    return width === 32 ? Math.fround : Number;
  }
  return type[0] === "s" ? (x) => BigInt.asIntN(width, x) : (x) => BigInt.asUintN(width, x);
}

const scratch = new DataView(new ArrayBuffer(8));

export function toBits(value, width: number): bigint {
  if (typeof value === "bigint") {
    return BigInt.asUintN(width, value);
  }
  scratch[`setFloat${width}`](0, value);
  return width === 32 ? BigInt(scratch.getUint32(0)) : scratch.getBigUint64(0);
}

export function fromBits(bits: bigint, width: number): number {
  scratch.setBigUint64(0, BigInt.asUintN(width, bits) << BigInt(64 - width));
  return scratch[`getFloat${width}`](0);
}

/** A finite double as an integer and a power of two. */
function exactly(value: number): [bigint, bigint] {
  const bits = toBits(Math.abs(value), 64);
  const field = bits >> 52n;
  const size = BigInt.asUintN(52, bits) + (field > 0n ? 1n << 52n : 0n);
  return [value < 0 ? -size : size, (field > 0n ? field : 1n) - 1075n];
}

/** Rounds once, but for denormal results. */
function fusedDouble(a: number, b: number, c: number): number {
  if (![a, b, c].every(Number.isFinite) || a === 0 || b === 0) {
    return a * b + c;
  }
  const [[x, p], [y, q], [z, r]] = [a, b, c].map(exactly);
  const least = BigInt(Math.min(Number(p + q), Number(r)));
  const sum = ((x * y) << (p + q - least)) + (z << (r - least));
  const excess = BigInt(Math.max(0, sum.toString(2).length - 64));
  const top = (sum >> excess) | (BigInt.asUintN(Number(excess), sum) === 0n ? 0n : 1n);
  const exponent = Number(least + excess);
  return sum === 0n ? 0 : Number(top) * 2 ** (exponent >> 1) * 2 ** (exponent - (exponent >> 1));
}

const ROUNDINGS = { rzi: Math.trunc, rmi: Math.floor, rpi: Math.ceil, rni: roundToEven };

function converter(rounding: string, to: string, from: string) {
  const round = ROUNDINGS[rounding] ?? ((x) => x);
  if (from[0] !== "f") {
    return to[0] === "f" ? (x) => wrap(to === "f32" ? "f32" : "f64", x) : (x) => x;
  }
  if (to[0] === "f") {
    return round;
  }
  const width = BigInt(widthOf(to));
  const low = to[0] === "s" ? -(1n << (width - 1n)) : 0n;
  const high = low + (1n << width) - 1n;
  const forNan = from === "f64" || width === 64n ? 1n << (width - 1n) : 0n;
  return (x) => (Number.isNaN(x) ? forNan : x <= low ? low : x >= high ? high : BigInt(round(x)));
}

const TESTS = {
  eq: (a, b) => a === b,
  ne: (a, b) => a < b || a > b,
  neu: (a, b) => a !== b,
  lt: (a, b) => a < b,
  le: (a, b) => a <= b,
  gt: (a, b) => a > b,
  ge: (a, b) => a >= b,
  notanumber: Number.isNaN,
  finite: Number.isFinite,
  infinite: (a) => Math.abs(a) === Infinity,
};

const LOGIC = {
  and: (a, b) => a && b,
  or: (a, b) => a || b,
  xor: (a, b) => a !== b,
  not: (a) => !a,
};

export const ARITHMETIC = {
  add: (a, b) => a + b,
  sub: (a, b) => a - b,
  mul: (a, b) => a * b,
  mad: (a, b, c) => a * b + c,
  div: (a, b) => (b === 0n ? UNSPECIFIED : a / b),
  rem: (a, b) => (b === 0n ? UNSPECIFIED : a % b),
  min: (a, b) => (a < b || Number.isNaN(b) ? a : b),
  max: (a, b) => (a > b || Number.isNaN(b) ? a : b),
  neg: (a) => -a,
  abs: (a) => (typeof a === "number" ? Math.abs(a) : a < 0n ? -a : a),
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
  not: (a) => ~a,
  sqrt: Math.sqrt,
};

/** The types of an instruction's result and operands, and what it computes. */
function signatureOf(name: string, modifiers: string[]): [string, string[], (...args) => unknown] {
  const type = modifiers.at(-1);
  const width = BigInt(widthOf(type) || 0);
  const count = (n) => (n > width ? width : n);
  switch (name) {
    case "cvt":
      return [modifiers.at(-2), [type], converter(modifiers[0], modifiers.at(-2), type)];
    case "setp":
    case "testp":
      return ["pred", [type, type], TESTS[modifiers[0]]];
    case "fma":
      // A double holds the product of two floats exactly.
      return [type, [type, type, type], type === "f32" ? ARITHMETIC.mad : fusedDouble];
    case "selp":
      return [type, [type, type, "pred"], (a, b, c) => (c ? a : b)];
    case "shl":
      return [type, [type, "u32"], (a, n) => a << count(n)];
    case "shr":
      return [type, [type, "u32"], (a, n) => a >> count(n)];
    case "popc":
      return ["u32", [type], (a) => BigInt(a.toString(2).replaceAll("0", "").length)];
    case "clz":
      return ["u32", [type], (a) => width - BigInt(a === 0n ? 0 : a.toString(2).length)];
    case "bfe":
      return [type, [type, "u32", "u32"], (a, at, n) => fitter(`${type[0]}${n}`)(a >> at)];
    case "bfi": {
      const insert = (a, b, at, n) => b ^ (BigInt.asUintN(Number(n), a ^ (b >> at)) << at);
      return [type, [type, type, "u32", "u32"], insert];
    }
    default: {
      const result = modifiers[0] === "wide" ? "s64" : type;
      return [result, [type, type, result], (type === "pred" ? LOGIC : ARITHMETIC)[name]];
    }
  }
}

/** Makes the function from a frame to the result's register. `readers` give the operands'. */
export function operationFor(name: string, modifiers: string[], readers) {
  const [result, operands, compute] = signatureOf(name, modifiers);
  if (!compute) {
    throw new Error(`unknown instruction ${name}.${modifiers.join(".")}`);
  }
  const fit = fitter(result);
  const [a, b, c, d] = readers.map((read, index) => {
    const fitOperand = fitter(operands[index]);
    return (frame) => fitOperand(read(frame));
  });
  return (frame) => fit(compute(a(frame), b?.(frame), c?.(frame), d?.(frame)));
}
