// What the rest of the product sees of a language's front end.

import type { ApiObserver, Host } from "../halide/protocol.ts";
import type { HalideObject } from "../halide/value.ts";
import type { StepLimits } from "../ir/budget.ts";
import type { Diagnostic } from "../ir/diagnostic.ts";
import type { SourceFile, Span } from "../ir/source.ts";

export type Language = "cpp" | "python";

/** What a tool that rewrites the source needs to know of a statement, in either language. */
export type StatementOutline = {
  readonly span: Span;
  /** The statements of the block that it stands in, itself among them. */
  readonly block: readonly Span[];
} & (
  | {
      /** An `if` or a loop. */
      readonly kind: "control";
      /** The statements in its blocks. */
      readonly parts: readonly Span[];
      /** Of an `if`: the statements of each alternative, with or without a block. */
      readonly arms: readonly (readonly Span[])[];
    }
  /** It gives one variable a value. */
  | { readonly kind: "binding"; readonly name: string }
  /** `simple` is any other expression or assignment. */
  | { readonly kind: "call" | "simple" | "other" }
);

/** Halide's objects by the source text that reaches them, such as `blur` or `levels[2]`. */
export type VisibleObjects = ReadonlyMap<string, HalideObject>;

export interface Observer extends ApiObserver {
  entered(statement: StatementOutline): void;
  /** `objects` is missing if the statement jumped. A statement that throws never finishes. */
  finished(statement: StatementOutline, objects?: () => VisibleObjects): void;
}

/** The world as an evaluated program sees it. It can reach nothing else. */
export interface Environment extends Host {
  readonly observer?: Observer;
  /** A header that the source includes, if there is one of that name. */
  readHeader(name: string, includer: SourceFile): SourceFile | undefined;
}

export interface EvaluateOptions extends StepLimits {
  /** The GPU feature of the target that a Generator or the environment gives the source. */
  readonly gpu: "opencl" | "cuda" | undefined;
  /** The output Func of a snippet, or which Generator of several. */
  readonly func?: string;
  readonly generatorParams: Readonly<Record<string, string>>;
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
