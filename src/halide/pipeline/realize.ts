// `realize`, `infer_input_bounds` and `evaluate`: the calls that have the host run a pipeline.

import { denseArray, type NdArray } from "../../ir/array.ts";
import { nth } from "../../ir/assert.ts";
import type { Pipeline, Stage } from "../../ir/pipeline.ts";
import { type ScalarType, typeName } from "../../ir/type.ts";
import { type Call, counted, isNumber } from "../call.ts";
import {
  BufferContents,
  type BufferObject,
  bufferValue,
  RealizationObject,
  toBuffer,
} from "../data/buffer.ts";
import { newDenseArray } from "../data/buffer-construct.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { toExpr } from "../expr/expr-object.ts";
import { lambda } from "../func/define.ts";
import type { FuncObject } from "../func/func.ts";
import { TargetObject } from "../target.ts";
import { templateType } from "../type.ts";
import { hostNumber, list, type Value } from "../value.ts";
import { announce, buildPipeline, type Request, type Snapshot } from "./capture.ts";
import { UserContextObject, withHandlers } from "./handlers.ts";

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
  print?: (text: string) => void,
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
  call.session.host.realize(pipeline, arrays, canGrow, call.budget, print);
}

function runsOnGpu(stage: Stage | undefined): boolean {
  return stage?.schedule.loops.some((loop) => loop.mode.startsWith("gpu")) === true;
}

function contentsRead({ arguments: inputs, tables }: Snapshot): BufferContents[] {
  return [...inputs, ...tables]
    .map((owner) => (owner instanceof ImageParamObject ? owner.contents : owner))
    .filter((contents) => contents instanceof BufferContents);
}

/** A pipeline with GPU loops counts as reading all its inputs on the device. */
function recordTransfers(snapshot: Snapshot, outputs: readonly BufferContents[]): void {
  const { pipeline } = snapshot;
  const lastStages = pipeline.outputs.flatMap(({ func, buffers }) =>
    buffers.map(() => pipeline.funcs.get(func)?.stages.at(-1)),
  );
  for (const [index, { residence }] of outputs.entries()) {
    if (runsOnGpu(lastStages[index])) {
      residence.computeOnDevice();
    } else {
      residence.copyToHost();
    }
  }
  if ([...pipeline.funcs.values()].some((func) => func.stages.some(runsOnGpu))) {
    for (const { residence } of contentsRead(snapshot)) {
      residence.copyToDevice();
    }
  }
}

function refuseBoundsQuery(all: readonly BufferContents[], call: Call): void {
  if (!all.every(({ hasMemory }) => hasMemory)) {
    call.refuse(
      "unsupported",
      "A Buffer with no memory, such as one made over nullptr, makes this a bounds query, which is not supported. Call infer_input_bounds, or allocate() the Buffer first.",
    );
  }
}

/**
 * Runs the pipeline as it is now, or as it was `compiled`. Returns false if it failed, and the
 * program's handler took the error.
 */
export function realizeInto(
  request: Request,
  outputs: readonly BufferContents[],
  canGrow: boolean,
  call: Call,
  compiled?: Snapshot,
): boolean {
  const arrays = outputs.map(({ array }) => array);
  const slots = slotsOf(request, call);
  checkOutputs(slots, arrays, call);
  const extents = request.outputs.map((func) =>
    nth(
      arrays,
      slots.findIndex((slot) => slot.func === func),
    ).dims.map((dim) => dim.extent),
  );
  const snapshot = compiled ?? buildPipeline({ ...request, isRealized: true }, call);
  announce(snapshot, call, extents);
  refuseBoundsQuery([...contentsRead(snapshot), ...outputs], call);
  return withHandlers(request.handlers, call, (print) => {
    execute(snapshot.pipeline, arrays, canGrow, call, print);
    recordTransfers(snapshot, outputs);
  });
}

/** The Buffers that a call gives for the outputs, or else new ones of the sizes that it gives. */
function readOutputs(request: Request, call: Call): { buffers: BufferObject[]; areNew: boolean } {
  const args = call
    .flatArgs()
    .flatMap((arg): readonly Value[] => (arg instanceof RealizationObject ? arg.buffers : [arg]))
    .filter(
      (arg) =>
        arg !== undefined && !(arg instanceof TargetObject || arg instanceof UserContextObject),
    );
  if (!args.every(isNumber)) {
    return { buffers: args.map((arg) => toBuffer(arg, call)), areNew: false };
  }
  const extents = args.map((arg) => call.toInt(arg));
  const buffers = slotsOf(request, call).map(({ type }) =>
    bufferValue(newDenseArray(type, extents, call), call.session),
  );
  return { buffers, areNew: true };
}

/** Gives each ImageParam that has no Buffer a new one, of the shape that the pipeline needs. */
export function inferInputBounds(request: Request, call: Call): undefined {
  const arrays = readOutputs(request, call).buffers.map((buffer) => buffer.contents(call).array);
  checkOutputs(slotsOf(request, call), arrays, call);
  const { pipeline, arguments: owners } = buildPipeline({ ...request, isRealized: true }, call);
  const unset = pipeline.inputs.find(
    (input) => input.kind === "scalar" && input.value === undefined,
  );
  if (unset?.kind === "scalar") {
    const { name } = unset.variable;
    call.refuse(
      "unbound-input",
      `${name} has no value. Call ${name}.set(value) before ${call.name}.`,
    );
  }
  call.budget.lower(pipeline);
  const shapes = call.session.host.inferInputs(
    pipeline,
    arrays.map(({ dims }) => dims),
  );
  for (const [index, input] of pipeline.inputs.entries()) {
    const owner = owners[index];
    const dims = input.kind === "buffer" ? shapes.get(input.buffer.name) : undefined;
    if (dims !== undefined && owner instanceof ImageParamObject) {
      const { type } = owner.buffer(call);
      const length = Math.max(1, ...dims.map(({ extent, stride }) => extent * stride));
      owner.contents = new BufferContents(call.session, {
        ...newDenseArray(type, [length], call),
        dims,
      });
    }
  }
}

export function realize(base: Request, call: Call): Value {
  const request = { ...base, target: call.find(TargetObject) ?? base.target };
  const { buffers, areNew } = readOutputs(request, call);
  const outputs = buffers.map((buffer) => buffer.contents(call));
  realizeInto(request, outputs, areNew, call);
  if (!areNew) {
    return undefined;
  }
  for (const { residence } of outputs) {
    residence.copyToHost();
  }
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
