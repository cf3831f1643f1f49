// Converts values at the border between Python and the Halide API.

import { HalideObject, hostBool, hostNumber, list, type Value } from "../../halide/value.ts";
import { isBig, isFloat, type Scalar, type ScalarType } from "../../ir/type.ts";
import { NumpyArray, NumpyScalar } from "./numpy/array.ts";
import { PyInstance } from "./runtime/classes.ts";
import { raise } from "./runtime/errors.ts";
import { call, PyFunction } from "./runtime/functions.ts";
import { PyIterator, toArray } from "./runtime/iteration.ts";
import { isTrue } from "./runtime/operators.ts";
import { PyList, PyRange, PyTuple, Sequence } from "./runtime/sequences.ts";
import {
  isHalide,
  type Keywords,
  PyObject,
  type PyValue,
  plain,
  type Site,
} from "./runtime/values.ts";

function intToHalide(value: bigint, site: Site): Value {
  if (value === BigInt.asIntN(32, value)) {
    return hostNumber("i32", Number(value));
  }
  if (value === BigInt.asIntN(64, value) || value === BigInt.asUintN(64, value)) {
    return hostNumber(value === BigInt.asIntN(64, value) ? "i64" : "u64", value);
  }
  return raise(site, "OverflowError", `${value} does not fit in 64 bits.`);
}

function isListLike(value: PyObject): boolean {
  const isBuiltIn =
    value instanceof Sequence || value instanceof PyRange || value instanceof PyIterator;
  return isBuiltIn || (value instanceof PyInstance && value.isIterable);
}

function arrayToHalide(array: NumpyArray, site: Site): Value {
  const { halide, warnings } = site.runtime;
  if (array.runsBackwards && !warnings.some(({ span }) => span.start === site.span.start)) {
    const message =
      "This array is a reversed view, so Halide gets a copy, and a write to one does not reach the other. Pass a .copy() of it to say so.";
    warnings.push({ severity: "warning", code: "array-copied", message, span: site.span });
  }
  return halide.wrapArray(array.toNdArray(site));
}

function objectToHalide(value: PyObject, site: Site): Value {
  if (value instanceof NumpyArray) {
    return arrayToHalide(value, site);
  }
  if (value instanceof NumpyScalar) {
    return hostNumber(value.type, value.value);
  }
  if (isListLike(value)) {
    return site.runtime.budget.call(site.span, () =>
      list(toArray(value, site).map((item) => toHalide(item, site))),
    );
  }
  if (value instanceof PyFunction) {
    const run = (args: readonly Value[]): Value =>
      toHalide(
        call(
          value,
          args.map((arg) => fromHalide(arg, site)),
          site,
        ),
        site,
      );
    return {
      kind: "callback",
      takesPointer: false,
      parameterCount: value.parameters.length,
      call: run,
    };
  }
  return plain(value) === value ? { kind: "foreign", value } : toHalide(plain(value), site);
}

export function toHalide(value: PyValue, site: Site): Value {
  switch (typeof value) {
    case "boolean":
      return hostBool(value);
    case "bigint":
      return intToHalide(value, site);
    case "number":
      return hostNumber("f64", value);
    case "string":
      return value;
    default:
      return value instanceof PyObject ? objectToHalide(value, site) : (value ?? undefined);
  }
}

export function fromScalar(type: ScalarType, value: Scalar): boolean | bigint | number {
  if (type === "bool") {
    return value !== 0;
  }
  return isFloat(type) || isBig(type) ? value : BigInt(value);
}

export function fromHalide(value: Value, site: Site): PyValue {
  if (typeof value !== "object") {
    return value ?? null;
  }
  switch (value.kind) {
    case "number":
      return fromScalar(value.type, value.value);
    case "list":
      return new PyList(value.items.map((item) => fromHalide(item, site)));
    case "reference":
      return fromHalide(value.get(), site);
    case "foreign":
      return value.value instanceof PyObject ? value.value : null;
    case "halide":
      // Halide's Tuples are plain tuples in Python.
      return value.className === "Tuple" ? new PyTuple(toArray(value, site)) : value;
    default:
      return raise(site, "TypeError", `Python cannot hold a ${value.kind}.`);
  }
}

export function callHalide(
  callee: HalideObject,
  args: readonly PyValue[],
  keywords: Keywords,
  site: Site,
): PyValue {
  const { halide } = site.runtime;
  if (
    callee.className !== "function" &&
    callee.className !== "class" &&
    callee.className !== "Callable"
  ) {
    raise(
      site,
      "TypeError",
      `A ${callee.className} cannot be called. Coordinates go in square brackets, as in f[x, y].`,
    );
  }
  const keepsAxes = !isTrue(keywords.get("reverse_axes") ?? true, site);
  const convert = (value: PyValue): Value =>
    toHalide(keepsAxes && value instanceof NumpyArray ? value.transposed() : value, site);
  const named = [...keywords].filter(([name]) => name !== "reverse_axes");
  const converted = new Map(named.map(([name, value]) => [name, convert(value)]));
  return fromHalide(halide.call(callee, args.map(convert), site.span, converted), site);
}

function locate(object: HalideObject, index: PyValue, site: Site): Value {
  return site.runtime.halide.index(object, toHalide(index, site), site.span);
}

export function halideItem(object: HalideObject, index: PyValue, site: Site): PyValue {
  return fromHalide(locate(object, index, site), site);
}

function isFuncReference(value: Value | PyValue): value is HalideObject {
  return value instanceof HalideObject && value.className.startsWith("Func");
}

/** `f[x] += e` and its kind, which also start a Func that has no definition. False for the rest. */
export function defineUpdate(
  target: PyValue,
  operator: string,
  value: PyValue,
  site: Site,
): boolean {
  const isReduction = operator === "+" || operator === "-" || operator === "*" || operator === "/";
  if (!isReduction || !isFuncReference(target)) {
    return false;
  }
  site.runtime.halide.assign(target, `${operator}=`, toHalide(value, site), site.span);
  return true;
}

export function setHalideItem(
  object: HalideObject,
  index: PyValue,
  value: PyValue,
  site: Site,
): void {
  const place = locate(object, index, site);
  if (typeof place === "object" && place.kind === "reference") {
    place.set(toHalide(value, site));
  } else if (isFuncReference(place)) {
    site.runtime.halide.assign(place, "=", toHalide(value, site), site.span);
  } else {
    raise(
      site,
      "TypeError",
      `This ${object.className} can be read at those coordinates, but not assigned to.`,
    );
  }
}

/** Lets Halide name an object after the variable that is given it. */
export function labelled(value: PyValue, name: string, site: Site): PyValue {
  const [first = null] = value instanceof PyList ? value.items : [];
  if (value instanceof PyList && isHalide(first) && first.className === "Func") {
    site.runtime.budget.step(site.span, 10 * value.items.length);
    for (const [index, item] of value.items.entries()) {
      value.items[index] = isHalide(item) ? labelled(item, `${name}_${index}`, site) : item;
    }
  }
  return isHalide(value) ? site.runtime.halide.label(value, name) : value;
}
