// What is known at one point of a program: the values of lets, the ranges of loops, and the
// conditions that hold. A pass feeds it while walking the statements in order.

import { add, sub } from "../build.ts";
import { equal } from "../equal.ts";
import type { Compare, CompareOp, Expr, Variable } from "../expr.ts";
import type { Interval } from "../stmt.ts";
import { memoize, operandsOf } from "../traverse.ts";
import { addScaled, constantOf, isIndex, type Linear, linearizer, scaled } from "./linear.ts";
import { nodeRange, type Range, typeRange } from "./range.ts";
import { ANY_RESIDUE, atomResidue, formResidue, type Residue } from "./residue.ts";

interface Binding {
  /** Variables that are bound later have higher ranks. */
  readonly rank: number;
  readonly value: Expr | undefined;
  readonly interval: Interval | undefined;
}

export const NEGATED: Readonly<Record<CompareOp, CompareOp>> = {
  eq: "ne",
  ne: "eq",
  lt: "ge",
  le: "gt",
  gt: "le",
  ge: "lt",
};

export class Facts {
  readonly linearOf = linearizer();
  readonly #bindings = new Map<Variable, Binding>();
  readonly #variableRanges = new Map<Variable, Range>();
  readonly #variableResidues = new Map<Variable, Residue | undefined>();
  readonly #bits = new Map<Variable, number>();
  readonly #conditions: { condition: Expr; holds: boolean }[] = [];
  readonly #undo: (() => void)[] = [];
  #ranges = new Map<Expr, Range>();
  #residues = new Map<Expr, Residue>();
  /** The variables that have been given rank 0, which binding them makes untrue. */
  readonly #takenAsFree = new Set<Variable>();
  #ranks = this.#newRanks();
  #version = 0;

  /** The rank of the latest variable in an expression. Free variables have rank 0. */
  readonly rankOf = (expr: Expr): number =>
    expr.kind === "var" ? this.#variableRank(expr.variable) : this.#ranks(expr);

  /** A bit set over the variables behind an expression. Disjoint sets cannot cancel each other. */
  readonly supportOf = memoize<number>((expr, recur) => {
    if (expr.kind !== "var") {
      return operandsOf(expr).reduce((support, operand) => support | recur(operand), 0);
    }
    const { value, interval } = this.#bindings.get(expr.variable) ?? {};
    if (value) {
      return recur(value);
    }
    const bit = this.#bits.get(expr.variable) ?? 1 << (this.#bits.size % 31);
    this.#bits.set(expr.variable, bit);
    return interval ? bit | recur(interval.min) | recur(interval.max) : bit;
  });

  /** Changes whenever earlier conclusions may no longer be the best, or may no longer hold. */
  get version(): number {
    return this.#version;
  }

  readonly rangeOf = (expr: Expr): Range => {
    if (expr.kind === "var") {
      return this.#variableRanges.get(expr.variable) ?? typeRange(expr.type);
    }
    if (expr.kind === "const") {
      return nodeRange(expr, this.rangeOf);
    }
    let range = this.#ranges.get(expr);
    if (!range) {
      range = nodeRange(expr, this.rangeOf);
      this.#ranges.set(expr, range);
    }
    return range;
  };

  readonly residueOf = (expr: Expr): Residue => {
    let residue = this.#residues.get(expr);
    if (!residue) {
      residue = formResidue(this.linearOf(expr), this.#atomResidue);
      this.#residues.set(expr, residue);
    }
    return residue;
  };

  readonly #atomResidue = (atom: Expr): Residue =>
    atom.kind === "var"
      ? (this.#variableResidues.get(atom.variable) ?? this.#letResidue(atom.variable))
      : atomResidue(atom, this.residueOf);

  /** Few lets are ever asked for their remainder, so it is not worked out when they are defined. */
  #letResidue(variable: Variable): Residue {
    const value = this.valueOf(variable);
    return value && isIndex(value) ? this.residueOf(value) : ANY_RESIDUE;
  }

  valueOf(variable: Variable): Expr | undefined {
    return this.#bindings.get(variable)?.value;
  }

  intervalOf(variable: Variable): Interval | undefined {
    return this.#bindings.get(variable)?.interval;
  }

  truthOf(condition: Expr): boolean | undefined {
    return this.#conditions.find((known) => equal(known.condition, condition))?.holds;
  }

  /** The value must not change while the variable is in scope, so it must not load memory. */
  define(variable: Variable, value: Expr): void {
    this.#bind(variable, { value }, this.rangeOf(value));
    this.#variableResidues.delete(variable);
  }

  enterLoop(variable: Variable, min: Expr, extent: Expr): void {
    const max = sub(add(min, extent), 1);
    const range = { low: this.rangeOf(min).low, high: this.rangeOf(max).high };
    this.#bind(variable, { interval: { min, max } }, range);
  }

  /** Runs `body`, then forgets what it assumed. */
  scoped<T>(body: () => T): T {
    const depth = this.#undo.length;
    const result = body();
    if (this.#undo.length > depth) {
      for (const undo of this.#undo.splice(depth).reverse()) {
        undo();
      }
      this.#invalidate();
    }
    return result;
  }

  /** The condition must not load memory. */
  assume(condition: Expr, holds = true): void {
    if (condition.kind === "binary" && condition.op === (holds ? "and" : "or")) {
      this.assume(condition.a, holds);
      this.assume(condition.b, holds);
      return;
    }
    if (condition.kind === "call" && condition.name === "not" && condition.args[0]) {
      this.assume(condition.args[0], !holds);
      return;
    }
    this.#conditions.push({ condition, holds });
    this.#undo.push(() => this.#conditions.pop());
    if (condition.kind === "compare" && isIndex(condition.a)) {
      this.#assumeComparison(condition, holds ? condition.op : NEGATED[condition.op]);
    }
    this.#invalidate();
  }

  #assumeComparison({ a, b }: Compare, op: CompareOp): void {
    const difference = addScaled(this.linearOf(a), this.linearOf(b), -1);
    if (op === "eq") {
      this.#assumeResidue(a, b);
    }
    if (op === "le" || op === "lt" || op === "eq") {
      this.#assumeAtMost(difference, op === "lt" ? -1 : 0);
    }
    if (op === "ge" || op === "gt" || op === "eq") {
      this.#assumeAtMost(scaled(difference, -1), op === "gt" ? -1 : 0);
    }
  }

  /** Learns from `width == 2 * n`, and from `width % 2 == 0`. */
  #assumeResidue(a: Expr, b: Expr): void {
    const modulus = a.kind === "binary" && a.op === "mod" ? (constantOf(a.b) ?? 0) : 0;
    const remainder = constantOf(b);
    const isRemainder = a.kind === "binary" && modulus > 0 && remainder !== undefined;
    const subject = isRemainder ? a.a : a;
    if (subject.kind === "var") {
      const before = this.#variableResidues.get(subject.variable);
      this.#variableResidues.set(
        subject.variable,
        isRemainder ? { modulus, remainder } : this.residueOf(b),
      );
      this.#undo.push(() => this.#variableResidues.set(subject.variable, before));
    }
  }

  #assumeAtMost({ terms, constant }: Linear, limit: number): void {
    const [term] = terms;
    if (terms.length !== 1 || term?.atom.kind !== "var") {
      return;
    }
    const { variable } = term.atom;
    const before = this.rangeOf(term.atom);
    const end = (limit - constant) / term.coefficient;
    const after =
      term.coefficient > 0
        ? { low: before.low, high: Math.min(before.high, Math.floor(end)) }
        : { low: Math.max(before.low, Math.ceil(end)), high: before.high };
    // A contradiction marks code that never runs, about which there is nothing to learn.
    if (after.low <= after.high) {
      this.#variableRanges.set(variable, after);
      this.#undo.push(() => this.#variableRanges.set(variable, before));
    }
  }

  #newRanks(): (expr: Expr) => number {
    return memoize<number>((expr) =>
      operandsOf(expr).reduce((rank, operand) => Math.max(rank, this.rankOf(operand)), 0),
    );
  }

  #variableRank(variable: Variable): number {
    const rank = this.#bindings.get(variable)?.rank;
    if (rank === undefined) {
      this.#takenAsFree.add(variable);
    }
    return rank ?? 0;
  }

  #bind(variable: Variable, { value, interval }: Partial<Binding>, range: Range): void {
    if (this.#takenAsFree.has(variable)) {
      this.#takenAsFree.clear();
      this.#ranks = this.#newRanks();
    }
    if (this.#bindings.has(variable)) {
      this.#invalidate();
    }
    this.#bindings.set(variable, { rank: this.#bindings.size + 1, value, interval });
    this.#variableRanges.set(variable, range.low <= range.high ? range : typeRange(variable.type));
  }

  #invalidate(): void {
    this.#ranges = this.#ranges.size > 0 ? new Map() : this.#ranges;
    this.#residues = this.#residues.size > 0 ? new Map() : this.#residues;
    this.#version++;
  }
}
