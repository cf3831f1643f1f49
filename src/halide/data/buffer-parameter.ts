// The buffers that a pipeline's caller provides: the variables of their shapes, and what the
// program requires of them. An output's may be asked for before its Func is defined.

import { defined, nth } from "../../ir/assert.ts";
import { add, int, newVariable, ref, sub } from "../../ir/build.ts";
import type { BufferDim, Expr } from "../../ir/expr.ts";
import type { DimConstraint } from "../../ir/pipeline.ts";
import type { Span } from "../../ir/source.ts";
import type { ScalarType } from "../../ir/type.ts";
import { type Call, counted } from "../call.ts";
import { MEMORY_TYPE } from "../enums.ts";
import { ExprObject, exprValue, toOptionalExpr } from "../expr/expr-object.ts";
import { constantValue, toCoordinate } from "../expr/promote.ts";
import { toRanges } from "../expr/region.ts";
import type { FuncObject } from "../func/func.ts";
import { requireInvariant } from "../func/rdom.ts";
import { type ClassSpec, Instance, instanceMembers, type Methods } from "../object.ts";
import type { Session } from "../session.ts";
import { typeValue } from "../type.ts";
import { hostBool, hostInt, type Value } from "../value.ts";

type Estimate = NonNullable<DimConstraint["estimate"]>;

const EXTENT_NAMES = ["width", "height", "channels"];

/** Variables for one dimension, named after the buffer. */
export function newBufferDim(name: string, index: number): BufferDim {
  const axis = "xyzw"[index] ?? index;
  return {
    min: newVariable(`${name}_min_${axis}`),
    extent: newVariable(`${name}_${EXTENT_NAMES[index] ?? `extent_${axis}`}`),
    stride: newVariable(`${name}_stride_${axis}`),
  };
}

export abstract class BufferParameter extends Instance {
  hostAlignment: number | undefined;
  texture: Span | undefined;
  readonly #dims = new Map<number, BufferDim>();
  readonly #constraints = new Map<number, DimConstraint>([[0, { stride: int(1) }]]);

  constructor(readonly session: Session) {
    super();
  }

  abstract get name(): string;
  abstract get type(): ScalarType | undefined;
  abstract get dimensions(): number | undefined;
  /** Refuses a use that needs the type or the number of dimensions, while they are open. */
  abstract refuseOpen(call: Call): never;

  dim(index: number): BufferDim {
    if (!this.#dims.has(index)) {
      const dim = newBufferDim(this.name, index);
      this.#dims.set(index, dim);
      for (const variable of Object.values(dim)) {
        this.session.roles.set(variable, { kind: "shape", owner: this });
      }
    }
    return defined(this.#dims.get(index));
  }

  checkedDim(index: number, call: Call): BufferDim {
    const { dimensions = Infinity } = this;
    if (index < 0 || index >= dimensions) {
      call.refuse(
        "no-such-dimension",
        `${this.name} has ${counted(dimensions, "dimension")}, so it has no dimension ${index}.`,
      );
    }
    return this.dim(index);
  }

  /** A dimension whose variables an expression is about to read. */
  measuredDim(index: number, call: Call): BufferDim {
    return this.checkedDim(index, call);
  }

  /** Also checks the dimensions that were asked for before their number was known. */
  allDims(call: Call): BufferDim[] {
    for (const index of this.#dims.keys()) {
      this.checkedDim(index, call);
    }
    return Array.from({ length: this.dimensions ?? this.refuseOpen(call) }, (_, index) =>
      this.dim(index),
    );
  }

  constraint(index: number): DimConstraint {
    return this.#constraints.get(index) ?? {};
  }

  constrain(index: number, change: DimConstraint): void {
    this.#constraints.set(index, { ...this.constraint(index), ...change });
  }
}

export class OutputBufferObject extends BufferParameter {
  readonly className = "OutputImageParam";

  constructor(
    /** It changes when a Generator's Output is assigned another Func. */
    public func: FuncObject,
    private readonly element: number,
  ) {
    super(func.session);
  }

  get name(): string {
    const name = this.func.outputName ?? this.func.givenName;
    return (this.func.signature.types?.length ?? 1) > 1 ? `${name}.${this.element}` : name;
  }

  get type(): ScalarType | undefined {
    return this.func.signature.types?.[this.element];
  }

  get dimensions(): number | undefined {
    return this.func.signature.dimensions;
  }

  refuseOpen(call: Call): never {
    return call.refuse(
      "undefined-func",
      `The type and dimensions of ${this.name} are not known yet. Declare them, or define it first. A Generator's Output also takes them from the generator parameters ${this.name}.type and ${this.name}.dim.`,
    );
  }
}

/** One for each element of the Tuple. */
export function outputBuffersOf(func: FuncObject): readonly OutputBufferObject[] {
  while (func.outputBuffers.length < (func.signature.types?.length ?? 1)) {
    func.outputBuffers.push(new OutputBufferObject(func, func.outputBuffers.length));
  }
  return func.outputBuffers;
}

class DimensionObject extends Instance {
  readonly className = "Dimension";

  constructor(
    readonly owner: BufferParameter,
    readonly index: number,
    call: Call,
  ) {
    super();
    owner.checkedDim(index, call);
  }

  dim(call: Call): BufferDim {
    return this.owner.measuredDim(this.index, call);
  }
}

export function toEstimates(call: Call): Estimate[] {
  const known = (expr: Expr | undefined): number =>
    Number(
      (expr && constantValue(expr)) ??
        call.refuse("estimate-not-constant", "An estimate must be a constant."),
    );
  return toRanges(call.args, call).map(({ min, extent }) => ({
    min: known(min),
    extent: known(extent),
  }));
}

export function toEstimate(args: readonly Value[], call: Call): Estimate {
  const estimates = toEstimates(call.withArgs(args));
  return estimates.length === 1 ? nth(estimates, 0) : call.usage("min, extent");
}

function constraining(...fields: readonly (keyof BufferDim)[]): Methods<DimensionObject>[string] {
  return (self, call) => {
    call.expectCount(fields.length);
    for (const [index, field] of fields.entries()) {
      const expr = toOptionalExpr(call.args[index], call);
      const what = `The ${field} of ${self.owner.name}`;
      const value = expr && requireInvariant(toCoordinate(expr, what, call), what, call);
      self.owner.constrain(self.index, { [field]: value });
    }
    return self;
  };
}

function lastCoordinate({ min, extent }: BufferDim): Expr {
  return sub(add(ref(min), ref(extent)), 1);
}

function estimateOf(field: keyof Estimate): Methods<DimensionObject>[string] {
  return (self) => {
    const { estimate } = self.owner.constraint(self.index);
    return new ExprObject(estimate && int(estimate[field]));
  };
}

export const DIMENSION_CLASS: ClassSpec = {
  name: "Dimension",
  members: instanceMembers(DimensionObject, {
    min: (self, call) => exprValue(ref(self.dim(call).min), call),
    extent: (self, call) => exprValue(ref(self.dim(call).extent), call),
    stride: (self, call) => exprValue(ref(self.dim(call).stride), call),
    max: (self, call) => exprValue(lastCoordinate(self.dim(call)), call),
    dim: (self, call) => new DimensionObject(self.owner, call.int(0), call),
    set_min: constraining("min"),
    set_extent: constraining("extent"),
    set_stride: constraining("stride"),
    set_bounds: constraining("min", "extent"),
    set_estimate: (self, call) => {
      self.owner.constrain(self.index, { estimate: toEstimate(call.args, call) });
      return self;
    },
    min_estimate: estimateOf("min"),
    extent_estimate: estimateOf("extent"),
  }),
};

function measuring(
  index: number,
  measure: (dim: BufferDim) => Expr,
): Methods<BufferParameter>[string] {
  return (self, call) => exprValue(measure(self.measuredDim(index, call)), call);
}

export const BUFFER_PARAMETER_METHODS: Methods<BufferParameter> = {
  name: (self) => self.name,
  type: (self, call) => typeValue(self.type ?? self.refuseOpen(call)),
  dimensions: (self, call) => hostInt(self.dimensions ?? self.refuseOpen(call)),
  dim: (self, call) => new DimensionObject(self, call.int(0), call),
  width: measuring(0, (dim) => ref(dim.extent)),
  height: measuring(1, (dim) => ref(dim.extent)),
  channels: measuring(2, (dim) => ref(dim.extent)),
  left: measuring(0, (dim) => ref(dim.min)),
  top: measuring(1, (dim) => ref(dim.min)),
  right: measuring(0, lastCoordinate),
  bottom: measuring(1, lastCoordinate),
  host_alignment: (self) => hostInt(self.hostAlignment ?? 1),
  set_host_alignment: (self, call) => {
    self.hostAlignment = call.int(0);
    return self;
  },
  set_estimates: (self, call) => {
    for (const [index, estimate] of toEstimates(call).entries()) {
      self.checkedDim(index, call);
      self.constrain(index, { estimate });
    }
    return self;
  },
  store_in: (self, call) => {
    const type = MEMORY_TYPE.read(call.args[0], call);
    self.texture = type === "GPUTexture" ? call.span : undefined;
    if (type !== "GPUTexture" && type !== "Auto") {
      call.note(
        "hint-ignored",
        "On an input or output, store_in has an effect only for GPUTexture.",
      );
    }
    return self;
  },
};

export const OUTPUT_BUFFER_CLASS: ClassSpec = {
  name: "OutputImageParam",
  construct: (call) =>
    asBufferParameter(call.args[0]) ?? call.expected("an input or output buffer", call.args[0]),
  accepts: (value) => asBufferParameter(value) !== undefined,
  members: instanceMembers(OutputBufferObject, {
    ...BUFFER_PARAMETER_METHODS,
    defined: (self) => hostBool(self.func.isDefined),
  }),
};

/** The input or output buffer that a value is or has. */
export function asBufferParameter(value: Value): BufferParameter | undefined {
  const candidates = value instanceof Instance ? [value, ...(value.delegates?.() ?? [])] : [];
  return candidates.find((candidate) => candidate instanceof BufferParameter);
}
