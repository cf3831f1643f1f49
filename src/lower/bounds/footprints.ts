// Checks, before anything runs, that every buffer holds all that the loops will touch of it.

import { upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { allOf, and, ge, gt, int, le, ref, sub, withLabel } from "../../ir/build.ts";
import type { Buffer, Expr, Source, Variable } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Span } from "../../ir/source.ts";
import type { Block, Box, Check, Interval } from "../../ir/stmt.ts";
import { substituter } from "../../ir/traverse.ts";
import { definitionsOf } from "../algorithm/graph.ts";
import { learn, simplifierFor } from "../knowing.ts";
import type { Program } from "../program.ts";
import { axisName, intervalFrom } from "../statements.ts";
import { check, shapeOf } from "./arguments.ts";
import { boxOf } from "./sweep.ts";
import { touchedBoxes } from "./touched.ts";

/** Memory whose shape the pipeline does not choose. */
interface Given {
  readonly source: Source;
  readonly role: "input" | "output" | "table";
  readonly buffers: readonly Buffer[];
  readonly shape: Box;
}

export function givenMemory({ inputs, outputs, tables }: Pipeline): Given[] {
  const inputBuffers = inputs.flatMap((input) => (input.kind === "buffer" ? [input.buffer] : []));
  return [
    ...outputs.map(
      ({ func, buffers }): Given => ({
        source: func,
        role: "output",
        buffers: buffers.map(({ buffer }) => buffer),
        shape: shapeOf(nth(buffers, 0).buffer),
      }),
    ),
    ...inputBuffers.map(
      (buffer): Given => ({
        source: buffer,
        role: "input",
        buffers: [buffer],
        shape: shapeOf(buffer),
      }),
    ),
    ...tables.map(
      ({ buffer, array }): Given => ({
        source: buffer,
        role: "table",
        buffers: [buffer],
        shape: array.dims.map(({ min, extent }) => intervalFrom(int(min), int(extent))),
      }),
    ),
  ];
}

function coverageChecks({ buffers, shape }: Given, box: Box, span: Span): Check[] {
  const { name } = nth(buffers, 0);
  return box.map(({ min, max }, dimension) => {
    const axis = axisName(dimension);
    const needed = {
      min: withLabel(min, `${name}_first_${axis}`),
      max: withLabel(max, `${name}_last_${axis}`),
    };
    const held = nth(shape, dimension);
    return check(
      "buffer",
      span,
      and(ge(needed.min, held.min), le(needed.max, held.max)),
      `${name} is too small: dimension ${dimension} covers `,
      held.min,
      " to ",
      held.max,
      ", but the pipeline needs ",
      needed.min,
      " to ",
      needed.max,
      ".",
    );
  });
}

/** Whether there is a reduction that may run no iterations, and so read nothing. */
function mayReadNothing({ funcs }: Pipeline, simplifier: Simplifier): boolean {
  const definitions = [...funcs.values()].flatMap(({ stages }) => stages.flatMap(definitionsOf));
  return definitions.some(
    ({ domain, predicates }) =>
      predicates.length > 0 || domain.some(({ extent }) => !simplifier.proves(gt(extent, 0))),
  );
}

/** Knowing that an input is not empty settles the coverage of reads that are clamped to it. */
function nonEmptyCheck({ buffers }: Given, span: Span): Check {
  const { name, dims } = nth(buffers, 0);
  const condition = allOf(dims.map(({ extent }) => gt(ref(extent), 0)));
  return check("buffer", span, condition, `${name} is empty.`);
}

/** Restates a box without the lets of a block. */
function closedOver(lets: Block): (box: Box) => Box {
  const values = new Map<Variable, Expr>();
  const expand = substituter(values);
  for (const stmt of lets) {
    if (stmt.kind === "let") {
      values.set(stmt.variable, expand(stmt.value));
    }
  }
  return (box) => box.map(({ min, max }) => ({ min: expand(min), max: expand(max) }));
}

export function checkFootprints(program: Program): Program {
  const { pipeline, body } = program;
  const start = body.findIndex((stmt) => stmt.kind === "realize" || stmt.kind === "produce");
  const [opening, work] = [body.slice(0, start), body.slice(start)];
  const simplifier = simplifierFor(pipeline);
  for (const stmt of opening) {
    learn(simplifier, stmt);
  }
  const given = givenMemory(pipeline);
  const touched = touchedBoxes(
    work,
    given.map(({ source }) => source),
    simplifier,
  );
  const close = closedOver(opening);
  const readsAll = !mayReadNothing(pipeline, simplifier);
  const footprints = new Map<Buffer, Box>();
  const checks = given.flatMap((memory) => {
    const footprint = touched.get(memory.source);
    if (!footprint) {
      return [];
    }
    const box = boxOf(memory.source, footprint);
    for (const buffer of memory.role === "table" ? [] : memory.buffers) {
      footprints.set(buffer, close(box));
    }
    const { span } = footprint;
    const isFilled = ({ min, max }: Interval): boolean =>
      readsAll || upperBound(sub(min, max), simplifier.facts) <= 0;
    const isRead = memory.role === "input" && box.every(isFilled);
    return [...(isRead ? [nonEmptyCheck(memory, span)] : []), ...coverageChecks(memory, box, span)];
  });
  const checked = [...opening, ...program.tileChecks, ...checks, ...work];
  return { ...program, body: checked, tileChecks: [], footprints };
}
