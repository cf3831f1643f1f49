// Writes indivisible updates of global and shared memory: one `red` where the hardware has the
// operation, and otherwise a compare-and-swap loop.

import { assert } from "../../ir/assert.ts";
import { constant, sub } from "../../ir/build.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Atomic, AtomicOp } from "../../ir/stmt.ts";
import { uses } from "../../ir/traverse.ts";
import { bitsOf, isFloat, toUnsigned } from "../../ir/type.ts";
import { flatIndex } from "./addresses.ts";
import type { BodyWriter } from "./body-writer.ts";
import type { Region } from "./memory.ts";
import { memorySuffix, type Operand } from "./types.ts";

/** The `x` of `old + x` or `x + old`. */
function addendOf(value: Expr, old: Variable): Expr | undefined {
  if (value.kind !== "binary" || value.op !== "add") {
    return undefined;
  }
  const isOld = (expr: Expr): boolean => expr.kind === "var" && expr.variable === old;
  const [first, second] = isOld(value.a) ? [value.a, value.b] : [value.b, value.a];
  return isOld(first) && !uses(second, old) ? second : undefined;
}

function reduce(
  writer: BodyWriter,
  space: string,
  address: Operand,
  op: AtomicOp,
  value: Expr,
): void {
  const { type } = value;
  if (op === "sub") {
    reduce(writer, space, address, "add", sub(constant(type, 0), value));
    return;
  }
  const isBitwise = op === "and" || op === "or" || op === "xor";
  const suffix = isBitwise
    ? `b${bitsOf(type)}`
    : memorySuffix(op === "add" ? toUnsigned(type) : type);
  writer.routine.emit(
    `red.${space}.${op}.${suffix}`,
    address,
    writer.values.operand(writer.scalar(value)),
  );
}

/** Compares bits, not values, or else a NaN would never be replaced. */
function compareAndSwap(
  writer: BodyWriter,
  space: string,
  address: Operand,
  old: Variable,
  value: Expr,
): void {
  const { routine, values } = writer;
  const bits = `b${bitsOf(old.type)}`;
  const [expected, seen] = [writer.declare(old), routine.temporary(old.type)];
  const retry = routine.newLabel("retry");
  routine.comment("Tries again if another thread changed the element in between.");
  routine.emit(`ld.volatile.${space}.${bits}`, seen, address);
  routine.place(retry);
  values.scoped(() => {
    routine.emit(`mov.${bits}`, expected, seen);
    const updated = values.register(writer.scalar(value));
    routine.emit(`atom.${space}.cas.${bits}`, seen, address, expected, updated);
    routine.emit(`@${values.temporary("bool", [`setp.ne.${bits}`, seen, expected])} bra`, retry);
  });
}

export function writeAtomic(writer: BodyWriter, stmt: Atomic, region: Region): void {
  const { buffer, indices, update, value } = stmt;
  assert(bitsOf(buffer.type) >= 32, "PTX has no narrow atomics");
  const index = flatIndex(indices.map(writer.scalar), region.extents);
  const address = writer.memory.address(region, buffer.type, index);
  if (typeof update === "string") {
    reduce(writer, region.space, address, update, value);
    return;
  }
  // The hardware's float sum flushes denormals, which strict_float does not allow.
  const addend =
    writer.values.mayContract || !isFloat(buffer.type) ? addendOf(value, update) : undefined;
  if (addend) {
    reduce(writer, region.space, address, "add", addend);
  } else {
    compareAndSwap(writer, region.space, address, update, value);
  }
}
