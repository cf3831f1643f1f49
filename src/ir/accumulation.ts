// Recognises an update that folds new terms into an element's old value, such as `f(x) += g(r)`.

import { allEqual } from "./equal.ts";
import type { BinaryOp, Expr, Read } from "./expr.ts";
import type { Definition } from "./pipeline.ts";
import { finder } from "./traverse.ts";

const COMMUTATIVE_OPS = ["add", "mul", "min", "max", "and", "or", "xor"] as const;

/** Associative too, if the rounding of floats is set aside. */
export type CommutativeOp = (typeof COMMUTATIVE_OPS)[number];

export class Accumulation {
  readonly #definition: Definition;
  readonly #isOwn: (read: Read) => boolean;
  readonly readsSelf = finder((expr) => expr.kind === "read" && this.#isOwn(expr));

  /** `isOwn` says whether a read is of the Func that is being updated. */
  constructor(definition: Definition, isOwn: (read: Read) => boolean) {
    this.#definition = definition;
    this.#isOwn = isOwn;
  }

  /** Whether the Func's values play no part in which elements are updated. */
  get isSelfContained(): boolean {
    return ![...this.#definition.args, ...this.#definition.predicates].some(this.readsSelf);
  }

  /** Which element of the Tuple the expression is the old value of, if any. */
  elementOf(expr: Expr): number | undefined {
    const isOld =
      expr.kind === "read" && this.#isOwn(expr) && allEqual(expr.args, this.#definition.args);
    return isOld ? expr.element : undefined;
  }

  /** The operation, if the old value occurs once and under nothing else. Subtracting is adding. */
  operationOf(value: Expr, element: number): CommutativeOp | undefined {
    const outermost = value.kind === "binary" && value.op !== "sub" ? value.op : "add";
    const op = COMMUTATIVE_OPS.find((candidate) => candidate === outermost);
    return op && this.#isChain(value, op, element) ? op : undefined;
  }

  #isChain(expr: Expr, op: BinaryOp, element: number): boolean {
    if (expr.kind !== "binary") {
      return this.elementOf(expr) === element;
    }
    if (!this.readsSelf(expr.b)) {
      const fits = expr.op === op || (expr.op === "sub" && op === "add");
      return fits && this.#isChain(expr.a, op, element);
    }
    return expr.op === op && !this.readsSelf(expr.a) && this.#isChain(expr.b, op, element);
  }
}
