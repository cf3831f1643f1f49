// Writes the statements that evaluate an expression, from left to right, and gives its value.

import { nth, unreachable } from "../../ir/assert.ts";
import { bytesOf } from "../../ir/type.ts";
import { COMPARISONS, literal, spellBinary } from "../../javascript/scalars.ts";
import { subexpressions } from "../../opencl/traverse.ts";
import type {
  Assign,
  Atomic,
  Barrier,
  Call,
  Compare,
  Conditional,
  Expr,
  Logical,
  Printf,
  WorkItemQuery,
} from "../../opencl/tree.ts";
import { BOOL, lanesOf, sizeOf } from "../../opencl/types.ts";
import type { Stop } from "../runtime/groups.ts";
import { branchOn, rejoining } from "./control.ts";
import { observeAccess } from "./memory.ts";
import {
  binary,
  convert,
  eachLane,
  numberTypeOf,
  primitive,
  reinterpret,
  unary,
  withoutDetour,
} from "./operations.ts";
import { evaluateAggregate, locate, locateInMemory, moved, read, write } from "./places.ts";
import { CONTROL, type Scope } from "./scope.ts";
import { keepsDefined } from "./usage.ts";
import {
  anyOf,
  asPointer,
  DEFINED,
  definedSlot,
  pointerValue,
  type Slot,
  slotCount,
  spellGet,
  spellSet,
  startOf,
  type Value,
} from "./value.ts";

export function evaluateScalar(scope: Scope, expr: Expr): Slot {
  return nth(evaluate(scope, expr), 0);
}

function observeOperation({ script, unit }: Scope, expr: Expr): void {
  const meter = unit.observer?.meterOf?.(unit.kernel, expr);
  if (meter) {
    script.line(`${script.capture(meter)}.count++;`);
  }
}

export function evaluate(scope: Scope, expr: Expr): Value {
  observeOperation(scope, expr);
  switch (expr.kind) {
    case "constant":
      return [definedSlot(literal(expr.value))];
    case "variable":
    case "dereference":
    case "member":
    case "swizzle":
      return read(scope, locate(scope, expr));
    case "address":
      return pointerValue(locateInMemory(scope, expr.place, false));
    case "offset":
      return pointerValue(moved(scope, asPointer(evaluate(scope, expr.pointer)), expr));
    case "null":
      return pointerValue(startOf(scope.script.capture(scope.unit.machine.nowhere)));
    case "string":
      return pointerValue(startOf(scope.script.capture(expr.text)));
    case "pointerCast":
      return evaluate(scope, expr.operand);
    case "pointerDifference":
      return pointerDifference(scope, expr.a, expr.b);
    case "unary":
      return unary(scope, expr, evaluate(scope, expr.operand));
    case "binary":
      return binary(scope, expr, evaluate(scope, expr.a), evaluate(scope, expr.b));
    case "compare":
      return compare(scope, expr);
    case "logical":
      return conditional(scope, asConditional(expr));
    case "conditional":
      return conditional(scope, expr);
    case "convert": {
      const direct = withoutDetour(expr);
      return convert(scope, direct, evaluate(scope, direct.operand));
    }
    case "splat":
      return Array(expr.type.lanes).fill(evaluateScalar(scope, expr.operand));
    case "reinterpret":
      return reinterpret(
        scope,
        expr.type,
        numberTypeOf(expr.operand),
        evaluate(scope, expr.operand),
      );
    case "discard":
      evaluate(scope, expr.operand);
      return [];
    case "vector":
      return expr.parts.flatMap((part) => evaluate(scope, part));
    case "aggregate":
      return evaluateAggregate(scope, expr);
    case "assign":
      return assign(scope, expr);
    case "comma":
      evaluate(scope, expr.a);
      return evaluate(scope, expr.b);
    case "call":
      return call(scope, expr);
    case "primitive":
      return primitive(
        scope,
        expr,
        expr.args.map((arg) => evaluate(scope, arg)),
      );
    case "workItem":
      return eachLane(scope, [evaluate(scope, expr.dimension)], (d) => spellQuery(scope, expr, d));
    case "atomic":
      return atomic(scope, expr);
    case "barrier":
      return barrier(scope, expr);
    case "printf":
      return printf(scope, expr);
    default:
      return unreachable(expr);
  }
}

function pointerDifference(scope: Scope, a: Expr, b: Expr): Value {
  const size = a.type.kind === "pointer" ? sizeOf(a.type.target) : 1;
  const addresses = [a, b].map((side): Value => {
    const { region, offset, taint } = asPointer(evaluate(scope, side));
    const start = `${scope.machine}.idOfPointee(${region}) * ${2 ** 32}`;
    return [{ text: scope.temporary(`${start} + ${offset}`), taint }];
  });
  return eachLane(scope, addresses, (x, y) => `BigInt(Math.trunc((${x} - ${y}) / ${size}))`);
}

function compare(scope: Scope, { op, type, a, b }: Compare): Value {
  const operands = [a, b].map((side) => evaluate(scope, side));
  const symbol = COMPARISONS[op];
  if (a.type.kind === "pointer") {
    const [x, y] = [asPointer(nth(operands, 0)), asPointer(nth(operands, 1))];
    const test = `${x.region} === ${y.region} ? ${x.offset} ${symbol} ${y.offset} : ${op === "ne"}`;
    return [scope.derive(`(${test}) ? 1 : 0`, operands.flat())];
  }
  const [yes, no] = type.scalar === "i64" ? ["-1n", "0n"] : [type.lanes > 1 ? "-1" : "1", "0"];
  return eachLane(scope, operands, (x, y) => `${x} ${symbol} ${y} ? ${yes} : ${no}`);
}

function asConditional({ op, a, b, span }: Logical): Conditional {
  const decided: Expr = { kind: "constant", type: BOOL, value: Number(op === "or"), span };
  const [ifTrue, ifFalse] = op === "and" ? [b, decided] : [decided, b];
  return { kind: "conditional", type: BOOL, condition: a, ifTrue, ifFalse, span };
}

function conditional(scope: Scope, { condition, ifTrue, ifFalse, type }: Conditional): Value {
  const { script } = scope;
  const test = nth(scope.snapshot(evaluate(scope, condition)), 0);
  const results = scope.newSlots(slotCount(type));
  for (const { text, taint } of results) {
    script.line(`let ${text}, ${taint};`);
  }
  const writeArm = (head: string, arm: Expr): void =>
    script.block(head, () => {
      const value = evaluate(scope, arm);
      scope.setSlots(
        results,
        value.map((slot) => ({ ...slot, taint: anyOf([test.taint, slot.taint]) })),
      );
    });
  const writeArms = (): void => {
    writeArm(`if (${test.text})`, ifTrue);
    writeArm("else", ifFalse);
  };
  const governed = [ifTrue, ifFalse].flatMap((arm) => subexpressions(arm));
  if (governed.some(({ kind }) => ["assign", "call", "atomic", "barrier"].includes(kind))) {
    rejoining(scope, () => {
      branchOn(scope, test, governed, condition.span);
      writeArms();
    });
  } else {
    writeArms();
  }
  return results;
}

function assign(scope: Scope, { target, value, previous, yieldsPrevious }: Assign): Value {
  const location = locate(scope, target);
  const before = previous === undefined ? [] : scope.snapshot(read(scope, location));
  if (previous !== undefined) {
    scope.storage.set(previous, { kind: "slots", slots: before });
  }
  const after = evaluate(scope, value);
  // In `v = v.yx`, the second lane needs what the first held.
  const kept = location.kind === "slots" && after.length > 1 ? scope.snapshot(after) : after;
  write(scope, location, kept);
  return yieldsPrevious ? before : kept;
}

function callOnce(scope: Scope, { callee, span }: Call, args: Value): Value {
  const { unit } = scope;
  const waits = unit.barriers.inFunction(callee);
  const path = waits || unit.observer ? scope.spellPath(scope.site(span)) : "0";
  const list = [CONTROL, path, ...args.flatMap(({ text, taint }) => [text, taint])].join(", ");
  const first = scope.temporary(`${waits ? "yield* " : ""}${unit.nameOf(callee)}(${list})`);
  const isDefined = args.every(({ taint }) => taint === DEFINED) && keepsDefined(callee);
  const result = Array.from({ length: slotCount(callee.result) }, (_, index) => ({
    text: index === 0 ? first : scope.temporary(`${unit.results}[${2 * index}]`),
    taint: isDefined ? DEFINED : scope.temporary(`${unit.results}[${2 * index + 1}]`),
  }));
  if (callee.result.kind !== "struct") {
    return result;
  }
  // The callee's copy lasts only until its next call.
  const { text, taint } = nth(result, 0);
  const place = { ...startOf(text), taint, space: "private", type: callee.result, span } as const;
  return read(scope, { kind: "memory", ...place });
}

function call(scope: Scope, expr: Call): Value {
  const args = expr.args.map((arg) => evaluate(scope, arg));
  if (!expr.isPerLane) {
    return callOnce(scope, expr, args.flat());
  }
  return Array.from({ length: lanesOf(expr.type) }).flatMap((_, lane) =>
    callOnce(
      scope,
      expr,
      args.map((arg) => nth(arg, lane)),
    ),
  );
}

function spellQuery({ machine }: Scope, { name }: WorkItemQuery, dimension: string): string {
  const [localId, localSize, groupId, groupCount] = [
    "localId",
    "localSize",
    "groupId",
    "groupCount",
  ].map((method) => `${machine}.${method}(${dimension})`);
  return {
    get_local_id: `${localId}`,
    get_local_size: `${localSize}`,
    get_group_id: `${groupId}`,
    get_num_groups: `${groupCount}`,
    get_global_id: `${groupId} * ${localSize} + ${localId}`,
    get_global_size: `${groupCount} * ${localSize}`,
  }[name];
}

function atomic(scope: Scope, { op, pointer, args, type, span }: Atomic): Value {
  const { script } = scope;
  const { scalar } = type;
  const place = locateInMemory(scope, { kind: "dereference", type, pointer, span }, false);
  const { region } = place;
  const operands = args.map((arg) => evaluateScalar(scope, arg));
  const [first, last] = [nth(operands, 0).text, nth(operands, -1).text];
  const taint = anyOf([place.taint, ...operands.map((operand) => operand.taint), CONTROL]);
  const list = [place.offset, bytesOf(scalar), scope.site(span), taint, op === "xchg"];
  const at = scope.temporary(`${region}.atomic(${list.join(", ")})`);
  const old = scope.temporary(spellGet(`${region}.view`, scalar, at));
  const swapped = op === "cmpxchg" ? `${old} === ${first} ? ${last} : ${old}` : last;
  const isSwap = op === "xchg" || op === "cmpxchg";
  const updated = isSwap ? swapped : spellBinary(script, op, scalar, old, first);
  script.line(spellSet(`${region}.view`, scalar, at, updated));
  observeAccess(scope, "atomic", place);
  return [{ text: old, taint: scope.temporary(anyOf([`${region}.taint`, place.taint])) }];
}

function barrier(scope: Scope, { fencesLocal, fencesGlobal, span }: Barrier): Value {
  const stop: Stop = { site: scope.site(span), fencesLocal, fencesGlobal };
  scope.script.line(`${scope.machine}.path = ${scope.spellPath()};`);
  scope.script.line(`yield ${scope.script.capture(stop)};`);
  return [];
}

function printf(scope: Scope, { format, args, fault, span }: Printf): Value {
  const { script, unit } = scope;
  const lists = args.map((arg) => {
    const texts = evaluate(scope, arg).map(({ text }) => text);
    // A string stands where a pointer has its Region.
    return arg.type.kind === "number" ? `[${texts.join(", ")}]` : `[String(${texts[0]})]`;
  });
  if (fault !== undefined) {
    const list = [script.capture(fault), scope.site(span), script.capture(format), `[${lists}]`];
    script.line(`${scope.reporter}.fault(${list.join(", ")});`);
  } else if (unit.print !== undefined) {
    script.line(`${script.call(unit.print, script.capture(format), `[${lists.join(", ")}]`)};`);
  }
  return [definedSlot("0")];
}
