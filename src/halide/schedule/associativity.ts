// Recognises the updates that `rfactor` can split: those that combine the Func's old value with a
// new term by an associative operation.

import { Accumulation, type CommutativeOp } from "../../ir/accumulation.ts";
import { nth } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import { equal } from "../../ir/equal.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Definition } from "../../ir/pipeline.ts";
import { nodesOf } from "../../ir/traverse.ts";
import { bitsOf, isUnsigned, SCALAR_TYPES, type ScalarType } from "../../ir/type.ts";
import { saturate } from "../expr/casts.ts";
import { saturatingAdd } from "../expr/fixed-point.ts";
import { convert } from "../expr/promote.ts";
import type { FuncObject } from "../func/func.ts";
import { typeLimit } from "../type.ts";

/** How to combine one element of the Tuple. */
export interface Combiner {
  readonly identity: Expr;
  /** A search keeps the first of equal candidates, so its order matters. */
  readonly isCommutative: boolean;
  merge(current: readonly Expr[], partial: readonly Expr[]): Expr;
}

const IDENTITIES: Record<CommutativeOp, (type: ScalarType) => Expr> = {
  add: (type) => build.constant(type, 0),
  mul: (type) => build.constant(type, 1),
  min: (type) => typeLimit(type, "max"),
  max: (type) => typeLimit(type, "min"),
  and: (type) => build.constant(type, -1),
  or: (type) => build.constant(type, 0),
  xor: (type) => build.constant(type, 0),
};

/** A comparison of the best value so far, which is element `key`, with a candidate. */
interface Search {
  readonly key: number;
  readonly candidate: Expr;
  /** Whether a smaller candidate wins. */
  readonly direction: "min" | "max";
  readonly taken: Expr;
  rebuild(best: Expr, candidate: Expr, kept: Expr, taken: Expr): Expr;
}

function complexProduct(element: number, type: ScalarType): Combiner {
  const merge: Combiner["merge"] = (current, partial) => {
    const term = (a: number, b: number): Expr => build.mul(nth(current, a), nth(partial, b));
    return element === 0 ? build.sub(term(0, 0), term(1, 1)) : build.add(term(0, 1), term(1, 0));
  };
  return { identity: build.constant(type, element === 0 ? 1 : 0), isCommutative: true, merge };
}

function saturatingSpellings(a: Expr, b: Expr): Expr[] {
  const wider = SCALAR_TYPES.filter((type) => isUnsigned(type) && bitsOf(type) > bitsOf(a.type));
  const widened = wider.map((type) =>
    saturate(a.type, build.add(convert(type, a), convert(type, b))),
  );
  return [saturatingAdd(a, b), ...widened];
}

class Matcher extends Accumulation {
  constructor(
    func: FuncObject,
    private readonly definition: Definition,
  ) {
    super(definition, (read) => func.isReadBy(read));
  }

  #fold(element: number): Combiner | undefined {
    const value = nth(this.definition.values, element);
    // An element that is left alone adds nothing.
    const isKept = value.kind === "undef" || this.elementOf(value) === element;
    if (isKept) {
      return {
        identity: build.constant(value.type, 0),
        isCommutative: true,
        merge: (current) => nth(current, element),
      };
    }
    const op = this.operationOf(value, element);
    if (op === undefined) {
      return undefined;
    }
    const merge: Combiner["merge"] = (current, partial) =>
      build.binary(op, nth(current, element), nth(partial, element));
    return { identity: IDENTITIES[op](value.type), isCommutative: true, merge };
  }

  #search(element: number): Search | undefined {
    const value = nth(this.definition.values, element);
    if (value.kind !== "select" || value.condition.kind !== "compare") {
      return undefined;
    }
    const { op, a, b } = value.condition;
    const isBestFirst = this.elementOf(a) !== undefined;
    const keepsIfTrue = this.elementOf(value.ifTrue) === element;
    const [best, candidate] = isBestFirst ? [a, b] : [b, a];
    const [kept, taken] = keepsIfTrue
      ? [value.ifTrue, value.ifFalse]
      : [value.ifFalse, value.ifTrue];
    const key = this.elementOf(best);
    const isMixed =
      this.elementOf(kept) !== element || this.readsSelf(taken) || this.readsSelf(candidate);
    if (key === undefined || op === "eq" || op === "ne" || isMixed) {
      return undefined;
    }
    const trueIfSmaller = (op === "lt" || op === "le") !== isBestFirst;
    const rebuild: Search["rebuild"] = (newBest, newCandidate, newKept, newTaken) => {
      const condition = isBestFirst
        ? build.compare(op, newBest, newCandidate)
        : build.compare(op, newCandidate, newBest);
      return keepsIfTrue
        ? build.select(condition, newKept, newTaken)
        : build.select(condition, newTaken, newKept);
    };
    return {
      key,
      candidate,
      taken,
      direction: trueIfSmaller !== keepsIfTrue ? "min" : "max",
      rebuild,
    };
  }

  /** Whether the key element keeps the best of the very candidates that the search compares. */
  #tracks({ key, candidate, direction }: Search): boolean {
    const value = nth(this.definition.values, key);
    if (value.kind === "binary") {
      const term = this.elementOf(value.a) === key ? value.b : value.a;
      return this.operationOf(value, key) === direction && equal(term, candidate);
    }
    const own = this.#search(key);
    return (
      own?.key === key &&
      own.direction === direction &&
      equal(own.candidate, candidate) &&
      equal(own.taken, candidate)
    );
  }

  /** The other operand of a product with the old value of an element. */
  #factorBeside(product: Expr, element: number): Expr | undefined {
    if (product.kind !== "binary" || product.op !== "mul") {
      return undefined;
    }
    const [old, factor] = this.readsSelf(product.a)
      ? [product.a, product.b]
      : [product.b, product.a];
    return this.elementOf(old) === element && !this.readsSelf(factor) ? factor : undefined;
  }

  /** Whether the Tuple is a complex number that is multiplied by another. */
  #isComplexProduct(): boolean {
    const [re, im, extra] = this.definition.values;
    const isShaped =
      re?.kind === "binary" && re.op === "sub" && im?.kind === "binary" && im.op === "add";
    if (!isShaped || extra !== undefined) {
      return false;
    }
    const matches = (a: Expr | undefined, b: Expr | undefined): boolean =>
      a !== undefined && b !== undefined && equal(a, b);
    const beside = (element: number): Expr | undefined =>
      this.#factorBeside(im.a, element) ?? this.#factorBeside(im.b, element);
    return (
      matches(this.#factorBeside(re.a, 0), beside(1)) &&
      matches(this.#factorBeside(re.b, 1), beside(0))
    );
  }

  /** An unsigned sum that stops at the greatest value, in any of its usual spellings. */
  #saturatingSum(element: number): Combiner | undefined {
    const value = nth(this.definition.values, element);
    const nodes = isUnsigned(value.type) ? [...nodesOf([value])] : [];
    const old = nodes.find((node) => this.elementOf(node) === element);
    const terms = nodes.filter((node) => node.type === value.type && !this.readsSelf(node));
    const spells = (a: Expr, b: Expr): boolean =>
      saturatingSpellings(a, b).some((sum) => equal(sum, value));
    if (old === undefined || !terms.some((term) => spells(old, term) || spells(term, old))) {
      return undefined;
    }
    const merge: Combiner["merge"] = (current, partial) =>
      saturatingAdd(nth(current, element), nth(partial, element));
    return { identity: build.constant(value.type, 0), isCommutative: true, merge };
  }

  combiner(element: number): Combiner | undefined {
    if (this.#isComplexProduct()) {
      return complexProduct(element, nth(this.definition.values, element).type);
    }
    const search = this.#search(element);
    if (search === undefined || !this.#tracks(search)) {
      return this.#fold(element) ?? this.#saturatingSum(element);
    }
    const { key, direction, taken } = search;
    const worst = typeLimit(taken.type, direction === "min" ? "max" : "min");
    return {
      identity: key === element ? worst : build.constant(taken.type, 0),
      isCommutative: key === element,
      merge: (current, partial) =>
        search.rebuild(
          nth(current, key),
          nth(partial, key),
          nth(current, element),
          nth(partial, element),
        ),
    };
  }
}

/** One for each element of the Tuple, or undefined if the update is not known to be associative. */
export function findCombiners(func: FuncObject, definition: Definition): Combiner[] | undefined {
  const matcher = new Matcher(func, definition);
  const combiners = definition.values.map((_, element) => matcher.combiner(element));
  return matcher.isSelfContained && combiners.every((combiner) => combiner !== undefined)
    ? combiners
    : undefined;
}
