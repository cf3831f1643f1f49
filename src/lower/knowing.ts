// Walking statements while keeping a simplifier's facts in step with the position.

import type { Range } from "../ir/algebra/range.ts";
import { Simplifier } from "../ir/algebra/simplify.ts";
import type { Expr } from "../ir/expr.ts";
import type { Pipeline } from "../ir/pipeline.ts";
import type { Block, Stmt } from "../ir/stmt.ts";
import { mapBlocks, replaceEach, withBranches } from "../ir/traverse-stmt.ts";
import { bufferArguments } from "./algorithm/graph.ts";

const NOT_NEGATIVE: Range = { low: 0, high: Infinity };

/** A simplifier that knows what holds on entry to the pipeline. */
export function simplifierFor(pipeline: Pipeline): Simplifier {
  const simplifier = new Simplifier();
  for (const { buffer } of bufferArguments(pipeline)) {
    for (const { extent } of buffer.dims) {
      simplifier.facts.limit(extent, NOT_NEGATIVE);
    }
  }
  return simplifier;
}

function assume(simplifier: Simplifier, condition: Expr, holds: boolean): void {
  if (!condition.readsMemory) {
    simplifier.facts.assume(condition, holds);
  }
}

/** Runs `body` on the assumption that a condition holds, or does not. */
export function assuming<T>(
  simplifier: Simplifier,
  condition: Expr,
  holds: boolean,
  body: () => T,
): T {
  return simplifier.facts.scoped(() => {
    assume(simplifier, condition, holds);
    return body();
  });
}

/** Takes in what a statement guarantees to the rest of its block. */
export function learn(simplifier: Simplifier, stmt: Stmt): void {
  if (stmt.kind === "let" && !stmt.value.readsMemory) {
    simplifier.facts.define(stmt.variable, stmt.value);
  } else if (stmt.kind === "check") {
    assume(simplifier, stmt.condition, true);
  } else if (stmt.kind === "if" && stmt.ifTrue.at(-1)?.kind === "return") {
    assume(simplifier, stmt.condition, false);
  }
}

/** Changes the blocks inside a statement, knowing its range or its condition. */
export function descend(simplifier: Simplifier, stmt: Stmt, change: (block: Block) => Block): Stmt {
  if (stmt.kind === "if") {
    const ifTrue = assuming(simplifier, stmt.condition, true, () => change(stmt.ifTrue));
    const ifFalse =
      stmt.ifFalse.length === 0
        ? stmt.ifFalse
        : assuming(simplifier, stmt.condition, false, () => change(stmt.ifFalse));
    return withBranches(stmt, ifTrue, ifFalse);
  }
  if (stmt.kind === "for") {
    simplifier.facts.enterLoop(stmt.variable, stmt.min, stmt.extent);
  }
  return mapBlocks(stmt, change);
}

/** Replaces each statement of one block, in order. `change` decides whether to descend. */
export function mapKnowing(
  simplifier: Simplifier,
  block: Block,
  change: (stmt: Stmt, index: number) => Stmt | Block,
): Block {
  return simplifier.facts.scoped(() =>
    replaceEach(block, (stmt, index) => {
      const result = change(stmt, index);
      learn(simplifier, stmt);
      return result;
    }),
  );
}

/** Replaces, at any depth, the outermost statements for which `change` has an answer. */
export function replaceKnowing(
  simplifier: Simplifier,
  block: Block,
  change: (stmt: Stmt) => Stmt | Block | undefined,
): Block {
  const visit = (inner: Block): Block =>
    mapKnowing(simplifier, inner, (stmt) => change(stmt) ?? descend(simplifier, stmt, visit));
  return visit(block);
}
