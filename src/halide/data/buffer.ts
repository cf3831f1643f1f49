// A concrete `Buffer`: host memory that the program reads and writes, and that pipelines can read.

import { evaluateCast } from "../../ir/arithmetic.ts";
import type { NdArray } from "../../ir/array.ts";
import * as build from "../../ir/build.ts";
import type { Buffer } from "../../ir/expr.ts";
import { type Scalar, type ScalarType, typeName } from "../../ir/type.ts";
import { type Call, counted, isList, isNumber, unwrap } from "../call.ts";
import { exprValue } from "../expr/expr-object.ts";
import { exprsIn, toCoordinates } from "../func/func.ts";
import { PLACEHOLDER, VarObject } from "../func/var.ts";
import { Instance } from "../object.ts";
import type { AssignmentOperator } from "../protocol.ts";
import type { Session } from "../session.ts";
import { hostNumber, type Pointer, type Reference, type Value } from "../value.ts";
import { offsetOf, spanOf } from "./arrays.ts";
import { newBufferDim } from "./buffer-parameter.ts";
import { convertImage } from "./image-io.ts";
import { Residence } from "./residence.ts";
import { samplePicture } from "./sample-picture.ts";

/** What all the handles to one Buffer share. */
export class BufferContents {
  /** Set by `load_and_convert_image`: the pixels are rescaled to whatever type receives them. */
  rescales = false;
  /** Set for the picture that stands in for a file, which can still become what its use needs. */
  isSample = false;
  /** Set once `raw_buffer()` has changed a field. Only a later use can say whether they agree. */
  isRewritten = false;
  readonly residence = new Residence();
  #buffer: Buffer | undefined;

  constructor(
    readonly session: Session,
    public array: NdArray,
    public name?: string,
  ) {}

  get givenName(): string {
    return this.name ?? "table";
  }

  get hasMemory(): boolean {
    return !this.session.absentMemory.has(this.array.elements.buffer);
  }

  /** The first use of a sample picture says whether it is grey, and of which type. */
  fitSample({ type = this.array.type, dimensions }: BufferKind, call: Call): void {
    if (!this.isSample || this.#buffer !== undefined) {
      return;
    }
    const isOtherRank =
      (dimensions === 2 || dimensions === 3) && dimensions !== this.array.dims.length;
    const picture = isOtherRank ? samplePicture(dimensions === 2 ? 1 : 3) : this.array;
    this.array = convertImage(picture, type, call);
  }

  /** Its identity in expressions. */
  get buffer(): Buffer {
    const { type, dims } = this.array;
    if (this.#buffer?.dims.length !== dims.length) {
      const name = this.session.funcNames.claim(this.givenName);
      this.#buffer = {
        kind: "buffer",
        name,
        type,
        dims: dims.map((_, axis) => newBufferDim(name, axis)),
      };
      this.session.buffers.set(this.#buffer, this);
    }
    return this.#buffer;
  }
}

export function toElement(type: ScalarType, value: Value, call: Call): Scalar {
  const plain = unwrap(value);
  return isNumber(plain)
    ? evaluateCast(type, plain.type, plain.value)
    : call.expected("a number", plain);
}

export class ElementReference implements Reference {
  readonly kind = "reference";

  constructor(
    private readonly array: NdArray,
    private readonly index: number,
    private readonly call: Call,
  ) {}

  get(): Value {
    return hostNumber(this.array.type, this.array.elements[this.index] ?? 0);
  }

  set(value: Value): void {
    this.array.elements[this.index] = toElement(this.array.type, value, this.call);
  }

  address(): Pointer {
    return {
      kind: "pointer",
      type: this.array.type,
      elements: this.array.elements,
      index: this.index,
    };
  }
}

export function readBuffer(buffer: Buffer, call: Call): Value {
  const coordinates = toCoordinates(exprsIn(call), buffer.dims.length, buffer.name, call);
  return exprValue(build.read(buffer, coordinates), call);
}

/** What the C++ type of a handle requires of its contents. */
export interface BufferKind {
  readonly type?: ScalarType;
  readonly dimensions?: number;
  /** A `Runtime::Buffer` shares its memory with its copies, but not its shape. */
  readonly ownsShape?: boolean;
}

export class BufferObject extends Instance {
  readonly className = "Buffer";

  /** `Buffer<float> b;` has no contents. */
  constructor(
    readonly held: BufferContents | undefined,
    readonly declared: BufferKind = {},
  ) {
    super();
  }

  contents(call: Call): BufferContents {
    const contents =
      this.held ??
      call.refuse("undefined-buffer", `${call.name} was given a Buffer that has no memory yet.`);
    const { array, isRewritten } = contents;
    if (isRewritten && spanOf(array) > array.elements.length) {
      call.refuse("buffer-mismatch", "The memory given to this Buffer is too small for its shape.");
    }
    return contents;
  }

  /** A handle of another C++ type to the same memory. */
  as(kind: BufferKind, call: Call): BufferObject {
    const { held } = this;
    if (held === undefined) {
      return new BufferObject(undefined, kind);
    }
    held.fitSample(kind, call);
    const { type = held.array.type, dimensions = held.array.dims.length } = kind;
    if (held.rescales && !held.isSample && kind.type !== undefined) {
      return new BufferObject(
        new BufferContents(held.session, convertImage(held.array, type, call)),
        kind,
      );
    }
    if (type !== held.array.type || dimensions !== held.array.dims.length) {
      call.refuse(
        "buffer-mismatch",
        `This Buffer holds ${typeName(held.array.type)} in ${counted(held.array.dims.length, "dimension")}, so it cannot be used as one of ${typeName(type)} in ${dimensions}.`,
      );
    }
    return new BufferObject(held, kind).copy();
  }

  /** Host coordinates give an element, and Exprs give an Expr. */
  override apply(call: Call): Value {
    const contents = this.contents(call);
    const args = call.args.some(isList) ? call.flatArgs() : call.args;
    const [first] = args;
    if (typeof first === "object" && first.kind === "pointer") {
      const point = first.elements.subarray(first.index, first.index + contents.array.dims.length);
      return elementAt(contents, [...point].map(Number), call);
    }
    if (args.every(isNumber)) {
      return elementAt(
        contents,
        args.map((arg) => Math.trunc(Number(arg.value))),
        call,
      );
    }
    if (!args.some((arg) => arg instanceof VarObject && arg.toText() === PLACEHOLDER)) {
      contents.fitSample({ dimensions: args.length }, call);
    }
    return readBuffer(contents.buffer, call);
  }

  override assign(operator: AssignmentOperator, value: Value, call: Call): Instance | undefined {
    return operator === "=" ? toBuffer(value, call).as(this.declared, call) : undefined;
  }

  override copy(): BufferObject {
    const { held, declared } = this;
    return held !== undefined && declared.ownsShape
      ? new BufferObject(new BufferContents(held.session, held.array, held.name), declared)
      : this;
  }

  override label(name: string): Instance {
    if (this.held !== undefined) {
      this.held.name ??= name;
    }
    return this;
  }

  override toText(): string {
    const array = this.held?.array;
    const shape = array?.dims.map(({ min, extent }) => `[${min}, ${extent}]`).join(", ");
    return array === undefined ? "Buffer()" : `Buffer(${typeName(array.type)}, ${shape})`;
  }
}

function elementAt(
  { array, name = "This Buffer" }: BufferContents,
  point: readonly number[],
  call: Call,
): Reference {
  const isInside = point.every((coordinate, axis) => {
    const { min, extent } = array.dims[axis] ?? { min: 0, extent: 1 };
    return coordinate >= min && coordinate < min + extent;
  });
  if (!isInside) {
    const ranges = array.dims.map(({ min, extent }) => `${min}..${min + extent - 1}`).join(", ");
    call.refuse(
      "out-of-bounds",
      `${name} covers (${ranges}), so it has no element at (${point.join(", ")}).`,
    );
  }
  return new ElementReference(array, offsetOf(array.dims, point), call);
}

export function bufferValue(array: NdArray, session: Session, name?: string): BufferObject {
  return new BufferObject(new BufferContents(session, array, name));
}

/** The Buffers that `realize` fills. */
export class RealizationObject extends Instance {
  readonly className = "Realization";

  constructor(readonly buffers: readonly BufferObject[]) {
    super();
  }

  override elements(): readonly Value[] {
    return this.buffers;
  }

  override at(index: number, call: Call): Value {
    return call.pick(this.buffers, index, "This Realization");
  }
}

export function toBuffer(value: Value, call: Call): BufferObject {
  if (!(value instanceof RealizationObject)) {
    return call.to(value, BufferObject, "a Buffer");
  }
  if (value.buffers.length !== 1) {
    call.refuse(
      "tuple-as-expr",
      `This Realization holds ${value.buffers.length} Buffers, but one is needed here. Choose it with [0], [1] and so on.`,
    );
  }
  return call.pick(value.buffers, 0, "This Realization");
}
