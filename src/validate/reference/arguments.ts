// Checks a problem against what the algorithm declares: ranges, constraints and requirements.

import { nth } from "../../ir/assert.ts";
import { messageValues } from "../../ir/build.ts";
import type { BufferArgument, Pipeline, Requirement, ScalarInput } from "../../ir/pipeline.ts";
import { type Bindings, boundValue, compileExpressions, evaluate } from "../javascript/evaluate.ts";
import { formatMessage } from "../message.ts";
import { bufferInputs, scalarInputs, signatureOf } from "../problem/problem.ts";
import { Refusal } from "../refusal.ts";

function checkRange({ variable, min, max, span }: ScalarInput, bindings: Bindings): void {
  const value = boundValue(bindings, variable);
  const refuse = (limit: string): never => {
    throw new Refusal("parameter", span, `${variable.name} is ${value}, but must be ${limit}`);
  };
  if (min !== undefined && !(value >= evaluate(min, bindings))) {
    refuse(`at least ${evaluate(min, bindings)}`);
  }
  if (max !== undefined && !(value <= evaluate(max, bindings))) {
    refuse(`at most ${evaluate(max, bindings)}`);
  }
}

/** Strides are left out: the reference takes any layout. */
function checkConstraints({ buffer, constraints, span }: BufferArgument, bindings: Bindings): void {
  for (const [dimension, constraint] of constraints.entries()) {
    for (const field of ["min", "extent"] as const) {
      const actual = boundValue(bindings, nth(buffer.dims, dimension)[field]);
      const required = constraint[field] ? evaluate(constraint[field], bindings) : actual;
      if (actual !== required) {
        const what = `the ${field} of dimension ${dimension} of ${buffer.name}`;
        throw new Refusal("buffer", span, `${what} is ${actual}, but must be ${required}`);
      }
    }
  }
}

function checkRequirement({ condition, message, span }: Requirement, bindings: Bindings): void {
  if (evaluate(condition, bindings) === 0) {
    const values = compileExpressions(messageValues(message))(bindings);
    throw new Refusal("requirement", span, formatMessage(message, values).trimEnd());
  }
}

export function checkArguments(pipeline: Pipeline, bindings: Bindings): void {
  for (const input of scalarInputs(pipeline)) {
    checkRange(input, bindings);
  }
  for (const argument of [...bufferInputs(pipeline), ...signatureOf(pipeline).outputs]) {
    checkConstraints(argument, bindings);
  }
  for (const requirement of pipeline.requirements) {
    checkRequirement(requirement, bindings);
  }
}
