// The CPU reference: the algorithm alone, in strict arithmetic, with every load checked.

import { allocateElements, type NdArray } from "../../ir/array.ts";
import type { Effect, FuncId } from "../../ir/expr.ts";
import type { BufferArgument, Pipeline } from "../../ir/pipeline.ts";
import type { Span } from "../../ir/source.ts";
import { bytesOf, type Scalar, type ScalarType } from "../../ir/type.ts";
import { literal } from "../../javascript/scalars.ts";
import type { Script } from "../../javascript/script.ts";
import { bytesIn, forEachElement, poisonedArray, poisonValue } from "../arrays.ts";
import { spellOperation } from "../javascript/operations.ts";
import { formatMessage } from "../message.ts";
import { type Arrays, outputShape, type Problem } from "../problem/problem.ts";
import { Refusal } from "../refusal.ts";
import { type Budget, UNLIMITED } from "./budget.ts";
import type { Domain } from "./domain.ts";
import { compileEvaluator, type Evaluator } from "./evaluator.ts";
import type { Watch } from "./func-writer.ts";
import type { Column } from "./pages.ts";

function spellEffect(
  script: Script,
  node: Effect,
  operands: readonly string[],
  span: Span,
): string {
  const [condition, value, ...shown] = operands;
  if (node.effect === "print") {
    return `${value}`;
  }
  const fail = (...values: Scalar[]): never => {
    const message = formatMessage(node.message, values).trimEnd();
    throw new Refusal("requirement", node.span ?? span, message);
  };
  return `${condition} !== 0 ? ${value} : ${script.call(fail, ...shown)}`;
}

/** Generated code reads outside its buffers if the promise is broken, so no value is right then. */
function spellPromise(script: Script, operands: readonly string[], span: Span): string {
  const [value, low, high] = operands;
  const fail = (actual: Scalar, least: Scalar, greatest: Scalar): never => {
    const message = `unsafe_promise_clamped is given ${actual}, outside [${least}, ${greatest}]`;
    throw new Refusal("requirement", span, message);
  };
  return `${value} < ${low} || ${value} > ${high} ? ${script.call(fail, ...operands)} : ${value}`;
}

function newColumn(type: ScalarType): Column {
  let cells = allocateElements(type, 0);
  return {
    bytesPerCell: bytesOf(type),
    resize(length) {
      const before = cells;
      cells = allocateElements(type, length);
      bytesIn(cells).set(bytesIn(before));
      return cells;
    },
  };
}

function exactDomain(script: Script, span: Span): Domain {
  return {
    operation(node, operands) {
      if (node.kind === "undef") {
        return literal(poisonValue(node.type));
      }
      if (node.kind === "call" && node.name === "promiseClamped") {
        return spellPromise(script, operands, node.span ?? span);
      }
      return node.kind === "effect"
        ? spellEffect(script, node, operands, span)
        : spellOperation(script, node, operands);
    },
    read: (getter, coordinates) => `${getter}(${coordinates})`,
    finish: (value) => value,
    stray: (refusal) => refusal,
    scatter: (coordinates, store) => store(coordinates, (_old, next) => next),
    newColumn,
  };
}

/** Gives any Func's values, intermediate ones too. An element that is `undef` holds poison. */
export function compileReference(
  pipeline: Pipeline,
  problem: Problem,
  budget: Budget = UNLIMITED,
  watch?: Watch,
): Evaluator<Scalar> {
  const newDomain = (script: Script): Domain => exactDomain(script, pipeline.span);
  return compileEvaluator(pipeline, problem, budget, newDomain, watch);
}

/** Computes something for each output buffer, by its name. */
export function mapOutputs<T>(
  pipeline: Pipeline,
  compute: (output: BufferArgument, func: FuncId, element: number) => T,
): Map<string, T> {
  return new Map(
    pipeline.outputs.flatMap(({ func, buffers }) =>
      buffers.map((output, element) => [output.buffer.name, compute(output, func, element)]),
    ),
  );
}

export function runReference(pipeline: Pipeline, problem: Problem, budget?: Budget): Arrays {
  const reference = compileReference(pipeline, problem, budget);
  return mapOutputs(pipeline, ({ buffer }, func, element): NdArray => {
    const array = poisonedArray(buffer.type, outputShape(problem, buffer));
    const read = reference(func, element);
    forEachElement(array.dims, (offset, coordinates) => {
      array.elements[offset] = read(coordinates);
    });
    return array;
  });
}
