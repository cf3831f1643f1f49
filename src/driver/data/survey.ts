// One run of the kernels' text on the scene, on the simulator: every array that went in or came
// out, how it compares with the reference, and who wrote each element.

import type { NdArray } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import type { Module } from "../../ir/module.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { type ScalarType, shortestText } from "../../ir/type.ts";
import { withTitle } from "../../simulator/findings.ts";
import type { Simulator } from "../../simulator/simulator.ts";
import { poisonValue } from "../../validate/arrays.ts";
import { scalarInputs } from "../../validate/problem/problem.ts";
import { denseShape } from "../../validate/problem/shapes.ts";
import { INTERACTIVE_BUDGET } from "../../validate/reference/budget.ts";
import { algorithmFuncs } from "../../validate/reference/layers.ts";
import { type Run, runOnDevice } from "../../validate/runner/run.ts";
import { compareStages } from "../../validate/verdict/stages.ts";
import type { Subject } from "../inspect/subject.ts";
import { withScheduledFuncs } from "../wrong-stage.ts";
import { AuthorLog, type Authorship, type WorkGroup } from "./authors.ts";
import { axesOf, rowsFor } from "./axes.ts";
import type { Dataset } from "./dataset.ts";
import { fleetingDatasets } from "./fleeting.ts";
import { chooseScene, type Scene } from "./scene.ts";

export interface LaunchShape {
  /** Both have three dimensions. */
  readonly groups: readonly number[];
  readonly groupSize: readonly number[];
}

export interface Survey {
  /** The inputs, then each Func after those that it reads, then scratch memory. */
  readonly datasets: readonly Dataset[];
  /** The value of each Param, as text. */
  readonly params: ReadonlyMap<string, string>;
  /** What the user gave that is not used, and the simulator's first finding. */
  readonly objections: readonly string[];
  readonly launches: readonly LaunchShape[];
  readonly groups: readonly WorkGroup[];
  readonly authorships: readonly Authorship[];
}

export function sceneOf({ rebuilt, uploads }: Subject): Scene {
  return chooseScene(rebuilt, uploads);
}

/** Each kernel's Funcs are in it, wrappers included. */
export function scheduledOf({ rebuilt }: Subject): Pipeline {
  return withScheduledFuncs(rebuilt.pipeline);
}

/** An input's dimensions have no names, so it borrows those of an output like it. */
function inputDataset(pipeline: Pipeline, name: string, actual: NdArray, origin: string): Dataset {
  const alike = pipeline.outputs.find(({ func }) => func.dimensions === actual.dims.length);
  const variables = alike && pipeline.funcs.get(alike.func)?.variables;
  const { across, down, channel } = axesOf(actual.dims);
  const usual = new Map([
    [across, "x"],
    [down, "y"],
    [channel, "c"],
  ]);
  const axes = actual.dims.map(
    (_, index) => variables?.[index]?.name ?? usual.get(index) ?? `dimension ${index}`,
  );
  return { name, role: "input", origin, axes, actual };
}

function funcDatasets(subject: Subject, { stages }: Run, simulator: Simulator): Dataset[] {
  const pipeline = subject.once(scheduledOf);
  const { problem } = subject.once(sceneOf);
  const contentsOf = (buffer: string): NdArray["elements"] | undefined =>
    simulator.contentsOf(buffer);
  const compared = [
    ...compareStages({ pipeline, problem, budget: INTERACTIVE_BUDGET, stages, contentsOf }),
  ];
  const stored = compared.map(
    ({ name, func, writtenOn, actual, expected, standings }): Dataset => ({
      name,
      func: func.id.name,
      role: problem.outputs.has(name) ? "output" : "stored",
      origin: `on the ${writtenOn}`,
      isKernelResult: writtenOn === "device",
      axes: func.variables.map((variable) => variable.name),
      actual,
      expected,
      standings,
    }),
  );
  const funcs = algorithmFuncs(pipeline);
  const others = funcs.filter(({ id }) => !compared.some(({ func }) => func.id === id));
  const all = [...stored, ...fleetingDatasets(pipeline, problem, others)];
  const order = funcs.map(({ id }) => id.name);
  return all.sort((a, b) => order.indexOf(defined(a.func)) - order.indexOf(defined(b.func)));
}

function scratchDataset(name: string, type: ScalarType, simulator: Simulator): Dataset {
  const elements = defined(simulator.contentsOf(name));
  const poison = poisonValue(type);
  return {
    name,
    role: "scratch",
    origin: "its memory, as it lies",
    axes: ["column", "row"],
    actual: { type, dims: denseShape(rowsFor(elements.length)), elements },
    standings: Uint8Array.from({ length: elements.length }, (_, at) => +(elements[at] !== poison)),
  };
}

function deviceBufferTypes({ kernels }: Module): Map<string, ScalarType> {
  const buffers = kernels
    .flatMap(({ parameters }) => parameters)
    .flatMap((parameter) => ("buffer" in parameter ? [parameter.buffer] : []));
  return new Map(buffers.map(({ name, type }) => [name, type]));
}

async function runScene(subject: Subject): Promise<Survey> {
  const { pipeline, module } = subject.rebuilt;
  const { problem, origins, objections } = subject.once(sceneOf);
  const types = deviceBufferTypes(module);
  const typeOf = (buffer: string): ScalarType => defined(types.get(buffer), buffer);
  const log = new AuthorLog(typeOf);
  const simulator = subject.newSimulator(log);
  const run = await runOnDevice(module, problem, simulator);

  subject.onProgress("Working out each stage with the reference");
  const shaped = new Set(run.stages.map(({ buffer }) => buffer.name));
  const scratch = new Set(log.authorships.map(({ buffer }) => buffer));
  const datasets = [
    ...[...problem.inputs].map(([name, array]) =>
      inputDataset(pipeline, name, array, defined(origins.get(name))),
    ),
    ...pipeline.tables.map(({ buffer, array }) =>
      inputDataset(pipeline, buffer.name, array, "compiled in"),
    ),
    ...funcDatasets(subject, run, simulator),
    ...[...scratch]
      .filter((name) => !shaped.has(name) && !problem.inputs.has(name))
      .map((name) => scratchDataset(name, typeOf(name), simulator)),
  ];
  const params = scalarInputs(pipeline).map(({ variable: { name, type } }): [string, string] => {
    const value = defined(problem.params.get(name));
    return [name, type === "bool" ? String(value !== 0) : shortestText(type, value)];
  });
  const findings = simulator.findings.slice(0, 1).map((finding) => withTitle(finding).message);
  return {
    datasets,
    params: new Map(params),
    objections: [...objections, ...findings],
    launches: run.trace.flatMap((event) =>
      event.kind === "launch" ? { groups: event.groups, groupSize: event.groupSize } : [],
    ),
    groups: log.groups,
    authorships: log.authorships,
  };
}

export function survey(subject: Subject): Promise<Survey> {
  return subject.once(runScene);
}
