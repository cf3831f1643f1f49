// The constructors of `Buffer`: new memory, the program's own memory, or another Buffer's.

import { type ArrayDim, allocateElements, denseArray, type NdArray } from "../../ir/array.ts";
import type { ScalarType } from "../../ir/type.ts";
import { type Call, isList, isNumber } from "../call.ts";
import type { Functions } from "../object.ts";
import { TypeObject, templateType } from "../type.ts";
import type { Pointer, Value } from "../value.ts";
import { arrayInOrder, spanOf, storageOrder } from "./arrays.ts";
import {
  BufferContents,
  type BufferKind,
  BufferObject,
  RealizationObject,
  toBuffer,
  toElement,
} from "./buffer.ts";
import { RawBufferObject, rawShapeOf } from "./raw-buffer.ts";

function checkExtents(extents: readonly number[], call: Call): void {
  if (extents.some((extent) => extent < 0)) {
    call.refuse(
      "bad-buffer-size",
      `A Buffer cannot have the size [${extents.join(", ")}]. Extents cannot be negative.`,
    );
  }
}

/** A zeroed array of the program's choosing, in which x varies fastest. */
export function newDenseArray(type: ScalarType, extents: readonly number[], call: Call): NdArray {
  return allocate(type, extents, [...extents.keys()], call);
}

export function declaredKind(call: Call): BufferKind {
  const [element, rank] = call.typeArgs;
  const dimensions = rank?.kind === "integer" && rank.value >= 0 ? rank.value : undefined;
  return { type: templateType(element, call), dimensions };
}

/** The element type, and the arguments that are neither a Type nor a name. */
function readType(call: Call): [ScalarType, Value[]] {
  const type = call.find(TypeObject)?.toScalar(call) ?? declaredKind(call).type;
  if (type === undefined) {
    return call.refuse("open-buffer", "This Buffer needs an element type, as in Buffer<float>.");
  }
  return [type, call.args.filter((arg) => typeof arg !== "string" && !(arg instanceof TypeObject))];
}

function made(array: NdArray, call: Call): BufferObject {
  const contents = new BufferContents(call.session, array, call.findString() || undefined);
  return new BufferObject(contents).as(declaredKind(call), call);
}

function allocate(
  type: ScalarType,
  extents: readonly number[],
  order: readonly number[],
  call: Call,
): NdArray {
  checkExtents(extents, call);
  if (order.length !== extents.length || !extents.every((_, axis) => order.includes(axis))) {
    call.refuse("bad-arguments", "A storage order must name each dimension once.");
  }
  return arrayInOrder(
    type,
    extents.map((extent) => ({ min: 0, extent })),
    order,
    call,
  );
}

function isPointer(value: Value): value is Pointer {
  return typeof value === "object" && value.kind === "pointer";
}

/** The array's shape, over the program's own memory. */
function over(shape: NdArray, pointer: Pointer, call: Call): NdArray {
  const elements = pointer.elements.subarray(pointer.index);
  if (pointer.type !== shape.type || elements.length < shape.elements.length) {
    call.refuse(
      "buffer-mismatch",
      "The memory given to this Buffer is too small for it, or has another type.",
    );
  }
  return { ...shape, elements };
}

/** Nested lists of numbers, as a C array is. The innermost is dimension 0. */
function fromRows(type: ScalarType, rows: Value, call: Call): NdArray {
  const extents: number[] = [];
  let level = [rows];
  while (isList(level[0])) {
    extents.unshift(level[0].items.length);
    level = level.flatMap((row) => call.itemsOf(row));
  }
  const array = denseArray(type, extents);
  if (level.length !== array.elements.length) {
    call.refuse("bad-arguments", "The rows of a Buffer must all have the same length.");
  }
  for (const [index, value] of level.entries()) {
    array.elements[index] = toElement(type, value, call);
  }
  return array;
}

function shaped(type: ScalarType, shape: readonly ArrayDim[], rank: number, call: Call): NdArray {
  const dims = shape.slice(0, rank);
  if (dims.length !== rank || dims.some(({ stride }) => stride < 0)) {
    call.refuse(
      "bad-arguments",
      `This Buffer needs an array of ${rank} halide_dimension_t, none with a negative stride.`,
    );
  }
  checkExtents(
    dims.map(({ extent }) => extent),
    call,
  );
  return { ...newDenseArray(type, [spanOf({ dims })], call), dims };
}

function toInts(values: readonly Value[], call: Call): number[] {
  return call
    .withArgs(values)
    .flatArgs()
    .map((value) => call.toInt(value));
}

function newArray(call: Call): NdArray {
  const [type, args] = readType(call);
  const isOverNull = args.length > 1 && args[0] === undefined;
  const array = arrayFrom(
    type,
    isOverNull && !rawShapeOf(args.at(-1)) ? args.slice(1) : args,
    call,
  );
  if (isOverNull) {
    call.session.absentMemory.add(array.elements.buffer);
  }
  return array;
}

function arrayFrom(type: ScalarType, args: readonly Value[], call: Call): NdArray {
  const [first, second] = args;
  const shape = rawShapeOf(args.at(-1));
  if (shape) {
    // The number of dimensions comes before an array of them, and not before a vector.
    const rank = args.length > 2 ? call.toInt(second) : shape.length;
    const array = shaped(type, shape, rank, call);
    return isPointer(first) ? over(array, first, call) : array;
  }
  if (isPointer(first)) {
    const extents =
      args.length > 1 ? toInts(args.slice(1), call) : [first.elements.length - first.index];
    return over(newDenseArray(type, extents, call), first, call);
  }
  // A list of ints is a list of sizes. Any other list holds the elements.
  if (
    isList(first) &&
    first.items.some((item) => !isNumber(item) || !["i32", "i64", "u64"].includes(item.type))
  ) {
    const array = fromRows(type, first, call);
    return isPointer(first.memory) ? over(array, first.memory, call) : array;
  }
  const hasOrder = isList(first) && isList(second);
  const extents = toInts(hasOrder ? [first] : args, call);
  return allocate(type, extents, hasOrder ? toInts([second], call) : [...extents.keys()], call);
}

export function convertsToBuffer(value: Value): boolean {
  return value instanceof BufferObject || value instanceof RealizationObject;
}

/** Scripts for Halide 14 chose Fortran's order because its `hl.Buffer(array)` kept the axes. */
function noteReversedAxes({ dims }: NdArray, call: Call): void {
  const [first, last] = [dims[0], dims.at(-1)];
  if (call.isPython && first?.stride !== 1 && last?.stride === 1 && last.extent > 1) {
    call.note(
      "reversed-axes",
      "hl.Buffer reverses the axes of an array, as current Halide does, so dimension 0 of this one is not dense. To keep them, as Halide 14 did, pass reverse_axes=False.",
    );
  }
}

export function constructBuffer(call: Call, ownsShape: boolean): BufferObject {
  const kind = { ...declaredKind(call), ownsShape };
  const [first] = call.args;
  if (first === undefined && call.args.length <= 1) {
    return new BufferObject(undefined, kind);
  }
  if (first instanceof RawBufferObject) {
    return new BufferObject(first.copy().contents).as(kind, call);
  }
  const given = convertsToBuffer(first) ? toBuffer(first, call) : made(newArray(call), call);
  // In Python the new Buffer shares the memory of another, but not its shape.
  const buffer = call.isPython && given === first ? given.as({ ownsShape: true }, call) : given;
  if (buffer.held !== undefined) {
    noteReversedAxes(buffer.held.array, call);
    buffer.held.name = call.findString() || buffer.held.name;
  }
  return buffer.as(kind, call);
}

function makeInterleaved(call: Call): Value {
  const [type, args] = readType(call);
  const [first] = args;
  const extents = toInts(
    args.filter((arg) => !isPointer(arg)),
    call,
  );
  if (extents.length !== 3) {
    call.usage("width, height, channels");
  }
  const array = allocate(type, extents, [2, 0, 1], call);
  return made(isPointer(first) ? over(array, first, call) : array, call);
}

function makeScalar(call: Call): Value {
  const [type, [first]] = readType(call);
  const array = { type, dims: [], elements: allocateElements(type, 1) };
  return made(isPointer(first) ? over(array, first, call) : array, call);
}

export const BUFFER_FACTORIES: Functions = {
  make_interleaved: makeInterleaved,
  make_scalar: makeScalar,
  make_with_shape_of: (call) => {
    const { array } = toBuffer(call.args[0], call).contents(call);
    return made(
      arrayInOrder(declaredKind(call).type ?? array.type, array.dims, storageOrder(array), call),
      call,
    );
  },
};
