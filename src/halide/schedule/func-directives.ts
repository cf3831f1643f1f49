// The directives that concern a whole Func: where it is computed and stored, over what bounds, and
// in what layout.

import { nth } from "../../ir/assert.ts";
import { int } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Bound, StorageDim } from "../../ir/schedule.ts";
import { finder } from "../../ir/traverse.ts";
import type { Call } from "../call.ts";
import { toEstimate, toEstimates } from "../data/buffer-parameter.ts";
import { MEMORY_TYPE } from "../enums.ts";
import { toOptionalExpr } from "../expr/expr-object.ts";
import { toCoordinate } from "../expr/promote.ts";
import type { FuncObject } from "../func/func.ts";
import { requireInvariant } from "../func/rdom.ts";
import { sameFor } from "../object.ts";
import type { Value } from "../value.ts";
import { hint, toFactor } from "./loop-directives.ts";
import { LoopLevelObject, toLoopLevel, toLoopName } from "./loop-level.ts";

type Directive = (func: FuncObject, call: Call) => void;

function placing(
  what: "computeAt" | "storeAt" | "hoistStorageAt",
  place?: "root" | "inlined",
): Directive {
  return (func, call) => {
    if (place !== undefined) {
      call.expectCount(0);
    }
    const level = place === undefined ? toLoopLevel(call) : new LoopLevelObject(place);
    func.schedule[what] = { level, span: call.span };
  };
}

function dimensionOf(func: FuncObject, value: Value, call: Call): number {
  func.requireDefined(call);
  const name = toLoopName(value, call);
  const names = func.variables.map((variable) => variable.name);
  if (!names.includes(name)) {
    call.refuse(
      "unknown-dimension",
      `${call.name} needs one of the Vars that ${func.givenName} is defined over (${names.join(", ")}), and ${name} is not one.`,
    );
  }
  return names.indexOf(name);
}

function optionalBound(value: Value, call: Call): Expr | undefined {
  const expr = toOptionalExpr(value, call);
  const what = `A bound given to ${call.name}`;
  return expr && requireInvariant(toCoordinate(expr, what, call), what, call);
}

function bounding(least: number, most: number, read: (call: Call) => Partial<Bound>): Directive {
  return (func, call) => {
    call.expectCount(least, most);
    const bound = {
      ...read(call),
      dimension: dimensionOf(func, call.args[0], call),
      span: call.span,
    };
    call.spend(10 * func.schedule.bounds.length);
    func.schedule.bounds = [...func.schedule.bounds, bound];
  };
}

function storing(most: number, read: (size: Expr, call: Call) => Partial<StorageDim>): Directive {
  return (func, call) => {
    call.expectCount(2, most);
    const dimension = dimensionOf(func, call.args[0], call);
    const size = toFactor(call.args[1], call);
    if (finder(({ kind }) => kind === "effect")(size)) {
      call.refuse("bad-argument", `The size in ${call.name} cannot use print or require.`);
    }
    const change = read(size, call);
    func.schedule.storage = func.schedule.storage.map((dim) =>
      dim.dimension === dimension ? { ...dim, ...change } : dim,
    );
  };
}

function reorderStorage(func: FuncObject, call: Call): void {
  const order = call.flatArgs().map((arg) => dimensionOf(func, arg, call));
  if (new Set(order).size !== order.length) {
    call.refuse("duplicate-loop", "reorder_storage is given the same Var twice.");
  }
  const { storage } = func.schedule;
  const moving = order.flatMap((dimension) => storage.filter((dim) => dim.dimension === dimension));
  let next = 0;
  func.schedule.storage = storage.map((dim) => (moving.includes(dim) ? nth(moving, next++) : dim));
}

function storeIn(func: FuncObject, call: Call): void {
  const type = MEMORY_TYPE.read(call.args[0], call);
  if (type === "LockedCache" || type === "VTCM" || type === "AMXTile") {
    hint(`the target has no ${type} memory`)(func, call);
    return;
  }
  func.schedule.memory = { type, span: call.span };
}

function tracing(flag: "traceStores" | "traceLoads" | "traceRealizations"): Directive {
  return (func) => {
    func.schedule[flag] = true;
  };
}

export const FUNC_DIRECTIVES: Readonly<Record<string, Directive>> = {
  compute_at: placing("computeAt"),
  compute_root: placing("computeAt", "root"),
  compute_inline: placing("computeAt", "inlined"),
  store_at: placing("storeAt"),
  store_root: placing("storeAt", "root"),
  hoist_storage: placing("hoistStorageAt"),
  hoist_storage_root: placing("hoistStorageAt", "root"),
  store_in: storeIn,
  bound: bounding(3, 3, (call) => ({
    min: optionalBound(call.args[1], call),
    extent: optionalBound(call.args[2], call),
  })),
  bound_extent: bounding(2, 2, (call) => ({ extent: toFactor(call.args[1], call) })),
  align_bounds: bounding(2, 3, (call) => ({
    modulus: toFactor(call.args[1], call),
    remainder: optionalBound(call.args[2], call) ?? int(0),
  })),
  align_extent: bounding(2, 2, (call) => ({ modulus: toFactor(call.args[1], call) })),
  reorder_storage: reorderStorage,
  align_storage: storing(2, (alignment) => ({ alignment })),
  bound_storage: storing(2, (extent) => ({ extent })),
  fold_storage: storing(3, (factor, call) => ({ fold: { factor, span: call.span } })),
  set_estimate: (func, call) => {
    func.estimates.set(dimensionOf(func, call.args[0], call), toEstimate(call.args.slice(1), call));
  },
  set_estimates: (func, call) => {
    for (const [dimension, estimate] of toEstimates(call).entries()) {
      func.estimates.set(dimension, estimate);
    }
  },
  trace_stores: tracing("traceStores"),
  trace_loads: tracing("traceLoads"),
  trace_realizations: tracing("traceRealizations"),
  add_trace_tag: hint("traces carry no tags"),
  memoize: hint("nothing is kept from one run to the next"),
  no_profiling: hint("there is no profiler"),
  debug_to_file: hint("the pipeline writes no files"),
  ...sameFor(
    ["async", "async_", "ring_buffer"],
    hint("a producer always runs before its consumer"),
  ),
  ...sameFor(
    ["copy_to_device", "copy_to_host"],
    hint("data is copied wherever the other side needs it"),
  ),
};
