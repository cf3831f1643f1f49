// Writes a plan as Halide's directives, kernel by kernel, in the order in which they run.

import { defined, nth } from "../../ir/assert.ts";
import type { Diagnostic } from "../../ir/diagnostic.ts";
import { stageName } from "../../lower/algorithm/graph.ts";
import { type Graph, nodeOf, volumeOf } from "../analysis/graph.ts";
import { hasEffects, type Kernel, stagesIn } from "../plan/kernel.ts";
import type { Plan, Strategy } from "../plan/plan.ts";
import { kernelsOf } from "../plan/planner.ts";
import { obstacleToSharing } from "../plan/strategies.ts";
import { directive, type ScheduleWriter } from "../source/writer.ts";
import { writeAtomics, writeBins, writePartials } from "./reductions.ts";
import { StageWriter } from "./stage-writer.ts";
import { writeTiles } from "./tiles.ts";

/** It speaks of the longest reduction, which may be one that is inlined. */
function reasonForHost(kernel: Kernel): string {
  const { graph } = kernel;
  if (hasEffects(kernel)) {
    return "it prints or checks as it goes, which Halide cannot do in a kernel";
  }
  const longest = stagesIn(kernel).reduce((a, b) =>
    volumeOf(b.serial) > volumeOf(a.serial) ? b : a,
  );
  const obstacle = longest.serial.length > 0 ? obstacleToSharing(graph, longest) : undefined;
  const isOutOfReach = nodeOf(graph, longest).freedom === "inline";
  return (
    obstacle ??
    (isOutOfReach
      ? "its work lies in a reduction that has to stay inlined"
      : "it has too little parallel work to pay for a launch")
  );
}

function writeKernel(writer: ScheduleWriter, kernel: Kernel, strategy: Strategy): void {
  const { graph, stage } = kernel;
  const { subject } = new StageWriter(writer, stage);
  const opening =
    stage.index === 0 && !nodeOf(graph, stage).isOutput ? [directive("compute_root")] : [];
  if (nth(stage.func.stages, stage.index).definition.values.every(({ kind }) => kind === "undef")) {
    writer.comment(`${subject} leaves its values undefined.`);
    writer.apply(subject, opening);
    return;
  }
  switch (strategy.kind) {
    case "tiles":
      writeTiles(writer, kernel, strategy, opening);
      break;
    case "partials":
      writePartials(writer, kernel, strategy);
      break;
    case "bins":
      writeBins(writer, kernel, strategy);
      break;
    case "atomics":
      writeAtomics(writer, kernel);
      break;
    case "single":
      writer.comment("Too little work to share, but the data stays on the device.");
      writer.apply(subject, [...opening, directive("gpu_single_thread")]);
      break;
    default:
      writer.comment(`${subject} stays on the host: ${reasonForHost(kernel)}.`);
      writer.apply(subject, opening);
  }
}

export function writePlan(writer: ScheduleWriter, graph: Graph, plan: Plan): void {
  for (const kernel of kernelsOf(graph, plan)) {
    writeKernel(writer, kernel, defined(plan.strategies.get(kernel.stage)));
  }
}

/** A note for each stage that the plan leaves on the host. */
export function hostNotes(graph: Graph, plan: Plan): Diagnostic[] {
  const onHost = kernelsOf(graph, plan).filter(
    ({ stage }) => plan.strategies.get(stage)?.kind === "host",
  );
  return onHost.map((kernel) => {
    const { func, index } = kernel.stage;
    return {
      severity: "note",
      code: "stays-on-host",
      message: `${stageName(func.id, index)} stays on the host: ${reasonForHost(kernel)}.`,
      span: nth(func.stages, index).definition.span,
    };
  });
}
