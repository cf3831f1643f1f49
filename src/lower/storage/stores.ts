// Turns a Provide, whose reads are loads already, into the stores that it stands for.

import { fold } from "../../ir/algebra/fold.ts";
import { nth } from "../../ir/assert.ts";
import { allOf, bool, constant, load, newVariable, ref, select } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import { equal } from "../../ir/equal.ts";
import type { BinaryOp, Buffer, Expr } from "../../ir/expr.ts";
import type { Atomic, AtomicOp, Block, Provide, Side, Store } from "../../ir/stmt.ts";
import { finder, mapOperands, memoize, operandsOf, rewriter } from "../../ir/traverse.ts";
import { bitsOf, typeName } from "../../ir/type.ts";
import { guarded, Settler } from "../statements.ts";
import type { Layout } from "./layout.ts";

const ATOMIC_OPS: readonly AtomicOp[] = ["add", "sub", "min", "max", "and", "or", "xor"];

interface PartialValue {
  /** When the value is defined. */
  readonly condition: Expr;
  readonly value: Expr;
}

/** An `undef` spreads to all that uses it, but a select confines it to one arm. */
function separateUndef(root: Expr): PartialValue {
  const hasUndef = finder((expr) => expr.kind === "undef");
  if (!hasUndef(root)) {
    return { condition: bool(true), value: root };
  }
  return memoize<PartialValue>((expr, recur) => {
    if (!hasUndef(expr) || expr.kind === "undef") {
      return expr.kind === "undef"
        ? { condition: bool(false), value: constant(expr.type, 0) }
        : { condition: bool(true), value: expr };
    }
    const value = mapOperands(expr, (operand) => recur(operand).value);
    if (expr.kind !== "select") {
      return {
        condition: allOf(operandsOf(expr).map((operand) => recur(operand).condition)),
        value,
      };
    }
    const [test, a, b] = [recur(expr.condition), recur(expr.ifTrue), recur(expr.ifFalse)];
    const condition = allOf([test.condition, fold(select(test.value, a.condition, b.condition))]);
    const onlyArm =
      expr.ifTrue.kind === "undef" ? b : expr.ifFalse.kind === "undef" ? a : undefined;
    return { condition, value: onlyArm?.value ?? value };
  })(root);
}

function atomicOpOf(op: BinaryOp): AtomicOp | undefined {
  return ATOMIC_OPS.find((candidate) => candidate === op);
}

function makeAtomic({ origin, buffer, indices, value }: Store, side: Side): Atomic {
  if (side === "device" && bitsOf(buffer.type) < 32) {
    const message = `Kernels have no atomic operations on ${typeName(buffer.type)}. Give ${buffer.name} a 32-bit type.`;
    refuse("narrow-atomic", origin.span, message);
  }
  const element = load(buffer, indices);
  const holdsElement = finder((expr) => equal(expr, element));
  const common = { kind: "atomic", origin, buffer, indices } as const;
  const op =
    value.kind === "binary" && (value.type === "i32" || value.type === "u32")
      ? atomicOpOf(value.op)
      : undefined;
  if (op && value.kind === "binary" && equal(value.a, element) && !holdsElement(value.b)) {
    return { ...common, update: op, value: value.b };
  }
  if (
    op &&
    op !== "sub" &&
    value.kind === "binary" &&
    equal(value.b, element) &&
    !holdsElement(value.a)
  ) {
    return { ...common, update: op, value: value.a };
  }
  const previous = newVariable("previous", buffer.type);
  return {
    ...common,
    update: previous,
    value: rewriter((expr) => (equal(expr, element) ? ref(previous) : expr))(value),
  };
}

export function lowerProvide(
  { origin, args, values, atomic }: Provide,
  layout: Layout,
  side: Side,
): Block {
  // All of a Tuple's elements are computed before any is overwritten.
  const isTuple = values.length > 1 && !atomic;
  const { lets, settle } = new Settler(
    origin,
    (expr) => isTuple && expr.kind === "load" && layout.buffers.includes(expr.buffer),
  );
  const coordinates = args.map(separateUndef);
  const site = coordinates.map(({ value }) => settle("coordinate", value));

  const stores = layout.buffers.flatMap((buffer: Buffer, element) => {
    const partial = separateUndef(nth(values, element));
    const condition = settle(
      "is_defined",
      allOf([...coordinates, partial].map((part) => part.condition)),
    );
    const value = settle(`next_${buffer.name}`, partial.value);
    const store: Store = {
      kind: "store",
      origin,
      buffer,
      indices: layout.indices(site, element, side),
      value,
    };
    return guarded(origin, rewriter(fold)(condition), [atomic ? makeAtomic(store, side) : store]);
  });
  return [...lets, ...stores];
}
