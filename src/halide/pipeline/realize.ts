// `realize` and `evaluate`: they capture a pipeline, and have the host run it.

import { denseArray, type NdArray } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { type ScalarType, typeName } from "../../ir/type.ts";
import { type Call, counted, isNumber } from "../call.ts";
import { bufferValue, RealizationObject, toBuffer } from "../data/buffer.ts";
import { checkSize } from "../data/buffer-construct.ts";
import { toExpr } from "../expr/expr-object.ts";
import { lambda } from "../func/define.ts";
import type { FuncObject } from "../func/func.ts";
import { TargetObject } from "../target.ts";
import { templateType } from "../type.ts";
import { hostNumber, list, type Value } from "../value.ts";
import { buildPipeline, capture, type Request } from "./capture.ts";

/** One buffer that the pipeline fills. */
interface Slot {
  readonly func: FuncObject;
  readonly type: ScalarType;
}

function slotsOf(request: Request, call: Call): Slot[] {
  return request.outputs.flatMap((func) =>
    func.requireDefined(call).definition.values.map(({ type }) => ({ func, type })),
  );
}

function checkOutputs(slots: readonly Slot[], arrays: readonly NdArray[], call: Call): void {
  if (arrays.length !== slots.length) {
    call.refuse(
      "buffer-mismatch",
      `The pipeline fills ${counted(slots.length, "Buffer")}, but it is given ${arrays.length}.`,
    );
  }
  for (const [index, { func, type }] of slots.entries()) {
    const array = nth(arrays, index);
    if (array.dims.length !== func.variables.length) {
      call.refuse(
        "wrong-arity",
        `${func.givenName} has ${counted(func.variables.length, "dimension")}, but it is realized over ${array.dims.length}.`,
      );
    }
    if (array.type !== type) {
      call.refuse(
        "buffer-mismatch",
        `${func.givenName} is ${typeName(type)}, but its Buffer holds ${typeName(array.type)}.`,
      );
    }
  }
}

function execute(
  pipeline: Pipeline,
  arrays: readonly NdArray[],
  canGrow: boolean,
  call: Call,
): void {
  for (const input of pipeline.inputs) {
    if (input.kind === "buffer" && input.value === undefined) {
      const { name } = input.buffer;
      call.refuse(
        "unbound-input",
        `The input ${name} has no data. Call ${name}.set(buffer) before ${call.name}.`,
      );
    }
  }
  call.session.host.realize(pipeline, arrays, canGrow);
}

export function realizeInto(
  request: Request,
  arrays: readonly NdArray[],
  canGrow: boolean,
  call: Call,
): void {
  const slots = slotsOf(request, call);
  checkOutputs(slots, arrays, call);
  const extents = request.outputs.map((func) =>
    nth(
      arrays,
      slots.findIndex((slot) => slot.func === func),
    ).dims.map((dim) => dim.extent),
  );
  execute(capture({ ...request, isRealized: true }, call, extents), arrays, canGrow, call);
}

export function realize(base: Request, call: Call): Value {
  const request = { ...base, target: call.find(TargetObject) ?? base.target };
  const args = call
    .flatArgs()
    .flatMap((arg): readonly Value[] => (arg instanceof RealizationObject ? arg.buffers : [arg]))
    .filter((arg) => arg !== undefined && !(arg instanceof TargetObject));
  if (!args.every(isNumber)) {
    realizeInto(
      request,
      args.map((arg) => toBuffer(arg, call).contents(call).array),
      false,
      call,
    );
    return undefined;
  }
  const extents = args.map((arg) => call.toInt(arg));
  const arrays = slotsOf(request, call).map(({ type }) => {
    checkSize(type, extents, call);
    return denseArray(type, extents);
  });
  realizeInto(request, arrays, true, call);
  const buffers = arrays.map((array) => bufferValue(array, call.session));
  if (call.isPython) {
    return buffers.length === 1 ? buffers[0] : list(buffers);
  }
  return new RealizationObject(buffers);
}

/** Computes one value. That is not a pipeline to show, so it is not captured. */
export function evaluate(call: Call): Value {
  call.expectCount(1);
  const expr = toExpr(call.args[0], call);
  const type = templateType(call.typeArgs[0], call) ?? expr.type;
  if (type !== expr.type) {
    call.refuse(
      "type-mismatch",
      `This Expr is ${typeName(expr.type)}, so it cannot be evaluated as ${typeName(type)}. Cast it.`,
    );
  }
  const outputs = [lambda("evaluated", [], [expr], call)];
  const array = denseArray(type, []);
  execute(
    buildPipeline({ outputs, requirements: [], isRealized: true }, call).pipeline,
    [array],
    false,
    call,
  );
  return hostNumber(type, array.elements[0] ?? 0);
}
