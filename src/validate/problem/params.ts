// Picks values for a pipeline's scalar inputs.

import { evaluateCast, wrap } from "../../ir/arithmetic.ts";
import { nth } from "../../ir/assert.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Pipeline, ScalarInput } from "../../ir/pipeline.ts";
import { variablesOf } from "../../ir/traverse.ts";
import { isFloat, type Scalar } from "../../ir/type.ts";
import { type Bindings, evaluate } from "../javascript/evaluate.ts";
import { scalarInputs } from "./problem.ts";

// Neither 0 nor 1, which hide faults, and rising, since a low limit is declared before a high one.
const FLOAT_GUESSES = [0.6, 0.7, 0.8, 0.9];
const INTEGER_GUESSES = [3, 5, 7, 9];

/** Tried for every parameter at once, if the pipeline's requirements refuse the first guesses. */
const FALLBACKS = [1, 16, 0];

/** How far up a float parameter's range its value lies, if the guess is outside. */
const RANGE_FRACTION = 0.3;
/** A shorter reduction is left as it is, so that it still tests something. */
const LONG_LOOP = 8;

/** The value of an expression, if all its variables have one. */
export function tryEvaluate(expr: Expr | undefined, bindings: Bindings): Scalar | undefined {
  const isKnown = expr && [...variablesOf([expr])].every((variable) => bindings.has(variable));
  return isKnown ? evaluate(expr, bindings) : undefined;
}

function guessFor({ variable: { type } }: ScalarInput, position: number): number {
  const guesses = isFloat(type) ? FLOAT_GUESSES : INTEGER_GUESSES;
  return nth(guesses, position % guesses.length);
}

/** The first of the wishes that lies in the input's range, or else some value that does. */
function pick(
  input: ScalarInput,
  wishes: readonly (Scalar | undefined)[],
  bindings: Bindings,
): Scalar {
  const { type } = input.variable;
  const low = tryEvaluate(input.min, bindings) ?? -Infinity;
  const high = tryEvaluate(input.max, bindings) ?? Infinity;
  const wish = wishes.find((value) => value !== undefined && value >= low && value <= high);
  if (wish !== undefined) {
    return wish;
  }
  const width = Number(high) - Number(low);
  if (isFloat(type) && width < Infinity) {
    return wrap(type, Number(low) + width * RANGE_FRACTION);
  }
  return high < Infinity && (low === -Infinity || high < nth(INTEGER_GUESSES, 0)) ? high : low;
}

/** Sets of values to try in turn. Given values are in all of them. */
export function paramChoices(pipeline: Pipeline, given: ReadonlyMap<string, Scalar>): Bindings[] {
  const inputs = scalarInputs(pipeline);
  const hasChoice = inputs.some(({ variable }) => !given.has(variable.name));
  return [undefined, ...(hasChoice ? FALLBACKS : [])].map((fallback) => {
    const bindings = new Map<Variable, Scalar>();
    for (const [position, input] of inputs.entries()) {
      const { variable, value, estimate } = input;
      const guess = evaluateCast(variable.type, "f64", fallback ?? guessFor(input, position));
      const wishes = fallback === undefined ? [value, estimate, guess] : [guess, value, estimate];
      bindings.set(variable, given.get(variable.name) ?? pick(input, wishes, bindings));
    }
    return bindings;
  });
}

/** Halves the integer Params that set the extents of RDoms. Undefined if none is long and free. */
export function halveLoopLengths(
  pipeline: Pipeline,
  params: Bindings,
  given: ReadonlyMap<string, Scalar> = new Map(),
): Bindings | undefined {
  const stages = [...pipeline.funcs.values()].flatMap((func) => func.stages);
  const extents = stages.flatMap(({ definition }) => definition.domain.map(({ extent }) => extent));
  const halved = [...variablesOf(extents)].flatMap((variable): [Variable, Scalar][] => {
    const value = Number(params.get(variable) ?? 0);
    const isFree = !isFloat(variable.type) && !given.has(variable.name);
    return isFree && value >= LONG_LOOP
      ? [[variable, wrap(variable.type, Math.ceil(value / 2))]]
      : [];
  });
  return halved.length > 0 ? new Map([...params, ...halved]) : undefined;
}
