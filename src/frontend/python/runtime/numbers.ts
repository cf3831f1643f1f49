// Python's arithmetic: ints have no fixed width, and division rounds down.

import { floatArithmetic } from "../../float-arithmetic.ts";
import { refuseLimit } from "../../limits.ts";
import { raise } from "./errors.ts";
import type { Operator, PyValue, Site } from "./values.ts";

const WIDEST_INT = 1 << 16;
const HUGE = 1n << BigInt(WIDEST_INT);
const NEGATIVE_HUGE = -HUGE;

function checkWidth(bits: number, site: Site): void {
  if (bits > WIDEST_INT) {
    refuseLimit(site.span, "This integer is too large", WIDEST_INT, "bits");
  }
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

export function compareScalars<T>(operator: Operator, a: T, b: T): boolean | undefined {
  switch (operator) {
    case "==":
      return a >= b && a <= b;
    case "!=":
      return !(a >= b && a <= b);
    case "<":
      return a < b;
    case "<=":
      return a <= b;
    case ">":
      return a > b;
    case ">=":
      return a >= b;
    default:
      return undefined;
  }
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
  switch (operator) {
    case "+":
      return a + b;
    case "-":
      return a - b;
    case "*": {
      const product = a * b;
      checkWidth(product > HUGE || product < NEGATIVE_HUGE ? Infinity : 0, site);
      return product;
    }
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
      return b < 0n ? floatBinary(operator, Number(a), Number(b), site) : a ** b;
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
