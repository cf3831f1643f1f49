// NumPy's arrays and scalars. An array is a view: slices and transposes share its memory.

import { evaluateCast } from "../../../ir/arithmetic.ts";
import { allocateElements, type Elements, type NdArray } from "../../../ir/array.ts";
import { nth } from "../../../ir/assert.ts";
import {
  bytesOf,
  isBig,
  isFloat,
  isInteger,
  type Scalar,
  type ScalarType,
  typeName,
} from "../../../ir/type.ts";
import { fromScalar } from "../bridge.ts";
import { ELLIPSIS } from "../runtime/classes.ts";
import { raise, unsupported } from "../runtime/errors.ts";
import { native } from "../runtime/functions.ts";
import { toPosition } from "../runtime/iteration.ts";
import { isNumeric, isTrue } from "../runtime/operators.ts";
import { PyList, PySlice, PyTuple } from "../runtime/sequences.ts";
import { floatText, toRepr } from "../runtime/text.ts";
import {
  type Keywords,
  type Operator,
  PyObject,
  type PyValue,
  plain,
  type Site,
} from "../runtime/values.ts";
import { asArray } from "./convert.ts";
import { arrayBinary, arrayUnary, scalarBinary } from "./elementwise.ts";

/** What a new array or view costs, beside its elements. */
const ARRAY_STEPS = 100;

/** Both `np.uint8` and `np.dtype("uint8")`. Calling it converts. */
export class Dtype extends PyObject {
  readonly typeName = "dtype";

  constructor(readonly type: ScalarType) {
    super();
  }

  override call(args: readonly PyValue[], keywords: Keywords, site: Site): PyValue {
    const convert = native(`${this.repr()}(value)`, (_, value) =>
      asArray(value, site, this.type).orScalar(),
    );
    return convert.call(args, keywords, site);
  }

  override attribute(name: string): PyValue | undefined {
    return name === "name" ? this.repr() : undefined;
  }

  override binary(operator: Operator, other: PyValue): PyValue | undefined {
    const isSame = other instanceof Dtype ? other.type === this.type : other === this.repr();
    return operator === "==" || operator === "!=" ? isSame === (operator === "==") : undefined;
  }

  override repr(): string {
    return typeName(this.type);
  }
}

export class NumpyScalar extends PyObject {
  readonly typeName = "generic";

  constructor(
    readonly type: ScalarType,
    readonly value: Scalar,
  ) {
    super();
  }

  override primitive(): boolean | bigint | number {
    return fromScalar(this.type, this.value);
  }

  override attribute(name: string): PyValue | undefined {
    return name === "dtype" ? new Dtype(this.type) : undefined;
  }

  override truth(site: Site): boolean {
    return isTrue(this.primitive(), site);
  }

  /** Beside one of Python's own numbers it counts as one too. */
  override binary(
    operator: Operator,
    other: PyValue,
    isRight: boolean,
    site: Site,
  ): PyValue | undefined {
    return other instanceof NumpyScalar && !isRight
      ? scalarBinary(operator, this, other, site)
      : undefined;
  }

  override unary(operator: "-" | "+" | "~", site: Site): PyValue {
    return arrayUnary(operator, asArray(this, site), site);
  }

  override repr(site: Site): string {
    if (this.type !== "f32") {
      return toRepr(this.primitive(), site);
    }
    const value = Number(this.value);
    const candidates = [1, 2, 3, 4, 5, 6, 7, 8, 9].map((digits) =>
      Number(value.toPrecision(digits)),
    );
    return floatText(candidates.find((shorter) => Math.fround(shorter) === value) ?? value);
  }
}

export interface Axis {
  readonly extent: number;
  readonly stride: number;
}

export function product(extents: readonly number[]): number {
  return extents.reduce((count, extent) => count * extent, 1);
}

/** The distance between elements that follow each other in C order, if it is always the same. */
function evenStep(axes: readonly Axis[]): number | undefined {
  const moving = axes.filter(({ extent }) => extent > 1);
  const isEven = moving.every(({ stride }, index) => {
    const next = moving[index + 1];
    return next === undefined || stride === next.stride * next.extent;
  });
  return isEven ? (moving.at(-1)?.stride ?? 0) : undefined;
}

/** NumPy's own limit. */
const MOST_AXES = 32;

function checkAxes(count: number, site: Site): void {
  if (count > MOST_AXES) {
    raise(site, "ValueError", `An array has at most ${MOST_AXES} axes, not ${count}.`);
  }
}

export class NumpyArray extends PyObject {
  readonly typeName = "ndarray";
  readonly #step: number | undefined;

  /** The axes are in NumPy's order, which is the reverse of Halide's. */
  constructor(
    readonly type: ScalarType,
    readonly axes: readonly Axis[],
    readonly elements: Elements,
    readonly offset = 0,
  ) {
    super();
    this.#step = evenStep(axes);
  }

  static zeros(type: ScalarType, shape: readonly number[], site: Site): NumpyArray {
    if (shape.some((extent) => extent < 0)) {
      raise(site, "ValueError", "An array cannot have a negative size.");
    }
    checkAxes(shape.length, site);
    // An array with no elements still has rows to loop over.
    site.runtime.budget.allocate(
      site.span,
      product(shape.map((extent) => extent || 1)),
      ARRAY_STEPS,
    );
    site.runtime.budget.allocateBytes(site.span, product(shape) * bytesOf(type));
    const axes = shape.map((extent, index) => ({
      extent,
      stride: product(shape.slice(index + 1)),
    }));
    return new NumpyArray(type, axes, allocateElements(type, product(shape)));
  }

  /** The elements are made in C order, and must already suit the type. */
  static filled(
    type: ScalarType,
    shape: readonly number[],
    make: (index: number) => Scalar,
    site: Site,
    elementSteps = isBig(type) ? 8 : 3,
  ): NumpyArray {
    const array = NumpyArray.zeros(type, shape, site);
    site.runtime.budget.step(site.span, array.elements.length * elementSteps);
    for (let index = 0; index < array.elements.length; index++) {
      array.elements[index] = make(index);
    }
    return array;
  }

  static over({ type, dims, elements }: NdArray): NumpyArray {
    return new NumpyArray(type, dims.toReversed(), elements);
  }

  get shape(): number[] {
    return this.axes.map((axis) => axis.extent);
  }

  get runsBackwards(): boolean {
    return this.axes.some((axis) => axis.stride < 0);
  }

  /** Halide shares the memory, unless the array runs backwards through it. */
  toNdArray(site: Site): NdArray {
    const { type, axes, elements, offset } = this.runsBackwards
      ? this.converted(this.type, site)
      : this;
    const dims = axes.map(({ extent, stride }) => ({ min: 0, extent, stride })).reverse();
    return { type, dims, elements: elements.subarray(offset) };
  }

  view(axes: readonly Axis[], offset = this.offset): NumpyArray {
    return new NumpyArray(this.type, axes, this.elements, offset);
  }

  transposed(): NumpyArray {
    return this.view(this.axes.toReversed());
  }

  /** Where the element with that index in C order lies. */
  placeOf(index: number): number {
    if (this.#step !== undefined) {
      return this.offset + index * this.#step;
    }
    let place = this.offset;
    let rest = index;
    for (let axis = this.axes.length - 1; axis >= 0; axis--) {
      const { extent, stride } = nth(this.axes, axis);
      place += (rest % extent) * stride;
      rest = Math.floor(rest / extent);
    }
    return place;
  }

  at(index: number): Scalar {
    return this.elements[this.placeOf(index)] ?? 0;
  }

  /** A dense copy. */
  converted(type: ScalarType, site: Site): NumpyArray {
    return NumpyArray.filled(
      type,
      this.shape,
      (index) => castElement(type, this.type, this.at(index)),
      site,
    );
  }

  broadcast(shape: readonly number[], site: Site): NumpyArray {
    const missing = shape.length - this.axes.length;
    const axes = shape.map((extent, index) => this.axes[index - missing] ?? { extent, stride: 0 });
    if (
      missing < 0 ||
      axes.some((axis, index) => axis.extent !== 1 && axis.extent !== shape[index])
    ) {
      raise(
        site,
        "ValueError",
        `An array of shape (${this.shape.join(", ")}) does not fit the shape (${shape.join(", ")}).`,
      );
    }
    return this.view(
      axes.map((axis, index) =>
        axis.extent === 1 ? { extent: nth(shape, index), stride: 0 } : axis,
      ),
    );
  }

  orScalar(): NumpyArray | NumpyScalar {
    return this.axes.length === 0 ? new NumpyScalar(this.type, this.at(0)) : this;
  }

  #select(index: PyValue, site: Site): NumpyArray {
    const parts = index instanceof PyTuple ? index.items : [index];
    const taken = parts.filter((part) => part !== null && part !== ELLIPSIS).length;
    const rest = [...this.axes];
    const axes: Axis[] = [];
    let offset = this.offset;
    for (const part of parts) {
      if (part === null || part === ELLIPSIS) {
        axes.push(
          ...(part === null
            ? [{ extent: 1, stride: 0 }]
            : rest.splice(0, this.axes.length - taken)),
        );
        continue;
      }
      const { extent, stride } =
        rest.shift() ?? raise(site, "IndexError", `This array has only ${this.axes.length} axes.`);
      if (part instanceof PySlice) {
        const { start, step, count } = part.resolve(extent, site);
        axes.push({ extent: count, stride: stride * step });
        offset += count === 0 ? 0 : start * stride;
      } else if (part instanceof NumpyArray || part instanceof PyList) {
        unsupported(site, "Indexing an array by an array or a list", "Use np.where or a loop.");
      } else {
        offset += toPosition(part, extent, site) * stride;
      }
    }
    checkAxes(axes.length + rest.length, site);
    site.runtime.budget.step(site.span, ARRAY_STEPS);
    return this.view([...axes, ...rest], offset);
  }

  override item(index: PyValue, site: Site): PyValue {
    return this.#select(index, site).orScalar();
  }

  override setItem(index: PyValue, value: PyValue, site: Site): void {
    this.#select(index, site).assign(value, site);
  }

  assign(value: PyValue, site: Site): undefined {
    const own = plain(value);
    if (this.axes.length === 0 && isNumeric(own)) {
      this.elements[this.offset] = toElement(this.type, own);
      return;
    }
    // The copy comes first, since the two may overlap.
    const source = asArray(value, site).broadcast(this.shape, site).converted(this.type, site);
    for (let index = 0; index < source.elements.length; index++) {
      this.elements[this.placeOf(index)] = source.at(index);
    }
  }

  override size(site: Site): number {
    return this.axes[0]?.extent ?? raise(site, "TypeError", "An array with no axes has no length.");
  }

  override *iterate(site: Site): Iterable<PyValue> {
    for (let index = 0; index < this.size(site); index++) {
      yield this.item(BigInt(index), site);
    }
  }

  override truth(site: Site): boolean {
    if (product(this.shape) !== 1) {
      raise(
        site,
        "ValueError",
        "An array of several elements is neither true nor false. Use any() or all().",
      );
    }
    return Number(this.at(0)) !== 0;
  }

  override primitive(): PyValue | undefined {
    return this.axes.length === 0 ? fromScalar(this.type, this.at(0)) : undefined;
  }

  override binary(
    operator: Operator,
    other: PyValue,
    isRight: boolean,
    site: Site,
  ): PyValue | undefined {
    return isRight
      ? arrayBinary(operator, other, this, site)
      : arrayBinary(operator, this, other, site);
  }

  override inPlace(operator: Operator, other: PyValue, site: Site): PyValue | undefined {
    const result = arrayBinary(operator, this, other, site);
    return result === undefined ? undefined : (this.assign(result, site) ?? this);
  }

  override unary(operator: "-" | "+" | "~", site: Site): PyValue {
    return arrayUnary(operator, this, site);
  }

  override attribute(name: string): PyValue | undefined {
    switch (name) {
      case "shape":
        return new PyTuple(this.shape.map(BigInt));
      case "ndim":
        return BigInt(this.axes.length);
      case "size":
        return BigInt(product(this.shape));
      case "itemsize":
        return BigInt(bytesOf(this.type));
      case "nbytes":
        return BigInt(product(this.shape) * bytesOf(this.type));
      case "strides":
        return new PyTuple(this.axes.map(({ stride }) => BigInt(stride * bytesOf(this.type))));
      case "dtype":
        return new Dtype(this.type);
      case "T":
        return this.transposed();
      default:
        return undefined;
    }
  }

  override repr(site: Site): string {
    if (this.axes.length === 0) {
      return toRepr(this.orScalar(), site);
    }
    const row = (index: number): string => toRepr(this.item(BigInt(index), site), site);
    const length = this.size(site);
    const rows =
      length > 32
        ? [...[0, 1, 2].map(row), "...", ...[-3, -2, -1].map(row)]
        : Array.from({ length }, (_, index) => row(index));
    return `[${rows.join(this.axes.length > 1 ? "\n" : " ").replaceAll("\n", "\n ")}]`;
  }
}

/** A float that an integer type cannot hold wraps, as it does in NumPy on common machines. */
export function castElement(to: ScalarType, from: ScalarType, value: Scalar): Scalar {
  if (to === from) {
    return value;
  }
  const wraps = isFloat(from) && isInteger(to) && to !== "u64";
  return wraps
    ? evaluateCast(to, "i64", evaluateCast("i64", from, value))
    : evaluateCast(to, from, value);
}

export function toElement(type: ScalarType, value: boolean | bigint | number): Scalar {
  return typeof value === "number"
    ? castElement(type, "f64", value)
    : evaluateCast(type, "i64", BigInt(value));
}
