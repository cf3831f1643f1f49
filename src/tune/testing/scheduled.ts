// Gives a text its automatic schedule, and runs the result on the simulator.

import { selectPipeline } from "../../driver/evaluate.ts";
import { sourceOf } from "../../driver/reschedule.ts";
import { programOf } from "../../driver/workspace-program.ts";
import { detectLanguage } from "../../frontend/detect.ts";
import { frontendFor } from "../../frontend/testing/capture.ts";
import { DiagnosticError } from "../../ir/diagnostic.ts";
import { lower } from "../../lower/lower.ts";
import { faultsOf } from "../../lower/testing/random/run.ts";
import { chooseProblem } from "../../validate/problem/choose.ts";
import { Scheduler } from "../scheduler.ts";

const OPTIONS = { target: "opencl", offload: "none" };

export async function selected(text: string, headers = []) {
  const workspace = { language: detectLanguage(text), source: text, headers };
  const frontend = await frontendFor(workspace.language);
  const program = programOf(workspace, frontend, () => undefined);
  const selection = selectPipeline(program);
  if (!selection.pipeline) {
    throw new DiagnosticError(selection.diagnostics.at(-1));
  }
  return { pipeline: selection.pipeline, source: sourceOf(program, workspace.language, selection) };
}

/** `choose` takes the graph, and gives a plan other than the automatic one. */
export async function scheduled(text: string, { headers = [], choose = undefined } = {}) {
  const scheduler = new Scheduler((await selected(text, headers)).source);
  const plan = choose?.(scheduler.graph) ?? scheduler.automaticPlan();
  const { files, pipeline, notes } = scheduler.schedule(plan);
  const placements = [...plan.placements].map(([{ func }, placement]) => [func.id.name, placement]);
  return {
    files,
    pipeline,
    text: files[0].text,
    notes: notes.map(({ message }) => message),
    placements: Object.fromEntries(placements),
    kinds: [...plan.strategies.values()].map(({ kind }) => kind),
    /** With outputs of these extents, and inputs no larger than the algorithm needs. */
    faults(extents: number[] | undefined, given = {}) {
      const names = extents ? pipeline.outputs.map(({ func }) => func.name) : [];
      const sizes = { extents: new Map(names.map((name) => [name, extents])), ...given };
      return faultsOf(
        pipeline,
        chooseProblem(pipeline, lower(pipeline, OPTIONS).module, sizes),
        OPTIONS,
      );
    },
  };
}
