// The operators, on whatever their operands turn out to be: numbers, strings, pointers, Halide's
// objects, the library's, or the program's own with its overloads.

import type { AssignmentOperator, UnaryOperator } from "../../../halide/protocol.ts";
import { HalideObject } from "../../../halide/value.ts";
import { isFloat } from "../../../ir/type.ts";
import { compareScalars } from "../../scalar-operators.ts";
import type { Operator } from "../syntax/ast.ts";
import { fromApi, hostView, isApiFunction, toApi } from "./bridge.ts";
import {
  applyConversion,
  convert,
  describeValue,
  isTrue,
  toArithmetic,
  typeOf,
} from "./convert.ts";
import { methodsNamed, runOverload } from "./functions.ts";
import { assignInstance } from "./instances.ts";
import { fail, type Site } from "./machine.ts";
import {
  CArray,
  characterOf,
  Pointer,
  pointerToPlace,
  Sequence,
  StringStorage,
  textOf,
} from "./memory.ts";
import {
  calculate,
  calculateUnary,
  castNumber,
  isArithmetic,
  scalarOf,
  scalarTypeOf,
} from "./numbers.ts";
import { chooseOverload } from "./overloads.ts";
import { CALLABLE } from "./types.ts";
import {
  Compound,
  EnumValue,
  Instance,
  load,
  type Operand,
  Place,
  placeOf,
  type Value,
} from "./values.ts";

const UNDERLYING = {
  "+=": "+",
  "-=": "-",
  "*=": "*",
  "/=": "/",
  "%=": "%",
  "&=": "&",
  "|=": "|",
  "^=": "^",
  "<<=": "<<",
  ">>=": ">>",
} as const;

/** Wraps the result of an overload, which may itself be void. */
type Overloaded = { readonly result: Operand } | undefined;

/** Calls the program's own overload of an operator, if one fits. */
function overloaded(symbol: string, operands: readonly Operand[], site: Site): Overloaded {
  const name = `operator${symbol}`;
  const self = load(operands[0]);
  const free = site.machine.functions.get(name) ?? [];
  const type = self instanceof Instance ? typeOf(operands[0], site) : undefined;
  const methods = type?.kind === "class" ? methodsNamed(type, name, site) : [];
  if (free.length + methods.length === 0) {
    return undefined;
  }
  // `a + b` on two Exprs is Halide's, even if a class with its own `+` can be made from an Expr.
  const mayConstruct = operands.some((operand) => load(operand) instanceof Instance);
  const asMethod = chooseOverload(methods, operands.slice(1), site);
  const asFunction = chooseOverload(free, operands, site, { mayConstruct });
  if (asMethod && self instanceof Instance && !(asFunction && asFunction.cost < asMethod.cost)) {
    return { result: runOverload(asMethod, methods, operands.slice(1), site, { self }) };
  }
  const isForOwnType =
    mayConstruct ||
    asFunction?.cost === 0 ||
    operands.some((operand) => load(operand) instanceof Compound);
  return asFunction && isForOwnType
    ? { result: runOverload(asFunction, free, operands, site, {}) }
    : undefined;
}

/** What an object of the program's stands for where no overload takes it. */
function unwrap(value: Value, site: Site): Value {
  if (value instanceof Instance) {
    return load(applyConversion(value, undefined, site)) ?? value.base ?? value;
  }
  return value instanceof Compound ? (value.decay?.() ?? value) : value;
}

export function binary(operator: Operator, left: Operand, right: Operand, site: Site): Operand {
  const a = load(left);
  const b = load(right);
  if (isArithmetic(a) && isArithmetic(b)) {
    return calculate(operator, a, b, site);
  }
  const own = overloaded(operator, [left, right], site);
  if (own !== undefined) {
    return own.result;
  }
  const result = builtInBinary(operator, a, b, site);
  if (result !== undefined) {
    return result;
  }
  const [p, q] = [unwrap(a, site), unwrap(b, site)];
  if (p !== a || q !== b) {
    return site.machine.budget.call(site.span, () => binary(operator, p, q, site));
  }
  const types = `${describeValue(a, site)} and ${describeValue(b, site)}`;
  return fail(site, "type-mismatch", `The operator ${operator} does not apply to ${types}.`);
}

function builtInBinary(operator: Operator, left: Value, right: Value, site: Site): Operand {
  const viaLeft = left instanceof Compound ? left.binary?.(operator, right, true, site) : undefined;
  const viaObject =
    viaLeft ??
    (right instanceof Compound ? right.binary?.(operator, left, false, site) : undefined);
  if (viaObject !== undefined || left instanceof Instance || right instanceof Instance) {
    return viaObject;
  }
  const [a, b] = [hostView(left, site), hostView(right, site)];
  if (a === null || b === null) {
    const other = a ?? b;
    const isNull = other === null || other === 0;
    return other instanceof Compound && other.decay
      ? undefined
      : compareScalars(operator, 0, Number(!isNull));
  }
  if (a instanceof HalideObject || b instanceof HalideObject) {
    return fromApi(
      site.machine.halide.binary(operator, toApi(left, site), toApi(right, site), site.span),
      site,
    );
  }
  if (typeof a === "string" || typeof b === "string") {
    return stringBinary(operator, a, b, site);
  }

  const [p, q] = [a instanceof EnumValue ? a.value : a, b instanceof EnumValue ? b.value : b];
  if (isArithmetic(p) && isArithmetic(q)) {
    return calculate(operator, p, q, site);
  }
  const areContainers = a instanceof Compound && b instanceof Compound && !(a instanceof CArray);
  return areContainers && a.elements && b.elements
    ? compareElements(operator, [...a.elements(site)], [...b.elements(site)], site)
    : undefined;
}

function stringBinary(operator: Operator, a: Value, b: Value, site: Site): Operand {
  const isCharacter = (value: Value): boolean =>
    isArithmetic(value) && scalarTypeOf(value) === "i8";
  if (operator === "+" && typeof a === "string" && isArithmetic(b) && !isCharacter(b)) {
    const offset = Number(scalarOf(b));
    const message = `Adding ${offset} to this string points outside it. To append a number, use std::to_string.`;
    return offset >= 0 && offset <= a.length
      ? a.slice(offset)
      : fail(site, "out-of-bounds", message);
  }
  const [p, q] = [a, b].map((value) =>
    isArithmetic(value) && isCharacter(value) ? characterOf(scalarOf(value)) : textOf(value, site),
  );
  if (p === undefined || q === undefined) {
    return undefined;
  }
  if (operator !== "+") {
    site.machine.budget.step(site.span, Math.min(p.length, q.length) >> 3);
    return compareScalars(operator, p, q);
  }
  site.machine.budget.allocate(site.span, p.length + q.length, q.length);
  return p + q;
}

export function isLess(a: Operand, b: Operand, site: Site): boolean {
  return isTrue(binary("<", a, b, site), site);
}

export function isEqual(a: Operand, b: Operand, site: Site): boolean {
  return isTrue(binary("==", a, b, site), site);
}

/** Compares containers, pairs and tuples as a dictionary orders words. */
function compareElements(
  operator: Operator,
  a: readonly Operand[],
  b: readonly Operand[],
  site: Site,
): Operand {
  site.machine.budget.step(site.span, a.length + b.length);
  if (operator === "==" || operator === "!=") {
    const areEqual =
      a.length === b.length && a.every((element, index) => isEqual(element, b[index], site));
    return areEqual === (operator === "==");
  }
  for (const [index, element] of a.slice(0, b.length).entries()) {
    const order = isLess(element, b[index], site) ? -1 : Number(isLess(b[index], element, site));
    if (order !== 0) {
      return compareScalars(operator, order, 0);
    }
  }
  return compareScalars(operator, a.length, b.length);
}

export function unary(operator: UnaryOperator, operand: Operand, site: Site): Operand {
  const value = load(operand);
  if (isArithmetic(value)) {
    return calculateUnary(operator, value, site);
  }
  const own = overloaded(operator, [operand], site);
  if (own !== undefined) {
    return own.result;
  }
  const plain = hostView(
    operator === "!" && !(value instanceof Instance) ? value : unwrap(value, site),
    site,
  );
  if (plain instanceof HalideObject) {
    return fromApi(site.machine.halide.unary(operator, plain, site.span), site);
  }
  if (operator === "!") {
    return !isTrue(plain, site);
  }
  const number =
    toArithmetic(plain, site) ??
    fail(
      site,
      "type-mismatch",
      `The operator ${operator} does not apply to ${describeValue(value, site)}.`,
    );
  return calculateUnary(operator, number, site);
}

export function dereference(operand: Operand, site: Site): Operand {
  const value = load(operand);
  if (typeof value === "string") {
    return new StringStorage(value).get(0);
  }
  if (
    value instanceof HalideObject ||
    (value instanceof Compound && value.type.kind === "callable")
  ) {
    return operand;
  }
  const own = value instanceof Instance ? overloaded("*", [operand], site) : undefined;
  if (own !== undefined) {
    return own.result;
  }
  const pointer = value instanceof CArray ? value.decay() : value;
  if (pointer instanceof Compound && pointer.dereference !== undefined) {
    return pointer.dereference(site);
  }
  const message =
    value === null ? "This pointer is null." : `${describeValue(value, site)} is not a pointer.`;
  return fail(site, value === null ? "out-of-bounds" : "type-mismatch", message);
}

/** The object whose member `operand->name` names. */
export function followArrow(operand: Operand, site: Site): Operand {
  const own = load(operand) instanceof Instance ? overloaded("->", [operand], site) : undefined;
  return dereference(own ? own.result : operand, site);
}

export function addressOf(operand: Operand, site: Site): Value {
  const value = load(operand);
  if (isApiFunction(value)) {
    return convert(value, CALLABLE, site);
  }
  if (value instanceof Compound && value.type.kind === "callable") {
    return value;
  }
  if (!(operand instanceof Place || value instanceof HalideObject)) {
    fail(site, "type-mismatch", "Only a variable or an element has an address.");
  }
  return pointerToPlace(placeOf(operand));
}

export function subscript(object: Operand, index: Operand, site: Site): Operand {
  const value = load(object);
  if (value instanceof Compound && value.index !== undefined) {
    return value.index(index, site);
  }
  if (value instanceof HalideObject) {
    return fromApi(
      site.machine.halide.index(value, toApi(hostView(load(index), site), site), site.span),
      site,
    );
  }
  const own = value instanceof Instance ? overloaded("[]", [object, index], site) : undefined;
  if (own !== undefined) {
    return own.result;
  }
  if (!(value instanceof Sequence || value instanceof Pointer || typeof value === "string")) {
    return value === null
      ? dereference(value, site)
      : fail(site, "type-mismatch", `${describeValue(value, site)} cannot be indexed.`);
  }
  const position = positionOf(load(index), site);
  if (value instanceof Pointer) {
    return value.at(position, site);
  }
  return (value instanceof Sequence ? value.storage : new StringStorage(object)).at(position, site);
}

function positionOf(index: Value, site: Site): number {
  if (typeof index === "number") {
    return index;
  }
  const number = toArithmetic(index, site);
  if (number === undefined || isFloat(scalarTypeOf(number))) {
    const advice =
      index instanceof HalideObject
        ? " To choose when the pipeline runs, use mux(index, values) or a Buffer."
        : "";
    fail(
      site,
      "type-mismatch",
      `An index in C++ must be an integer, not ${describeValue(index, site)}.${advice}`,
    );
  }
  return Number(scalarOf(number));
}

export function assign(
  target: Operand,
  operator: AssignmentOperator,
  value: Operand,
  site: Site,
): Operand {
  const current = load(target);
  const source = load(value);
  if (isArithmetic(current) && isArithmetic(source) && target instanceof Place) {
    const result =
      operator === "=" ? source : calculate(UNDERLYING[operator], current, source, site);
    target.set(castNumber(result, scalarTypeOf(current)));
    return target;
  }
  if (current instanceof HalideObject) {
    return assignHalide(target, current, operator, value, site);
  }
  const own = current instanceof Compound ? overloaded(operator, [target, value], site) : undefined;
  if (own !== undefined) {
    return own.result;
  }
  if (operator === "=" && current instanceof Compound && current.assign?.(value, site)) {
    return target;
  }
  if (!(target instanceof Place) || current instanceof CArray) {
    return fail(
      site,
      "type-mismatch",
      `This ${describeValue(current, site)} cannot be assigned to.`,
    );
  }
  const result = operator === "=" ? value : binary(UNDERLYING[operator], target, value, site);
  const type = typeOf(target, site);
  if (current instanceof Instance && type.kind === "class") {
    assignInstance(current, type, result, site);
  } else {
    target.set(convert(result, type, site));
  }
  return target;
}

function assignHalide(
  target: Operand,
  current: HalideObject,
  operator: AssignmentOperator,
  value: Operand,
  site: Site,
): Operand {
  const own = operator === "=" ? undefined : overloaded(operator, [target, value], site);
  if (own !== undefined) {
    return own.result;
  }
  const { halide } = site.machine;
  const source = load(value);
  const converted =
    source instanceof Instance ? applyConversion(source, typeOf(current, site), site) : undefined;
  const now = load(
    fromApi(halide.assign(current, operator, toApi(converted ?? source, site), site.span), site),
  );
  if (!(target instanceof Place)) {
    // Such as an element of a Realization: the new value would have nowhere to go.
    if (
      operator === "=" &&
      now !== current &&
      now instanceof HalideObject &&
      now.className === current.className
    ) {
      fail(
        site,
        "unsupported",
        `This ${current.className} cannot be replaced. Assign to a variable.`,
      );
    }
    return now;
  }
  if (now !== current) {
    target.set(now === source && now instanceof HalideObject ? halide.copy(now) : now);
  }
  return target;
}

export function step(
  operand: Operand,
  operator: "++" | "--",
  isPrefix: boolean,
  site: Site,
): Operand {
  const before = load(operand);
  const own =
    before instanceof Instance || before instanceof EnumValue
      ? overloaded(operator, isPrefix ? [operand] : [operand, 0], site)
      : undefined;
  if (own !== undefined) {
    return own.result;
  }
  // An iterator is an object, so `--v.end()` may change a temporary.
  const target = before instanceof Pointer ? placeOf(operand) : operand;
  assign(target, operator === "++" ? "+=" : "-=", 1, site);
  return isPrefix ? target : before;
}
