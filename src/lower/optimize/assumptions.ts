// Rewrites a work-item's statements for a tile that meets no edge, and gathers the tests, the same
// for the whole work-group, under which the rewritten statements do what the originals do.

import { fold } from "../../ir/algebra/fold.ts";
import { constantOf, exprOf, isIndex, linearOf } from "../../ir/algebra/linear.ts";
import { provesAtMost } from "../../ir/algebra/prove.ts";
import { add, bool, eq, ge, int, le, mul, sub, withLabel } from "../../ir/build.ts";
import { equal } from "../../ir/equal.ts";
import type { Binary, Compare, Expr } from "../../ir/expr.ts";
import type { Block, Stmt } from "../../ir/stmt.ts";
import { finder, mapOperands, memoize, variablesOf } from "../../ir/traverse.ts";
import { mapBlocks, mapExprs } from "../../ir/traverse-stmt.ts";
import type { ItemView } from "./item-view.ts";
import type { TypicalCall } from "./typical.ts";

/** Says that `low <= high`, and is written with the moving side first. */
interface Test {
  readonly low: Expr;
  readonly high: Expr;
  readonly condition: Expr;
}

/** What has no bound that is worth testing: data, and coordinates that jump. */
const isIrregular = (expr: Expr): boolean =>
  expr.kind === "load" || expr.kind === "select" || (expr.kind === "binary" && expr.op === "mod");

export class Assumptions {
  readonly #view: ItemView;
  readonly #typical: TypicalCall;
  readonly #isIrregular = finder(isIrregular);
  #tests: Test[] = [];

  constructor(view: ItemView, typical: TypicalCall) {
    this.#view = view;
    this.#typical = typical;
  }

  get conditions(): Expr[] {
    return this.#tests.map(({ condition }) => condition);
  }

  readonly block = (block: Block): Block => block.map((stmt) => this.statement(stmt));

  statement(original: Stmt): Stmt {
    const stmt = mapExprs(original, this.#rewrite);
    if (stmt.kind === "let") {
      this.#view.open(stmt);
      // Its remark was about the tail.
      return original.kind === "let" && original.value === stmt.value
        ? stmt
        : { ...stmt, why: undefined };
    }
    if (stmt.kind === "for") {
      this.#view.enter(stmt);
    }
    return mapBlocks(stmt, this.block);
  }

  readonly #rewrite = memoize<Expr>((original, recur) => {
    if (original.kind === "select") {
      // The arm that is not taken must add no test of its own.
      const condition = constantOf(recur(original.condition));
      if (condition !== undefined) {
        return recur(condition ? original.ifTrue : original.ifFalse);
      }
    }
    if (original.kind === "var") {
      return this.#asWhole(original);
    }
    const expr = mapOperands(original, recur);
    if (expr.kind === "binary" && (expr.op === "min" || expr.op === "max") && isIndex(expr)) {
      return this.#withoutLimit(expr);
    }
    if (expr.kind === "binary" && expr.op === "mod" && isIndex(expr)) {
      const isInFirstPeriod =
        this.#assumeOrder(expr.a, expr.b, 1) && this.#assumeOrder(int(0), expr.a, 0);
      return isInFirstPeriod ? expr.a : expr;
    }
    if (expr.kind === "compare" && isIndex(expr.a)) {
      return this.#decided(expr);
    }
    return expr === original ? expr : fold(expr);
  });

  /** With its tile's extents as constants, most of a stage's guards are decided at once. */
  #asWhole(extent: Expr & { readonly kind: "var" }): Expr {
    const whole = this.#view.isUniform(extent)
      ? this.#typical.wholeValueOf(extent.variable)
      : undefined;
    if (whole === undefined) {
      return extent;
    }
    const test = { low: int(whole), high: this.#view.expand(extent) };
    this.#require({ ...test, condition: eq(test.high, test.low) });
    return int(whole);
  }

  /** A limit that holds still is only dropped: a tile that sits at it is at an edge. */
  #withoutLimit(expr: Binary): Expr {
    const wins = (own: Expr, other: Expr): boolean =>
      !this.#view.isUniform(own) &&
      (expr.op === "min" ? this.#assumeOrder(own, other, 0) : this.#assumeOrder(other, own, 0));
    if (wins(expr.a, expr.b)) {
      return expr.a;
    }
    return wins(expr.b, expr.a) ? expr.b : expr;
  }

  #decided(expr: Compare): Expr {
    const { op, a, b } = expr;
    if (op === "eq" || op === "ne") {
      return expr;
    }
    const [small, large] = op === "lt" || op === "le" ? [a, b] : [b, a];
    const gap = op === "lt" || op === "gt" ? 1 : 0;
    if (this.#assumeOrder(small, large, gap)) {
      return bool(true);
    }
    return this.#assumeOrder(large, small, 1 - gap) ? bool(false) : expr;
  }

  /** Takes `low + gap <= high` to hold for every work-item. */
  #assumeOrder(low: Expr, high: Expr, gap: number): boolean {
    if (this.#view.isUniform(high)) {
      return this.#assume(low, high, true, gap);
    }
    return this.#view.isUniform(low)
      ? this.#assume(high, low, false, gap)
      : this.#assume(sub(low, high), int(0), true, gap);
  }

  /** Takes `moving` to stay `gap` or more on one side of `limit`, if ordinary tiles bear that out. */
  #assume(moving: Expr, limit: Expr, isAtMost: boolean, gap: number): boolean {
    const view = this.#view;
    const expanded = view.expand(moving);
    if (!view.varies(expanded) || this.#isIrregular(expanded)) {
      return false;
    }
    const { min, max } = view.boundsOf(view.simplifier.simplify(expanded));
    const end = isAtMost ? max : min;
    if (!end) {
      return false;
    }
    const edge = view.expand(limit);
    const reach = this.#named(add(end, isAtMost ? gap : -gap), moving);
    const test = isAtMost
      ? { low: reach, high: edge, condition: le(reach, edge) }
      : { low: edge, high: reach, condition: ge(reach, edge) };
    if (!this.#typical.suggests(test.condition)) {
      return false;
    }
    this.#require(test);
    return true;
  }

  #require(test: Test): void {
    const isImplied =
      this.#view.simplifier.proves(test.condition) ||
      this.#tests.some((known) => this.#implies(known, test));
    if (!isImplied) {
      this.#tests = [...this.#tests.filter((known) => !this.#implies(test, known)), test];
    }
  }

  /** Tests at both ends of a tile share its start, which takes its name from the coordinate. */
  #named(reach: Expr, coordinate: Expr): Expr {
    const { simplify } = this.#view.simplifier;
    const { terms, constant } = linearOf(simplify(reach));
    const [variable] = variablesOf([coordinate]);
    const start = exprOf({ terms, constant: 0 });
    const label = terms.length > 1 && variable ? `tile_${variable.name}` : undefined;
    return simplify(add(withLabel(start, label), constant));
  }

  /** The two may count in different units, as elements and vectors do. */
  #implies(strong: Test, weak: Test): boolean {
    const { facts } = this.#view.simplifier;
    const tight = sub(strong.high, strong.low);
    const loose = sub(weak.high, weak.low);
    const scales = linearOf(tight).terms.flatMap(({ atom, coefficient }) => {
      const twin = linearOf(loose).terms.find((term) => equal(term.atom, atom));
      return twin ? [coefficient / twin.coefficient] : [];
    });
    const [scale = 1] = scales;
    return (
      Number.isInteger(scale) &&
      scale > 0 &&
      provesAtMost(tight, mul(loose, scale), facts, scale - 1)
    );
  }
}
