// The C structures behind a Buffer. `raw_buffer()` may be read but not changed, and dimensions that
// the program fills in itself give a Buffer its shape.

import type { ArrayDim } from "../../ir/array.ts";
import { type Call, isList } from "../call.ts";
import { type ClassSpec, Instance, instanceMembers } from "../object.ts";
import { typeValue } from "../type.ts";
import { hostBool, hostInt, hostNumber, type Reference, type Value } from "../value.ts";
import type { BufferContents } from "./buffer.ts";

function refuseChange(call: Call): never {
  return call.refuse(
    "unsupported",
    "A Buffer cannot be changed through raw_buffer(). Use set_min, crop or transpose, or make a Buffer from an array of halide_dimension_t.",
  );
}

class RawDimensionObject extends Instance {
  readonly className = "halide_dimension_t";

  constructor(
    public dim: ArrayDim,
    private readonly belongsToBuffer = false,
  ) {
    super();
  }

  override copy(): Instance {
    return new RawDimensionObject(this.dim);
  }

  field(name: keyof ArrayDim, call: Call): Reference {
    return {
      kind: "reference",
      get: () => hostInt(this.dim[name]),
      set: (value) => {
        if (this.belongsToBuffer) {
          refuseChange(call);
        }
        this.dim = { ...this.dim, [name]: call.toInt(value) };
      },
      address: () => undefined,
    };
  }
}

/** The array `dim` of a raw buffer. */
class RawShapeObject extends Instance {
  readonly className = "halide_dimension_t[]";

  constructor(readonly dims: readonly ArrayDim[]) {
    super();
  }

  override at(index: number, call: Call): Value {
    const view = new RawDimensionObject(call.pick(this.dims, index, "dimension"), true);
    return {
      kind: "reference",
      get: () => view,
      set: () => refuseChange(call),
      address: () => undefined,
    };
  }
}

export class RawBufferObject extends Instance {
  readonly className = "halide_buffer_t";

  constructor(readonly contents: BufferContents) {
    super();
  }
}

/** The dimensions that a value holds, if it is an array of `halide_dimension_t`. */
export function rawShapeOf(value: Value): readonly ArrayDim[] | undefined {
  if (value instanceof RawShapeObject) {
    return value.dims;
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
  const { buffer, byteOffset, byteLength } = contents.array.elements;
  const elements = new Uint8Array(buffer, byteOffset, byteLength);
  return { kind: "pointer", type: "u8", elements, index: 0 };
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
    members: instanceMembers(
      RawBufferObject,
      {
        host_dirty: ({ contents }) => hostBool(contents.residence.isHostDirty),
        device_dirty: ({ contents }) => hostBool(contents.residence.isDeviceDirty),
      },
      {
        dim: ({ contents }) => new RawShapeObject(contents.array.dims),
        dimensions: ({ contents }) => hostInt(contents.array.dims.length),
        type: ({ contents }) => typeValue(contents.array.type),
        host: hostBytes,
        // A handle means nothing to the program but whether it is 0.
        device: ({ contents }) => hostNumber("u64", BigInt(contents.residence.hasDeviceAllocation)),
      },
    ),
  },
];
