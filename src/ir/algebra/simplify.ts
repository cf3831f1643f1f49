// The simplifier. It tidies index arithmetic, where int32 is assumed not to overflow, and decides
// what the facts decide. Arithmetic on data keeps the shape in which the user wrote it.

import { binary, bool, div, int, mod } from "../build.ts";
import { equal } from "../equal.ts";
import type { Binary, Compare, Expr, Variable } from "../expr.ts";
import { notesOf, type Version } from "../notes.ts";
import { Descent, inheritOrigin, mapOperands } from "../traverse.ts";
import { isFloat } from "../type.ts";
import { Facts } from "./facts.ts";
import { fold } from "./fold.ts";
import {
  addScaled,
  constantForm,
  constantOf,
  exprOf,
  fitsInt32,
  isIndex,
  isPositive,
  isSpelled,
  type Linear,
  linearOf,
  replaceTerm,
  type Term,
} from "./linear.ts";
import { provesAtMost } from "./prove.ts";
import { remainderOf } from "./residue.ts";

/** How many lets deep to look for terms that cancel. */
const EXPANSION_DEPTH = 8;

/** Longer chains of min or max are left alone: comparing their operands is quadratic. */
const LONGEST_CHAIN = 12;

function isChain(expr: Expr, op: "min" | "max"): expr is Binary {
  return expr.kind === "binary" && expr.op === op;
}

function chainOperands(expr: Expr, op: "min" | "max", into: Expr[] = []): Expr[] {
  if (isChain(expr, op) && into.length < LONGEST_CHAIN) {
    chainOperands(expr.a, op, into);
    chainOperands(expr.b, op, into);
  } else {
    into.push(expr);
  }
  return into;
}

function noteSimplified(expr: Expr, result: Expr, version: Version): void {
  const notes = notesOf(expr);
  notes.simplified = result;
  notes.simplifiedVersion = version;
}

function costOf({ terms }: Linear): number {
  let cost = 0;
  for (const { atom } of terms) {
    cost += 1 + atom.size;
  }
  return cost;
}

export class Simplifier {
  readonly facts = new Facts();
  readonly #aliases = new Map<Variable, Expr>();
  readonly #descent = new Descent();
  readonly #keepsClamps: boolean;

  /** Until bounds are inferred, even a clamp that does nothing may be all that bounds an index. */
  constructor({ keepsClamps = false }: { readonly keepsClamps?: boolean } = {}) {
    this.#keepsClamps = keepsClamps;
  }

  readonly simplify = (expr: Expr): Expr => {
    if (expr.kind === "const") {
      return expr;
    }
    if (expr.kind === "var" && isIndex(expr) && !this.#aliases.has(expr.variable)) {
      return this.#ifKnown(expr) ?? expr;
    }
    const { version } = this.facts;
    const notes = notesOf(expr);
    if (notes.simplified && notes.simplifiedVersion === version) {
      return notes.simplified;
    }
    this.#descent.enter(expr, this.simplify);
    const result = inheritOrigin(this.#simplifyNode(mapOperands(expr, this.simplify)), expr);
    this.#descent.leave();
    noteSimplified(expr, result, version);
    if (result !== expr && result.kind !== "const") {
      noteSimplified(result, result, version);
    }
    return result;
  };

  /** Replaces the variable from now on. Nothing that holds it may have been simplified yet. */
  alias(variable: Variable, value: Expr): void {
    this.#aliases.set(variable, value);
  }

  proves(condition: Expr): boolean {
    return constantOf(this.simplify(condition)) === 1;
  }

  #simplifyNode(original: Expr): Expr {
    const alias = original.kind === "var" ? this.#aliases.get(original.variable) : undefined;
    if (alias) {
      return this.simplify(alias);
    }
    const expr = fold(original);
    if (expr.kind === "const" || expr.lanes > 1) {
      return expr;
    }
    if (expr.type === "bool") {
      const truth = this.facts.truthOf(expr) ?? this.#decide(expr);
      return truth === undefined ? expr : bool(truth);
    }
    if (!isIndex(expr) || (expr.kind !== "var" && expr.readsMemory)) {
      return expr;
    }
    return this.#ifKnown(expr) ?? (expr.kind === "binary" ? this.#simplifyIndex(expr) : expr);
  }

  /** The constant that an index must be, if its range is a single value. */
  #ifKnown(expr: Expr): Expr | undefined {
    const { low, high } = this.facts.rangeOf(expr);
    return low === high ? int(low) : undefined;
  }

  #decide(expr: Expr): boolean | undefined {
    if (expr.kind !== "compare" || isFloat(expr.a.type)) {
      return undefined;
    }
    const { op, a, b }: Compare = expr;
    if (op === "eq" || op === "ne") {
      if (this.#atMost(a, b, -1) || this.#atMost(b, a, -1)) {
        return op === "ne";
      }
      return this.#atMost(a, b, 0) && this.#atMost(b, a, 0) ? op === "eq" : undefined;
    }
    const [small, large] = op === "lt" || op === "le" ? [a, b] : [b, a];
    const slack = op === "lt" || op === "gt" ? -1 : 0;
    if (this.#atMost(small, large, slack)) {
      return true;
    }
    return this.#atMost(large, small, -1 - slack) ? false : undefined;
  }

  #atMost(a: Expr, b: Expr, slack: number): boolean {
    if (isIndex(a) && !a.readsMemory && !b.readsMemory) {
      return provesAtMost(a, b, this.facts, slack);
    }
    return this.facts.rangeOf(a).high - this.facts.rangeOf(b).low <= slack;
  }

  #simplifyIndex(expr: Binary): Expr {
    switch (expr.op) {
      case "add":
      case "sub":
      case "mul": {
        if (expr.a.kind === "var" && (constantOf(expr.b) ?? 0) > 0) {
          return expr;
        }
        const form = this.#cancelThroughLets(linearOf(expr));
        const respelt = isSpelled(expr, form) ? expr : exprOf(form);
        const isBetter = !equal(respelt, expr) && respelt.size <= expr.size;
        return isBetter ? respelt : expr;
      }
      case "min":
      case "max":
        return this.#keepsClamps ? expr : this.#simplifyChain(expr, expr.op);
      case "div":
      case "mod":
        return this.#knownRemainder(expr) ?? this.#simplifyDivision(expr);
      case "and":
        return this.#knownRemainder(expr) ?? expr;
      default:
        return expr;
    }
  }

  /** `x - tile_x` becomes `xi`, given `x = tile_x + xi`. */
  #cancelThroughLets(start: Linear): Linear {
    if (start.terms.length < 2 || start.terms.every(isPositive)) {
      return start;
    }
    let best = start;
    let form = this.#expandLatestLet(start);
    for (let depth = 1; form; depth++) {
      best = costOf(form) < costOf(best) && fitsInt32(form) ? form : best;
      form = depth < EXPANSION_DEPTH ? this.#expandLatestLet(form) : undefined;
    }
    return best;
  }

  #expandLatestLet(form: Linear): Linear | undefined {
    const { facts } = this;
    let latest: { term: Term; value: Expr } | undefined;
    for (const term of form.terms) {
      const value = term.atom.kind === "var" ? facts.valueOf(term.atom.variable) : undefined;
      if (value && (!latest || facts.rankOf(term.atom) > facts.rankOf(latest.term.atom))) {
        latest = { term, value };
      }
    }
    return latest && replaceTerm(form, latest.term, linearOf(latest.value));
  }

  /** Drops the operands of nested mins, or maxes, that can never win. */
  #simplifyChain(expr: Binary, op: "min" | "max"): Expr {
    const beats = (a: Expr, b: Expr): boolean =>
      op === "min" ? provesAtMost(a, b, this.facts) : provesAtMost(b, a, this.facts);
    const winningSide = (): Expr => {
      if (beats(expr.a, expr.b)) {
        return expr.a;
      }
      return beats(expr.b, expr.a) ? expr.b : expr;
    };
    if (!isChain(expr.a, op) && !isChain(expr.b, op)) {
      return winningSide();
    }
    const left = chainOperands(expr.a, op);
    const right = chainOperands(expr.b, op);
    const keptRight = right.filter((b) => !left.some((a) => beats(a, b)));
    const keptLeft = left.filter((a) => !keptRight.some((b) => beats(b, a)));
    if (keptLeft.length === left.length && keptRight.length === right.length) {
      // One whole side may win where none of its parts does.
      return winningSide();
    }
    return [...keptLeft, ...keptRight].reduce((a, b) => binary(op, a, b));
  }

  /** A mask of low bits is a remainder too. */
  #knownRemainder({ op, a, b }: Binary): Expr | undefined {
    const divisor = (constantOf(b) ?? -1) + (op === "and" ? 1 : 0);
    const isRemainder =
      op === "mod" ? divisor > 0 : op === "and" && Number.isInteger(Math.log2(divisor));
    const remainder = isRemainder ? remainderOf(this.facts.residueOf(a), divisor) : undefined;
    return remainder === undefined ? undefined : int(remainder);
  }

  /** Takes the multiples of a constant divisor out of the dividend. */
  #simplifyDivision(expr: Binary): Expr {
    const divisor = constantOf(expr.b) ?? 0;
    if (divisor <= 0) {
      return expr;
    }
    const { terms, constant } = linearOf(expr.a);
    const rest = { terms: terms.filter((term) => term.coefficient % divisor !== 0), constant };
    const multiples = addScaled({ terms, constant }, rest, -1);
    const range = this.facts.rangeOf(exprOf(rest));
    const quotient = Math.floor(range.low / divisor);
    const isDecided = Number.isFinite(quotient) && quotient === Math.floor(range.high / divisor);
    if (!isDecided && multiples.terms.length === 0) {
      return expr;
    }
    if (expr.op === "mod") {
      return isDecided
        ? exprOf({ ...rest, constant: constant - quotient * divisor })
        : mod(exprOf(rest), divisor);
    }
    const part = isDecided ? constantForm(quotient) : linearOf(div(exprOf(rest), divisor));
    const whole = multiples.terms.map((term) => ({
      ...term,
      coefficient: term.coefficient / divisor,
    }));
    return exprOf(addScaled({ terms: whole, constant: 0 }, part, 1));
  }
}
