// The built-in functions. None of them reaches outside the evaluation, except to print.

import { roundToEven } from "../../../ir/arithmetic.ts";
import { WRITE_STEPS } from "../../../ir/budget.ts";
import { fromHalide } from "../bridge.ts";
import { NumpyArray } from "../numpy/array.ts";
import { absolute } from "../numpy/module.ts";
import { findAttribute, getAttribute, setAttribute, typeOf } from "../runtime/attributes.ts";
import { ELLIPSIS, NOT_IMPLEMENTED, PyClass, PyInstance, Super } from "../runtime/classes.ts";
import { identityOf } from "../runtime/dict.ts";
import { PythonError, raise, unsupported, wrongType } from "../runtime/errors.ts";
import { character, formatWith } from "../runtime/format.ts";
import {
  ClassLevelMethod,
  call,
  isCallable,
  type Native,
  type Natives,
  natives,
  Property,
} from "../runtime/functions.ts";
import { iterate, lazily, metered, PyIterator, sizeOf, toArray } from "../runtime/iteration.ts";
import { floatToInt } from "../runtime/numbers.ts";
import { binary, isTrue, toCount, toFloat, toInt, toStr, unary } from "../runtime/operators.ts";
import { PyList, PyTuple } from "../runtime/sequences.ts";
import { joinTexts, toRepr, toText } from "../runtime/text.ts";
import { isHalide, type PyValue, plain, type Runtime, type Site } from "../runtime/values.ts";
import { sorted } from "./types.ts";

export function derivesFrom(type: PyValue, wanted: PyValue, site: Site): boolean {
  if (wanted instanceof PyTuple) {
    return site.runtime.budget.call(site.span, () =>
      wanted.items.some((one) => derivesFrom(type, one, site)),
    );
  }
  const isAnything = wanted === site.runtime.types.get("object");
  return (
    isAnything ||
    type === wanted ||
    (type instanceof PyClass && type.lineage.some((one) => one === wanted))
  );
}

function* zip(sources: PyValue, site: Site): Generator<PyValue[]> {
  const iterators = toArray(sources, site).map((source) => new PyIterator(iterate(source, site)));
  while (iterators.length > 0) {
    const row: PyValue[] = [];
    for (const iterator of iterators) {
      const value = iterator.next();
      if (value === undefined) {
        return;
      }
      row.push(value);
    }
    yield row;
  }
}

function extremum(operator: "<" | ">"): Native {
  return (site, args, key, fallback) => {
    const given = toArray(args, site);
    const items = given.length === 1 ? toArray(given[0] ?? null, site) : given;
    const ranked = items.map((item) => ({
      item,
      rank: key === null ? item : call(key, [item], site),
    }));
    if (ranked.length === 0) {
      return fallback ?? raise(site, "ValueError", "There are no values to choose from.");
    }
    return ranked.reduce((best, next) =>
      isTrue(binary(operator, next.rank, best.rank, site), site) ? next : best,
    ).item;
  };
}

/** Whether some element has that truth. It stops at the first. */
function finds(truth: boolean, items: PyValue, site: Site): boolean {
  for (const item of metered(items, site)) {
    if (isTrue(item, site) === truth) {
      return true;
    }
  }
  return false;
}

const abs: Native = (site, value) => {
  if (isHalide(value)) {
    const { halide } = site.runtime;
    return call(fromHalide(halide.lookup(halide.root, "abs", site.span), site), [value], site);
  }
  if (value instanceof NumpyArray) {
    return absolute(site, value);
  }
  const own = value instanceof PyInstance ? value.special("__abs__", [], site) : undefined;
  return own ?? unary(toFloat(value, site) < 0 ? "-" : "+", value, site);
};

const round: Native = (site, given, digits) => {
  const value = plain(given);
  if (digits === null) {
    return typeof value === "bigint" ? value : floatToInt(roundToEven(toFloat(value, site)), site);
  }
  const places = toCount(digits, site);
  if (places >= 0) {
    return typeof value === "bigint" ? value : Number(formatWith(value, `.${places}f`, site));
  }
  const rounded = roundToEven(toFloat(value, site) / 10 ** -places) * 10 ** -places;
  return typeof value === "bigint" ? floatToInt(rounded, site) : rounded;
};

export function write(stream: "stdout" | "stderr", text: string, site: Site): undefined {
  site.runtime.budget.step(site.span, WRITE_STEPS + text.length);
  site.runtime.environment.write(stream, text);
}

const print: Native = (site, values, separator, end, file) => {
  const between = toStr(separator ?? " ", site);
  const line = joinTexts(toArray(values, site), between, site, (value) => toText(value, site));
  const text = line + toStr(end ?? "\n", site);
  if (file === null) {
    write("stdout", text, site);
    return null;
  }
  return call(getAttribute(file, "write", site), [text], site);
};

export const exit: Native = (site, code) => {
  const exception = call(site.runtime.types.get("SystemExit") ?? null, [code], site);
  throw new PythonError(exception instanceof PyInstance ? exception : "SystemExit", "", site.span);
};

const FUNCTIONS: Natives = {
  "print(*values, sep?, end?, file?, flush?)": print,
  "len(value)": (site, value) => floatToInt(sizeOf(value, site), site),
  "abs(value)": abs,
  "round(number, ndigits?)": round,
  "pow(base, exponent)": (site, base, exponent) => binary("**", base, exponent, site),
  "divmod(a, b)": (site, a, b) => new PyTuple([binary("//", a, b, site), binary("%", a, b, site)]),
  "min(*values, key?, default?)": extremum("<"),
  "max(*values, key?, default?)": extremum(">"),
  "sum(items, start?)": (site, items, start) =>
    toArray(items, site).reduce((a, b) => binary("+", a, b, site), start ?? 0n),
  "any(items)": (site, items) => finds(true, items, site),
  "all(items)": (site, items) => !finds(false, items, site),
  "sorted(items, *, key?, reverse?)": (site, items, key, reverse) =>
    new PyList(sorted(toArray(items, site), key, reverse, site)),
  "reversed(items)": (site, items) => new PyIterator(toArray(items, site).reverse()),
  "enumerate(items, start?)": (site, items, start) => {
    let index = toInt(start ?? 0n, site);
    return lazily(iterate(items, site), (item) => new PyTuple([index++, item]));
  },
  "zip(*sources, strict?)": (site, sources) =>
    lazily(zip(sources, site), (row) => new PyTuple(row)),
  "map(function, *sources)": (site, change, sources) =>
    lazily(zip(sources, site), (row) => call(change, row, site)),
  "filter(function, items)": (site, test, items) =>
    lazily(metered(items, site), (item) =>
      isTrue(test === null ? item : call(test, [item], site), site) ? item : undefined,
    ),
  "iter(items)": (site, items) => new PyIterator(iterate(items, site)),
  "next(iterator, *default)": (site, iterator, rest) => {
    const [value = toArray(rest, site)[0]] = iterate(iterator, site);
    return value === undefined
      ? raise(site, "StopIteration", "The iterator has no more elements.")
      : value;
  },
  "isinstance(value, types)": (site, value, types) => derivesFrom(typeOf(value, site), types, site),
  "issubclass(type, types)": (site, type, types) => derivesFrom(type, types, site),
  "callable(value)": (_, value) => isCallable(value),
  "hasattr(object, name)": (site, object, name) =>
    findAttribute(object, toStr(name, site), site) !== undefined,
  "getattr(object, name, *default)": (site, object, name, rest) => {
    const [fallback] = toArray(rest, site);
    const found = (fallback === undefined ? getAttribute : findAttribute)(
      object,
      toStr(name, site),
      site,
    );
    return found === undefined ? fallback : found;
  },
  "setattr(object, name, value)": (site, object, name, value) =>
    void setAttribute(object, toStr(name, site), value, site),
  "id(object)": (site, object) =>
    typeof object === "object" && object !== null
      ? BigInt(identityOf(object, site))
      : unsupported(site, "The id of a number or string"),
  "repr(value)": (site, value) => toRepr(value, site),
  "format(value, specification?)": (site, value, specification) =>
    formatWith(value, toStr(specification ?? "", site), site),
  "chr(code)": (site, code) => character(code, site),
  "ord(character)": (site, text) =>
    BigInt(toStr(text, site).codePointAt(0) ?? wrongType(site, "One character", text)),
  "hex(number)": (site, number) => formatWith(number, "#x", site),
  "bin(number)": (site, number) => formatWith(number, "#b", site),
  "staticmethod(method)": (_, method) => new ClassLevelMethod("staticmethod", method),
  "classmethod(method)": (_, method) => new ClassLevelMethod("classmethod", method),
  "property(fget, fset?)": (_, getter, setter) => new Property(getter, setter),
  "super(type, self)": (site, type, self) =>
    type instanceof PyClass ? new Super(type, self) : wrongType(site, "A class", type),
  "exit(code?)": exit,
  "quit(code?)": exit,
};

const REFUSED = [
  "open",
  "input",
  "eval",
  "exec",
  "compile",
  "globals",
  "locals",
  "vars",
  "__import__",
  "bytes",
  "bytearray",
  "complex",
  "memoryview",
];

export function builtInNames(runtime: Runtime): Map<string, PyValue> {
  const refusals = REFUSED.map((name): [string, Native] => [
    `${name}(*args, **named)`,
    (site) => unsupported(site, `The built-in function ${name}`),
  ]);
  const types = [...runtime.types].filter(
    ([name]) => !["ndarray", "generic", "HalideError"].includes(name),
  );
  return new Map<string, PyValue>([
    ...types,
    ...natives({ ...FUNCTIONS, ...Object.fromEntries(refusals) }),
    ["NotImplemented", NOT_IMPLEMENTED],
    ["Ellipsis", ELLIPSIS],
  ]);
}
