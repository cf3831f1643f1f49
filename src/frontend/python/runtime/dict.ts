// Dicts and sets. Both keep their order of insertion.

import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { PyInstance } from "./classes.ts";
import { raise, unsupported } from "./errors.ts";
import { toArray } from "./iteration.ts";
import { meteredInt } from "./numbers.ts";
import { areEqual } from "./operators.ts";
import { PyList, PyTuple } from "./sequences.ts";
import { joinTexts, scanned, toRepr } from "./text.ts";
import {
  isHalide,
  type Operator,
  PyObject,
  type PyValue,
  plain,
  type Site,
  typeNameOf,
} from "./values.ts";

export function identityOf(object: object, site: Site): number {
  const { identities } = site.runtime;
  const identity = identities.get(object) ?? identities.size;
  identities.set(object, identity);
  return identity;
}

/** Text that is the same for equal keys. */
export function keyOf(given: PyValue, site: Site): string {
  const value = plain(given);
  const { budget } = site.runtime;
  budget.step(site.span, OBJECT_STEPS);
  if (typeof value === "string") {
    return JSON.stringify(scanned(value, site));
  }
  if (typeof value === "bigint") {
    return String(meteredInt(value, site));
  }
  if (typeof value !== "object" || value === null) {
    return String(typeof value === "boolean" ? Number(value) : value);
  }
  if (value instanceof PyTuple) {
    return budget.call(
      site.span,
      () => `(${joinTexts(value.items, ",", site, (item) => keyOf(item, site))})`,
    );
  }
  if (value instanceof PyList || value instanceof PyDict || value instanceof PySet) {
    raise(site, "TypeError", `A ${typeNameOf(value)} can change, so it cannot be a key.`);
  }
  if (value instanceof PyInstance && value.class.find("__eq__") !== undefined) {
    unsupported(site, "A key whose class has its own __eq__", "Use a tuple of its fields.");
  }
  const isType = isHalide(value) && value.className === "Type";
  return isType ? site.runtime.halide.toText(value) : `#${identityOf(value, site)}`;
}

export class PyDict extends PyObject {
  readonly typeName = "dict";
  readonly entries = new Map<string, readonly [key: PyValue, value: PyValue]>();

  static of(pairs: Iterable<readonly [PyValue, PyValue]>, site: Site): PyDict {
    const dict = new PyDict();
    for (const [key, value] of pairs) {
      dict.setItem(key, value, site);
    }
    return dict;
  }

  find(key: PyValue, site: Site): PyValue | undefined {
    return this.entries.get(keyOf(key, site))?.[1];
  }

  override item(key: PyValue, site: Site): PyValue {
    const value = this.find(key, site);
    return value === undefined ? raise(site, "KeyError", toRepr(key, site)) : value;
  }

  override setItem(key: PyValue, value: PyValue, site: Site): void {
    site.runtime.budget.allocate(site.span, this.entries.size + 1, 3 * OBJECT_STEPS);
    this.entries.set(keyOf(key, site), [key, value]);
  }

  override deleteItem(key: PyValue, site: Site): void {
    this.item(key, site);
    this.entries.delete(keyOf(key, site));
  }

  pairs(site: Site): (readonly [PyValue, PyValue])[] {
    site.runtime.budget.step(site.span, 5 * this.entries.size);
    return [...this.entries.values()];
  }

  override iterate(site: Site): Iterable<PyValue> {
    return this.pairs(site).map(([key]) => key);
  }

  override size(): number {
    return this.entries.size;
  }

  override has(key: PyValue, site: Site): boolean {
    return this.entries.has(keyOf(key, site));
  }

  override binary(
    operator: Operator,
    other: PyValue,
    isRight: boolean,
    site: Site,
  ): PyValue | undefined {
    if (isRight || !(other instanceof PyDict)) {
      return undefined;
    }
    const pairs = this.pairs(site);
    if (operator === "==" || operator === "!=") {
      const isShared = ([key, value]: readonly [PyValue, PyValue]): boolean =>
        other.has(key, site) && areEqual(value, other.item(key, site), site);
      return (pairs.length === other.size() && pairs.every(isShared)) === (operator === "==");
    }
    return operator === "|" ? PyDict.of([...pairs, ...other.entries.values()], site) : undefined;
  }

  override repr(site: Site): string {
    const textOf = (pair: readonly PyValue[]): string =>
      pair.map((part) => toRepr(part, site)).join(": ");
    return `{${joinTexts(this.pairs(site), ", ", site, textOf)}}`;
  }
}

/** The entries of a dict, or else the elements as pairs. None has no pairs. */
export function pairsOf(source: PyValue, site: Site): (readonly [PyValue, PyValue])[] {
  if (source instanceof PyDict) {
    return source.pairs(site);
  }
  return (source === null ? [] : toArray(source, site)).map((pair) => {
    const [key, value, extra] = toArray(pair, site);
    const isPair = key !== undefined && value !== undefined && extra === undefined;
    return isPair
      ? [key, value]
      : raise(site, "ValueError", "Each element must be a key and a value.");
  });
}

export class PySet extends PyObject {
  readonly typeName = "set";
  readonly members = new PyDict();

  static of(values: Iterable<PyValue>, site: Site): PySet {
    const set = new PySet();
    for (const value of values) {
      set.members.setItem(value, null, site);
    }
    return set;
  }

  override iterate(site: Site): Iterable<PyValue> {
    return this.members.iterate(site);
  }

  override size(): number {
    return this.members.size();
  }

  override has(value: PyValue, site: Site): boolean {
    return this.members.has(value, site);
  }

  override binary(
    operator: Operator,
    other: PyValue,
    isRight: boolean,
    site: Site,
  ): PyValue | undefined {
    if (isRight || !(other instanceof PySet)) {
      return undefined;
    }
    const own = [...this.iterate(site)];
    const onlyOwn = own.filter((value) => !other.has(value, site));
    const onlyOther = [...other.iterate(site)].filter((value) => !this.has(value, site));
    switch (operator) {
      case "|":
        return PySet.of([...own, ...onlyOther], site);
      case "&":
        return PySet.of(
          own.filter((value) => other.has(value, site)),
          site,
        );
      case "-":
        return PySet.of(onlyOwn, site);
      case "^":
        return PySet.of([...onlyOwn, ...onlyOther], site);
      case "<=":
        return onlyOwn.length === 0;
      case ">=":
        return onlyOther.length === 0;
      case "==":
      case "!=":
        return (onlyOwn.length + onlyOther.length === 0) === (operator === "==");
      default:
        return undefined;
    }
  }

  override inPlace(operator: Operator, other: PyValue, site: Site): PyValue | undefined {
    const result = this.binary(operator, other, false, site);
    if (!(result instanceof PySet)) {
      return undefined;
    }
    this.members.entries.clear();
    for (const value of result.iterate(site)) {
      this.members.setItem(value, null, site);
    }
    return this;
  }

  override repr(site: Site): string {
    const items = joinTexts([...this.iterate(site)], ", ", site, (value) => toRepr(value, site));
    return this.size() === 0 ? "set()" : `{${items}}`;
  }
}
