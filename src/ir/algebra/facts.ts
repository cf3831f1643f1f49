// What is known at one point of a program: the values of lets, the ranges of loops, and the
// conditions that hold. A pass feeds it while walking the statements in order.

import { add, int, sub } from "../build.ts";
import { equal } from "../equal.ts";
import type { Compare, CompareOp, Expr, Variable } from "../expr.ts";
import { notesOf, type Version } from "../notes.ts";
import type { Interval } from "../stmt.ts";
import { operandsOf } from "../traverse.ts";
import { addScaled, constantOf, isIndex, type Linear, linearOf } from "./linear.ts";
import { nodeRange, type Range, typeRange } from "./range.ts";
import { ANY_RESIDUE, atomResidue, formResidue, type Residue } from "./residue.ts";

/** What is known of one variable. */
interface Entry {
  /** Variables that are bound later have higher ranks. A free one has 0. */
  rank: number;
  value: Expr | undefined;
  interval: Interval | undefined;
  range: Range;
  residue: Residue | undefined;
  support: number | undefined;
}

/** A tree of up to this many nodes is quicker to walk again than to look up. */
const SMALL_TREE = 16;
/** Beyond these, variables share bits, which only makes a search go on for longer. */
const SUPPORT_BITS = 30;

export const NEGATED: Readonly<Record<CompareOp, CompareOp>> = {
  eq: "ne",
  ne: "eq",
  lt: "ge",
  le: "gt",
  gt: "le",
  ge: "lt",
};

function lastOf(min: Expr, extent: Expr): Expr {
  if (min.kind === "const" && extent.kind === "const") {
    return int(Number(min.value) + Number(extent.value) - 1);
  }
  return sub(constantOf(min) === 0 ? extent : add(min, extent), 1);
}

export class Facts {
  readonly #entries = new Map<Variable, Entry>();
  readonly #conditions: { condition: Expr; holds: boolean }[] = [];
  readonly #undo: (() => void)[] = [];
  #boundCount = 0;
  #bitCount = 0;
  #supports: Map<Expr, number> | undefined;
  #residues: Map<Expr, Residue> | undefined;
  #ranks: Map<Expr, number> | undefined;
  #version: Version = {};

  /** The rank of the latest variable in an expression. Free variables have rank 0. */
  rankOf(expr: Expr): number {
    if (expr.kind === "var") {
      return this.#entryOf(expr.variable).rank;
    }
    if (expr.size <= SMALL_TREE) {
      return this.#latestRank(expr);
    }
    this.#ranks ??= new Map();
    const rank = this.#ranks.get(expr) ?? this.#latestRank(expr);
    this.#ranks.set(expr, rank);
    return rank;
  }

  /** A bit set over the variables behind an expression. Disjoint sets cannot cancel each other. */
  supportOf(expr: Expr): number {
    if (expr.kind === "var") {
      const entry = this.#entryOf(expr.variable);
      entry.support ??= this.#variableSupport(entry);
      return entry.support;
    }
    if (expr.size <= SMALL_TREE) {
      return this.#operandSupport(expr);
    }
    this.#supports ??= new Map();
    const support = this.#supports.get(expr) ?? this.#operandSupport(expr);
    this.#supports.set(expr, support);
    return support;
  }

  /** Changes whenever earlier conclusions may no longer be the best, or may no longer hold. */
  get version(): Version {
    return this.#version;
  }

  readonly rangeOf = (expr: Expr): Range => {
    if (expr.kind === "var") {
      return this.#entries.get(expr.variable)?.range ?? typeRange(expr.type);
    }
    const notes = notesOf(expr);
    if (!notes.range || (notes.rangeVersion !== this.#version && expr.kind !== "const")) {
      notes.range = nodeRange(expr, this.rangeOf);
      notes.rangeVersion = this.#version;
    }
    return notes.range;
  };

  residueOf(expr: Expr): Residue {
    this.#residues ??= new Map();
    let residue = this.#residues.get(expr);
    if (!residue) {
      residue = formResidue(linearOf(expr), (atom) => this.#atomResidue(atom));
      this.#residues.set(expr, residue);
    }
    return residue;
  }

  #atomResidue(atom: Expr): Residue {
    return atom.kind === "var"
      ? (this.#entries.get(atom.variable)?.residue ?? this.#letResidue(atom.variable))
      : atomResidue(atom, (operand) => this.residueOf(operand));
  }

  /** Few lets are ever asked for their remainder, so it is not worked out when they are defined. */
  #letResidue(variable: Variable): Residue {
    const value = this.valueOf(variable);
    return value && isIndex(value) ? this.residueOf(value) : ANY_RESIDUE;
  }

  valueOf(variable: Variable): Expr | undefined {
    return this.#entries.get(variable)?.value;
  }

  intervalOf(variable: Variable): Interval | undefined {
    return this.#entries.get(variable)?.interval;
  }

  truthOf(condition: Expr): boolean | undefined {
    for (const known of this.#conditions) {
      if (equal(known.condition, condition)) {
        return known.holds;
      }
    }
    return undefined;
  }

  /** The value must not change while the variable is in scope, so it must not load memory. */
  define(variable: Variable, value: Expr): void {
    this.#bind(variable, value, undefined, this.rangeOf(value)).residue = undefined;
  }

  enterLoop(variable: Variable, min: Expr, extent: Expr): void {
    const max = lastOf(min, extent);
    const range = { low: this.rangeOf(min).low, high: this.rangeOf(max).high };
    this.#bind(variable, undefined, { min, max }, range);
  }

  /** Says what holds of a free variable everywhere. It must come before any question. */
  limit(variable: Variable, range: Range): void {
    this.#entryOf(variable).range = range;
  }

  /** Runs `body`, then forgets what it assumed. */
  scoped<T>(body: () => T): T {
    const depth = this.#undo.length;
    const result = body();
    if (this.#undo.length > depth) {
      while (this.#undo.length > depth) {
        this.#undo.pop()?.();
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
    const difference = addScaled(linearOf(a), linearOf(b), -1);
    if (op === "eq") {
      this.#assumeResidue(a, b);
    }
    if (op === "le" || op === "lt" || op === "eq") {
      this.#assumeAtMost(difference, 1, op === "lt" ? -1 : 0);
    }
    if (op === "ge" || op === "gt" || op === "eq") {
      this.#assumeAtMost(difference, -1, op === "gt" ? -1 : 0);
    }
  }

  /** Learns from `width == 2 * n`, and from `width % 2 == 0`. */
  #assumeResidue(a: Expr, b: Expr): void {
    const modulus = a.kind === "binary" && a.op === "mod" ? (constantOf(a.b) ?? 0) : 0;
    const remainder = constantOf(b);
    const isRemainder = a.kind === "binary" && modulus > 0 && remainder !== undefined;
    const subject = isRemainder ? a.a : a;
    if (subject.kind === "var") {
      const entry = this.#entryOf(subject.variable);
      const before = entry.residue;
      entry.residue = isRemainder ? { modulus, remainder } : this.residueOf(b);
      this.#undo.push(() => {
        entry.residue = before;
      });
    }
  }

  /** Learns that `sign * form <= limit`. */
  #assumeAtMost({ terms, constant }: Linear, sign: 1 | -1, limit: number): void {
    const term = terms[0];
    if (terms.length !== 1 || term?.atom.kind !== "var") {
      return;
    }
    const entry = this.#entryOf(term.atom.variable);
    const before = entry.range;
    const coefficient = sign * term.coefficient;
    const end = (limit - sign * constant) / coefficient;
    const after =
      coefficient > 0
        ? { low: before.low, high: Math.min(before.high, Math.floor(end)) }
        : { low: Math.max(before.low, Math.ceil(end)), high: before.high };
    // A contradiction marks code that never runs, about which there is nothing to learn.
    if (after.low <= after.high) {
      entry.range = after;
      this.#undo.push(() => {
        entry.range = before;
      });
    }
  }

  #latestRank(expr: Expr): number {
    if (expr.kind === "binary") {
      return Math.max(this.rankOf(expr.a), this.rankOf(expr.b));
    }
    let rank = 0;
    for (const operand of operandsOf(expr)) {
      rank = Math.max(rank, this.rankOf(operand));
    }
    return rank;
  }

  #variableSupport({ value, interval }: Entry): number {
    if (value) {
      return this.supportOf(value);
    }
    const bit = 1 << (this.#bitCount++ % SUPPORT_BITS);
    return interval ? bit | this.supportOf(interval.min) | this.supportOf(interval.max) : bit;
  }

  #operandSupport(expr: Expr): number {
    if (expr.kind === "binary") {
      return this.supportOf(expr.a) | this.supportOf(expr.b);
    }
    let support = 0;
    for (const operand of operandsOf(expr)) {
      support |= this.supportOf(operand);
    }
    return support;
  }

  #entryOf(variable: Variable): Entry {
    let entry = this.#entries.get(variable);
    if (!entry) {
      const range = typeRange(variable.type);
      entry = {
        rank: 0,
        value: undefined,
        interval: undefined,
        range,
        residue: undefined,
        support: undefined,
      };
      this.#entries.set(variable, entry);
    }
    return entry;
  }

  #bind(
    variable: Variable,
    value: Expr | undefined,
    interval: Interval | undefined,
    range: Range,
  ): Entry {
    if (this.#ranks && this.#entries.has(variable)) {
      this.#ranks = undefined;
    }
    const entry = this.#entryOf(variable);
    const isRebound = entry.rank > 0;
    entry.rank = this.#boundCount + 1;
    entry.support = undefined;
    entry.value = value;
    entry.interval = interval;
    entry.range = range.low <= range.high ? range : typeRange(variable.type);
    if (isRebound) {
      this.#invalidate();
    } else {
      this.#boundCount++;
    }
    return entry;
  }

  #invalidate(): void {
    this.#residues = undefined;
    this.#version = {};
  }
}
