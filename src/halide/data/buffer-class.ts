// The members of `Buffer` and `Realization`. Results are always in host memory, so the calls that
// manage device copies only keep its flags.

import type { ArrayDim, NdArray } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";
import { OBJECT_STEPS } from "../../ir/budget.ts";
import { bytesOf } from "../../ir/type.ts";
import { type Call, counted, isList, isNumber, toCallback } from "../call.ts";
import {
  type ClassSpec,
  functionMembers,
  Instance,
  instanceMembers,
  type Methods,
  sameFor,
} from "../object.ts";
import { typeValue } from "../type.ts";
import { hostBool, hostInt, hostNumber, NULL_POINTER, type Value } from "../value.ts";
import {
  arrayInOrder,
  copyOverlap,
  elementCount,
  forEachPoint,
  offsetOf,
  spanOf,
  storageOrder,
} from "./arrays.ts";
import {
  BufferContents,
  BufferObject,
  ElementReference,
  RealizationObject,
  toBuffer,
  toElement,
} from "./buffer.ts";
import {
  BUFFER_FACTORIES,
  constructBuffer,
  convertsToBuffer,
  declaredKind,
  newDenseArray,
} from "./buffer-construct.ts";
import { RawBufferObject } from "./raw-buffer.ts";
import type { Residence } from "./residence.ts";

type Method = Methods<BufferObject>[string];
type Reshape = (array: NdArray, call: Call) => NdArray;

class BufferDimensionObject extends Instance {
  readonly className = "BufferDimension";

  constructor(readonly dim: ArrayDim) {
    super();
  }

  override elements(call: Call): readonly Value[] {
    call.budget.allocate(call.span, this.dim.extent, this.dim.extent * OBJECT_STEPS);
    return Array.from({ length: this.dim.extent }, (_, index) => hostInt(this.dim.min + index));
  }
}

function dimOf({ dims }: NdArray, axis: number, call: Call): ArrayDim {
  return (
    dims[axis] ??
    call.refuse(
      "no-such-dimension",
      `This Buffer has ${counted(dims.length, "dimension")}, so it has no dimension ${axis}.`,
    )
  );
}

function last({ min, extent }: ArrayDim): number {
  return min + extent - 1;
}

function onArray(query: (array: NdArray, call: Call) => Value): Method {
  return (self, call) => query(self.contents(call).array, call);
}

/** Measures the given dimension, or else the one that the argument names. */
function measuring(measure: (dim: ArrayDim) => number, axis?: number): Method {
  return onArray((array, call) => hostInt(measure(dimOf(array, axis ?? call.int(0), call))));
}

function extentOrOne(axis: number): Method {
  return onArray((array) => hostInt(array.dims[axis]?.extent ?? 1));
}

function ints(call: Call): number[] {
  return call.flatArgs().map((arg) => call.toInt(arg));
}

function cropAxis(
  array: NdArray,
  [axis = 0, min = 0, extent = 0]: readonly number[],
  call: Call,
): NdArray {
  const dim = dimOf(array, axis, call);
  if (min < dim.min || extent < 0 || min + extent - 1 > last(dim)) {
    call.refuse(
      "out-of-bounds",
      `Dimension ${axis} covers ${dim.min}..${last(dim)}, so ${call.name} cannot take ${min}..${min + extent - 1} of it.`,
    );
  }
  const elements = array.elements.subarray((min - dim.min) * dim.stride);
  return { ...array, elements, dims: array.dims.with(axis, { ...dim, min, extent }) };
}

const crop: Reshape = (array, call) => {
  if (!isList(call.args[0])) {
    call.expectCount(3);
    return cropAxis(array, ints(call), call);
  }
  return call
    .flatArgs()
    .reduce(
      (cropped: NdArray, range, axis) =>
        cropAxis(cropped, [axis, ...ints(call.withArgs([range]))], call),
      array,
    );
};

const slice: Reshape = (array, call) => {
  const axis = call.int(0);
  const cropped = cropAxis(array, [axis, call.int(1, dimOf(array, axis, call).min), 1], call);
  return { ...cropped, dims: cropped.dims.toSpliced(axis, 1) };
};

const translate: Reshape = (array, call) => {
  const shifts = new Map(
    isList(call.args[0]) ? ints(call).entries() : [[call.int(0), call.int(1)]],
  );
  return {
    ...array,
    dims: array.dims.map((dim, axis) => ({ ...dim, min: dim.min + (shifts.get(axis) ?? 0) })),
  };
};

const transpose: Reshape = (array, call) => {
  const dim = (axis: number): ArrayDim => dimOf(array, axis, call);
  if (!isList(call.args[0])) {
    const [a, b] = [call.int(0), call.int(1)];
    return { ...array, dims: array.dims.with(a, dim(b)).with(b, dim(a)) };
  }
  const order = ints(call);
  return { ...array, dims: array.dims.map((_, axis) => dim(order.indexOf(axis))) };
};

const embed: Reshape = (array, call) => {
  const added = { min: call.int(1, 0), extent: 1, stride: elementCount(array.dims) };
  return { ...array, dims: array.dims.toSpliced(call.int(0, array.dims.length), 0, added) };
};

const setMin: Reshape = (array, call) => {
  const mins = ints(call);
  dimOf(array, Math.max(0, mins.length - 1), call);
  return {
    ...array,
    dims: array.dims.map((dim, axis) => ({ ...dim, min: mins[axis] ?? dim.min })),
  };
};

function copying(orderOf: (array: NdArray) => readonly number[]): Reshape {
  return (array, call) => {
    const copy = arrayInOrder(array.type, array.dims, orderOf(array), call);
    copyOverlap(array, copy, call);
    return copy;
  };
}

function inPlace(reshape: Reshape): Method {
  return (self, call) => {
    const contents = self.contents(call);
    contents.array = reshape(contents.array, call);
    return undefined;
  };
}

function anew(reshape: Reshape): Method {
  return (self, call) => {
    const contents = new BufferContents(call.session, reshape(self.contents(call).array, call));
    return new BufferObject(contents, { ...self.declared, dimensions: undefined });
  };
}

/** Calls the function at each point of the dimensions that it has parameters for. */
function visitPoints(
  array: NdArray,
  call: Call,
  use: (result: Value, point: readonly number[]) => void,
): void {
  const callback = toCallback(call.args[0], call);
  const takesPoint = callback.takesPointer || call.isPython;
  const rank = takesPoint ? array.dims.length : callback.parameterCount;
  if (rank > 0) {
    dimOf(array, rank - 1, call);
  }
  const whole = (point: readonly number[]): Value =>
    call.isPython
      ? { kind: "list", items: point.map(hostInt) }
      : { kind: "pointer", type: "i32", elements: Int32Array.from(point), index: 0 };
  forEachPoint(array.dims.slice(0, rank), call, (point) => {
    use(callback.call(takesPoint ? [whole(point)] : point.map(hostInt)), point);
  });
}

function fill(self: BufferObject, call: Call): Value {
  const { array } = self.contents(call);
  const [value] = call.args;
  const store = (element: Value, point: readonly number[]): void => {
    array.elements[offsetOf(array.dims, point)] = toElement(array.type, element, call);
  };
  if (isNumber(value)) {
    const element = toElement(array.type, value, call);
    forEachPoint(array.dims, call, (point) => {
      array.elements[offsetOf(array.dims, point)] = element;
    });
  } else {
    visitPoints(array, call, store);
  }
  return self;
}

function sameShape(array: NdArray, value: Value, call: Call): NdArray {
  const other = toBuffer(value, call).contents(call).array;
  const shape = ({ dims }: NdArray): string =>
    dims.map(({ min, extent }) => `${min}+${extent}`).join();
  return shape(other) === shape(array)
    ? other
    : call.refuse("buffer-mismatch", `${call.name} needs Buffers of one shape.`);
}

function forEachValue(self: BufferObject, call: Call): Value {
  const { array } = self.contents(call);
  const callback = toCallback(call.args[0], call);
  const arrays = [array, ...call.args.slice(1).map((arg) => sameShape(array, arg, call))];
  // Halide goes through them in the order of the last one's memory.
  const order = storageOrder(nth(arrays, -1));
  const views = arrays.map((one) => ({ ...one, dims: order.map((axis) => nth(one.dims, axis)) }));
  forEachPoint(nth(views, 0).dims, call, (point) => {
    callback.call(views.map((one) => new ElementReference(one, offsetOf(one.dims, point), call)));
  });
  return self;
}

function allEqual(array: NdArray, call: Call): Value {
  const wanted = toElement(array.type, call.args[0], call);
  let isEqual = true;
  forEachPoint(array.dims, call, (point) => {
    isEqual &&= array.elements[offsetOf(array.dims, point)] === wanted;
  });
  return hostBool(isEqual);
}

function copyFrom(array: NdArray, call: Call): undefined {
  const source = toBuffer(call.args[0], call).contents(call).array;
  if (source.type !== array.type || source.dims.length !== array.dims.length) {
    call.refuse(
      "buffer-mismatch",
      "copy_from needs a Buffer of the same type and number of dimensions.",
    );
  }
  copyOverlap(source, array, call);
}

function pointerAt(offset: (array: NdArray) => number): Method {
  return (self, call) => {
    const { array, hasMemory } = self.contents(call);
    return hasMemory ? new ElementReference(array, offset(array), call).address() : NULL_POINTER;
  };
}

/** Such a call returns 0 for success. */
function managing(change: (residence: Residence, call: Call) => void): Method {
  return (self, call) => {
    change(self.contents(call).residence, call);
    return hostInt(0);
  };
}

/** Other Buffers that shared the old memory keep it. */
function renewMemory(contents: BufferContents, call: Call): void {
  const { type, dims } = contents.array;
  contents.array = { ...newDenseArray(type, [spanOf({ dims })], call), dims };
}

function allocateOnDevice(self: BufferObject, call: Call): Value {
  const contents = self.contents(call);
  contents.residence.hasDeviceAllocation = true;
  if (!contents.hasMemory) {
    renewMemory(contents, call);
  }
  return hostInt(0);
}

function deallocate(self: BufferObject, call: Call): undefined {
  const contents = self.contents(call);
  contents.residence.freeDevice();
  renewMemory(contents, call);
  call.session.absentMemory.add(contents.array.elements.buffer);
}

const DEVICE_METHODS: Methods<BufferObject> = {
  copy_to_host: managing((residence) => residence.copyToHost()),
  copy_to_device: managing((residence) => residence.copyToDevice()),
  ...sameFor(["device_malloc", "device_and_host_malloc"], allocateOnDevice),
  ...sameFor(
    ["device_free", "device_deallocate", "device_and_host_free"],
    managing((residence) => residence.freeDevice()),
  ),
  set_host_dirty: managing((residence, call) => {
    residence.isHostDirty = call.int(0, 1) !== 0;
  }),
  set_device_dirty: managing((residence, call) => {
    residence.isDeviceDirty = call.int(0, 1) !== 0;
  }),
  device_sync: () => hostInt(0),
  allocate: (self, call) => void renewMemory(self.contents(call), call),
  deallocate,
  host_dirty: (self, call) => hostBool(self.contents(call).residence.isHostDirty),
  device_dirty: (self, call) => hostBool(self.contents(call).residence.isDeviceDirty),
  has_device_allocation: (self, call) =>
    hostBool(self.contents(call).residence.hasDeviceAllocation),
};

const BUFFER_MEMBERS = instanceMembers(BufferObject, {
  defined: (self) => hostBool(self.held !== undefined),
  same_as: (self, call) => hostBool(self.held === toBuffer(call.args[0], call).held),
  name: (self, call) => self.contents(call).name ?? self.contents(call).buffer.name,
  set_name: (self, call): undefined => {
    self.contents(call).name = call.string(0);
  },
  as: (self, call) => self.as(declaredKind(call), call),
  ...sameFor(["get", "as_const"], (self: BufferObject) => self),
  raw_buffer: (self, call) => new RawBufferObject(self.held ?? self.contents(call)),
  type: onArray((array) => typeValue(array.type)),
  dimensions: onArray((array) => hostInt(array.dims.length)),
  dim: onArray((array, call) => new BufferDimensionObject(dimOf(array, call.int(0), call))),
  width: extentOrOne(0),
  height: extentOrOne(1),
  channels: extentOrOne(2),
  left: measuring((dim) => dim.min, 0),
  top: measuring((dim) => dim.min, 1),
  right: measuring(last, 0),
  bottom: measuring(last, 1),
  min: measuring((dim) => dim.min),
  extent: measuring((dim) => dim.extent),
  stride: measuring((dim) => dim.stride),
  number_of_elements: onArray((array) => hostNumber("u64", BigInt(elementCount(array.dims)))),
  size_in_bytes: onArray((array) => hostNumber("u64", BigInt(spanOf(array) * bytesOf(array.type)))),
  contains: onArray((array, call) =>
    hostBool(
      ints(call).every(
        (at, axis) => at >= dimOf(array, axis, call).min && at <= last(nth(array.dims, axis)),
      ),
    ),
  ),
  ...sameFor(
    ["data", "begin"],
    pointerAt(() => 0),
  ),
  end: pointerAt(spanOf),
  set_min: inPlace(setMin),
  crop: inPlace(crop),
  cropped: anew(crop),
  slice: inPlace(slice),
  sliced: anew(slice),
  translate: inPlace(translate),
  translated: anew(translate),
  transpose: inPlace(transpose),
  transposed: anew(transpose),
  embed: inPlace(embed),
  embedded: anew(embed),
  add_dimension: inPlace(embed),
  alias: anew((array) => array),
  copy: anew(copying(storageOrder)),
  copy_to_planar: anew(copying((array) => [...array.dims.keys()])),
  copy_to_interleaved: anew((array, call) => {
    dimOf(array, 2, call);
    return copying(({ dims }) => [2, 0, 1, ...[...dims.keys()].slice(3)])(array, call);
  }),
  copy_from: onArray(copyFrom),
  fill,
  all_equal: onArray(allEqual),
  for_each_value: forEachValue,
  for_each_element: (self, call) => {
    visitPoints(self.contents(call).array, call, () => undefined);
    return self;
  },
  ...DEVICE_METHODS,
  is_bounds_query: (self) => hostBool(self.held?.hasMemory === false),
  reverse_axes: anew((array) => ({ ...array, dims: array.dims.toReversed() })),
});

function bufferClass(ownsShape: boolean): ClassSpec {
  return {
    name: "Buffer",
    construct: (call) => constructBuffer(call, ownsShape),
    accepts: convertsToBuffer,
    fits: (self, call) => {
      const { type } = declaredKind(call);
      const held = self instanceof BufferObject ? self.held : undefined;
      return type === undefined || held === undefined || held.array.type === type;
    },
    convert: (value, call) => constructBuffer(call.withArgs([value]), ownsShape),
    statics: new Map([...functionMembers(BUFFER_FACTORIES), ["AnyDims", () => hostInt(-1)]]),
    members: BUFFER_MEMBERS,
  };
}

export const BUFFER_CLASS = bufferClass(false);
export const RUNTIME_BUFFER_CLASS = bufferClass(true);

export const BUFFER_DIMENSION_CLASS: ClassSpec = {
  name: "BufferDimension",
  members: instanceMembers(BufferDimensionObject, {
    min: (self) => hostInt(self.dim.min),
    max: (self) => hostInt(last(self.dim)),
    extent: (self) => hostInt(self.dim.extent),
    stride: (self) => hostInt(self.dim.stride),
  }),
};

export const REALIZATION_CLASS: ClassSpec = {
  name: "Realization",
  construct: (call) => new RealizationObject(call.flatArgs().map((arg) => toBuffer(arg, call))),
  accepts: (value) => isList(value) || value instanceof BufferObject,
  members: instanceMembers(RealizationObject, {
    size: (self) => hostInt(self.buffers.length),
    device_sync: () => hostInt(0),
  }),
};
