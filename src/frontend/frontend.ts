// What the rest of the product sees of a language's front end.

import type { NdArray } from "../ir/array.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { SourceFile } from "../ir/source.ts";

export type Language = "cpp" | "python";

/** The world as an evaluated program sees it. It can reach nothing else. */
export interface Environment {
  /** Called for each `realize` or `compile_*` call. Returning `stop` ends the evaluation there. */
  capture(pipeline: Pipeline, outputExtents?: readonly (readonly number[])[]): "continue" | "stop";
  /**
   * Runs the scheduled pipeline on its inputs' `value`s, and fills one array for each output
   * buffer. With `canGrow`, as in `realize(sizes)`, a schedule may compute more than was asked for.
   */
  realize(pipeline: Pipeline, outputs: readonly NdArray[], canGrow: boolean): void;
  /** The text of `print_loop_nest`. */
  describeLoops(pipeline: Pipeline): string;
  write(stream: "stdout" | "stderr", text: string): void;
  /** A header that the source includes, if there is one of that name. */
  readHeader(name: string, includer: SourceFile): SourceFile | undefined;
  /** A file that the program opens, such as an image, if there is one of that name. */
  readFile(path: string): Uint8Array | undefined;
  writeFile(path: string, bytes: Uint8Array): void;
}

export interface EvaluateOptions {
  /** The GPU feature of the target that a Generator or the environment gives the source. */
  readonly gpu: "opencl" | "cuda" | undefined;
  /** The output Func of a snippet, or which Generator of several. */
  readonly func?: string;
  readonly generatorParams: Readonly<Record<string, string>>;
  /** How many evaluation steps the program may take. */
  readonly stepLimit: number;
}

export interface Evaluation {
  /** The main file, then the headers that it included. Spans index this list. */
  readonly files: readonly SourceFile[];
  /** Evaluation ends at the first error. */
  readonly diagnostics: readonly Diagnostic[];
  readonly exitStatus: number;
}

export interface Frontend {
  /**
   * Runs a program. Each registered Generator is captured, and so is the output of a snippet or
   * script that ends without marking a pipeline.
   */
  evaluate(main: SourceFile, options: EvaluateOptions, environment: Environment): Evaluation;
}

/** Fetches one of the parser's WebAssembly files: Node reads it, and a worker downloads it. */
export type WasmLoader = (
  name: "web-tree-sitter" | "tree-sitter-cpp" | "tree-sitter-python",
) => Promise<Uint8Array>;
