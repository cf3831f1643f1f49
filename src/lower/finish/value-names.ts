// Names for values that the source did not name, from what they are and where they are used.

import { constantOf } from "../../ir/algebra/linear.ts";
import { newVariable } from "../../ir/build.ts";
import { equal } from "../../ir/equal.ts";
import type { Binary, BinaryOp, Buffer, Expr, Variable } from "../../ir/expr.ts";
import { operandsOf } from "../../ir/traverse.ts";
import { isClamp } from "./legalize.ts";

const NOUNS: Readonly<Record<BinaryOp, string>> = {
  add: "sum",
  sub: "difference",
  mul: "product",
  div: "quotient",
  quot: "quotient",
  mod: "remainder",
  rem: "remainder",
  min: "least",
  max: "greatest",
  and: "masked",
  or: "merged",
  xor: "toggled",
  shl: "shifted",
  shr: "shifted",
};

function isSum(expr: Expr): expr is Expr & { kind: "binary" } {
  return expr.kind === "binary" && (expr.op === "add" || expr.op === "sub");
}

/** `_plus_1` for a sum that ends in `+ 1`. */
function ownOffset(expr: Expr): string {
  const offset = isSum(expr) ? constantOf(expr.b) : undefined;
  return isSum(expr) && offset ? `_${expr.op === "add" ? "plus" : "minus"}_${offset}` : "";
}

function leadingTerm(expr: Expr): Expr {
  return isSum(expr) ? leadingTerm(expr.a) : expr;
}

/** `_plus_1` for what is chiefly made from `y + 1`, or from `y - min + 1`. */
function offsetOf(expr: Expr): string {
  const own = leadingTerm(expr).kind === "var" ? ownOffset(expr) : "";
  const operand = chiefOperand(expr);
  return own || (operand ? offsetOf(operand) : "");
}

function chiefOperand(expr: Expr): Expr | undefined {
  return expr.kind === "load" ? undefined : operandsOf(expr).find(({ kind }) => kind !== "const");
}

/** The offsets in all the terms of an index, as in `_plus_1` for `offset + (y + 1) * stride + x`. */
function termOffsets(index: Expr): string {
  return isSum(index) ? termOffsets(index.a) + offsetOf(index.b) : "";
}

/** What a part of an index stands for in a buffer. */
export interface IndexRole {
  readonly buffer: Buffer;
  readonly noun: "index" | "row" | "plane";
}

/** Notes the roles of an index and its leading parts, where they have none yet. */
export function noteIndexRoles(buffer: Buffer, index: Expr, roles: Map<Expr, IndexRole>): void {
  let noun: IndexRole["noun"] = "index";
  for (let part = index; isSum(part); part = part.a) {
    if (!roles.has(part)) {
      roles.set(part, { buffer, noun });
    }
    if (part.b.kind !== "const") {
      noun = noun === "index" ? "row" : "plane";
    }
  }
}

export function indexName(part: Expr, { buffer, noun }: IndexRole): string {
  return `${buffer.name}_${noun}${termOffsets(part)}`;
}

/** Whether it is `min(phase, period - phase)`, give or take a constant. */
function isMirror({ op, a, b }: Binary): boolean {
  const turned = ownOffset(b) && isSum(b) ? b.a : b;
  return op === "min" && isSum(turned) && turned.op === "sub" && equal(turned.b, a);
}

function nounOf(expr: Expr): string {
  switch (expr.kind) {
    case "binary": {
      const noun = isMirror(expr) ? "mirrored" : NOUNS[expr.op];
      return expr.type === "bool" ? "test" : isClamp(expr) ? "clamped" : noun;
    }
    case "compare":
      return "test";
    case "select":
      return "choice";
    case "call":
      return expr.name;
    case "cast":
    case "reinterpret":
      return expr.type;
    default:
      return expr.lanes > 1 ? "lanes" : "value";
  }
}

/** A longer name says too much to be worth building on. */
const LONGEST_SUBJECT = 24;

export class ValueNamer {
  /** What each made-up name is about: `x_minus_1` for `x_minus_1_remainder`. */
  readonly #subjects = new Map<Variable, string>();

  variableFor(value: Expr): Variable {
    // `yi * 2 + 1` is no function of `yi + 1`, so its offset goes last.
    const isShifted = isSum(value) && ownOffset(value) && leadingTerm(value).kind !== "var";
    const [core, suffix] = isShifted ? [value.a, ownOffset(value)] : [value, ""];
    const source = this.#subjectOf(core);
    const subject = source && source.length <= LONGEST_SUBJECT ? source + offsetOf(core) : "";
    const name = [subject, nounOf(core) + suffix].filter(Boolean).join("_");
    const variable = newVariable(name, value.type, value.lanes);
    this.#subjects.set(variable, suffix ? name : subject);
    return variable;
  }

  #subjectOf(expr: Expr): string | undefined {
    if (expr.kind === "var") {
      return this.#subjects.get(expr.variable) ?? expr.variable.name;
    }
    if (expr.kind === "load") {
      return expr.buffer.name;
    }
    const operand = chiefOperand(expr);
    return operand && this.#subjectOf(operand);
  }
}
