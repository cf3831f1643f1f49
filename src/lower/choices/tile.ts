// Stages a stencil's input as a Func of the work-group's own. All work-items copy it together, and
// later passes give it local memory and a barrier, as they do for any Func that a group shares.

import { constantOf } from "../../ir/algebra/linear.ts";
import { assert, nth } from "../../ir/assert.ts";
import { add, allOf, div, ge, int, le, lt, mod, mul, newVariable, ref } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Block, Box, For, Origin, Realize, Stmt } from "../../ir/stmt.ts";
import { substituter } from "../../ir/traverse.ts";
import { product } from "../gpu/grid.ts";
import { axisName, countingLoop, ifStmt, intervalFrom, letStmt } from "../statements.ts";
import type { Stencil } from "./stencils.ts";

export function tileFunc({ id, holes, pattern }: Stencil, { span }: Origin): Func {
  const stage = {
    definition: { args: holes.map(ref), values: [pattern], domain: [], predicates: [], span },
    schedule: { splits: [], loops: [], specializations: [] },
  };
  const storage = holes.map((_, dimension) => ({ dimension }));
  const schedule = { memory: { type: "GPUShared", span }, bounds: [], storage } as const;
  return { id, variables: holes, stages: [stage], schedule };
}

function sizeOf(extents: readonly Expr[]): Expr {
  return extents.reduce((size, extent) => mul(size, extent), int(1));
}

/** Thread loops that take the whole group, around a loop in which the items take turns. */
function takingTurns(
  origin: Origin,
  groupSize: readonly number[],
  index: Variable,
  count: Expr,
  body: Block,
): Stmt {
  const size = groupSize.slice(0, groupSize.findLastIndex((extent) => extent > 1) + 1);
  const ids = size.map((_, dimension) => newVariable(`item_${axisName(dimension)}`));
  const own = ids.reduceRight<Expr>(
    (outer, id, dimension) => add(mul(outer, nth(size, dimension)), ref(id)),
    int(0),
  );
  const start = newVariable(`${index.name}_start`);
  const turn = [
    letStmt(origin, index, add(ref(start), own)),
    ifStmt(origin, lt(ref(index), count), body),
  ];
  const turns: For = { ...countingLoop(origin, "serial", start, count, turn), step: product(size) };
  return ids.reduce<Stmt>(
    (inner, id, dimension) =>
      countingLoop(origin, "gpuThread", id, int(nth(size, dimension)), [inner]),
    turns,
  );
}

/** The offsets of the element with an index in the tile, counted with x varying fastest. */
function offsetsOf(index: Expr, extents: readonly Expr[]): Expr[] {
  const outermost = extents.findLastIndex((extent) => constantOf(extent) !== 1);
  return extents.map((extent, dimension) => {
    const rows = div(index, sizeOf(extents.slice(0, dimension)));
    return dimension === outermost ? rows : mod(rows, extent);
  });
}

/** A tile may reach past its source, at positions that nothing reads. */
function copyElement(
  { id, holes, pattern }: Stencil,
  origin: Origin,
  position: readonly Expr[],
  held: Box,
): Block {
  const variables = holes.map(({ name }) => newVariable(name));
  const args = variables.map(ref);
  const value = substituter(new Map(holes.map((hole, index) => [hole, nth(args, index)])))(pattern);
  assert(value.kind === "read", "a pattern is a read");
  const isHeld = held.flatMap(({ min, max }, dimension) => [
    ge(nth(value.args, dimension), min),
    le(nth(value.args, dimension), max),
  ]);
  const copy: Stmt = { kind: "provide", origin, func: id, args, values: [value], atomic: false };
  return [
    ...variables.map((variable, dimension) => letStmt(origin, variable, nth(position, dimension))),
    ifStmt(origin, allOf(isHeld), [copy]),
  ];
}

/** The statements that fill the tile. `held` is what the source's memory holds. */
export function loadTile(
  stencil: Stencil,
  origin: Origin,
  groupSize: readonly number[],
  held: Box,
): Block {
  const { id, source, corner, extents } = stencil;
  const mins = corner.map((_, dimension) => newVariable(`${id.name}_${axisName(dimension)}`));
  const index = newVariable("i");
  const position = offsetsOf(ref(index), extents).map((offset, dimension) =>
    add(ref(nth(mins, dimension)), offset),
  );
  const realize: Realize = {
    kind: "realize",
    origin: { ...origin },
    func: id,
    box: mins.map((min, dimension) => intervalFrom(ref(min), nth(extents, dimension))),
    folds: mins.map(() => undefined),
  };
  const copy = copyElement(stencil, origin, position, held);
  return [
    { kind: "comment", origin, text: `Stage what this work-group reads of ${source.name}.` },
    ...mins.map((min, dimension) => letStmt(origin, min, nth(corner, dimension))),
    realize,
    {
      kind: "produce",
      origin,
      func: id,
      body: [takingTurns(origin, groupSize, index, sizeOf(extents), copy)],
    },
  ];
}
