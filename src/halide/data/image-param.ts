// `ImageParam`, which also serves as a Generator's `Input<Buffer<>>` and `Input<Func>`.

import type { Buffer, BufferDim } from "../../ir/expr.ts";
import type { Span } from "../../ir/source.ts";
import { type ScalarType, typeName } from "../../ir/type.ts";
import { type Call, counted } from "../call.ts";
import type { FuncObject } from "../func/func.ts";
import { toVariable } from "../func/var.ts";
import { imageFunc } from "../func/wrappers.ts";
import { type ClassSpec, type Instance, instanceMembers } from "../object.ts";
import { hint } from "../schedule/loop-directives.ts";
import { InputName } from "../session.ts";
import { toScalarType } from "../type.ts";
import { hostBool, type Value } from "../value.ts";
import { type BufferContents, BufferObject, readBuffer, toBuffer } from "./buffer.ts";
import { BUFFER_PARAMETER_METHODS, BufferParameter, toEstimate } from "./buffer-parameter.ts";

export class ImageParamObject extends BufferParameter {
  readonly className = "ImageParam";
  readonly span: Span;
  type: ScalarType | undefined;
  dimensions: number | undefined;
  /** What `set` gave it. */
  contents: BufferContents | undefined;
  /** What another Generator passed for this Input. */
  argument: Value;
  readonly #name: InputName;
  #buffer: Buffer | undefined;
  #func: FuncObject | undefined;

  constructor(
    private readonly site: Call,
    name: string | undefined,
  ) {
    super(site.session);
    this.span = site.span;
    this.#name = new InputName(site.session, name, "input");
    // Halide defines a Func for each input, and counts it.
    site.session.counts.definitions++;
  }

  get name(): string {
    return this.#name.text;
  }

  get givenName(): string {
    return this.#name.given;
  }

  /** The Func, if the program has asked for one. */
  get existingFunc(): FuncObject | undefined {
    return this.#func;
  }

  buffer(call: Call): Buffer {
    if (this.#buffer === undefined) {
      const type = this.type ?? this.refuseOpen(call);
      this.#buffer = { kind: "buffer", name: this.name, type, dims: this.allDims(call) };
      this.session.buffers.set(this.#buffer, this);
    }
    return this.#buffer;
  }

  refuseOpen(call: Call): never {
    const setting = this.type === undefined ? "type=uint8" : "dim=2";
    return call.refuse(
      "open-input",
      `The input ${this.name} has no ${this.type === undefined ? "type" : "number of dimensions"}. Declare it, or set a generator parameter such as ${this.name}.${setting}.`,
    );
  }

  override measuredDim(index: number, call: Call): BufferDim {
    if (this.argument !== undefined) {
      call.refuse(
        "bad-argument",
        `The Input ${this.name} was given a Func, which has no size. Give it a buffer, or pass the size as another Input.`,
      );
    }
    return super.measuredDim(index, call);
  }

  override unwrap(): Value {
    return this.argument ?? this;
  }

  override toFunc(call: Call): FuncObject {
    if (this.#func === undefined) {
      this.#func = imageFunc(this.buffer(call), this.site);
      // The constructor has counted this definition already.
      this.session.counts.definitions--;
    }
    return this.#func;
  }

  override apply(call: Call): Value {
    return readBuffer(this.buffer(call), call);
  }

  override delegates(): readonly Instance[] {
    return this.type === undefined || this.dimensions === undefined ? [] : [this.toFunc(this.site)];
  }

  override label(name: string): Instance {
    this.#name.label(name);
    return this;
  }

  override toText(): string {
    return this.name;
  }
}

/** Refuses contents that are not of the input's type and dimensions. */
export function fitted(
  contents: BufferContents,
  { name, type, dims }: Buffer,
  call: Call,
): BufferContents {
  contents.fitSample({ type, dimensions: dims.length }, call);
  if (contents.array.type !== type || contents.array.dims.length !== dims.length) {
    call.refuse(
      "buffer-mismatch",
      `${name} needs a Buffer of ${typeName(type)} in ${counted(dims.length, "dimension")}, but this one holds ${typeName(contents.array.type)} in ${contents.array.dims.length}.`,
    );
  }
  return contents;
}

function construct(call: Call): ImageParamObject {
  const image = new ImageParamObject(call, call.findString());
  if (call.args.length > 0) {
    call.expectCount(2, 3);
    image.type = toScalarType(call.args[0], call);
    image.dimensions = toRank(call.args[1], call);
  }
  return image;
}

const MOST_DIMENSIONS = 16;

export function toRank(value: Value, call: Call): number {
  return checkedRank(call.toInt(value), call);
}

export function checkedRank(rank: number, call: Call): number {
  if (rank < 0 || rank > MOST_DIMENSIONS) {
    call.refuse("bad-dimensions", `A buffer has 0 to ${MOST_DIMENSIONS} dimensions, not ${rank}.`);
  }
  return rank;
}

export const IMAGE_PARAM_CLASS: ClassSpec = {
  name: "ImageParam",
  construct,
  members: instanceMembers(ImageParamObject, {
    ...BUFFER_PARAMETER_METHODS,
    defined: (self) => hostBool(self.type !== undefined),
    set: (self, call): undefined => {
      self.contents = fitted(toBuffer(call.args[0], call).contents(call), self.buffer(call), call);
    },
    trace_loads: (self, call) => void hint("only Funcs that are stored are traced")(self, call),
    get: (self) => new BufferObject(self.contents),
    reset: (self): undefined => {
      self.contents = undefined;
    },
    set_type: (self, call): undefined => {
      self.type = toScalarType(call.args[0], call);
    },
    set_dimensions: (self, call): undefined => {
      self.dimensions = toRank(call.args[0], call);
    },
    set_estimate: (self, call) => {
      const index = self.toFunc(call).variables.indexOf(toVariable(call.args[0], call));
      self.checkedDim(index, call);
      self.constrain(index, { estimate: toEstimate(call.args.slice(1), call) });
      return self;
    },
  }),
};
