// The module `numpy`: enough to make arrays for a pipeline and to check what it gives.

import { roundToEven, wrap } from "../../../ir/arithmetic.ts";
import {
  bitsOf,
  integerRange,
  isFloat,
  SCALAR_TYPES,
  type Scalar,
  type ScalarType,
  typeName,
} from "../../../ir/type.ts";
import { ONE_ARGUMENT_MATH } from "../library/math.ts";
import { PyModule } from "../runtime/classes.ts";
import { raise, wrongType } from "../runtime/errors.ts";
import { type Native, type Natives, natives } from "../runtime/functions.ts";
import { lazily, PyIterator, toArray, toPosition } from "../runtime/iteration.ts";
import { binary, isTrue, toCount, toFloat } from "../runtime/operators.ts";
import { PyTuple } from "../runtime/sequences.ts";
import { type PyValue, plain, type Site } from "../runtime/values.ts";
import { ARRANGEMENTS } from "./arrange.ts";
import { castElement, Dtype, NumpyArray, NumpyScalar, product } from "./array.ts";
import { asArray, stack, toDtype, toShape } from "./convert.ts";
import { commonType, mapElements, matrixProduct } from "./elementwise.ts";
import { ARRAY_METHODS, contiguous, extreme, inOrder, spread } from "./methods.ts";
import { randomModule } from "./random.ts";

function full(shape: readonly number[], value: PyValue, type: ScalarType, site: Site): NumpyArray {
  const array = NumpyArray.zeros(type, shape, site);
  if (value !== 0) {
    array.assign(value, site);
  }
  return array;
}

function constantArrays(name: string, value: number): Natives {
  return {
    [`${name}(shape, dtype?, order?)`]: (site, shape, dtype, order) =>
      inOrder(full(toShape(shape, site), value, toDtype(dtype, site) ?? "f64", site), order, site),
    [`${name}_like(a, dtype?)`]: (site, a, dtype) => {
      const model = asArray(a, site);
      return full(model.shape, value, toDtype(dtype, site) ?? model.type, site);
    },
  };
}

function progression(
  start: number,
  step: number,
  count: number,
  type: ScalarType,
  site: Site,
): NumpyArray {
  return NumpyArray.filled(
    type,
    [count],
    (index) => castElement(type, "f64", start + index * step),
    site,
  );
}

const arange: Native = (site, first, second, third, dtype) => {
  const bounds = [second === null ? 0n : first, second ?? first, third ?? 1n];
  const [start = 0, stop = 0, step = 1] = bounds.map((bound) => toFloat(bound, site));
  const natural = bounds.some((bound) => typeof plain(bound) === "number") ? "f64" : "i64";
  const count = Math.max(0, Math.ceil(toFloat(binary("/", stop - start, step, site), site)));
  return progression(start, step, count, toDtype(dtype, site) ?? natural, site);
};

const linspace: Native = (site, start, stop, num, endpoint, dtype) => {
  const count = toCount(num ?? 50n, site);
  const gaps = Math.max(1, isTrue(endpoint ?? true, site) ? count - 1 : count);
  const step = (toFloat(stop, site) - toFloat(start, site)) / gaps;
  return progression(toFloat(start, site), step, count, toDtype(dtype, site) ?? "f64", site);
};

const sharing: Native = (site, a, dtype, order) =>
  inOrder(asArray(a, site, toDtype(dtype, site)), order, site);

const MAKERS: Natives = {
  ...constantArrays("zeros", 0),
  ...constantArrays("empty", 0),
  ...constantArrays("ones", 1),
  "full(shape, fill_value, dtype?)": (site, shape, value, dtype) =>
    full(toShape(shape, site), value, toDtype(dtype, site) ?? asArray(value, site).type, site),
  "full_like(a, fill_value, dtype?)": (site, a, value, dtype) => {
    const model = asArray(a, site);
    return full(model.shape, value, toDtype(dtype, site) ?? model.type, site);
  },
  "array(a, dtype?, *, copy?, order?)": (site, a, dtype, copy, order) => {
    const array = asArray(a, site, toDtype(dtype, site));
    return inOrder(copy === false ? array : array.converted(array.type, site), order, site);
  },
  "asarray(a, dtype?, order?)": sharing,
  "asanyarray(a, dtype?, order?)": sharing,
  "ascontiguousarray(a, dtype?)": (site, a, dtype) =>
    contiguous(asArray(a, site, toDtype(dtype, site)), site),
  "asfortranarray(a, dtype?)": (site, a, dtype) => sharing(site, a, dtype, "F"),
  "arange(start, stop?, step?, dtype?)": arange,
  "linspace(start, stop, num?, endpoint?, *, dtype?)": linspace,
  "eye(n, *, dtype?)": (site, n, dtype) => {
    const [size, type] = [toCount(n, site), toDtype(dtype, site) ?? "f64"];
    return NumpyArray.filled(
      type,
      [size, size],
      (index) => wrap(type, Number(index % (size + 1) === 0)),
      site,
    );
  },
  "stack(arrays, axis?)": (site, arrays, axis) => {
    const array = stack(
      toArray(arrays, site).map((row) => asArray(row, site)),
      site,
    );
    const position = toPosition(axis ?? 0n, array.axes.length, site);
    return contiguous(
      array.view(array.axes.slice(1).toSpliced(position, 0, ...array.axes.slice(0, 1))),
      site,
    );
  },
  "bincount(x, *, minlength?)": (site, x, minlength) => {
    const array = asArray(x, site);
    if (isFloat(array.type) || array.axes.length !== 1) {
      return wrongType(site, "A row of integers", x);
    }
    const size = product(array.shape);
    site.runtime.budget.step(site.span, 4 * size);
    const counts = new Map<number, bigint>();
    let length = toCount(minlength ?? 0n, site);
    for (let index = 0; index < size; index++) {
      const bin = Number(array.at(index));
      if (bin < 0) {
        raise(site, "ValueError", "bincount cannot count a negative number.");
      }
      counts.set(bin, (counts.get(bin) ?? 0n) + 1n);
      length = Math.max(length, bin + 1);
    }
    return NumpyArray.filled("i64", [length], (bin) => counts.get(bin) ?? 0n, site);
  },
  "outer(a, b)": (site, a, b) => {
    const column = asArray(a, site);
    return binary(
      "*",
      column.view([...column.axes, { extent: 1, stride: 0 }]),
      asArray(b, site),
      site,
    );
  },
  "dtype(name)": (site, name) => new Dtype(toDtype(name, site) ?? "f64"),
  "finfo(dtype)": (site, dtype) => {
    const type = toDtype(dtype, site) ?? "f64";
    if (!isFloat(type)) {
      return wrongType(site, "A floating-point type", dtype);
    }
    const [fraction, exponent] = type === "f32" ? [23, 127] : [52, 1023];
    const eps = 2 ** -fraction;
    const max = (2 - eps) * 2 ** exponent;
    const limits = Object.entries({ eps, max, min: -max, tiny: 2 ** (1 - exponent) });
    return new PyModule(
      "finfo",
      new Map(limits.map(([name, value]) => [name, new NumpyScalar(type, value)])),
    );
  },
  "iinfo(dtype)": (site, dtype) => {
    const [min, max] = integerRange(toDtype(dtype, site) ?? "i64");
    return new PyModule(
      "iinfo",
      new Map([
        ["min", min],
        ["max", max],
      ]),
    );
  },
};

function floatFunction(compute: (value: number) => number): Native {
  return (site, x) => {
    const array = asArray(x, site);
    const type = array.type === "f32" || bitsOf(array.type) <= 16 ? "f32" : "f64";
    return mapElements(type, [array], (value) => compute(Number(value)), site);
  };
}

function predicate(test: (value: number) => boolean): Native {
  return (site, x) =>
    mapElements("bool", [asArray(x, site)], (value) => Number(test(Number(value))), site);
}

export const absolute: Native = (site, x) => {
  const array = asArray(x, site);
  return mapElements(
    array.type,
    [array],
    (value) => (value < 0 ? wrap(array.type, -value) : value),
    site,
  );
};

function isClose(
  site: Site,
  [a, b]: readonly [PyValue, PyValue],
  relative: PyValue,
  absolutely: PyValue,
): NumpyArray {
  const [rtol, atol] = [toFloat(relative, site), toFloat(absolutely, site)];
  const test = (x: Scalar, y: Scalar): number =>
    Number(
      Number(x) === Number(y) ||
        Math.abs(Number(x) - Number(y)) <= atol + rtol * Math.abs(Number(y)),
    );
  return asArray(mapElements("bool", [asArray(a, site), asArray(b, site)], test, site), site);
}

function countFalse(array: NumpyArray): number {
  return array.elements.length - array.elements.filter(Boolean).length;
}

function requireAll(matches: NumpyArray, site: Site): undefined {
  if (countFalse(matches) > 0) {
    raise(
      site,
      "AssertionError",
      `The arrays differ in ${countFalse(matches)} of ${matches.elements.length} elements.`,
    );
  }
}

function equalities(a: PyValue, b: PyValue, site: Site): NumpyArray {
  return asArray(binary("==", asArray(a, site), asArray(b, site), site), site);
}

const ARITHMETIC: Natives = {
  ...Object.fromEntries(
    Object.entries({ ...ONE_ARGUMENT_MATH, rint: roundToEven }).map(([name, compute]) => [
      `${name.replace(/^a/, "arc")}(x)`,
      floatFunction(compute),
    ]),
  ),
  "abs(x)": absolute,
  "absolute(x)": absolute,
  "isnan(x)": predicate(Number.isNaN),
  "isfinite(x)": predicate(Number.isFinite),
  "square(x)": (site, x) => binary("*", asArray(x, site), x, site),
  "count_nonzero(a)": (site, a) => {
    const truths = asArray(a, site).converted("bool", site);
    return BigInt(truths.elements.length - countFalse(truths));
  },
  "power(a, b)": (site, a, b) => binary("**", asArray(a, site), b, site),
  "minimum(a, b)": (site, a, b) => extreme("min", a, b, site),
  "maximum(a, b)": (site, a, b) => extreme("max", a, b, site),
  "matmul(a, b)": (site, a, b) => matrixProduct(asArray(a, site), asArray(b, site), site),
  "where(condition, a, b)": (site, condition, a, b) => {
    const type = commonType(a, b, site);
    const arrays = [
      asArray(condition, site, "bool"),
      asArray(a, site, type),
      asArray(b, site, type),
    ];
    return mapElements(type, arrays, (test, x, y) => (test ? x : y), site);
  },
  "isclose(a, b, rtol?, atol?)": (site, a, b, rtol, atol) =>
    isClose(site, [a, b], rtol ?? 1e-5, atol ?? 1e-8).orScalar(),
  "allclose(a, b, rtol?, atol?)": (site, a, b, rtol, atol) =>
    countFalse(isClose(site, [a, b], rtol ?? 1e-5, atol ?? 1e-8)) === 0,
  "array_equal(a, b)": (site, a, b) =>
    asArray(a, site).shape.join() === asArray(b, site).shape.join() &&
    countFalse(equalities(a, b, site)) === 0,
};

/** Every index of a shape, in C order. */
function* indices(shape: readonly number[]): Generator<PyTuple> {
  for (let index = 0; index < product(shape); index++) {
    const digit = (extent: number, axis: number): bigint =>
      BigInt(Math.floor(index / product(shape.slice(axis + 1))) % extent);
    yield new PyTuple(shape.map(digit));
  }
}

const LOOPS: Natives = {
  "ndindex(*shape)": (site, shape) => new PyIterator(indices(spread(shape, site))),
  "ndenumerate(a)": (site, a) => {
    const array = asArray(a, site);
    return lazily(indices(array.shape), (index) => new PyTuple([index, array.item(index, site)]));
  },
};

const TESTING: Natives = {
  "assert_allclose(actual, desired, rtol?, atol?)": (site, a, b, rtol, atol) =>
    requireAll(isClose(site, [a, b], rtol ?? 1e-7, atol ?? 0), site),
  "assert_array_equal(actual, desired)": (site, a, b) => requireAll(equalities(a, b, site), site),
};

export function numpyModule(site: Site): PyModule {
  return new PyModule(
    "numpy",
    new Map<string, PyValue>([
      ...natives({ ...MAKERS, ...ARRANGEMENTS, ...ARITHMETIC, ...LOOPS, ...ARRAY_METHODS }),
      ...SCALAR_TYPES.map((type) => [typeName(type), new Dtype(type)] as const),
      ["bool_", new Dtype("bool")],
      ["ndarray", site.runtime.types.get("ndarray") ?? null],
      ["testing", new PyModule("numpy.testing", natives(TESTING))],
      ["random", randomModule()],
      ["newaxis", null],
      ["pi", Math.PI],
      ["e", Math.E],
      ["inf", Infinity],
      ["nan", Number.NaN],
    ]),
  );
}
