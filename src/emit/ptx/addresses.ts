// Turns an element's indices into an address: a register plus a constant. Neighbouring elements
// share the register, and the elements of one row share the row's pointer.

import { constantOf } from "../../ir/algebra/linear.ts";
import { nth } from "../../ir/assert.ts";
import { add, binary, cast, int, mul, sub } from "../../ir/build.ts";
import { ExprMap, equal } from "../../ir/equal.ts";
import type { Binary, Expr, Variable } from "../../ir/expr.ts";

/** The largest constant that an instruction holds, in elements of any type. */
const LARGEST_OFFSET = 1 << 19;

/** `varying + constant`, where a missing part is 0. */
interface Sum {
  readonly varying: Expr | undefined;
  readonly constant: number;
}

export interface Address {
  readonly base: Expr;
  /** In bytes. */
  readonly offset: number;
}

/** The index of an array's element, counted from the array's start. */
export function flatIndex(indices: readonly Expr[], extents: readonly number[]): Expr {
  return indices.length === 0
    ? int(0)
    : indices.reduce((outer, index, d) => add(mul(outer, nth(extents, d)), index));
}

function combined(op: Binary["op"], a: Expr | undefined, b: Expr | undefined): Expr | undefined {
  if (b === undefined) {
    return a;
  }
  if (a === undefined) {
    return op === "add" ? b : sub(int(0), b);
  }
  return binary(op, a, b);
}

export class Addresses {
  /** The lets that are another variable plus a constant. */
  readonly #shifted = new Map<Variable, Sum>();
  readonly #firstColumns = new ExprMap<Expr>();

  /** `value` is undefined if it depends on memory, or on a register that may change. */
  define(variable: Variable, value: Expr | undefined): void {
    const sum = value && this.#split(value);
    if (sum && (sum.varying === undefined || sum.varying.kind === "var")) {
      this.#shifted.set(variable, sum);
    } else {
      // Another branch may have bound the same variable.
      this.#shifted.delete(variable);
    }
  }

  /** The start is an int64 in global and local memory, and an int32 in shared memory. */
  of(start: Expr, index: Expr, elementBytes: number): Address {
    const { varying, constant } = this.#split(index);
    const parts =
      varying === undefined ? [] : start.type === "i64" ? this.#rowAndColumn(varying) : [varying];
    const inBytes = (part: Expr): Expr => (elementBytes === 1 ? part : mul(part, elementBytes));
    const base = parts.reduce(
      (pointer, part) => add(pointer, inBytes(cast(start.type, part))),
      start,
    );
    return { base, offset: constant * elementBytes };
  }

  /**
   * The operands of a sum as it is written: being int32 values, each may be widened on its own. A
   * row's pointer takes two registers, so a row gets one only for its second column.
   */
  #rowAndColumn(index: Expr): Expr[] {
    if (index.kind !== "binary" || index.op !== "add") {
      return [index];
    }
    const first = this.#firstColumns.get(index.a) ?? index.b;
    this.#firstColumns.set(index.a, first);
    return equal(first, index.b) ? [index] : [index.a, index.b];
  }

  #split(expr: Expr): Sum {
    const sum = this.#splitNode(expr);
    const isWorthwhile = sum && (sum.constant !== 0 || sum.varying === undefined);
    return isWorthwhile && Math.abs(sum.constant) <= LARGEST_OFFSET
      ? sum
      : { varying: expr, constant: 0 };
  }

  #splitNode(expr: Expr): Sum | undefined {
    if (expr.kind === "const") {
      return { varying: undefined, constant: Number(expr.value) };
    }
    if (expr.kind !== "binary") {
      return expr.kind === "var" ? this.#shifted.get(expr.variable) : undefined;
    }
    if (expr.op === "add" || expr.op === "sub") {
      const [a, b] = [this.#split(expr.a), this.#split(expr.b)];
      const constant = expr.op === "add" ? a.constant + b.constant : a.constant - b.constant;
      return { varying: combined(expr.op, a.varying, b.varying), constant };
    }
    const factor = expr.op === "mul" ? constantOf(expr.b) : undefined;
    if (factor === undefined) {
      return undefined;
    }
    const { varying, constant } = this.#split(expr.a);
    return { varying: varying && mul(varying, factor), constant: constant * factor };
  }
}
