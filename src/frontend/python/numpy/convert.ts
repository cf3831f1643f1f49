// Turns Python's values into arrays, shapes and element types.

import { nth } from "../../../ir/assert.ts";
import { OBJECT_STEPS } from "../../../ir/budget.ts";
import {
  bitsOf,
  findType,
  isFloat,
  isSigned,
  SCALAR_TYPES,
  type Scalar,
  type ScalarType,
  typeName,
} from "../../../ir/type.ts";
import { PyClass } from "../runtime/classes.ts";
import { raise, unsupported, wrongType } from "../runtime/errors.ts";
import { toArray } from "../runtime/iteration.ts";
import { isNumeric, toCount } from "../runtime/operators.ts";
import { PyRange, Sequence } from "../runtime/sequences.ts";
import { toText } from "../runtime/text.ts";
import { isHalide, type PyValue, plain, type Site } from "../runtime/values.ts";
import { castElement, Dtype, NumpyArray, NumpyScalar, product, toElement } from "./array.ts";

/** The smallest type that holds the values of both. */
export function promote(a: ScalarType, b: ScalarType): ScalarType {
  if (a === b || a === "bool" || b === "bool") {
    return a === "bool" ? b : a;
  }
  if (isFloat(a) || isFloat(b)) {
    const isNarrow = (type: ScalarType): boolean => type === "f32" || bitsOf(type) <= 16;
    return isNarrow(a) && isNarrow(b) ? "f32" : "f64";
  }
  if (isSigned(a) === isSigned(b)) {
    return bitsOf(a) > bitsOf(b) ? a : b;
  }
  const signedBits = (type: ScalarType): number => bitsOf(type) * (isSigned(type) ? 1 : 2);
  return findType("int", Math.max(signedBits(a), signedBits(b))) ?? "f64";
}

export function naturalType(value: boolean | bigint | number): ScalarType {
  if (typeof value === "boolean") {
    return "bool";
  }
  return typeof value === "bigint" ? "i64" : "f64";
}

/** Gives the rows one more axis, in front. */
export function stack(rows: readonly NumpyArray[], site: Site, wanted?: ScalarType): NumpyArray {
  const [first] = rows;
  if (rows.some((row) => row.shape.join() !== first?.shape.join())) {
    raise(site, "ValueError", "The rows of an array must all have the same shape.");
  }
  const type = wanted ?? rows.map((row) => row.type).reduce(promote, first?.type ?? "f64");
  const shape = first?.shape ?? [];
  const length = product(shape);
  const make = (index: number): Scalar => {
    const row = nth(rows, Math.floor(index / length));
    return castElement(type, row.type, row.at(index % length));
  };
  return NumpyArray.filled(type, [rows.length, ...shape], make, site);
}

/** Shares the memory of an array or a Halide Buffer that has the wanted type already. */
export function asArray(value: PyValue, site: Site, wanted?: ScalarType): NumpyArray {
  site.runtime.budget.step(site.span, 4 * OBJECT_STEPS);
  const memory = isHalide(value) ? site.runtime.halide.arrayOf(value) : undefined;
  const given = memory === undefined ? value : NumpyArray.over(memory);
  if (given instanceof NumpyArray) {
    return wanted === undefined || wanted === given.type ? given : given.converted(wanted, site);
  }
  if (given instanceof Sequence || given instanceof PyRange) {
    const rows = site.runtime.budget.call(site.span, () =>
      toArray(given, site).map((row) => asArray(row, site, wanted)),
    );
    return stack(rows, site, wanted);
  }
  const number = plain(given);
  if (!isNumeric(number)) {
    return wrongType(site, "An array, a list or a number", given);
  }
  const type = wanted ?? (given instanceof NumpyScalar ? given.type : naturalType(number));
  return NumpyArray.filled(type, [], () => toElement(type, number), site);
}

export function toShape(value: PyValue, site: Site): number[] {
  return (value instanceof Sequence ? value.items : [value]).map((extent) => toCount(extent, site));
}

const PYTHON_TYPES: ReadonlyMap<string, ScalarType> = new Map([
  ["int", "i64"],
  ["float", "f64"],
]);

export function toDtype(value: PyValue, site: Site): ScalarType | undefined {
  if (value === null || value instanceof Dtype) {
    return value?.type;
  }
  const name = value instanceof PyClass ? value.name : toText(value, site);
  return (
    PYTHON_TYPES.get(name) ??
    SCALAR_TYPES.find((type) => typeName(type) === name) ??
    unsupported(site, `The dtype ${name}`)
  );
}
