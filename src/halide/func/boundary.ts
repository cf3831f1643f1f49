// `BoundaryConditions`. Each makes an inlined Func whose reads are visibly within the bounds.

import * as build from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import { isFloat } from "../../ir/type.ts";
import { type Call, counted } from "../call.ts";
import { BufferObject } from "../data/buffer.ts";
import { ImageParamObject } from "../data/image-param.ts";
import { shapeOf } from "../data/shape.ts";
import { toTuple } from "../expr/expr-object.ts";
import { convert, toCoordinate, unify } from "../expr/promote.ts";
import { toRanges } from "../expr/region.ts";
import type { Functions } from "../object.ts";
import type { Value } from "../value.ts";
import { lambda } from "./define.ts";
import { type FuncObject, toFunc } from "./func.ts";
import { imageFunc } from "./wrappers.ts";

const { add, sub, mul, mod } = build;

/** A dimension of the source. One with no bounds is left alone. */
interface Axis {
  readonly at: Expr;
  readonly bounds: { readonly min: Expr; readonly extent: Expr } | undefined;
}

type Fold = (at: Expr, min: Expr, extent: Expr) => Expr;

function last(min: Expr, extent: Expr): Expr {
  return sub(add(min, extent), 1);
}

const repeatEdge: Fold = (at, min, extent) => build.clamp(at, min, last(min, extent));

/** Makes a fold from one that works on offsets from the min. */
function byOffset(fold: (offset: Expr, extent: Expr) => Expr): Fold {
  return (at, min, extent) =>
    build.call("promiseClamped", add(fold(sub(at, min), extent), min), min, last(min, extent));
}

const repeatImage = byOffset(mod);

const mirrorImage = byOffset((offset, extent) => {
  const period = mul(extent, 2);
  const phase = mod(offset, period);
  return build.min(phase, sub(sub(period, 1), phase));
});

const mirrorInterior = byOffset((offset, extent) => {
  const period = mul(sub(extent, 1), 2);
  const phase = mod(offset, period);
  return build.min(phase, sub(period, phase));
});

function sourceOf(call: Call): FuncObject {
  const [source] = call.args;
  const func =
    source instanceof BufferObject
      ? imageFunc(source.contents(call).buffer, call)
      : toFunc(source, call);
  func.requireDefined(call);
  // Halide wraps an input in one more Func, and random numbers depend on the count.
  call.session.counts.definitions += Number(source instanceof ImageParamObject);
  return func;
}

function axesOf(source: FuncObject, boundArgs: readonly Value[], call: Call): Axis[] {
  const ranges = boundArgs.length > 0 ? toRanges(boundArgs, call) : shapeOf(call.args[0], call);
  if (ranges === undefined) {
    const example = call.isPython ? "[(0, width), (0, height)]" : "{{0, width}, {0, height}}";
    return call.refuse(
      "bounds-needed",
      `${source.givenName} is a Func, which has no size of its own. Give ${call.name} the bounds too, as in ${example}.`,
    );
  }
  if (ranges.length > source.variables.length) {
    call.refuse(
      "wrong-arity",
      `${source.givenName} has ${counted(source.variables.length, "dimension")}, but ${call.name} is given bounds for ${ranges.length}.`,
    );
  }
  return source.variables.map((variable, index) => {
    const at = build.withSpan(build.ref(variable), call.span);
    const { min, extent } = ranges[index] ?? {};
    if (min === undefined && extent === undefined) {
      return { at, bounds: undefined };
    }
    if (min === undefined || extent === undefined) {
      return call.refuse(
        "bounds-needed",
        `Dimension ${index} needs both a min and an extent, or neither.`,
      );
    }
    const bound = (expr: Expr): Expr => toCoordinate(expr, `A bound of ${call.name}`, call);
    return { at, bounds: { min: bound(min), extent: bound(extent) } };
  });
}

function readFolded(source: FuncObject, axes: readonly Axis[], fold: Fold, call: Call): Expr[] {
  const coordinates = axes.map(({ at, bounds }) =>
    bounds === undefined ? at : fold(at, bounds.min, bounds.extent),
  );
  return source.read(coordinates, call);
}

function extend(axes: readonly Axis[], values: readonly Expr[], call: Call): FuncObject {
  return lambda(
    call.name,
    axes.map((axis) => axis.at),
    values,
    call,
  );
}

function folding(fold: Fold): (call: Call) => Value {
  return (call) => {
    const source = sourceOf(call);
    const axes = axesOf(source, call.args.slice(1), call);
    return extend(axes, readFolded(source, axes, fold, call), call);
  };
}

function constantExterior(call: Call): Value {
  call.expectCount(2, Infinity);
  const source = sourceOf(call);
  const axes = axesOf(source, call.args.slice(2), call);
  const exterior = toTuple(call.args[1], call);
  const interior = readFolded(source, axes, repeatEdge, call);
  if (exterior.length !== interior.length) {
    call.refuse(
      "tuple-size",
      `${source.givenName} needs ${counted(interior.length, "value")} for its exterior.`,
    );
  }
  // Halide makes it from a Func that repeats the edge.
  call.session.counts.definitions++;
  const isInside = build.allOf(
    axes.flatMap(({ at, bounds }) =>
      bounds === undefined
        ? []
        : [build.ge(at, bounds.min), build.lt(at, add(bounds.min, bounds.extent))],
    ),
  );
  const values = interior.map((inside, index) => {
    const given = call.pick(exterior, index, "The exterior");
    const fitted =
      given.kind === "const" && isFloat(inside.type) ? convert(inside.type, given) : given;
    const [, outside = fitted] = unify(
      [inside, fitted],
      `${source.givenName} and its exterior`,
      call,
    );
    return build.select(isInside, inside, outside);
  });
  return extend(axes, values, call);
}

export const BOUNDARY_CONDITIONS: Functions = {
  constant_exterior: constantExterior,
  repeat_edge: folding(repeatEdge),
  repeat_image: folding(repeatImage),
  mirror_image: folding(mirrorImage),
  mirror_interior: folding(mirrorInterior),
};
