// The built-in types: their constructors and methods. They are made afresh for each evaluation.

import { ARRAY_METHODS } from "../numpy/methods.ts";
import { findAttribute, setAttribute, typeOf } from "../runtime/attributes.ts";
import { PyClass, PyInstance } from "../runtime/classes.ts";
import { PyDict, PySet, pairsOf } from "../runtime/dict.ts";
import { EXCEPTION_BASES, raise, wrongType } from "../runtime/errors.ts";
import { call, type Native, type Natives, natives } from "../runtime/functions.ts";
import { metered, toArray, toPosition } from "../runtime/iteration.ts";
import { bitLength, floatToInt } from "../runtime/numbers.ts";
import {
  areEqual,
  augmented,
  binary,
  COMPARISON_STEPS,
  isTrue,
  toCount,
  toFloat,
  toInt,
} from "../runtime/operators.ts";
import { PyList, PyRange, PySlice, PyTuple } from "../runtime/sequences.ts";
import { toRepr, toText } from "../runtime/text.ts";
import { type PyValue, plain, type Site } from "../runtime/values.ts";
import { STRING_METHODS } from "./strings.ts";

export function sorted(
  items: readonly PyValue[],
  key: PyValue,
  reverse: PyValue,
  site: Site,
): PyValue[] {
  const sign = isTrue(reverse, site) ? -1 : 1;
  const isLess = (a: PyValue, b: PyValue): number => {
    site.runtime.budget.step(site.span, COMPARISON_STEPS);
    return Number(isTrue(binary("<", a, b, site), site));
  };
  return items
    .map((item) => ({ item, rank: key === null ? item : call(key, [item], site) }))
    .sort((a, b) => sign * (isLess(b.rank, a.rank) - isLess(a.rank, b.rank)))
    .map(({ item }) => item);
}

function indexIn(sequence: PyValue, value: PyValue, site: Site): bigint {
  const index = toArray(sequence, site).findIndex((item) => areEqual(item, value, site));
  return index < 0
    ? raise(site, "ValueError", `${toRepr(value, site)} is not among the elements.`)
    : BigInt(index);
}

const SEQUENCE_METHODS: Natives = {
  "index(self, value)": (site, self, value) => indexIn(self, value, site),
  "count(self, value)": (site, self, value) =>
    BigInt(toArray(self, site).filter((item) => areEqual(item, value, site)).length),
};

function onList(
  run: (self: PyList, site: Site, ...args: PyValue[]) => PyValue | undefined,
): Native {
  return (site, self, ...args) =>
    run(self instanceof PyList ? self : wrongType(site, "A list", self), site, ...args);
}

const LIST_METHODS: Natives = {
  ...SEQUENCE_METHODS,
  "append(self, value)": onList((self, site, value) => self.replace(self.size(), 0, [value], site)),
  "extend(self, values)": onList((self, site, values) =>
    self.replace(self.size(), 0, toArray(values, site), site),
  ),
  "insert(self, index, value)": onList((self, site, index, value) =>
    self.replace(
      new PySlice([index, null, null]).resolve(self.size(), site).start,
      0,
      [value],
      site,
    ),
  ),
  "pop(self, index?)": onList((self, site, index) => {
    const position = toPosition(index ?? -1n, self.size(), site);
    site.runtime.budget.step(site.span, (self.size() - position) >> 4);
    return self.items.splice(position, 1)[0];
  }),
  "remove(self, value)": onList((self, site, value) =>
    self.replace(Number(indexIn(self, value, site)), 1, [], site),
  ),
  "clear(self)": onList((self, site) => self.replace(0, self.size(), [], site)),
  "copy(self)": onList((self, site) => new PyList(toArray(self, site))),
  "reverse(self)": onList((self, site) =>
    self.replace(0, self.size(), self.items.toReversed(), site),
  ),
  "sort(self, *, key?, reverse?)": onList((self, site, key, reverse) =>
    self.replace(0, self.size(), sorted(self.items, key, reverse, site), site),
  ),
};

function onDict(
  run: (self: PyDict, site: Site, ...args: PyValue[]) => PyValue | undefined,
): Native {
  return (site, self, ...args) =>
    run(self instanceof PyDict ? self : wrongType(site, "A dict", self), site, ...args);
}

const DICT_METHODS: Natives = {
  "keys(self)": onDict((self, site) => new PyList(toArray(self, site))),
  "values(self)": onDict((self, site) => new PyList(pairsOf(self, site).map(([, value]) => value))),
  "items(self)": onDict(
    (self, site) => new PyList(pairsOf(self, site).map((pair) => new PyTuple([...pair]))),
  ),
  "get(self, key, default?)": onDict((self, site, key, fallback) =>
    self.has(key, site) ? self.item(key, site) : fallback,
  ),
  "setdefault(self, key, default?)": onDict((self, site, key, fallback) => {
    self.setItem(key, self.has(key, site) ? self.item(key, site) : fallback, site);
    return self.item(key, site);
  }),
  "pop(self, key, *default)": onDict((self, site, key, rest) => {
    const [fallback] = toArray(rest, site);
    if (fallback !== undefined && !self.has(key, site)) {
      return fallback;
    }
    const value = self.item(key, site);
    self.deleteItem(key, site);
    return value;
  }),
  "update(self, other?, **named)": onDict((self, site, other, named): undefined => {
    for (const [key, value] of [...pairsOf(other, site), ...pairsOf(named, site)]) {
      self.setItem(key, value, site);
    }
  }),
  "copy(self)": onDict((self, site) => PyDict.of(self.entries.values(), site)),
  "clear(self)": onDict((self) => void self.entries.clear()),
};

function setOperation(operator: "|" | "&" | "-"): Native {
  return (site, self, other) => binary(operator, self, PySet.of(metered(other, site), site), site);
}

function setUpdate(
  operator: "|" | "-",
  valuesOf: (value: PyValue, site: Site) => PyValue[],
): Native {
  return (site, self, value) =>
    void augmented(operator, self, PySet.of(valuesOf(value, site), site), site);
}

const SET_METHODS: Natives = {
  "add(self, value)": (site, self, value) => void membersOf(self, site).setItem(value, null, site),
  "remove(self, value)": (site, self, value) => void membersOf(self, site).deleteItem(value, site),
  "discard(self, value)": setUpdate("-", (value) => [value]),
  "update(self, values)": setUpdate("|", toArray),
  "union(self, other)": setOperation("|"),
  "intersection(self, other)": setOperation("&"),
  "difference(self, other)": setOperation("-"),
};

function membersOf(set: PyValue, site: Site): PyDict {
  return set instanceof PySet ? set.members : wrongType(site, "A set", set);
}

function parseInteger(text: string, base: number, site: Site): bigint {
  const [, sign, digits = ""] = /^\s*([-+]?)(?:0[xob])?(\w{1,4300})\s*$/i.exec(text) ?? [];
  const values = [...digits.replaceAll("_", "")].map((digit) => Number.parseInt(digit, base));
  if (values.length === 0 || values.some(Number.isNaN)) {
    raise(site, "ValueError", `${toRepr(text, site)} is not an int.`);
  }
  const size = values.reduce((total, digit) => total * BigInt(base) + BigInt(digit), 0n);
  return sign === "-" ? -size : size;
}

function parseFloatText(text: string, site: Site): number {
  const word = text.trim().toLowerCase();
  const value = Number(word.replace(/inf(inity)?$/, "Infinity"));
  const isBad = word === "" || (Number.isNaN(value) && word !== "nan");
  return isBad ? raise(site, "ValueError", `${toRepr(text, site)} is not a float.`) : value;
}

/** Asks the program's own class to convert itself. */
function viaMethod(value: PyValue, name: string, site: Site): PyValue {
  return plain((value instanceof PyInstance ? value.special(name, [], site) : undefined) ?? value);
}

export function makeRange(site: Site, first: PyValue, second: PyValue, third: PyValue): PyRange {
  const step = toInt(third ?? 1n, site);
  if (step === 0n) {
    raise(site, "ValueError", "The step of a range cannot be zero.");
  }
  return new PyRange(second === null ? 0n : toInt(first, site), toInt(second ?? first, site), step);
}

const CONSTRUCTORS: Natives = {
  "int(value?, base?)": (site, given, base) => {
    const value = viaMethod(given ?? 0n, "__int__", site);
    if (typeof value === "string") {
      return parseInteger(value, toCount(base ?? 10n, site), site);
    }
    return typeof value === "number" ? floatToInt(value, site) : toInt(value, site);
  },
  "float(value?)": (site, given) => {
    const value = viaMethod(given ?? 0, "__float__", site);
    return typeof value === "string" ? parseFloatText(value, site) : toFloat(value, site);
  },
  "bool(value?)": (site, value) => isTrue(value, site),
  "str(*value)": (site, values) =>
    toArray(values, site).map((value) => toText(value, site))[0] ?? "",
  "list(items?)": (site, items) => new PyList(toArray(items ?? "", site)),
  "tuple(items?)": (site, items) => new PyTuple(toArray(items ?? "", site)),
  "set(items?)": (site, items) => PySet.of(metered(items ?? "", site), site),
  "dict(pairs?, **named)": (site, pairs, named) =>
    PyDict.of([...pairsOf(pairs, site), ...pairsOf(named, site)], site),
  "range(start, stop?, step?)": makeRange,
  "slice(start, stop?, step?)": (_, start, stop, step) =>
    new PySlice(stop === null && step === null ? [null, start, null] : [start, stop, step]),
  "type(value)": (site, value) => typeOf(value, site),
};

const METHODS: ReadonlyMap<string, Natives> = new Map([
  ["int", { "bit_length(self)": (site, self) => BigInt(bitLength(toInt(self, site))) }],
  ["float", { "is_integer(self)": (site, self) => Number.isInteger(toFloat(self, site)) }],
  ["str", STRING_METHODS],
  ["list", LIST_METHODS],
  ["tuple", SEQUENCE_METHODS],
  ["dict", DICT_METHODS],
  ["set", SET_METHODS],
  ["ndarray", ARRAY_METHODS],
  ["generic", ARRAY_METHODS],
]);

const EXCEPTION_METHODS: Natives = {
  "__init__(self, *args)": (site, self, args) => void setAttribute(self, "args", args, site),
  "__str__(self)": (site, self) => {
    const args = toArray(findAttribute(self, "args", site) ?? "", site);
    return args.length > 1
      ? toRepr(new PyTuple(args), site)
      : args.map((arg) => toText(arg, site)).join("");
  },
};

export function builtInTypes(): Map<string, PyClass> {
  const constructors = natives(CONSTRUCTORS);
  const types = new Map([["object", new PyClass("object", [], new Map())]]);
  const add = (name: string, base: string | undefined, methods: Natives): void => {
    const bases = [types.get(base ?? "")].filter((one) => one !== undefined);
    types.set(
      name,
      new PyClass(name, bases, natives(methods), { construct: constructors.get(name) }),
    );
  };
  for (const name of new Set([...constructors.keys(), ...METHODS.keys()])) {
    add(name, name === "bool" ? "int" : undefined, METHODS.get(name) ?? {});
  }
  for (const [name, base] of Object.entries(EXCEPTION_BASES)) {
    add(name, base, base === undefined ? EXCEPTION_METHODS : {});
  }
  return types;
}
