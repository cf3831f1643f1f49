// Gives each long, small, innermost loop four iterations at a time, and a second loop for the rest.
// The four share their address arithmetic, and their loads are in flight together. An OpenCL compiler
// does this by itself, but the assembler does not.

import { constantOf } from "../../ir/algebra/linear.ts";
import { add, and, int, max, newVariable, ref, sub } from "../../ir/build.ts";
import type { Buffer, Expr } from "../../ir/expr.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { nodesOf } from "../../ir/traverse.ts";
import { allExprs, rewriteBlock, someStmt } from "../../ir/traverse-stmt.ts";
import { copyBlock } from "../../lower/loops/copy.ts";
import { letStmt } from "../../lower/statements.ts";
import { isLibraryFunction } from "./math/library.ts";

const AT_A_TIME = 4;

/** The assembler writes out a loop of constant extent up to about this. */
const SHORT_EXTENT = 16;

/** In nodes of expressions. A larger body has enough to do while a load is in flight. */
const LARGEST_BODY = 160;

export function isWorthUnrolling(
  { extent, step, body }: For,
  inRegisters: ReadonlySet<Buffer>,
): boolean {
  const isStraight = !someStmt(body, ({ kind }) => !["let", "store", "comment"].includes(kind));
  if (step !== 1 || !isStraight || (constantOf(extent) ?? Infinity) <= SHORT_EXTENT) {
    return false;
  }
  const nodes = [...nodesOf(allExprs(body))];
  return (
    nodes.length <= LARGEST_BODY &&
    nodes.some((node) => node.kind === "load" && !inRegisters.has(node.buffer)) &&
    !nodes.some((node) => node.kind === "call" && isLibraryFunction(node.name))
  );
}

function inFours(loop: For): Block {
  const { origin, variable, body } = loop;
  const lets: Stmt[] = [];
  const named = (suffix: string, value: Expr, why?: string): Expr => {
    if (value.kind === "const") {
      return value;
    }
    const name = newVariable(`${variable.name}_${suffix}`);
    lets.push({ ...letStmt(origin, name, value), why });
    return ref(name);
  };
  const count = constantOf(loop.extent);
  const min = named("min", loop.min);
  const extent = count === undefined ? named("extent", max(loop.extent, 0)) : loop.extent;
  const why = `The loop takes ${AT_A_TIME} iterations at a time, and then the rest.`;
  const whole = named(
    "whole",
    count === undefined ? and(extent, -AT_A_TIME) : int(count & -AT_A_TIME),
    why,
  );

  const first = { ...variable };
  const copies = Array.from({ length: AT_A_TIME }, (_, index) =>
    copyBlock(body, new Map([[variable, index === 0 ? ref(first) : add(ref(first), index)]])),
  );
  const main = {
    ...loop,
    variable: first,
    min,
    extent: whole,
    step: AT_A_TIME,
    body: copies.flat(),
  };
  const start = constantOf(min) === 0 ? whole : add(min, whole);
  const rest = { ...loop, min: start, extent: sub(extent, whole) };
  return [...lets, main, ...(count !== undefined && count % AT_A_TIME === 0 ? [] : [rest])];
}

export function unrollLongLoops(body: Block, inRegisters: ReadonlySet<Buffer>): Block {
  return rewriteBlock(body, (stmt) =>
    stmt.kind === "for" && isWorthUnrolling(stmt, inRegisters) ? inFours(stmt) : stmt,
  );
}
