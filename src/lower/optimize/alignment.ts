// Lets a kernel's fast path move global memory in aligned vectors, each in one access. Neighbouring
// loads take their values from such a vector wherever they would load all of it anyway. Device memory
// starts at a multiple of the widest vector.

import { constantOf, exprOf, linearOf } from "../../ir/algebra/linear.ts";
import { nth } from "../../ir/assert.ts";
import { allOf, and, lane, load, newVariable, ref, vector } from "../../ir/build.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Buffer, Expr, Load, Source } from "../../ir/expr.ts";
import type { Block, If, Stmt, Store } from "../../ir/stmt.ts";
import { inheritOrigin, mapOperands, memoize, nodesOf } from "../../ir/traverse.ts";
import { exprsOf, mapBlocks, mapExprs } from "../../ir/traverse-stmt.ts";
import { ALIGNABLE_WIDTHS, bytesOf } from "../../ir/type.ts";
import { type Grid, mapKernels } from "../gpu/grid.ts";
import { descend, mapKnowing } from "../knowing.ts";
import { copyBlock } from "../loops/copy.ts";
import type { Program } from "../program.ts";

import { allocatedIn, letStmt, widestAlignedVector, writesOf } from "../statements.ts";

import { AlignedRows } from "./aligned-rows.ts";
import { ItemView } from "./item-view.ts";
import { TypicalCall } from "./typical.ts";

/** The most that a GPU loads for one work-item in one access. */
const WIDEST_ACCESS_BYTES = 16;

/** The constant offsets that one block loads from one place in a buffer. */
type Run = Set<number>;

function range(start: number, length: number): number[] {
  return Array.from({ length }, (_, step) => start + step);
}

class Aligner {
  readonly #view: ItemView;
  readonly #rows: AlignedRows;
  /** What is not flat global memory. */
  readonly #arrays: ReadonlySet<Source>;
  readonly #written: ReadonlySet<Source>;

  constructor(grid: Grid, view: ItemView, rows: AlignedRows, { images }: Program) {
    this.#view = view;
    this.#rows = rows;
    this.#arrays = new Set([...allocatedIn(grid.body), ...images.keys()]);
    this.#written = writesOf(grid.body);
  }

  readonly block = (block: Block): Block => {
    for (const stmt of block) {
      if (stmt.kind === "let") {
        this.#view.open(stmt);
      }
    }
    const runs = this.#runsIn(block);
    const rewrite = memoize<Expr>((original, recur) => {
      const expr = mapOperands(original, recur);
      const place = runs.get(original);
      return place && expr.kind === "load" ? this.#load(expr, place.run, place.offset) : expr;
    });
    return block.map((original) => {
      const stmt = mapExprs(original, rewrite);
      if (stmt.kind === "for") {
        this.#view.enter(stmt);
      }
      return stmt.kind === "store" ? this.#store(stmt) : mapBlocks(stmt, this.block);
    });
  };

  #isFlatGlobal(buffer: Buffer, indices: readonly Expr[]): boolean {
    return indices.length === 1 && buffer.type !== "bool" && !this.#arrays.has(buffer);
  }

  #isAligned({ buffer, indices }: Load | Store, lanes: number): boolean {
    return (
      ALIGNABLE_WIDTHS.includes(lanes) &&
      this.#isFlatGlobal(buffer, indices) &&
      this.#rows.claim(nth(indices, 0), lanes)
    );
  }

  #store(stmt: Store): Store {
    return this.#isAligned(stmt, stmt.value.lanes) ? { ...stmt, isAligned: true } : stmt;
  }

  /** Where each load of the block's own statements stands in its run. All of them are executed. */
  #runsIn(block: Block): Map<Expr, { run: Run; offset: number }> {
    const { expand, simplifier } = this.#view;
    const runs = new ExprMap<Run>();
    const places = new Map<Expr, { run: Run; offset: number }>();
    for (const node of nodesOf(block.flatMap(exprsOf))) {
      if (node.kind !== "load" || !this.#isFlatGlobal(node.buffer, node.indices)) {
        continue;
      }
      const index = simplifier.simplify(expand(nth(node.indices, 0)));
      const { terms, constant } = linearOf(index);
      const start = load(node.buffer, [exprOf({ terms, constant: 0 })]);
      // An index that is loaded may differ between statements that look alike.
      const run = (index.readsMemory ? undefined : runs.get(start)) ?? new Set();
      runs.set(start, run);
      places.set(node, { run, offset: constant });
      for (const offset of range(constant, node.lanes)) {
        run.add(offset);
      }
    }
    return places;
  }

  #load(expr: Load, run: Run, offset: number): Expr {
    const { buffer, indices, lanes } = expr;
    if (this.#isAligned(expr, lanes)) {
      return inheritOrigin(load(buffer, indices, lanes, true), expr);
    }
    if (this.#written.has(buffer)) {
      return expr;
    }
    const elements = range(0, lanes).map((step) =>
      this.#element(buffer, this.#shifted(nth(indices, 0), step), run, offset + step),
    );
    if (elements.every(({ kind }) => kind === "load")) {
      return expr;
    }
    return inheritOrigin(lanes === 1 ? nth(elements, 0) : vector(elements), expr);
  }

  #shifted(index: Expr, distance: number): Expr {
    const form = linearOf(index);
    return exprOf({ ...form, constant: form.constant + distance });
  }

  /** A lane of the widest aligned vector that lies within the run, or else a load of its own. */
  #element(buffer: Buffer, index: Expr, run: Run, offset: number): Expr {
    const longest = WIDEST_ACCESS_BYTES / bytesOf(buffer.type);
    // A pair is not worth the clutter, unless it is as wide as an access can be.
    const shortest = Math.min(4, longest);
    for (const length of ALIGNABLE_WIDTHS.filter((each) => each >= shortest && each <= longest)) {
      for (const position of range(0, length)) {
        const isLoaded = range(offset - position, length).every((each) => run.has(each));
        const start = isLoaded ? this.#shifted(index, -position) : undefined;
        if (start && this.#rows.claim(start, length)) {
          return lane(load(buffer, [start], length, true), position);
        }
      }
    }
    return load(buffer, [index]);
  }
}

function awaitsAlignment(stmt: Stmt): stmt is If & { readonly fastPath: "vectors" } {
  return stmt.kind === "if" && stmt.fastPath === "vectors";
}

function alignFastPath(
  stmt: If,
  grid: Grid,
  view: ItemView,
  typical: TypicalCall,
  program: Program,
): Block {
  const rows = new AlignedRows(view, typical);
  const ifTrue = new Aligner(grid, view, rows, program).block(stmt.ifTrue);
  const isAlwaysTaken = constantOf(stmt.condition) === 1;
  if (rows.tests.length === 0) {
    return isAlwaysTaken ? ifTrue : [{ ...stmt, ifTrue }];
  }
  const isAligned = newVariable("is_aligned", "bool");
  const why = "An aligned vector moves in one access.";
  const test = { ...letStmt(stmt.origin, isAligned, allOf(rows.tests)), why };
  if (!isAlwaysTaken) {
    return [test, { ...stmt, condition: and(stmt.condition, ref(isAligned)), ifTrue }];
  }
  // What comes before the first aligned access is written once.
  const start = ifTrue.findIndex((each) => widestAlignedVector([each]) > 1);
  const ifFalse = copyBlock(stmt.ifTrue.slice(start), new Map());
  return [
    ...ifTrue.slice(0, start),
    test,
    { ...stmt, condition: ref(isAligned), ifTrue: ifTrue.slice(start), ifFalse },
  ];
}

export function alignVectors(program: Program): Program {
  return mapKernels(program, awaitsAlignment, (grid, simplifier) => {
    const typical = new TypicalCall(program, simplifier.facts);
    const view = new ItemView(grid.items);
    const visit = (block: Block): Block =>
      mapKnowing(simplifier, block, (stmt) => {
        if (stmt.kind === "let" && !view.isUniform(stmt.value)) {
          view.open(stmt);
        }
        return awaitsAlignment(stmt)
          ? alignFastPath(stmt, grid, view, typical, program)
          : descend(simplifier, stmt, visit);
      });
    return visit(grid.body);
  });
}
