// Compiles a workspace for the page. The program runs to its end, for its console, but the pipeline
// is reported before any `realize` call can keep the user waiting.

import { emitHost } from "../emit/host.ts";
import { emitKernels } from "../emit/kernels.ts";
import { emitLoopNest } from "../emit/loop-nest.ts";
import { emitPtx } from "../emit/ptx.ts";
import type { Evaluation, Frontend } from "../frontend/frontend.ts";
import { type Diagnostic, DiagnosticError } from "../ir/diagnostic.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { SourceFile } from "../ir/source.ts";
import { lower } from "../lower/lower.ts";
import { Captures } from "./captures.ts";
import { controlsOf } from "./data/controls.ts";
import {
  borrowedScheduleNote,
  diagnosticsOf,
  evaluate,
  type Offload,
  realizerFor,
  selectPipeline,
} from "./evaluate.ts";
import { linkPanes } from "./links.ts";
import { type ConsoleChunk, type Generated, locate, type Report } from "./report.ts";
import { markStages } from "./stage-marks.ts";
import type { Workspace } from "./workspace.ts";
import { programOf } from "./workspace-program.ts";

const CONSOLE_LIMIT = 200_000;
/** The page draws an element for each. Later output all takes the colour of the last. */
const MOST_CHUNKS = 1000;

interface Compiled {
  readonly pipeline: Pipeline;
  /** Links need the files, of which only the first is known until the program has ended. */
  readonly generatedFrom?: (files: readonly SourceFile[]) => Generated;
  readonly diagnostics: readonly Diagnostic[];
}

function compile(pipeline: Pipeline, offload: Offload, choices: Workspace): Compiled {
  try {
    const { hybrid, localVariants } = choices;
    const options = { offload, hybrid, localVariants };
    const lowered = lower(pipeline, { ...options, target: "opencl" });
    const { module, diagnostics, offersParallelOffload } = lowered;
    const cuda =
      choices.target === "cuda"
        ? lower(pipeline, { ...options, target: "cuda" }).module
        : undefined;
    const generated = {
      loopNest: emitLoopNest(lowered),
      host: emitHost(cuda ?? module),
      kernels: emitKernels(module),
      ptx: cuda && emitPtx(cuda),
      stages: markStages(pipeline),
      controls: controlsOf(pipeline),
      offersParallelOffload,
      hasKernels: module.kernels.length > 0,
    };
    const generatedFrom = (files: readonly SourceFile[]): Generated => ({
      ...generated,
      links: linkPanes(pipeline, cuda ? [module, cuda] : [module], generated, files),
    });
    return { pipeline, generatedFrom, diagnostics };
  } catch (error) {
    if (!(error instanceof DiagnosticError)) {
      throw error;
    }
    return { pipeline, diagnostics: [error.diagnostic] };
  }
}

/** Keeps the start of a program's output. */
class Transcript {
  readonly chunks: ConsoleChunk[] = [];
  #room = CONSOLE_LIMIT;

  write(stream: ConsoleChunk["stream"], text: string): void {
    if (this.#room < 0) {
      return;
    }
    const isJoined = this.chunks.at(-1)?.stream === stream || this.chunks.length >= MOST_CHUNKS;
    const earlier = isJoined ? this.chunks.pop() : undefined;
    this.chunks.push({
      stream: earlier?.stream ?? stream,
      text: (earlier?.text ?? "") + text.slice(0, this.#room),
    });
    this.#room -= text.length;
    if (this.#room < 0) {
      const notice = `\n[Output past ${CONSOLE_LIMIT} characters is not shown.]\n`;
      this.chunks.push({ stream: "stderr", text: notice });
    }
  }
}

/** `realize` lowers the pipeline too, and so may raise the very error that compiling does. */
function withoutRepeats(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ span, message }: Diagnostic): string => `${span.file}:${span.start}:${message}`;
  return [...new Map(diagnostics.map((diagnostic) => [keyOf(diagnostic), diagnostic])).values()];
}

/** For CUDA it takes a silent run to know whether the source must see OpenCL instead. */
function gpuFeatureFor(workspace: Workspace, frontend: Frontend): Workspace["target"] {
  return workspace.target === "cuda"
    ? selectPipeline(programOf(workspace, frontend, () => undefined)).gpu
    : workspace.target;
}

/** Calls `preview` with each new pipeline to show, once it is certain or a `realize` begins. */
export function explore(
  workspace: Workspace,
  frontend: Frontend,
  preview: (report: Report) => void,
): Report {
  const transcript = new Transcript();
  const gpu = gpuFeatureFor(workspace, frontend);
  const program = {
    ...programOf(workspace, frontend, (stream, text) => transcript.write(stream, text)),
    gpu,
  };
  const captures = new Captures(program.choice);
  const realizer = realizerFor(program);
  const notices: Diagnostic[] = [];
  let compiled: Compiled | undefined;

  const report = (evaluation?: Evaluation): Report => {
    const { all, chosen } = captures;
    if (chosen && chosen !== compiled?.pipeline) {
      compiled = compile(chosen, program.offload, workspace);
    }
    const diagnostics = withoutRepeats([
      ...(evaluation ? diagnosticsOf(evaluation, captures) : notices),
      ...(compiled?.diagnostics ?? []),
      ...(chosen && gpu !== workspace.target ? [borrowedScheduleNote(chosen)] : []),
    ]);
    const files = evaluation?.files ?? [program.main];
    return {
      pipelines: all.map((pipeline) => pipeline.name),
      chosen: chosen ? all.indexOf(chosen) : 0,
      generated: compiled?.generatedFrom?.(files),
      diagnostics: locate(diagnostics, files),
      console: [...transcript.chunks],
      exitStatus: evaluation?.exitStatus,
    };
  };

  const previewIfNew = (): void => {
    if (captures.chosen !== compiled?.pipeline) {
      preview(report());
    }
  };

  const evaluation = evaluate(program, {
    capture(pipeline) {
      captures.add(pipeline);
      if (captures.isSettled) {
        previewIfNew();
      }
      return "continue";
    },
    notice: (diagnostic) => notices.push(diagnostic),
    realize(...call) {
      previewIfNew();
      realizer.realizeOrRecall(...call);
    },
  });
  return report(evaluation);
}
