// Copies a pipeline out of the program's mutable objects. Later directives do not affect the copy.

import { defined, nth } from "../../ir/assert.ts";
import { int, messageValues } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Buffer, Expr } from "../../ir/expr.ts";
import { checkLimit } from "../../ir/limits.ts";
import type {
  BufferArgument,
  Func,
  Input,
  Output,
  Pipeline,
  Requirement,
} from "../../ir/pipeline.ts";
import type { FuncSchedule, LoopLevel, StageSchedule } from "../../ir/schedule.ts";
import type { Span } from "../../ir/source.ts";
import type { Call } from "../call.ts";
import { denseCopy, elementCount } from "../data/arrays.ts";
import { BufferContents } from "../data/buffer.ts";
import {
  type BufferParameter,
  OutputBufferObject,
  outputBuffersOf,
} from "../data/buffer-parameter.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { ParamObject } from "../data/param.ts";
import type { FuncObject, Placement } from "../func/func.ts";
import { StopEvaluation } from "../protocol.ts";
import type { StageObject } from "../schedule/stage.ts";
import { Names } from "../session.ts";
import type { TargetObject } from "../target.ts";
import type { HandlersObject } from "./handlers.ts";
import { Reach } from "./reach.ts";
import { type Named, withGivenNames } from "./rename.ts";

/** Where the data is at hand, a larger Buffer than this is passed in rather than compiled in. */
const LARGEST_EMBEDDED = 4096;

/** What a capture costs, with the host's look at it, beside the cost of its expressions. */
const CAPTURE_STEPS = 30_000;

export type Argument = ParamObject | ImageParamObject | BufferContents;

export interface Request {
  readonly outputs: readonly FuncObject[];
  readonly requirements: readonly Requirement[];
  /** The inputs that the program lists. Any others follow them. */
  readonly arguments?: readonly Argument[];
  readonly name?: string;
  readonly target?: TargetObject;
  readonly isRealized?: boolean;
  readonly handlers?: HandlersObject;
  readonly generatorParams?: Pipeline["generatorParams"];
}

/** A copy of a pipeline, and the program's objects behind its parts, in the same order. */
export interface Snapshot {
  readonly pipeline: Pipeline;
  readonly arguments: readonly Argument[];
  readonly tables: readonly BufferContents[];
  readonly funcs: readonly FuncObject[];
}

function resolveLevel(
  func: FuncObject,
  placement: Placement | undefined,
  reach: Reach,
): LoopLevel | undefined {
  if (placement === undefined || placement.level.place === "inlined") {
    return undefined;
  }
  const {
    span,
    level: { place },
  } = placement;
  if (place === "root") {
    return { kind: "root", span };
  }
  if (place === "undefined") {
    return refuse(
      "undefined-loop-level",
      span,
      `${func.name} is placed at a LoopLevel that is never set.`,
    );
  }
  if (!reach.funcs.has(place.func)) {
    refuse(
      "level-outside-pipeline",
      span,
      `${func.name} is placed in a loop of ${place.func.givenName}, which is not part of this pipeline. Choose a Func that reads ${func.name}, or use compute_root().`,
    );
  }
  return { kind: "loop", func: place.func.id, name: place.name, stage: place.stage, span };
}

function copyStage(stage: StageObject, reach: Reach): StageSchedule {
  const partner = resolveLevel(stage.func, stage.options.computeWith, reach);
  if (partner?.kind === "root") {
    refuse(
      "bad-loop-level",
      partner.span,
      "compute_with needs a loop of another Func, not the root.",
    );
  }
  return {
    ...stage.options,
    splits: stage.splits,
    loops: stage.loops,
    computeWith: partner,
    specializations: stage.specializations.map(({ condition, stage: special, span }) => ({
      condition,
      schedule: copyStage(special, reach),
      span,
    })),
  };
}

/** Users often expect a Func's GPU schedule to cover its updates. */
function noteUpdatesOnHost({ stages: [pure, ...updates], givenName, session }: FuncObject): void {
  const isForgotten = ({ isLeftAlone, splits, specializations, loops }: StageObject): boolean =>
    !isLeftAlone &&
    splits.length + specializations.length === 0 &&
    loops.every(({ mode }) => mode === "serial");
  const update = updates.find(isForgotten);
  if (update && pure?.loops.some(({ mode }) => mode === "gpuBlock")) {
    session.report({
      severity: "note",
      code: "update-on-host",
      span: update.definition.span,
      message: `This update runs on the host, so ${givenName} is copied back for it: the GPU directives of ${givenName} cover only its first definition. Schedule ${update.name} too, or call ${update.name}.unscheduled() if this is meant.`,
    });
  }
}

function copyFunc(func: FuncObject, request: Request, reach: Reach): Func {
  // An output is always computed at the root, wherever another pipeline may want it.
  const level = (placement: Placement | undefined): LoopLevel | undefined =>
    request.outputs.includes(func) ? undefined : resolveLevel(func, placement, reach);
  const traces = (feature: string): true | undefined =>
    request.target?.features.has(feature) || undefined;
  const own = func.schedule;
  const schedule: FuncSchedule = {
    ...own,
    computeAt: level(own.computeAt),
    storeAt: level(own.storeAt),
    hoistStorageAt: level(own.hoistStorageAt),
    traceStores: own.traceStores ?? traces("TraceStores"),
    traceLoads: own.traceLoads ?? traces("TraceLoads"),
    traceRealizations: own.traceRealizations ?? traces("TraceRealizations"),
  };
  noteUpdatesOnHost(func);
  const stages = func.stages.map((stage) => ({
    definition: stage.definition,
    schedule: copyStage(stage, reach),
  }));
  return { id: func.id, variables: func.variables, stages, schedule };
}

function bufferArgument(parameter: BufferParameter, buffer: Buffer, span: Span): BufferArgument {
  const constraints = buffer.dims.map((_, index) => parameter.constraint(index));
  const { hostAlignment, texture } = parameter;
  return { kind: "buffer", buffer, constraints, hostAlignment, texture, span };
}

function copyOutput(func: FuncObject, names: Names, call: Call): Output {
  const name = names.claim(func.outputName ?? func.givenName);
  const parameters = outputBuffersOf(func);
  const buffers = parameters.map((parameter, element): BufferArgument => {
    const buffer: Buffer = {
      kind: "buffer",
      name: parameters.length > 1 ? `${name}.${element}` : name,
      type: defined(parameter.type),
      dims: parameter.allDims(call),
    };
    const argument = bufferArgument(parameter, buffer, func.requireDefined(call).definition.span);
    const constraints = argument.constraints.map((constraint, index) => ({
      estimate: func.estimates.get(index),
      ...constraint,
    }));
    return { ...argument, constraints };
  });
  return { func: func.id, buffers };
}

function copyInput(argument: Argument, call: Call): Input {
  if (argument instanceof ParamObject) {
    return argument.toInput();
  }
  if (argument instanceof ImageParamObject) {
    return {
      ...bufferArgument(argument, argument.buffer(call), argument.span),
      value: argument.contents?.array,
    };
  }
  const { buffer, array } = argument;
  const constraints = array.dims.map((dim, axis) =>
    axis === 0 && dim.stride === 1 ? { stride: int(1) } : {},
  );
  return { kind: "buffer", buffer, constraints, value: array, span: call.span };
}

export function nameOf(input: Input): string {
  return input.kind === "scalar" ? input.variable.name : input.buffer.name;
}

function constraintsOf(input: Input): Expr[] {
  const limits =
    input.kind === "scalar"
      ? [input.min, input.max]
      : input.constraints.flatMap(({ min, extent, stride }) => [min, extent, stride]);
  return limits.filter((limit) => limit !== undefined);
}

/** The inputs that the pipeline is known to use so far. */
function usedArguments(request: Request, reach: Reach, call: Call): Argument[] {
  const { roles, buffers } = call.session;
  const owners = [
    ...[...reach.buffers].map((buffer) => buffers.get(buffer)),
    ...[...reach.variables].map((variable) => {
      const role = roles.get(variable);
      return role?.kind === "shape" ? role.owner : role?.kind === "param" && role.param;
    }),
  ];
  return owners.filter((owner): owner is Argument => {
    if (owner instanceof OutputBufferObject && !request.outputs.includes(owner.func)) {
      call.refuse(
        "not-an-output",
        `The pipeline uses the size of ${owner.name}, which is not one of its outputs.`,
      );
    }
    const isLarge =
      owner instanceof BufferContents && elementCount(owner.array.dims) > LARGEST_EMBEDDED;
    return (
      owner instanceof ParamObject ||
      owner instanceof ImageParamObject ||
      (isLarge && request.isRealized === true)
    );
  });
}

/** As Halide infers them: buffers before scalars, and each kind by name. */
function inferredOrder(a: Input, b: Input): number {
  if (a.kind !== b.kind) {
    return a.kind === "buffer" ? -1 : 1;
  }
  return nameOf(a) < nameOf(b) ? -1 : 1;
}

function collectInputs(request: Request, reach: Reach, call: Call): Map<Argument, Input> {
  const inputs = new Map<Argument, Input>();
  let found = [...(request.arguments ?? []), ...usedArguments(request, reach, call)];
  // The constraints of one input may bring in another.
  while (found.length > 0) {
    for (const argument of found) {
      inputs.set(argument, copyInput(argument, call));
    }
    reach.addExpressions([...inputs.values()].flatMap(constraintsOf));
    found = usedArguments(request, reach, call).filter((argument) => !inputs.has(argument));
  }
  const listed = new Set(request.arguments).size;
  const entries = [...inputs];
  return new Map([
    ...entries.slice(0, listed),
    ...entries.slice(listed).sort(([, a], [, b]) => inferredOrder(a, b)),
  ]);
}

/** The names that the inputs end up with, which no output can have. */
function claimNames(inputs: ReadonlyMap<Argument, Input>): Names {
  const [unique, names] = [new Names(), new Names()];
  for (const [argument, input] of inputs) {
    names.claim(argument.givenName);
    if (unique.claim(nameOf(input)) !== nameOf(input)) {
      refuse(
        "duplicate-input",
        input.span,
        `The pipeline has two different inputs named ${nameOf(input)}. Rename one.`,
      );
    }
  }
  return names;
}

function collectTables(
  reach: Reach,
  inputs: ReadonlyMap<Argument, Input>,
  call: Call,
): BufferContents[] {
  return [...reach.buffers].flatMap((buffer) => {
    const owner = call.session.buffers.get(buffer);
    if (owner instanceof BufferContents && owner.buffer !== buffer) {
      call.refuse(
        "buffer-mismatch",
        `The Buffer ${buffer.name} has gained or lost a dimension since a definition read it.`,
      );
    }
    return owner instanceof BufferContents && !inputs.has(owner) ? [owner] : [];
  });
}

/** The names of inputs and outputs matter outside the pipeline, so they come first. */
function givenNames(
  request: Request,
  inputs: ReadonlyMap<Argument, Input>,
  reach: Reach,
  call: Call,
): Map<Named, string> {
  const names = new Map<Named, string>();
  const isRenamed = ([argument, input]: [Argument, Input]): number =>
    Number(nameOf(input) !== argument.givenName);
  for (const [argument, input] of [...inputs].sort((a, b) => isRenamed(a) - isRenamed(b))) {
    names.set(input.kind === "scalar" ? input.variable : input.buffer, argument.givenName);
  }
  for (const func of [...request.outputs, ...reach.funcs.keys()]) {
    names.set(func.id, func.givenName);
  }
  for (const buffer of reach.buffers) {
    const owner = call.session.buffers.get(buffer);
    if (owner instanceof BufferContents) {
      names.set(buffer, owner.givenName);
    }
  }
  return names;
}

export function buildPipeline(request: Request, call: Call): Snapshot {
  call.spend(CAPTURE_STEPS);
  checkLimit("stages", request.outputs.length, call.span, "The pipeline has too many outputs");
  checkLimit(
    "requirements",
    request.requirements.length,
    call.span,
    "The pipeline checks too much",
  );
  const reach = new Reach(call);
  if (request.outputs.length === 0 || new Set(request.outputs).size < request.outputs.length) {
    call.refuse(
      "bad-outputs",
      "A pipeline needs at least one output, and no Func can be two of them.",
    );
  }
  for (const func of request.outputs) {
    func.requireDefined(call);
    reach.addFunc(func);
    const buffers = copyOutput(func, new Names(), call).buffers;
    reach.addExpressions(buffers.flatMap(constraintsOf));
  }
  for (const { condition, message } of request.requirements) {
    reach.addExpressions([condition, ...messageValues(message)]);
  }
  const redirections = [...reach.addStandIns(), ...reach.addScheduledImages()];
  const inputs = collectInputs(request, reach, call);
  const names = claimNames(inputs);
  const tables = collectTables(reach, inputs, call);
  const pipeline: Pipeline = {
    name: request.name ?? nth(request.outputs, 0).givenName,
    inputs: [...inputs.values()],
    outputs: request.outputs.map((func) => copyOutput(func, names, call)),
    funcs: new Map(
      [...reach.funcs.keys()].map((func) => [func.id, copyFunc(func, request, reach)]),
    ),
    tables: tables.map(({ buffer, array }) => ({ buffer, array: denseCopy(array, call) })),
    redirections,
    requirements: [...request.requirements],
    strictFloat: call.session.strictFloat || request.target?.features.has("StrictFloat") === true,
    generatorParams: request.generatorParams,
    span: call.span,
  };
  return {
    pipeline: withGivenNames(
      pipeline,
      givenNames(request, inputs, reach, call),
      call.session.varLabels,
    ),
    arguments: [...inputs.keys()],
    tables,
    funcs: [...reach.funcs.keys()],
  };
}

/** Hands the pipeline to the host, which may end the evaluation. */
export function announce(
  { pipeline, funcs, arguments: inputs }: Snapshot,
  call: Call,
  extents?: readonly (readonly number[])[],
): void {
  call.session.host.observer?.capturing(funcs, inputs);
  call.session.hasCaptured = true;
  if (call.session.host.capture(pipeline, extents) === "stop") {
    throw new StopEvaluation();
  }
}

export function capture(request: Request, call: Call): Snapshot {
  const snapshot = buildPipeline(request, call);
  announce(snapshot, call);
  return snapshot;
}
