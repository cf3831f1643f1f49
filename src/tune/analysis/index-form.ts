// Describes a coordinate of a read by how it moves with the reader's loops.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Binary, Expr, Variable } from "../../ir/expr.ts";
import { memoize, operandsOf } from "../../ir/traverse.ts";

/**
 * - `exact`: a tile of the loops reads a range whose length is known when compiling.
 * - `regular`: neighbours read neighbours, but clamps, Params or sizes have a say.
 * - `gather`: it depends on data.
 */
type Regularity = "exact" | "regular" | "gather";

export interface IndexForm {
  /** How far it moves for one step of each loop. */
  readonly steps: ReadonlyMap<Variable, number>;
  /** The range of what is added to that. */
  readonly low: number;
  readonly high: number;
  readonly regularity: Regularity;
  /** False if the steps are only a guess. */
  readonly isAffine: boolean;
  /** Whether it divides. A compiler then cannot tell which reads are of the same element. */
  readonly isRounded: boolean;
}

const BY_REGULARITY: readonly Regularity[] = ["exact", "regular", "gather"];

function worstOf(forms: readonly IndexForm[], least: Regularity = "exact"): Regularity {
  return (
    BY_REGULARITY.findLast(
      (one) => one === least || forms.some(({ regularity }) => regularity === one),
    ) ?? least
  );
}

export function offsets(low: number, high: number, regularity: Regularity = "exact"): IndexForm {
  return { steps: new Map(), low, high, regularity, isAffine: true, isRounded: false };
}

function stepping(variable: Variable): IndexForm {
  return { ...offsets(0, 0), steps: new Map([[variable, 1]]) };
}

function scaled(form: IndexForm, factor: number): IndexForm {
  const steps = new Map([...form.steps].map(([variable, step]) => [variable, step * factor]));
  const ends = [form.low * factor, form.high * factor];
  return { ...form, steps, low: Math.min(...ends), high: Math.max(...ends) };
}

function sum(a: IndexForm, b: IndexForm): IndexForm {
  const steps = new Map(a.steps);
  for (const [variable, step] of b.steps) {
    steps.set(variable, (steps.get(variable) ?? 0) + step);
  }
  return {
    steps,
    low: a.low + b.low,
    high: a.high + b.high,
    regularity: worstOf([a, b]),
    isAffine: a.isAffine && b.isAffine,
    isRounded: a.isRounded || b.isRounded,
  };
}

/** The form in terms of other loops, given how each of its own variables moves with those. */
export function composed(form: IndexForm, inner: ReadonlyMap<Variable, IndexForm>): IndexForm {
  return [...form.steps]
    .map(([variable, step]) => scaled(inner.get(variable) ?? stepping(variable), step))
    .reduce(sum, { ...form, steps: new Map() });
}

export function movesAlike(a: IndexForm, b: IndexForm): boolean {
  return (
    a.steps.size === b.steps.size && [...a.steps].every(([key, step]) => b.steps.get(key) === step)
  );
}

/** For forms that move alike. */
export function union(a: IndexForm, b: IndexForm): IndexForm {
  const [low, high] = [Math.min(a.low, b.low), Math.max(a.high, b.high)];
  return { ...a, low, high, regularity: worstOf([a, b]), isRounded: a.isRounded || b.isRounded };
}

/** How many coordinates it covers while each loop covers so many. */
export function extentOf(form: IndexForm, sizeOf: (variable: Variable) => number): number {
  let length = form.high - form.low;
  for (const [variable, step] of form.steps) {
    length += Math.abs(step) * (sizeOf(variable) - 1);
  }
  return Math.ceil(length) + 1;
}

function guessed(operands: readonly IndexForm[]): IndexForm {
  const variables = operands.flatMap(({ steps }) => [...steps.keys()]);
  const steps = new Map(variables.map((variable) => [variable, 1]));
  return {
    ...offsets(0, 0, worstOf(operands, "regular")),
    steps,
    isAffine: steps.size === 0,
    isRounded: steps.size > 0,
  };
}

function binaryForm(expr: Binary, a: IndexForm, b: IndexForm): IndexForm {
  const [left, right] = [constantOf(expr.a), constantOf(expr.b)];
  const divisor = expr.op === "shr" && right !== undefined ? 2 ** right : right;
  if (expr.op === "add" || expr.op === "sub") {
    return sum(a, expr.op === "add" ? b : scaled(b, -1));
  }
  if (expr.op === "mul" && (left ?? right) !== undefined) {
    return left === undefined ? scaled(a, right ?? 1) : scaled(b, left);
  }
  if ((expr.op === "div" || expr.op === "shr") && divisor !== undefined && divisor > 0) {
    return { ...scaled(a, 1 / divisor), isRounded: true };
  }
  if (expr.op === "mod" && right !== undefined && right > 0) {
    return { ...offsets(0, right - 1, a.regularity), isRounded: true };
  }
  const isClamp =
    (expr.op === "min" || expr.op === "max") && Math.min(a.steps.size, b.steps.size) === 0;
  return isClamp
    ? { ...(a.steps.size > 0 ? a : b), regularity: worstOf([a, b], "regular") }
    : guessed([a, b]);
}

/** Makes a function from coordinates to their forms. Any other variable is a Param or a size. */
export function indexForms(loops: ReadonlySet<Variable>): (expr: Expr) => IndexForm {
  return memoize<IndexForm>((expr, recur) => {
    if (expr.kind === "const") {
      return offsets(Number(expr.value), Number(expr.value));
    }
    if (expr.kind === "var") {
      return loops.has(expr.variable) ? stepping(expr.variable) : offsets(0, 0, "regular");
    }
    if (expr.kind === "read") {
      return offsets(0, 0, "gather");
    }
    return expr.kind === "binary" && expr.type === "i32"
      ? binaryForm(expr, recur(expr.a), recur(expr.b))
      : guessed(operandsOf(expr).map(recur));
  });
}
