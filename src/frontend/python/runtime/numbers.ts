// Python's arithmetic: ints have no fixed width, and division rounds down.

import { checkLimit } from "../../../ir/limits.ts";
import { compareScalars, floatArithmetic } from "../../scalar-operators.ts";
import { raise } from "./errors.ts";
import type { Operator, PyValue, Site } from "./values.ts";

const WORD = 2n ** 64n;
const NEGATIVE_WORD = -WORD;

function checkWidth(bits: number, site: Site): void {
  checkLimit("integerBits", bits, site.span, "This integer is too large");
}

/** Work on an int that is wider than a word costs steps by its width. */
export function meteredInt(value: bigint, site: Site): bigint {
  if (value > WORD || value < NEGATIVE_WORD) {
    const bits = bitLength(value);
    checkWidth(bits, site);
    site.runtime.budget.step(site.span, bits);
  }
  return value;
}

function checkDivisor(divisor: bigint | number, site: Site): void {
  if (divisor === 0 || divisor === 0n) {
    raise(site, "ZeroDivisionError", "division by zero");
  }
}

function shiftCount(count: bigint, site: Site): bigint {
  return count < 0n ? raise(site, "ValueError", "A shift count cannot be negative.") : count;
}

export function bitLength(value: bigint): number {
  return value === 0n ? 0 : (value < 0n ? -value : value).toString(2).length;
}

function floorModulo(a: bigint, b: bigint): bigint {
  const remainder = a % b;
  return remainder !== 0n && remainder < 0n !== b < 0n ? remainder + b : remainder;
}

export function integerBinary(
  operator: Operator,
  a: bigint,
  b: bigint,
  site: Site,
): PyValue | undefined {
  meteredInt(a, site);
  meteredInt(b, site);
  switch (operator) {
    case "+":
      return meteredInt(a + b, site);
    case "-":
      return meteredInt(a - b, site);
    case "*":
      return meteredInt(a * b, site);
    case "/":
      return floatBinary(operator, Number(a), Number(b), site);
    case "//":
      checkDivisor(b, site);
      return (a - floorModulo(a, b)) / b;
    case "%":
      checkDivisor(b, site);
      return floorModulo(a, b);
    case "**":
      checkWidth((bitLength(a) - 1) * Number(b), site);
      return b < 0n ? floatBinary(operator, Number(a), Number(b), site) : meteredInt(a ** b, site);
    case "&":
      return a & b;
    case "|":
      return a | b;
    case "^":
      return a ^ b;
    case "<<":
      checkWidth(bitLength(a) + Number(b), site);
      return a << shiftCount(b, site);
    case ">>":
      return a >> shiftCount(b, site);
    default:
      return compareScalars(operator, a, b);
  }
}

/** As IEEE 754 has it, with no exceptions. */
export function rawFloatBinary(
  operator: Operator,
  a: number,
  b: number,
): number | boolean | undefined {
  switch (operator) {
    case "//":
      return b === 0 ? a / b : Math.round((a - Number(rawFloatBinary("%", a, b))) / b);
    case "%": {
      const remainder = a % b;
      return remainder !== 0 && remainder < 0 !== b < 0 ? remainder + b : remainder;
    }
    case "**":
      return a ** b;
    default:
      return floatArithmetic(operator, a, b) ?? compareScalars(operator, a, b);
  }
}

export function floatBinary(
  operator: Operator,
  a: number,
  b: number,
  site: Site,
): PyValue | undefined {
  if (operator === "/" || operator === "//" || operator === "%") {
    checkDivisor(b, site);
  } else if (operator === "**" && b < 0) {
    checkDivisor(a, site);
  }
  return rawFloatBinary(operator, a, b);
}

export function floatToInt(value: number, site: Site): bigint {
  return Number.isFinite(value)
    ? BigInt(Math.trunc(value))
    : raise(site, "ValueError", `${value} cannot be converted to an int.`);
}
