// The checks that open the host program: what the source declares about its arguments.

import { defined, nth } from "../../ir/assert.ts";
import { allOf, and, bool, eq, ge, gt, le, not, or, ref } from "../../ir/build.ts";
import type { Buffer, Expr, Message } from "../../ir/expr.ts";
import type {
  BufferArgument,
  DimConstraint,
  Output,
  Pipeline,
  ScalarInput,
} from "../../ir/pipeline.ts";
import type { StageSchedule } from "../../ir/schedule.ts";
import type { Span } from "../../ir/source.ts";
import type { Block, Box, Check } from "../../ir/stmt.ts";
import { bufferArguments, funcOf } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";
import { ifStmt, intervalFrom } from "../statements.ts";

export function check(
  failure: Check["failure"],
  span: Span,
  condition: Expr,
  ...message: Message
): Check {
  return { kind: "check", origin: { span }, failure, condition, message };
}

export function shapeOf(buffer: Buffer): Box {
  return buffer.dims.map(({ min, extent }) => intervalFrom(ref(min), ref(extent)));
}

function rangeChecks({ variable, min, max, span }: ScalarInput): Check[] {
  const value = ref(variable);
  const opening = [`The parameter ${variable.name} is `, value];
  return [
    ...(min
      ? [check("parameter", span, ge(value, min), ...opening, ", but must be at least ", min, ".")]
      : []),
    ...(max
      ? [check("parameter", span, le(value, max), ...opening, ", but must be at most ", max, ".")]
      : []),
  ];
}

function dimChecks(
  buffer: Buffer,
  dimension: number,
  constraint: DimConstraint,
  span: Span,
): Check[] {
  const constrained = (["min", "extent", "stride"] as const).filter((field) => constraint[field]);
  return constrained.map((field) => {
    const actual = ref(nth(buffer.dims, dimension)[field]);
    const wanted = defined(constraint[field]);
    const opening = `The ${field} of ${buffer.name} in dimension ${dimension} is `;
    return check(
      "buffer",
      span,
      eq(actual, wanted),
      opening,
      actual,
      ", but must be ",
      wanted,
      ".",
    );
  });
}

function constraintChecks({ buffer, constraints, span }: BufferArgument): Check[] {
  return constraints.flatMap((constraint, dimension) =>
    dimChecks(buffer, dimension, constraint, span),
  );
}

/** `bound` fixes an output's shape, and the elements of a Tuple share one. */
function outputChecks(pipeline: Pipeline, { func, buffers }: Output): Check[] {
  const first = nth(buffers, 0).buffer;
  const bounded = funcOf(pipeline, func).schedule.bounds.flatMap(
    ({ dimension, min, extent, span }) => dimChecks(first, dimension, { min, extent }, span),
  );
  const constraints = first.dims.map(({ min, extent }) => ({ min: ref(min), extent: ref(extent) }));
  return [
    ...bounded,
    ...buffers.slice(1).flatMap((other) => constraintChecks({ ...other, constraints })),
  ];
}

/** With nothing to compute there is nothing to do. All that follows may assume outputs non-empty. */
function emptinessChecks({ outputs, span }: Pipeline): Block {
  const buffers = outputs.map((output) => nth(output.buffers, 0).buffer);
  const extentsOf = (buffer: Buffer): Expr[] => buffer.dims.map((dim) => ref(dim.extent));
  const checks = buffers.map((buffer) => {
    const isFilled = allOf(extentsOf(buffer).map((extent) => gt(extent, 0)));
    return check("buffer", span, isFilled, `${buffer.name} is empty, but another output is not.`);
  });
  if (buffers.some((buffer) => buffer.dims.length === 0)) {
    return checks;
  }
  const isEmpty = (buffer: Buffer): Expr =>
    extentsOf(buffer)
      .map((extent) => le(extent, 0))
      .reduce((a, b) => or(a, b));
  const origin = { span };
  return [ifStmt(origin, allOf(buffers.map(isEmpty)), [{ kind: "return", origin }]), ...checks];
}

/** A factor that is not positive would leave elements out. It counts only where `isChosen` holds. */
function factorChecks({ splits, specializations }: StageSchedule, isChosen: Expr): Check[] {
  const checks: Check[] = [];
  let isLeft = isChosen;
  for (const { condition, schedule } of specializations) {
    checks.push(...factorChecks(schedule, and(isLeft, condition)));
    isLeft = and(isLeft, not(condition));
  }
  for (const split of splits) {
    if (split.kind === "split" && split.factor.kind !== "const") {
      const { old, factor, span } = split;
      const message = [`${old.name} is split by `, factor, ", but a factor must be positive."];
      checks.push(check("parameter", span, or(not(isLeft), gt(factor, 0)), ...message));
    }
  }
  return checks;
}

export function checkArguments(program: Program): Program {
  const { pipeline } = program;
  const body = [
    ...emptinessChecks(pipeline),
    ...pipeline.inputs.flatMap((input) => (input.kind === "scalar" ? rangeChecks(input) : [])),
    ...bufferArguments(pipeline).flatMap(constraintChecks),
    ...[...pipeline.funcs.values()].flatMap(({ stages }) =>
      stages.flatMap(({ schedule }) => factorChecks(schedule, bool(true))),
    ),
    ...pipeline.outputs.flatMap((output) => outputChecks(pipeline, output)),
    ...pipeline.requirements.map(({ span, condition, message }) =>
      check("requirement", span, condition, ...message),
    ),
  ];
  return { ...program, body };
}
