// What an array can do, either as a method or as a function of NumPy's with the array first.

import { roundToEven, wrap } from "../../../ir/arithmetic.ts";
import { nth } from "../../../ir/assert.ts";
import { isBig, isFloat, isSigned, type Scalar, type ScalarType } from "../../../ir/type.ts";
import { raise } from "../runtime/errors.ts";
import type { Native, Natives } from "../runtime/functions.ts";
import { toArray, toPosition } from "../runtime/iteration.ts";
import { toCount } from "../runtime/operators.ts";
import { PyList, PyTuple } from "../runtime/sequences.ts";
import { type PyValue, plain, type Site } from "../runtime/values.ts";
import { VIEWS } from "./arrange.ts";
import { NumpyArray, product } from "./array.ts";
import { asArray, toDtype, toShape } from "./convert.ts";
import { commonType, mapElements, matrixProduct } from "./elementwise.ts";

type Fold = (values: readonly Scalar[], site: Site) => Scalar;

function reduction(typeOf: (type: ScalarType) => ScalarType, fold: Fold): Native {
  return (site, value, axis) => {
    const given = asArray(value, site);
    const chosen = axis === null ? undefined : toPosition(axis, given.axes.length, site);
    const kept = chosen === undefined ? [] : given.axes.toSpliced(chosen, 1);
    const folded = given.axes.filter((_, index) => chosen === undefined || index === chosen);
    const array = given.view([...kept, ...folded]);
    const length = product(folded.map(({ extent }) => extent));
    site.runtime.budget.step(
      site.span,
      product(given.shape) * (isBig(typeOf(given.type)) ? 15 : 8),
    );
    const type = typeOf(given.type);
    const make = (index: number): Scalar =>
      wrap(
        type,
        fold(
          Array.from({ length }, (_, offset) => array.at(index * length + offset)),
          site,
        ),
      );
    return NumpyArray.filled(
      type,
      kept.map(({ extent }) => extent),
      make,
      site,
    ).orScalar();
  };
}

function total(values: readonly Scalar[]): Scalar {
  return values.reduce(
    (sum, value) => (typeof value === "bigint" ? BigInt(sum) + value : Number(sum) + value),
    0,
  );
}

function totalType(type: ScalarType): ScalarType {
  if (isFloat(type)) {
    return type;
  }
  return isSigned(type) || type === "bool" ? "i64" : "u64";
}

/** The position of the first least or greatest value. */
function best(direction: "min" | "max"): (values: readonly Scalar[], site: Site) => number {
  return (values, site) => {
    const [first = raise(site, "ValueError", `An empty array has no ${direction}.`)] = values;
    const winner = values.reduce((a, b) => choose(direction, a, b), first);
    return values.findIndex((value) => Object.is(value, winner));
  };
}

/** NaN wins, as in NumPy. */
function choose(direction: "min" | "max", a: Scalar, b: Scalar): Scalar {
  return Number.isNaN(b) || (direction === "min" ? b < a : b > a) ? b : a;
}

export function extreme(direction: "min" | "max", a: PyValue, b: PyValue, site: Site): PyValue {
  const type = commonType(a, b, site);
  return mapElements(
    type,
    [asArray(a, site, type), asArray(b, site, type)],
    (x, y) => choose(direction, x, y),
    site,
  );
}

/** `f(2, 3)` and `f((2, 3))` mean the same. */
export function spread(args: PyValue, site: Site): number[] {
  const [only] = toArray(args, site);
  return toShape(args instanceof PyTuple && args.items.length === 1 ? (only ?? null) : args, site);
}

function isDense(array: NumpyArray): boolean {
  return array.axes.every(
    ({ extent, stride }, index) => extent === 1 || stride === product(array.shape.slice(index + 1)),
  );
}

export function contiguous(array: NumpyArray, site: Site): NumpyArray {
  return isDense(array) ? array : array.converted(array.type, site);
}

function reshape(array: NumpyArray, wish: readonly number[], site: Site): NumpyArray {
  const size = product(array.shape);
  const shape = wish.map((extent) => (extent === -1 ? Math.floor(size / -product(wish)) : extent));
  if (product(shape) !== size || shape.some((extent) => extent < 0)) {
    raise(
      site,
      "ValueError",
      `An array of ${size} elements cannot take the shape (${wish.join(", ")}).`,
    );
  }
  return contiguous(array, site).view(
    shape.map((extent, index) => ({ extent, stride: product(shape.slice(index + 1)) })),
  );
}

/** With `order="F"` the first axis varies fastest. */
export function inOrder(array: NumpyArray, order: PyValue, site: Site): NumpyArray {
  return order === "F" ? contiguous(array.transposed(), site).transposed() : array;
}

function toList(value: PyValue, site: Site): PyValue {
  const own = plain(value);
  return own instanceof NumpyArray
    ? new PyList(toArray(own, site).map((row) => toList(row, site)))
    : own;
}

function transpose(array: NumpyArray, order: readonly number[], site: Site): NumpyArray {
  const axes = order.flatMap((axis) => array.axes.at(axis) ?? []);
  if (
    order.length > 0 &&
    (axes.length !== order.length || new Set(axes).size !== array.axes.length)
  ) {
    raise(site, "ValueError", "transpose needs each axis once.");
  }
  return order.length === 0 ? array.transposed() : array.view(axes);
}

const same = (type: ScalarType): ScalarType => type;

const floating = (type: ScalarType): ScalarType => (isFloat(type) ? type : "f64");

function mean(values: readonly Scalar[]): number {
  return Number(total(values)) / values.length;
}

function variance(values: readonly Scalar[]): number {
  const centre = mean(values);
  return mean(values.map((value) => (Number(value) - centre) ** 2));
}

const cumsum: Native = (site, a, axis) => {
  const given = axis === null ? reshape(asArray(a, site), [-1], site) : asArray(a, site);
  const sums = given.converted(totalType(given.type), site);
  const { extent, stride } = nth(sums.axes, toPosition(axis ?? 0n, sums.axes.length, site));
  for (let index = 0; index < sums.elements.length; index++) {
    if (Math.floor(index / stride) % extent > 0) {
      sums.elements[index] = total([sums.at(index - stride), sums.at(index)]);
    }
  }
  return sums;
};

export const ARRAY_METHODS: Natives = {
  ...VIEWS,
  "cumsum(a, axis?)": cumsum,
  "var(a, axis?)": reduction(floating, variance),
  "std(a, axis?)": reduction(floating, (values) => Math.sqrt(variance(values))),
  "sum(a, axis?)": reduction(totalType, total),
  "mean(a, axis?)": reduction(floating, mean),
  "min(a, axis?)": reduction(same, (values, site) => values[best("min")(values, site)] ?? 0),
  "max(a, axis?)": reduction(same, (values, site) => values[best("max")(values, site)] ?? 0),
  "argmin(a, axis?)": reduction(() => "i64", best("min")),
  "argmax(a, axis?)": reduction(() => "i64", best("max")),
  "all(a, axis?)": reduction(
    () => "bool",
    (values) => Number(values.every((value) => Number(value) !== 0)),
  ),
  "any(a, axis?)": reduction(
    () => "bool",
    (values) => Number(values.some((value) => Number(value) !== 0)),
  ),
  "astype(a, dtype, *, copy?)": (site, a, dtype, copy) => {
    const [array, type] = [asArray(a, site), toDtype(dtype, site) ?? "f64"];
    return copy === false && array.type === type ? array : array.converted(type, site);
  },
  "copy(a, order?)": (site, a, order) =>
    inOrder(asArray(a, site).converted(asArray(a, site).type, site), order, site),
  "reshape(a, *shape)": (site, a, shape) => reshape(asArray(a, site), spread(shape, site), site),
  "ravel(a)": (site, a) => reshape(asArray(a, site), [-1], site),
  "flatten(a)": (site, a) =>
    reshape(asArray(a, site), [-1], site).converted(asArray(a, site).type, site),
  "transpose(a, *axes)": (site, a, axes) => transpose(asArray(a, site), spread(axes, site), site),
  "tolist(a)": (site, a) => toList(a, site),
  "item(a)": (site, a) => plain(reshape(asArray(a, site), [], site)),
  "fill(a, value)": (site, a, value) => asArray(a, site).assign(value, site),
  "dot(a, b)": (site, a, b) => matrixProduct(asArray(a, site), asArray(b, site), site),
  "clip(a, a_min?, a_max?)": (site, a, low, high) => {
    const raised = low === null ? a : extreme("max", a, low, site);
    return high === null ? raised : extreme("min", raised, high, site);
  },
  "round(a, decimals?)": (site, a, decimals) => {
    const array = asArray(a, site);
    const scale = 10 ** toCount(decimals ?? 0n, site);
    const round = (value: Scalar): Scalar => roundToEven(Number(value) * scale) / scale;
    return isFloat(array.type) ? mapElements(array.type, [array], round, site) : array;
  },
};
