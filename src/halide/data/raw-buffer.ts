// The C structures behind a Buffer. Through `raw_buffer()` a program may move a Buffer within its
// memory, and dimensions that it fills in itself give a Buffer its shape.

import { ARRAY_CLASSES, type ArrayDim, type NdArray } from "../../ir/array.ts";
import { bytesOf, typeName } from "../../ir/type.ts";
import { type Call, isList } from "../call.ts";
import { type ClassSpec, Instance, instanceMembers } from "../object.ts";
import { typeValue } from "../type.ts";
import {
  hostBool,
  hostInt,
  hostNumber,
  NULL_POINTER,
  type Reference,
  type Value,
} from "../value.ts";
import { BufferContents, BufferObject, toBuffer } from "./buffer.ts";

function reference(get: () => Value, set: (value: Value) => void): Reference {
  return { kind: "reference", get, set, address: () => undefined };
}

function rewrite(contents: BufferContents, fields: Partial<NdArray>, call: Call): void {
  if (fields.dims?.some(({ extent, stride }) => extent < 0 || stride < 0)) {
    call.refuse("unsupported", "A Buffer with a negative stride or extent is not supported.");
  }
  contents.array = { ...contents.array, ...fields };
  contents.isRewritten = true;
}

class RawDimensionObject extends Instance {
  readonly className = "halide_dimension_t";

  constructor(
    public dim: ArrayDim,
    /** Given for a dimension that belongs to a Buffer. */
    private readonly onChange?: (dim: ArrayDim) => void,
  ) {
    super();
  }

  override copy(): Instance {
    return new RawDimensionObject(this.dim);
  }

  field(name: keyof ArrayDim, call: Call): Reference {
    return reference(
      () => hostInt(this.dim[name]),
      (value) => {
        this.dim = { ...this.dim, [name]: call.toInt(value) };
        this.onChange?.(this.dim);
      },
    );
  }
}

/** The array `dim` of a raw buffer. */
class RawShapeObject extends Instance {
  readonly className = "halide_dimension_t[]";

  constructor(readonly contents: BufferContents) {
    super();
  }

  override assign(_operator: string, _value: Value, call: Call): never {
    return call.refuse(
      "unsupported",
      "The pointer dim cannot be replaced. Set its elements, or make a Buffer from the array of halide_dimension_t.",
    );
  }

  override at(index: number, call: Call): Value {
    const { contents } = this;
    const set = (dim: ArrayDim): void =>
      rewrite(contents, { dims: contents.array.dims.with(index, dim) }, call);
    const view = new RawDimensionObject(call.pick(contents.array.dims, index, "dimension"), set);
    return reference(
      () => view,
      (value) => set(call.to(value, RawDimensionObject, "a halide_dimension_t").dim),
    );
  }
}

export class RawBufferObject extends Instance {
  readonly className = "halide_buffer_t";

  constructor(readonly contents: BufferContents) {
    super();
  }

  /** It shares the memory, but not the shape. */
  override copy(): RawBufferObject {
    const contents = new BufferContents(this.contents.session, this.contents.array);
    contents.isRewritten = this.contents.isRewritten;
    return new RawBufferObject(contents);
  }
}

/** Takes a Buffer, or the structure behind one. */
export function toContents(value: Value, call: Call): BufferContents {
  const buffer = value instanceof RawBufferObject ? new BufferObject(value.contents) : value;
  return toBuffer(buffer, call).contents(call);
}

/** The dimensions that a value holds, if it is an array of `halide_dimension_t`. */
export function rawShapeOf(value: Value): readonly ArrayDim[] | undefined {
  if (value instanceof RawShapeObject) {
    return value.contents.array.dims;
  }
  const items = isList(value) ? value.items : [value];
  const dimensions = items.filter((item) => item instanceof RawDimensionObject);
  const isShape = items.length > 0 && dimensions.length === items.length;
  return isShape ? dimensions.map(({ dim }) => dim) : undefined;
}

function constructDimension(call: Call): Instance {
  const source = call.find(RawDimensionObject);
  if (source) {
    return source.copy();
  }
  // The fourth field holds flags, which Halide does not use.
  const fields = call.withArgs(call.flatArgs());
  fields.expectCount(0, 4);
  return new RawDimensionObject({
    min: fields.int(0, 0),
    extent: fields.int(1, 0),
    stride: fields.int(2, 0),
  });
}

function hostBytes({ contents }: RawBufferObject): Value {
  if (!contents.hasMemory) {
    return NULL_POINTER;
  }
  const { buffer, byteOffset, byteLength } = contents.array.elements;
  const elements = new Uint8Array(buffer, byteOffset, byteLength);
  return { kind: "pointer", type: "u8", elements, index: 0 };
}

function setHost({ contents }: RawBufferObject, value: Value, call: Call): void {
  if (typeof value !== "object" || value.kind !== "pointer") {
    call.expected("a pointer to numbers", value);
  }
  const { type } = contents.array;
  const { buffer, byteOffset, byteLength } = value.elements.subarray(value.index);
  if (byteOffset % bytesOf(type) !== 0) {
    call.refuse("buffer-mismatch", `This address is not aligned for ${typeName(type)}.`);
  }
  const length = Math.floor(byteLength / bytesOf(type));
  const elements = new ARRAY_CLASSES[type](buffer as ArrayBuffer, byteOffset, length);
  rewrite(contents, { elements }, call);
}

export const RAW_BUFFER_CLASSES: readonly ClassSpec[] = [
  {
    name: "halide_dimension_t",
    construct: constructDimension,
    accepts: isList,
    members: instanceMembers(
      RawDimensionObject,
      {},
      {
        min: (self, call) => self.field("min", call),
        extent: (self, call) => self.field("extent", call),
        stride: (self, call) => self.field("stride", call),
      },
    ),
  },
  {
    name: "halide_buffer_t",
    accepts: (value) => value instanceof BufferObject,
    convert: (value, call) => new RawBufferObject(toContents(value, call)),
    members: instanceMembers(
      RawBufferObject,
      {
        is_bounds_query: ({ contents }) => hostBool(!contents.hasMemory),
        host_dirty: ({ contents }) => hostBool(contents.residence.isHostDirty),
        device_dirty: ({ contents }) => hostBool(contents.residence.isDeviceDirty),
      },
      {
        dim: ({ contents }) => new RawShapeObject(contents),
        dimensions: ({ contents }) => hostInt(contents.array.dims.length),
        type: ({ contents }) => typeValue(contents.array.type),
        host: (self, call) =>
          reference(
            () => hostBytes(self),
            (value) => setHost(self, value, call),
          ),
        // A handle means nothing to the program but whether it is 0.
        device: ({ contents }) => hostNumber("u64", BigInt(contents.residence.hasDeviceAllocation)),
      },
    ),
  },
];
