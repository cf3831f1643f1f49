// Arithmetic on arrays, with NumPy's broadcasting and promotion.

import { evaluateCall, evaluateCast, wrap } from "../../../ir/arithmetic.ts";
import {
  integerRange,
  isBig,
  isFloat,
  isInteger,
  type Scalar,
  type ScalarType,
} from "../../../ir/type.ts";
import { compareScalars } from "../../scalar-operators.ts";
import { raise } from "../runtime/errors.ts";
import { integerBinary, rawFloatBinary } from "../runtime/numbers.ts";
import { isNumeric, toInt } from "../runtime/operators.ts";
import { PyRange, Sequence } from "../runtime/sequences.ts";
import { isHalide, type Operator, type PyValue, type Site } from "../runtime/values.ts";
import { NumpyArray, NumpyScalar } from "./array.ts";
import { asArray, naturalType, promote } from "./convert.ts";

/** One of Python's own numbers takes the array's type, if that can hold it. */
function operandType(value: PyValue, own: ScalarType, other: ScalarType): ScalarType {
  if (!isNumeric(value) || (typeof value === "number" && !isFloat(other))) {
    return own;
  }
  if (typeof value !== "bigint" || isFloat(other)) {
    return other;
  }
  const [low, high] = integerRange(other);
  return other !== "bool" && value >= low && value <= high ? other : naturalType(value);
}

export function commonType(a: PyValue, b: PyValue, site: Site): ScalarType {
  const [left, right] = [asArray(a, site).type, asArray(b, site).type];
  return isNumeric(a) && isNumeric(b)
    ? promote(left, right)
    : promote(operandType(a, left, right), operandType(b, right, left));
}

/** Applies a function to the elements of up to three arrays that are broadcast to one shape. */
export function mapElements(
  type: ScalarType,
  arrays: readonly NumpyArray[],
  compute: (a: Scalar, b: Scalar, c: Scalar) => Scalar,
  site: Site,
): NumpyArray | NumpyScalar {
  const rank = Math.max(...arrays.map((array) => array.axes.length));
  const shape = Array.from(
    { length: rank },
    (_, axis) =>
      arrays
        .map((array) => array.axes.at(axis - rank)?.extent ?? 1)
        .find((extent) => extent !== 1) ?? 1,
  );
  const views = arrays.map((array) => array.broadcast(shape, site));
  const [a, b = a, c = a] = views;
  const make = (index: number): Scalar =>
    compute(a?.at(index) ?? 0, b?.at(index) ?? 0, c?.at(index) ?? 0);
  const steps = arrays.some((array) => isBig(array.type)) ? 20 : 8;
  return NumpyArray.filled(type, shape, make, site, steps).orScalar();
}

function resultType(operator: Operator, operands: ScalarType): ScalarType {
  if (compareScalars(operator, 0, 0) !== undefined) {
    return "bool";
  }
  return operator === "/" && !isFloat(operands) ? "f64" : operands;
}

function elementBinary(
  operator: Operator,
  type: ScalarType,
  a: Scalar,
  b: Scalar,
  site: Site,
): Scalar {
  if (isFloat(type) || operator === "/") {
    const result =
      rawFloatBinary(operator, Number(a), Number(b)) ??
      raise(site, "TypeError", `${operator} does not work on arrays of floats.`);
    return type === "f32" ? Math.fround(Number(result)) : Number(result);
  }
  const isUndefined = (operator === "//" || operator === "%") && Number(b) === 0;
  const result = isUndefined
    ? 0n
    : toInt(integerBinary(operator, BigInt(a), BigInt(b), site) ?? null, site);
  return evaluateCast(resultType(operator, type), "i64", result);
}

export function scalarBinary(
  operator: Operator,
  a: NumpyScalar,
  b: NumpyScalar,
  site: Site,
): PyValue {
  const type = promote(a.type, b.type);
  return new NumpyScalar(
    resultType(operator, type),
    elementBinary(operator, type, a.value, b.value, site),
  );
}

function isArrayLike(value: PyValue, site: Site): boolean {
  const classes = [NumpyArray, NumpyScalar, Sequence, PyRange];
  const isBuffer = isHalide(value) && site.runtime.halide.arrayOf(value) !== undefined;
  return isBuffer || isNumeric(value) || classes.some((owner) => value instanceof owner);
}

export function matrixProduct(a: NumpyArray, b: NumpyArray, site: Site): PyValue {
  const depth = b.shape[0];
  if (a.axes.length > 2 || b.axes.length > 2 || depth === undefined || a.shape.at(-1) !== depth) {
    return raise(
      site,
      "ValueError",
      `Arrays of shapes (${a.shape.join(", ")}) and (${b.shape.join(", ")}) have no matrix product.`,
    );
  }
  const type = promote(a.type, b.type);
  const columns = b.shape[1] ?? 1;
  const dot = (index: number): Scalar => {
    site.runtime.budget.step(site.span, depth * (isBig(type) ? 30 : 10));
    let sum = wrap(type, 0);
    for (let k = 0; k < depth; k++) {
      const term = elementBinary(
        "*",
        type,
        a.at(Math.floor(index / columns) * depth + k),
        b.at(k * columns + (index % columns)),
        site,
      );
      sum = elementBinary("+", type, sum, term, site);
    }
    return sum;
  };
  return NumpyArray.filled(
    type,
    [...a.shape.slice(0, -1), ...b.shape.slice(1)],
    dot,
    site,
  ).orScalar();
}

export function arrayBinary(
  operator: Operator,
  a: PyValue,
  b: PyValue,
  site: Site,
): PyValue | undefined {
  if (!isArrayLike(a, site) || !isArrayLike(b, site)) {
    return undefined;
  }
  if (operator === "@") {
    return matrixProduct(asArray(a, site), asArray(b, site), site);
  }
  const type = commonType(a, b, site);
  const operands = [a, b].map((operand) => asArray(operand, site, type));
  return mapElements(
    resultType(operator, type),
    operands,
    (x, y) => elementBinary(operator, type, x, y, site),
    site,
  );
}

export function arrayUnary(operator: "-" | "+" | "~", array: NumpyArray, site: Site): PyValue {
  const { type } = array;
  if (operator === "~" ? isFloat(type) : type === "bool") {
    raise(site, "TypeError", `${operator} does not work on this type of array.`);
  }
  const negate = (value: Scalar): Scalar => (isInteger(type) ? wrap(type, -value) : -value);
  const operations = {
    "+": (value: Scalar) => value,
    "-": negate,
    "~": (value: Scalar) => evaluateCall("not", type, [value]),
  };
  return mapElements(type, [array], operations[operator], site);
}
