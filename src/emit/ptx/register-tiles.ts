// Finds the private arrays that can live in registers. Registers have no addresses, so every index
// must be a constant: short loops are written out where that makes it so.

import { constantOf } from "../../ir/algebra/linear.ts";
import { lowerBound, upperBound } from "../../ir/algebra/prove.ts";
import { Simplifier } from "../../ir/algebra/simplify.ts";
import { int, load } from "../../ir/build.ts";
import type { Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Allocate, Block, For, Stmt } from "../../ir/stmt.ts";
import { nodesOf, rewriter, variablesOf } from "../../ir/traverse.ts";
import { allExprs, mapExprs, statementsOf } from "../../ir/traverse-stmt.ts";
import { descend, mapKnowing } from "../../lower/knowing.ts";
import { unrolled } from "../../lower/loops/unroll.ts";

/** A thread has 255 registers. */
const LARGEST_TILE = 192;

/** How many statements a loop may become. */
const UNROLLING_BUDGET = 400;

interface Access {
  readonly buffer: Buffer;
  readonly indices: readonly Expr[];
}

export interface Tiled {
  readonly body: Block;
  readonly inRegisters: ReadonlySet<Buffer>;
}

export function constantExtents({ extents, contents }: Allocate): number[] {
  return contents ? [contents.length] : extents.map((extent) => constantOf(extent) ?? Number.NaN);
}

export function lengthOf(stmt: Allocate): number {
  return constantExtents(stmt).reduce((product, extent) => product * extent, 1);
}

function smallPrivateArrays(block: Block): Buffer[] {
  return statementsOf(block).flatMap((stmt) =>
    stmt.kind === "allocate" &&
    stmt.memory === "private" &&
    stmt.contents === undefined &&
    lengthOf(stmt) <= LARGEST_TILE
      ? [stmt.buffer]
      : [],
  );
}

function accessesIn(block: Block): Access[] {
  return [
    ...[...nodesOf(allExprs(block))].filter((expr) => expr.kind === "load"),
    ...statementsOf(block).filter((stmt) => stmt.kind === "store" || stmt.kind === "atomic"),
  ];
}

/** Arrays go by their names here, since unrolling makes new buffers of those that it copies. */
function indexesAny({ variable, body }: For, names: ReadonlySet<string>): boolean {
  const varying = new Set<Variable>([variable]);
  const varies = (exprs: readonly Expr[]): boolean =>
    [...variablesOf(exprs)].some((each) => varying.has(each));
  for (const stmt of statementsOf(body)) {
    if (stmt.kind === "let" && varies([stmt.value])) {
      varying.add(stmt.variable);
    }
  }
  return accessesIn(body).some(({ buffer, indices }) => names.has(buffer.name) && varies(indices));
}

function withLoopsUnrolled(body: Block, names: ReadonlySet<string>): Block {
  const simplifier = new Simplifier();
  const visit = (block: Block): Block =>
    mapKnowing(simplifier, block, (original) => {
      const stmt = descend(simplifier, original, visit);
      if (stmt.kind !== "for" || stmt.step !== 1 || !indexesAny(stmt, names)) {
        return stmt;
      }
      const count = stmt.extent.readsMemory ? Infinity : upperBound(stmt.extent, simplifier.facts);
      const isShort = count * statementsOf(stmt.body).length <= UNROLLING_BUDGET;
      return isShort ? unrolled(stmt, Math.max(count, 0)) : stmt;
    });
  return visit(body);
}

function withIndicesFolded(body: Block, names: ReadonlySet<string>): Block {
  const simplifier = new Simplifier();
  const folded = (index: Expr): Expr => {
    if (index.kind === "const" || index.readsMemory) {
      return index;
    }
    const simple = simplifier.simplify(index);
    const value = upperBound(simple, simplifier.facts);
    return value === lowerBound(simple, simplifier.facts) ? int(value) : index;
  };
  const foldLoads = (): ((expr: Expr) => Expr) =>
    rewriter((expr) =>
      expr.kind === "load" && names.has(expr.buffer.name)
        ? load(expr.buffer, expr.indices.map(folded), expr.lanes)
        : expr,
    );
  const visit = (block: Block): Block =>
    mapKnowing(simplifier, block, (original): Stmt => {
      const stmt = descend(simplifier, mapExprs(original, foldLoads()), visit);
      const isWrite = stmt.kind === "store" || stmt.kind === "atomic";
      return isWrite && names.has(stmt.buffer.name)
        ? { ...stmt, indices: stmt.indices.map(folded) }
        : stmt;
    });
  return visit(body);
}

/** The small private arrays that have an index which is not a constant. */
function addressedArrays(block: Block): Set<Buffer> {
  const small = new Set(smallPrivateArrays(block));
  const addressed = accessesIn(block).filter(
    ({ buffer, indices }) => small.has(buffer) && indices.some((index) => index.kind !== "const"),
  );
  return new Set(addressed.map(({ buffer }) => buffer));
}

/** Unrolls nothing for the sake of an array that would stay in memory all the same. */
function withConstantIndices(body: Block, names: ReadonlySet<string>): Block {
  if (names.size === 0) {
    return body;
  }
  const tried = withIndicesFolded(withLoopsUnrolled(body, names), names);
  const failed = new Set([...addressedArrays(tried)].map(({ name }) => name));
  const hopeful = new Set([...names].filter((name) => !failed.has(name)));
  return hopeful.size === names.size ? tried : withConstantIndices(body, hopeful);
}

export function findRegisterTiles(original: Block): Tiled {
  const names = new Set([...addressedArrays(original)].map(({ name }) => name));
  const body = withConstantIndices(original, names);
  const addressed = addressedArrays(body);
  return {
    body,
    inRegisters: new Set(smallPrivateArrays(body).filter((each) => !addressed.has(each))),
  };
}
