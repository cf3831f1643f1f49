// Stages a stencil's input as a Func of the work-group's own. All work-items copy it together, and
// later passes give it local memory and a barrier, as they do for any Func that a group shares.

import { nth } from "../../ir/assert.ts";
import { add, allOf, div, int, le, mod, mul, newVariable, read, ref } from "../../ir/build.ts";
import type { Expr, FuncId, Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Block, For, Origin, Stmt } from "../../ir/stmt.ts";
import { inheritOrigin, rewriter } from "../../ir/traverse.ts";
import { mapAllExprs } from "../../ir/traverse-stmt.ts";
import { product } from "../gpu/grid.ts";
import { axisName, countingLoop, ifStmt, intervalFrom, letStmt } from "../statements.ts";
import type { Stencil } from "./stencils.ts";

export interface Tile {
  readonly stencil: Stencil;
  readonly func: Func;
}

export function tileFor(stencil: Stencil, { span }: Origin): Tile {
  const { source, element, type, box } = stencil;
  const isTuple = source.kind === "func" && source.types.length > 1;
  const name = `${source.name}${isTuple ? `.${element}` : ""}_tile`;
  const id: FuncId = { kind: "func", name, types: [type], dimensions: box.length };
  const variables = box.map((_, dimension) => newVariable(axisName(dimension)));
  const args = variables.map(ref);
  const values = [read(source, args, element)];
  const stage = {
    definition: { args, values, domain: [], predicates: [], span },
    schedule: { splits: [], loops: [], specializations: [] },
  };
  const storage = box.map((_, dimension) => ({ dimension }));
  return { stencil, func: { id, variables, stages: [stage], schedule: { bounds: [], storage } } };
}

/** Thread loops that take the whole group, around a loop in which the items take turns. */
function takingTurns(
  origin: Origin,
  groupSize: readonly number[],
  index: Variable,
  count: number,
  body: Block,
): Stmt {
  const size = groupSize.slice(0, groupSize.findLastIndex((extent) => extent > 1) + 1);
  const ids = size.map((_, dimension) => newVariable(`item_${axisName(dimension)}`));
  const own = ids.reduceRight<Expr>(
    (outer, id, dimension) => add(mul(outer, nth(size, dimension)), ref(id)),
    int(0),
  );
  const start = newVariable(`${index.name}_start`);
  const turn = [letStmt(origin, index, add(ref(start), own)), ...body];
  const turns: For = {
    ...countingLoop(origin, "serial", start, int(count), turn),
    step: product(size),
  };
  return ids.reduce<Stmt>(
    (inner, id, dimension) =>
      countingLoop(origin, "gpuThread", id, int(nth(size, dimension)), [inner]),
    turns,
  );
}

/** The coordinates of the element at a position in the tile, counted with x varying fastest. */
function offsetsOf(index: Expr, extents: readonly number[]): Expr[] {
  return extents.map((extent, dimension) => {
    const rows = div(index, product(extents.slice(0, dimension)));
    return product(extents.slice(dimension + 1)) === 1 ? rows : mod(rows, extent);
  });
}

/** The statements that fill the tile, in a group of the given size. */
export function loadTile(
  { stencil, func }: Tile,
  origin: Origin,
  groupSize: readonly number[],
): Block {
  const { source, element, box, extents } = stencil;
  const corner = box.map((_, dimension) => newVariable(`${func.id.name}_${axisName(dimension)}`));
  const index = newVariable("i");
  const args = func.variables.map(ref);
  const coordinates = offsetsOf(ref(index), extents).map((offset, dimension) =>
    letStmt(origin, nth(func.variables, dimension), add(ref(nth(corner, dimension)), offset)),
  );
  // The last turn may pass the tile's end, and at the image's edge the group reads less than a tile.
  const isRead = allOf(box.map(({ max }, dimension) => le(nth(args, dimension), max)));
  const values = [read(source, args, element)];
  const copy: Stmt = { kind: "provide", origin, func: func.id, args, values, atomic: false };
  const work = [...coordinates, ifStmt(origin, isRead, [copy])];
  return [
    { kind: "comment", origin, text: `Stage what this work-group reads of ${source.name}.` },
    ...box.map(({ min }, dimension) => letStmt(origin, nth(corner, dimension), min)),
    {
      kind: "realize",
      origin: { ...origin },
      func: func.id,
      box: corner.map((min, dimension) => intervalFrom(ref(min), int(nth(extents, dimension)))),
      folds: box.map(() => undefined),
    },
    {
      kind: "produce",
      origin,
      func: func.id,
      body: [takingTurns(origin, groupSize, index, product(extents), work)],
    },
  ];
}

export function readingTiles(work: Block, tiles: readonly Tile[]): Block {
  const redirect = rewriter((expr) => {
    if (expr.kind !== "read") {
      return expr;
    }
    const tile = tiles.find(
      ({ stencil }) => stencil.source === expr.source && stencil.element === expr.element,
    );
    return tile ? inheritOrigin(read(tile.func.id, expr.args), expr) : expr;
  });
  return mapAllExprs(work, redirect);
}
