// A program as a source that can be given another schedule.

import type { Language } from "../frontend/frontend.ts";
import { DiagnosticError, refuse } from "../ir/diagnostic.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { Source } from "../tune/source/template.ts";
import { evaluate, isError, type Program, realizerFor, type Selection } from "./evaluate.ts";

/** A schedule changes which pipelines differ, so the one that is meant goes by its turn. */
export function sourceOf(
  program: Program,
  language: Language,
  { files, turn }: Pick<Selection, "files" | "turn">,
): Source {
  const realizer = realizerFor(program);
  return {
    language,
    files,
    evaluate([main = program.main, ...headers], observer): Pipeline {
      const readHeader: Program["world"]["readHeader"] = (name, includer) => {
        const header = program.world.readHeader(name, includer);
        return headers.find((edited) => edited.name === header?.name) ?? header;
      };
      const pipelines: Pipeline[] = [];
      const { diagnostics } = evaluate(
        { ...program, main, world: { ...program.world, readHeader } },
        {
          observer,
          capture: (pipeline) => (pipelines.push(pipeline) > turn ? "stop" : "continue"),
          realize: (...call) => realizer.realizeOrRecall(...call),
        },
      );
      const error = diagnostics.find(isError);
      if (error) {
        throw new DiagnosticError(error);
      }
      const start = { file: 0, start: 0, end: 0 };
      return (
        pipelines[turn] ?? refuse("no-pipeline", start, "It ends before it marks the pipeline.")
      );
    },
  };
}
