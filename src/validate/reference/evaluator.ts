// Compiles a pipeline's algorithm for one problem, after checking the problem's arguments.

import type { NdArray } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import { withinStack } from "../../ir/depth.ts";
import type { Buffer, FuncId } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { Script } from "../../javascript/script.ts";
import { bindProblem, bufferInputs, type Problem, signatureOf } from "../problem/problem.ts";
import { checkArguments } from "./arguments.ts";
import { type Budget, Meter } from "./budget.ts";
import type { Domain } from "./domain.ts";
import { FuncWriter, type Watch } from "./func-writer.ts";
import { algorithmFuncs } from "./layers.ts";

export type Reader<T> = (coordinates: readonly number[]) => T;

/** Gives the reader of one element of any Func that the outputs depend on. */
export type Evaluator<T> = (func: FuncId, element: number) => Reader<T>;

export function compileEvaluator<T>(
  pipeline: Pipeline,
  problem: Problem,
  budget: Budget,
  newDomain: (script: Script) => Domain,
  watch?: Watch,
): Evaluator<T> {
  const bindings = bindProblem(signatureOf(pipeline), problem);
  checkArguments(pipeline, bindings);
  const arrays = new Map<Buffer, NdArray>();
  for (const { buffer } of bufferInputs(pipeline)) {
    arrays.set(buffer, defined(problem.inputs.get(buffer.name)));
  }
  for (const { buffer, array } of pipeline.tables) {
    arrays.set(buffer, array);
  }

  const script = new Script();
  const writer = new FuncWriter(
    script,
    newDomain(script),
    new Meter(budget),
    bindings,
    arrays,
    watch,
  );
  const entries = algorithmFuncs(pipeline).map((func) => {
    const coordinates = func.variables.map((_, dimension) => `at[${dimension}]`).join(", ");
    const readers = withinStack(pipeline.span, () => writer.declareFunc(func)).map(
      (name) => `(at) => ${name}(${coordinates})`,
    );
    return `[${script.capture(func.id)}, [${readers.join(", ")}]]`;
  });
  const readers = new Map(script.instantiate<[FuncId, Reader<T>[]][]>(`[${entries.join(", ")}]`));
  return (func, element) => nth(defined(readers.get(func), `the Func ${func.name}`), element);
}
