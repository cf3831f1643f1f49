// The boxes that a block's loops really read and write, rounded-up tails included.

import { type Bounds, pointOf, simplifyBounds } from "../../ir/algebra/bounds.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { select } from "../../ir/build.ts";
import type { Expr, Source } from "../../ir/expr.ts";
import type { Block, If, Stmt } from "../../ir/stmt.ts";
import { finder, forEachRead } from "../../ir/traverse.ts";
import { exprsOf, someStmt } from "../../ir/traverse-stmt.ts";
import { type Footprints, Sweep, widen } from "./sweep.ts";

class TouchedBoxes {
  readonly #simplifier: Simplifier;
  readonly #wanted: ReadonlySet<Source>;
  readonly #readsWanted = finder((expr) => expr.kind === "read" && this.#wanted.has(expr.source));

  constructor(simplifier: Simplifier, wanted: ReadonlySet<Source>) {
    this.#simplifier = simplifier;
    this.#wanted = wanted;
  }

  visit(block: Block, sweep: Sweep, found: Footprints): Footprints {
    for (const stmt of block) {
      if (stmt.kind === "let") {
        this.#recordReads(stmt, [stmt.value], sweep, found);
        sweep.addLet(stmt.variable, stmt.value);
      } else if (stmt.kind === "for") {
        sweep.addLoop(stmt.variable, stmt.min, stmt.extent);
        this.visit(stmt.body, sweep, found);
      } else if (stmt.kind === "produce" && this.#isRelevant(stmt.body)) {
        this.visit(stmt.body, sweep, found);
      } else if (stmt.kind === "if") {
        this.#recordReads(stmt, [stmt.condition], sweep, found);
        this.#visitIf(stmt, sweep, found);
      } else if (stmt.kind === "provide") {
        this.#recordReads(stmt, [...stmt.args, ...stmt.values], sweep, found);
        if (this.#wanted.has(stmt.func)) {
          sweep.record(found, stmt.func, stmt.args, stmt.origin.span);
        }
      }
    }
    return found;
  }

  #isRelevant(block: Block): boolean {
    return someStmt(
      block,
      (stmt) =>
        (stmt.kind === "provide" && this.#wanted.has(stmt.func)) ||
        exprsOf(stmt).some((expr) => expr.readsMemory && this.#readsWanted(expr)),
    );
  }

  #recordReads(stmt: Stmt, exprs: readonly Expr[], sweep: Sweep, found: Footprints): void {
    forEachRead(exprs, (read) => {
      if (read.kind === "read" && this.#wanted.has(read.source)) {
        sweep.record(found, read.source, read.args, read.span ?? stmt.origin.span);
      }
    });
  }

  /** Only one specialization runs, so only its boxes count. */
  #visitIf({ condition, ifTrue, ifFalse }: If, sweep: Sweep, found: Footprints): void {
    const fixed = ifFalse.length > 0 ? pointOf(sweep.boundsOf(condition)) : undefined;
    if (!fixed) {
      this.visit(ifTrue, sweep.where(condition), found);
      this.visit(ifFalse, sweep, found);
      return;
    }
    const whenTrue = this.visit(ifTrue, sweep, new Map());
    const whenFalse = this.visit(ifFalse, sweep, new Map());
    const choose = (a: Expr | undefined, b: Expr | undefined): Expr | undefined =>
      a && b && select(fixed, a, b);
    for (const [source, footprint] of new Map([...whenFalse, ...whenTrue])) {
      const dims = footprint.dims.map((a, dimension): Bounds => {
        const b = whenFalse.get(source)?.dims[dimension] ?? a;
        return simplifyBounds(
          { min: choose(a.min, b.min), max: choose(a.max, b.max) },
          this.#simplifier,
        );
      });
      widen(found, source, { ...footprint, dims }, this.#simplifier);
    }
  }
}

/** In terms of the variables that are in scope where the block starts. */
export function touchedBoxes(
  block: Block,
  wanted: Iterable<Source>,
  simplifier: Simplifier,
): Footprints {
  return new TouchedBoxes(simplifier, new Set(wanted)).visit(
    block,
    new Sweep(simplifier),
    new Map(),
  );
}
