// Arrays, the storage of containers, and pointers into them. Every access is checked.

import { ARRAY_CLASSES, allocateElements, type Elements } from "../../../ir/array.ts";
import { bytesOf, type Scalar, type ScalarType } from "../../../ir/type.ts";
import { compareScalars } from "../../scalar-operators.ts";
import type { Operator } from "../syntax/ast.ts";
import { fail, type Site } from "./machine.ts";
import { isArithmetic, makeNumber, scalarOf } from "./numbers.ts";
import { type ArrayType, NUMBER_TYPES, type PointerType, pointerTo, type Type } from "./types.ts";
import { BaseView, Boxed, Compound, type Operand, Place, placeOf, type Value } from "./values.ts";

export abstract class Storage {
  abstract readonly element: Type;
  abstract readonly length: number;
  abstract get(index: number): Value;
  abstract set(index: number, value: Value): void;

  /** How far a pointer may go. For a row of a 2D array, that is the end of the last row. */
  get reach(): number {
    return this.length;
  }

  at(index: number, site: Site): Place {
    if (!(index >= 0 && index < this.reach)) {
      fail(site, "out-of-bounds", `The index ${index} lies outside these ${this.length} elements.`);
    }
    return new Element(this, index);
  }

  *places(): Iterable<Place> {
    for (let index = 0; index < this.length; index++) {
      yield new Element(this, index);
    }
  }

  /** Where its first element lies, among those of the storages that are the same as it. */
  get origin(): number {
    return 0;
  }

  /** Whether pointers into the two can be compared. */
  isSame(other: Storage): boolean {
    return other === this;
  }
}

export class Element extends Place {
  constructor(
    readonly storage: Storage,
    readonly index: number,
  ) {
    super();
  }

  get type(): Type {
    return this.storage.element;
  }

  get(): Value {
    return this.storage.get(this.index);
  }

  set(value: Value): void {
    this.storage.set(this.index, value);
  }
}

export abstract class GrowableStorage extends Storage {
  abstract splice(start: number, removed: number, added: readonly Value[]): void;
  abstract copy(copyPart: (part: Value) => Value): GrowableStorage;
}

export class ValueStorage extends GrowableStorage {
  constructor(
    readonly element: Type,
    readonly items: Value[],
  ) {
    super();
  }

  get length(): number {
    return this.items.length;
  }

  get(index: number): Value {
    return this.items[index];
  }

  set(index: number, value: Value): void {
    this.items[index] = value;
  }

  splice(start: number, removed: number, added: readonly Value[]): void {
    if (added.length <= 1) {
      this.items.splice(start, removed, ...added);
      return;
    }
    const tail = this.items.slice(start + removed);
    this.items.length = start;
    for (const item of [...added, ...tail]) {
      this.items.push(item);
    }
  }

  copy(copyPart: (part: Value) => Value): ValueStorage {
    return new ValueStorage(this.element, this.items.map(copyPart));
  }
}

/** Numbers lie in a typed array, which a Buffer can share. */
export class NumberStorage extends GrowableStorage {
  constructor(
    readonly scalar: ScalarType,
    public elements: Elements,
    public length = elements.length,
    readonly isRow = false,
  ) {
    super();
  }

  get element(): Type {
    return NUMBER_TYPES[this.scalar];
  }

  override get reach(): number {
    return this.isRow ? this.elements.length : this.length;
  }

  get(index: number): Value {
    return makeNumber(this.scalar, this.elements[index] ?? this.#zero());
  }

  set(index: number, value: Value): void {
    this.elements[index] = isArithmetic(value) ? scalarOf(value) : this.#zero();
  }

  splice(start: number, removed: number, added: readonly Value[]): void {
    const length = this.length - removed + added.length;
    if (length > this.elements.length) {
      this.elements = this.#resized(Math.max(length, 2 * this.length));
    }
    this.elements.copyWithin(start + added.length, start + removed, this.length);
    this.length = length;
    for (const [offset, value] of added.entries()) {
      this.set(start + offset, value);
    }
  }

  copy(): NumberStorage {
    return new NumberStorage(this.scalar, this.#resized(this.length));
  }

  override get origin(): number {
    return this.elements.byteOffset / this.elements.BYTES_PER_ELEMENT;
  }

  /** The crops of a Buffer and the rows of an array are views of one memory. */
  override isSame(other: Storage): boolean {
    return (
      other instanceof NumberStorage &&
      other.scalar === this.scalar &&
      other.elements.buffer === this.elements.buffer
    );
  }

  #zero(): Scalar {
    return this.scalar === "i64" || this.scalar === "u64" ? 0n : 0;
  }

  #resized(capacity: number): Elements {
    const elements = allocateElements(this.scalar, capacity);
    (elements as Uint8Array).set(this.elements.subarray(0, this.length) as Uint8Array);
    return elements;
  }
}

/** A single variable, as a pointer to it sees it. */
class SingleStorage extends Storage {
  readonly length = 1;
  readonly element: Type;

  constructor(readonly place: Place) {
    super();
    this.element = place.type;
  }

  get(): Value {
    return this.place.get();
  }

  set(_index: number, value: Value): void {
    this.place.set(value);
  }

  override at(index: number, site: Site): Place {
    return index === 0 ? this.place : super.at(index, site);
  }

  override isSame(other: Storage): boolean {
    // Several places can hold one object: `this` makes a new one each time.
    const isOneObject = (): boolean =>
      this.get() instanceof Compound && other.get(0) === this.get();
    return other instanceof SingleStorage && (other.place === this.place || isOneObject());
  }
}

/** A single number as a pointer to another type sees it, as in `*(uint32_t *)&x`. */
export class PunnedStorage extends Storage {
  readonly element: Type;
  readonly length: number;
  readonly #whole: NumberStorage;
  readonly #parts: NumberStorage;

  constructor(
    private readonly place: Place,
    from: ScalarType,
    to: ScalarType,
  ) {
    super();
    this.element = NUMBER_TYPES[to];
    this.length = Math.floor(bytesOf(from) / bytesOf(to));
    this.#whole = new NumberStorage(from, allocateElements(from, 1));
    const bytes = this.#whole.elements.buffer as ArrayBuffer;
    this.#parts = new NumberStorage(to, new ARRAY_CLASSES[to](bytes, 0, this.length));
  }

  get(index: number): Value {
    this.#whole.set(0, this.place.get());
    return this.#parts.get(index);
  }

  set(index: number, value: Value): void {
    this.#whole.set(0, this.place.get());
    this.#parts.set(index, value);
    this.place.set(this.#whole.get(0));
  }
}

/** The characters of a string that lies in a variable. */
export class StringStorage extends Storage {
  readonly element = NUMBER_TYPES.i8;
  readonly #place: Place;

  constructor(string: Operand) {
    super();
    this.#place = placeOf(string);
  }

  get text(): string {
    return String(this.#place.get());
  }

  get length(): number {
    return this.text.length;
  }

  /** A change copies the whole string. */
  override at(index: number, site: Site): Place {
    site.machine.budget.step(site.span, 5 + (this.length >> 6));
    return super.at(index, site);
  }

  /** The terminating zero can be read too. */
  override get reach(): number {
    return this.length + 1;
  }

  get(index: number): Value {
    return new Boxed("i8", (this.text.charCodeAt(index) << 24) >> 24);
  }

  set(index: number, value: Value): void {
    const character = isArithmetic(value) ? characterOf(scalarOf(value)) : "";
    this.#place.set(this.text.slice(0, index) + character + this.text.slice(index + 1));
  }

  override isSame(other: Storage): boolean {
    return other instanceof StringStorage && other.text === this.text;
  }
}

export function characterOf(code: Scalar): string {
  return String.fromCharCode(Number(code) & 0xff);
}

export function storageOf(element: Type, values: Value[]): GrowableStorage {
  if (element.kind !== "number") {
    return new ValueStorage(element, values);
  }
  const storage = new NumberStorage(element.scalar, allocateElements(element.scalar, 0));
  storage.splice(0, 0, values);
  return storage;
}

/** A pointer, or an iterator. A reverse iterator has a `direction` of -1. */
export class Pointer extends Compound {
  constructor(
    readonly storage: Storage,
    private readonly offset: number,
    readonly type: PointerType = pointerTo(storage.element),
    readonly direction = 1,
  ) {
    super();
  }

  get position(): number {
    return this.offset;
  }

  advanced(count: number): Pointer {
    const position = this.position + count * this.direction;
    return new Pointer(this.storage, position, this.type, this.direction);
  }

  distanceTo(end: Pointer, site: Site): number {
    if (!this.storage.isSame(end.storage)) {
      fail(site, "out-of-bounds", "These pointers do not point into the same array.");
    }
    const gap = end.storage.origin - this.storage.origin;
    return (gap + end.position - this.position) * this.direction;
  }

  at(offset: number, site: Site): Place {
    const place = this.storage.at(this.position + offset * this.direction, site);
    const { to } = this.type;
    return to.kind === "class" && to !== place.type ? new BaseView(to, place) : place;
  }

  override dereference(site: Site): Place {
    return this.at(0, site);
  }

  override isTrue(): boolean {
    return true;
  }

  override binary(operator: Operator, other: Value, isLeft: boolean, site: Site): Operand {
    if (isArithmetic(other) && (operator === "+" || (operator === "-" && isLeft))) {
      return this.advanced(Number(scalarOf(other)) * (operator === "+" ? 1 : -1));
    }
    if (!(other instanceof Pointer)) {
      return other === null || other === 0
        ? compareScalars(operator, Number(isLeft), Number(!isLeft))
        : undefined;
    }
    if ((operator === "==" || operator === "!=") && !this.storage.isSame(other.storage)) {
      return operator === "!=";
    }
    const distance = other.distanceTo(this, site) * (isLeft ? 1 : -1);
    return operator === "-"
      ? new Boxed("i64", BigInt(distance))
      : compareScalars(operator, distance, 0);
  }
}

export function pointerToPlace(place: Place): Pointer {
  return place instanceof Element
    ? new Pointer(place.storage, place.index)
    : new Pointer(new SingleStorage(place), 0);
}

/** A value whose elements lie side by side: an array, or a container of the library. */
export abstract class Sequence extends Compound {
  abstract readonly storage: GrowableStorage;

  override elements(): Iterable<Place> {
    return this.storage.places();
  }
}

export class CArray extends Sequence {
  constructor(
    readonly type: ArrayType,
    readonly storage: GrowableStorage,
  ) {
    super();
  }

  override copy(copyPart: (part: Value) => Value, site: Site): CArray {
    site.machine.budget.allocate(site.span, this.storage.length);
    return new CArray(this.type, this.storage.copy(copyPart));
  }

  override decay(): Pointer {
    return new Pointer(this.storage, 0);
  }
}

/** The text of a string, or of the characters that an array or pointer has before their zero. */
export function textOf(value: Value, site: Site): string | undefined {
  if (typeof value === "string") {
    return value;
  }
  const pointer = value instanceof CArray ? value.decay() : value;
  if (!(pointer instanceof Pointer) || pointer.storage.element !== NUMBER_TYPES.i8) {
    return undefined;
  }
  let text = "";
  for (let offset = 0; ; offset++) {
    const code = pointer.at(offset, site).get();
    if (!isArithmetic(code) || scalarOf(code) === 0) {
      site.machine.budget.step(site.span, 10 * offset);
      return text;
    }
    text += characterOf(scalarOf(code));
  }
}
