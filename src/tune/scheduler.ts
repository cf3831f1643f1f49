// Gives a source the schedule of a plan. What comes back has been evaluated from the new text, so
// the pipeline that is compiled or timed is always the one that the user can read.

import { defined } from "../ir/assert.ts";
import { type Diagnostic, DiagnosticError } from "../ir/diagnostic.ts";
import type { Input, Pipeline } from "../ir/pipeline.ts";
import { analyse, type Graph } from "./analysis/graph.ts";
import type { Expected } from "./analysis/sizes.ts";
import type { Plan } from "./plan/plan.ts";
import { choosePlan } from "./plan/planner.ts";
import { type Rewritten, type Source, Template } from "./source/template.ts";
import { hostNotes, writePlan } from "./write/directives.ts";

export interface Scheduled extends Rewritten {
  /** Its spans lie in the rewritten files. */
  readonly pipeline: Pipeline;
  /** As those of `notesOn`. */
  readonly notes: readonly Diagnostic[];
}

function nameOf(input: Input): string {
  return input.kind === "scalar" ? input.variable.name : input.buffer.name;
}

/** An input that only the old schedule used stays an argument, so that callers need not change. */
function withInputsOf(written: Pipeline, pipeline: Pipeline): Pipeline {
  const used = new Map(pipeline.inputs.map((input) => [nameOf(input), input]));
  const unconstrained = (input: Input): Input =>
    input.kind === "scalar"
      ? { ...input, min: undefined, max: undefined }
      : { ...input, constraints: input.constraints.map(() => ({})) };
  const inputs = written.inputs.map((input) => used.get(nameOf(input)) ?? unconstrained(input));
  return inputs.length > used.size ? { ...pipeline, inputs } : pipeline;
}

export class Scheduler {
  readonly graph: Graph;
  readonly #source: Source;
  readonly #template: Template;

  /** Throws a DiagnosticError if the source's schedule cannot be taken out. */
  constructor(source: Source, expected: Expected = {}) {
    this.#source = source;
    this.#template = new Template(source);
    this.graph = analyse({ ...this.#template, language: source.language }, expected);
  }

  /** The cost model's choice. */
  automaticPlan(): Plan {
    return defined(choosePlan(this.graph), "a plan");
  }

  rewrite(plan: Plan): Rewritten {
    return this.#template.fill((writer) => writePlan(writer, this.graph, plan));
  }

  /** What other branches lose, and why stages stay on the host. Spans lie in the original files. */
  notesOn(plan: Plan): Diagnostic[] {
    const notes = hostNotes(this.graph, plan).map((note) => ({
      ...note,
      span: this.#template.originalSpan(note.span),
    }));
    return [...this.#template.warnings, ...notes];
  }

  schedule(plan: Plan): Scheduled {
    const rewritten = this.rewrite(plan);
    try {
      return {
        ...rewritten,
        notes: this.notesOn(plan),
        pipeline: withInputsOf(this.#template.written, this.#source.evaluate(rewritten.files)),
      };
    } catch (error) {
      if (!(error instanceof DiagnosticError)) {
        throw error;
      }
      const { diagnostic } = error;
      throw new DiagnosticError({ ...diagnostic, span: rewritten.originalSpan(diagnostic.span) });
    }
  }
}

export function scheduleAutomatically(source: Source, expected?: Expected): Scheduled {
  const scheduler = new Scheduler(source, expected);
  return scheduler.schedule(scheduler.automaticPlan());
}
