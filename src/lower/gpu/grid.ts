// The form of a kernel between fusing its threads and extracting it: three block loops around
// three thread loops, each counting from 0, around a body with no GPU loop.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { assert, defined } from "../../ir/assert.ts";
import { int } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Block, For, Origin, Stmt } from "../../ir/stmt.ts";
import { someStmt } from "../../ir/traverse-stmt.ts";
import { replaceKnowing, simplifierFor } from "../knowing.ts";
import type { Program } from "../program.ts";
import { AXES, countingLoop, isBlockLoop } from "../statements.ts";

/** Both lists have x first. */
export interface Grid {
  readonly origin: Origin;
  /** That of the thread loops. */
  readonly itemOrigin: Origin;
  readonly groups: readonly { readonly id: Variable; readonly count: Expr }[];
  readonly items: readonly { readonly id: Variable; readonly count: number }[];
  readonly body: Block;
}

export function gridLoops({ origin, itemOrigin, groups, items, body }: Grid): Block {
  const threads = items.reduce<Block>(
    (inner, { id, count }) => [countingLoop(itemOrigin, "gpuThread", id, int(count), inner)],
    body,
  );
  return groups.reduce<Block>(
    (inner, { id, count }) => [countingLoop(origin, "gpuBlock", id, count, inner)],
    threads,
  );
}

/** Takes the form apart, and enters its loops. */
export function enterGrid(outermost: For, { facts }: Simplifier): Grid {
  const loops: For[] = [];
  let body: Block = [outermost];
  while (loops.length < 2 * AXES.length) {
    const [loop] = body;
    assert(loop?.kind === "for" && body.length === 1, "a kernel is not in grid form");
    facts.enterLoop(loop.variable, loop.min, loop.extent);
    loops.unshift(loop);
    body = loop.body;
  }
  return {
    origin: outermost.origin,
    itemOrigin: defined(loops[0]).origin,
    groups: loops.slice(AXES.length).map((loop) => ({ id: loop.variable, count: loop.extent })),
    items: loops
      .slice(0, AXES.length)
      .map((loop) => ({ id: loop.variable, count: defined(constantOf(loop.extent)) })),
    body,
  };
}

/**
 * Replaces the body of each kernel in which some statement `matters`. `change` gets a simplifier
 * that knows what holds there.
 */
export function mapKernels(
  program: Program,
  matters: (stmt: Stmt) => boolean,
  change: (grid: Grid, simplifier: Simplifier) => Block,
): Program {
  if (!someStmt(program.body, matters)) {
    return program;
  }
  const simplifier = simplifierFor(program.pipeline);
  const body = replaceKnowing(simplifier, program.body, (stmt) => {
    if (!isBlockLoop(stmt)) {
      return undefined;
    }
    if (!someStmt([stmt], matters)) {
      return stmt;
    }
    const grid = enterGrid(stmt, simplifier);
    const changed = change(grid, simplifier);
    return changed === grid.body ? stmt : gridLoops({ ...grid, body: changed });
  });
  return { ...program, body };
}

/** The variable that is bound first in the kernel. */
export function firstVariable(grid: Grid): Variable {
  return defined(grid.groups.at(-1)).id;
}

export function product(factors: readonly number[]): number {
  return factors.reduce((total, factor) => total * factor, 1);
}
