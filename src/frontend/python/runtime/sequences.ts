// Lists, tuples, ranges and slices.

import { OBJECT_STEPS } from "../../../ir/budget.ts";
import { operatorMethod, type PyClass } from "./classes.ts";
import { raise } from "./errors.ts";
import { call } from "./functions.ts";
import { toArray, toPosition } from "./iteration.ts";
import { floatToInt } from "./numbers.ts";
import { areEqual, binary, toCount, toStr } from "./operators.ts";
import { joinTexts, toRepr } from "./text.ts";
import { type Operator, PyObject, type PyValue, plain, type Site } from "./values.ts";

export class PySlice extends PyObject {
  readonly typeName = "slice";

  constructor(private readonly parts: readonly [start: PyValue, stop: PyValue, step: PyValue]) {
    super();
  }

  /** What the slice takes from something of that length. */
  resolve(length: number, site: Site): { start: number; step: number; count: number } {
    const [first, last, stride] = this.parts;
    const step = stride === null ? 1 : toCount(stride, site);
    if (step === 0) {
      raise(site, "ValueError", "The step of a slice cannot be zero.");
    }
    const [low, high] = step > 0 ? [0, length] : [-1, length - 1];
    const clip = (bound: PyValue, fallback: number): number => {
      if (bound === null) {
        return fallback;
      }
      const position = toCount(bound, site);
      return Math.max(low, Math.min(high, position < 0 ? position + length : position));
    };
    const start = clip(first, step > 0 ? low : high);
    const stop = clip(last, step > 0 ? high : low);
    return { start, step, count: Math.max(0, Math.ceil((stop - start) / step)) };
  }

  positions(length: number, site: Site): number[] {
    const { start, step, count } = this.resolve(length, site);
    site.runtime.budget.step(site.span, 8 * count);
    return Array.from({ length: count }, (_, index) => start + index * step);
  }
}

const COMPARISONS: ReadonlySet<Operator> = new Set(["==", "!=", "<", "<=", ">", ">="]);

export abstract class Sequence extends PyObject {
  constructor(readonly items: PyValue[]) {
    super();
  }

  protected abstract make(items: PyValue[]): Sequence;

  override item(index: PyValue, site: Site): PyValue {
    const { items } = this;
    if (index instanceof PySlice) {
      return this.make(
        index.positions(items.length, site).map((position) => items[position] ?? null),
      );
    }
    return items[toPosition(index, items.length, site)] ?? null;
  }

  override iterate(): Iterable<PyValue> {
    return this.items;
  }

  override size(): number {
    return this.items.length;
  }

  /** The first elements that differ decide, and otherwise the lengths. */
  #compare(operator: Operator, other: Sequence, site: Site): PyValue {
    const shared = this.items.slice(0, other.items.length);
    site.runtime.budget.step(site.span, OBJECT_STEPS + (shared.length >> 2));
    const index = shared.findIndex(
      (item, position) => !areEqual(item, other.items[position] ?? null, site),
    );
    if (index < 0) {
      return binary(operator, this.items.length, other.items.length, site);
    }
    const isEquality = operator === "==" || operator === "!=";
    return isEquality
      ? operator === "!="
      : binary(operator, shared[index] ?? null, other.items[index] ?? null, site);
  }

  override binary(
    operator: Operator,
    other: PyValue,
    isRight: boolean,
    site: Site,
  ): PyValue | undefined {
    const { budget } = site.runtime;
    if (operator === "*" && typeof plain(other) === "bigint") {
      const times = this.items.length === 0 ? 0 : Math.max(0, toCount(other, site));
      const { items } = this;
      const length = items.length * times;
      budget.allocate(site.span, length, 6 * length);
      return this.make(Array.from({ length }, (_, index) => items[index % items.length] ?? null));
    }
    if (isRight || !(other instanceof Sequence) || other.typeName !== this.typeName) {
      return undefined;
    }
    if (operator === "+") {
      budget.allocate(site.span, this.items.length + other.items.length);
      return this.make(this.items.concat(other.items));
    }
    return COMPARISONS.has(operator)
      ? budget.call(site.span, () => this.#compare(operator, other, site))
      : undefined;
  }

  protected joined(site: Site): string {
    return joinTexts(this.items, ", ", site, (item) => toRepr(item, site));
  }
}

export class PyTuple extends Sequence {
  readonly typeName = "tuple";
  override readonly class: PyClass | undefined;

  /** A named tuple has a class. */
  constructor(items: PyValue[], owner?: PyClass) {
    super(items);
    this.class = owner;
  }

  protected make(items: PyValue[]): Sequence {
    return new PyTuple(items);
  }

  override binary(
    operator: Operator,
    other: PyValue,
    isRight: boolean,
    site: Site,
  ): PyValue | undefined {
    const own = this.class?.bound(operatorMethod(operator, isRight), this, site);
    return own === undefined
      ? super.binary(operator, other, isRight, site)
      : call(own, [other], site);
  }

  override repr(site: Site): string {
    const own = this.class?.bound("__repr__", this, site);
    if (own !== undefined) {
      return toStr(call(own, [], site), site);
    }
    return `(${this.joined(site)}${this.items.length === 1 ? "," : ""})`;
  }
}

export class PyList extends Sequence {
  readonly typeName = "list";

  protected make(items: PyValue[]): Sequence {
    return new PyList(items);
  }

  /** Keeps the same array, so that a loop over the list sees the change. */
  replace(start: number, count: number, added: readonly PyValue[], site: Site): undefined {
    const moved = added.length + Math.max(0, this.items.length - start - count);
    site.runtime.budget.allocate(site.span, start + moved, 10 * moved + (count >> 2));
    const tail = this.items.splice(start).slice(count);
    for (const item of [...added, ...tail]) {
      this.items.push(item);
    }
  }

  override setItem(index: PyValue, value: PyValue, site: Site): void {
    if (!(index instanceof PySlice)) {
      this.items[toPosition(index, this.items.length, site)] = value;
      return;
    }
    const values = toArray(value, site);
    const { start, step, count } = index.resolve(this.items.length, site);
    if (step === 1) {
      this.replace(start, count, values, site);
      return;
    }
    if (count !== values.length) {
      raise(
        site,
        "ValueError",
        `This slice has ${count} elements, but it is given ${values.length}.`,
      );
    }
    for (const [offset, item] of values.entries()) {
      this.items[start + offset * step] = item;
    }
  }

  override deleteItem(index: PyValue, site: Site): void {
    const { length } = this.items;
    site.runtime.budget.step(site.span, 4 * length);
    const doomed = new Set(
      index instanceof PySlice ? index.positions(length, site) : [toPosition(index, length, site)],
    );
    this.replace(
      0,
      length,
      this.items.filter((_, position) => !doomed.has(position)),
      site,
    );
  }

  override inPlace(operator: Operator, other: PyValue, site: Site): PyValue | undefined {
    if (operator === "+") {
      this.replace(this.items.length, 0, toArray(other, site), site);
    } else {
      this.replace(0, this.items.length, toArray(binary(operator, this, other, site), site), site);
    }
    return this;
  }

  override repr(site: Site): string {
    return `[${this.joined(site)}]`;
  }
}

export class PyRange extends PyObject {
  readonly typeName = "range";

  constructor(
    private readonly start: bigint,
    private readonly stop: bigint,
    private readonly step: bigint,
  ) {
    super();
  }

  override size(): number {
    return Math.max(0, Math.ceil(Number(this.stop - this.start) / Number(this.step)));
  }

  override *iterate(): Iterable<PyValue> {
    const { start, stop, step } = this;
    for (let value = start; step > 0n ? value < stop : value > stop; value += step) {
      yield value;
    }
  }

  override item(index: PyValue, site: Site): PyValue {
    const at = (position: number): bigint => this.start + floatToInt(position, site) * this.step;
    if (!(index instanceof PySlice)) {
      return at(toPosition(index, this.size(), site));
    }
    const { start, step, count } = index.resolve(this.size(), site);
    return new PyRange(at(start), at(start + step * count), this.step * floatToInt(step, site));
  }

  override repr(): string {
    return `range(${this.start}, ${this.stop}${this.step === 1n ? "" : `, ${this.step}`})`;
  }
}
