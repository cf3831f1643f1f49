// How coordinates become indices, for each kind of memory.

import { upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { add, int, le, max, mod, mul, newVariable, ref, sub } from "../../ir/build.ts";
import type { Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Block, Memory, Origin, Realize, Side, Stmt } from "../../ir/stmt.ts";
import { check } from "../bounds/arguments.ts";
import { product } from "../gpu/grid.ts";
import { roundUp } from "../schedule/regions.ts";
import { extentOf, letStmt, newBuffer } from "../statements.ts";

export interface Layout {
  /** One for each element of a Tuple. */
  readonly buffers: readonly Buffer[];
  readonly indices: (args: readonly Expr[], element: number, side: Side) => Expr[];
}

/** One dimension of some storage. */
export interface Axis {
  readonly name: string;
  readonly min: Expr;
  readonly extent: Expr;
  /** In flat memory: the room that it takes, if that is more than its extent. */
  readonly pitch?: Expr;
  readonly coordinate: (args: readonly Expr[]) => Expr;
}

/** Storage with the statements that bring it about. */
export interface Placed {
  readonly layout: Layout;
  readonly setup: Block;
}

/** The extent that the schedule promises for a dimension's storage, where it is worth having. */
function promisedExtent(
  { schedule }: Func,
  { box }: Realize,
  dimension: number,
  { facts }: Simplifier,
): Expr | undefined {
  const stated = schedule.storage.find((dim) => dim.dimension === dimension)?.extent;
  const computed = schedule.bounds.find((bound) => bound.dimension === dimension)?.extent;
  // A work-item's registers hold only its own part of what `bound_storage` speaks of.
  const needed =
    ["Register", "Stack"].includes(schedule.memory?.type ?? "Auto") &&
    upperBound(extentOf(nth(box, dimension)), facts);
  if (needed && stated?.kind === "const" && needed < stated.value) {
    return undefined;
  }
  if (stated || schedule.storeAt || computed?.kind !== "const") {
    return stated;
  }
  return Number.isFinite(upperBound(extentOf(nth(box, dimension)), facts)) ? undefined : computed;
}

/** The axes of a Func's storage, outermost first. */
export function storageAxes(func: Func, realize: Realize, simplifier: Simplifier): Axis[] {
  const { box, folds } = realize;
  return func.schedule.storage.toReversed().map(({ dimension, alignment }) => {
    const fold = folds[dimension];
    const interval = nth(box, dimension);
    const extent =
      fold ?? promisedExtent(func, realize, dimension, simplifier) ?? extentOf(interval);
    return {
      name: nth(func.variables, dimension).name,
      min: fold ? int(0) : interval.min,
      extent: simplifier.simplify(alignment ? roundUp(extent, alignment) : extent),
      coordinate: (args) => (fold ? mod(nth(args, dimension), fold) : nth(args, dimension)),
    };
  });
}

/** Checks that the box fits the extents that are promised for it. */
export function storageChecks(func: Func, realize: Realize, simplifier: Simplifier): Block {
  const { id, schedule, variables } = func;
  const { box, folds, origin } = realize;
  return schedule.storage.flatMap(({ dimension }) => {
    const extent = promisedExtent(func, realize, dimension, simplifier);
    const needed = extentOf(nth(box, dimension));
    const subject = `The storage of ${id.name} is bounded in ${nth(variables, dimension).name} to `;
    return extent && !folds[dimension]
      ? [
          check(
            "requirement",
            origin.span,
            le(needed, extent),
            subject,
            extent,
            ", but needs ",
            needed,
            ".",
          ),
        ]
      : [];
  });
}

/** Constant bounds on the extents, if each has one. */
export function constantExtents(
  axes: readonly Axis[],
  simplifier: Simplifier,
): number[] | undefined {
  const extents = axes.map(({ extent }) => Math.max(1, upperBound(extent, simplifier.facts)));
  return Number.isFinite(product(extents)) ? extents : undefined;
}

/** The lanes of the widest vector, and the shortest row on which padding to them is not a waste. */
const ROW_ALIGNMENT = 16;
const SHORTEST_ALIGNED_ROW = 64;

/** Pads long rows, so that a vector that is aligned in one is aligned in all. */
export function withAlignedRows(axes: readonly Axis[], simplifier: Simplifier): readonly Axis[] {
  const row = axes.at(-1);
  if (!row || axes.length < 2 || upperBound(row.extent, simplifier.facts) < SHORTEST_ALIGNED_ROW) {
    return axes;
  }
  return axes.with(-1, {
    ...row,
    pitch: simplifier.simplify(roundUp(row.extent, int(ROW_ALIGNMENT))),
  });
}

function buffersFor({ func }: Realize): Buffer[] {
  return func.types.map((type, element) =>
    newBuffer(func.types.length > 1 ? `${func.name}.${element}` : func.name, type),
  );
}

function allocations(
  origin: Origin,
  buffers: readonly Buffer[],
  memory: Memory,
  extents: readonly Expr[],
): Block {
  return buffers.map((buffer) => ({ kind: "allocate", origin, buffer, memory, extents }));
}

/** A C array. An axis of extent 1 needs no index. */
export function arrayStorage(
  realize: Realize,
  memory: Memory,
  axes: readonly Axis[],
  extents: readonly number[],
): Placed {
  const buffers = buffersFor(realize);
  const kept = axes.filter((_, index) => nth(extents, index) > 1);
  const indices = (args: readonly Expr[]): Expr[] =>
    kept.map(({ coordinate, min }) => sub(coordinate(args), min));
  const lengths = extents.filter((extent) => extent > 1).map(int);
  return {
    layout: { buffers, indices },
    setup: allocations(realize.origin, buffers, memory, lengths),
  };
}

export function dot(
  coordinates: readonly Expr[],
  strides: readonly Expr[],
  start: Expr = int(0),
): Expr {
  return coordinates.reduce(
    (sum, coordinate, axis) => add(sum, mul(coordinate, nth(strides, axis))),
    start,
  );
}

export interface FlatStorage {
  readonly layout: Layout;
  readonly allocations: Block;
  /** The lets that hold its strides and its offset, which follow the allocations. */
  readonly lets: Block;
  readonly variables: readonly Variable[];
}

/** Flat memory. If the mins are known where it is allocated, they fold into one offset. */
export function flatStorage(
  realize: Realize,
  memory: Memory,
  axes: readonly Axis[],
  foldsMins: boolean,
): FlatStorage {
  const { origin, func } = realize;
  const buffers = buffersFor(realize);
  const lets: Stmt[] = [];
  const variables: Variable[] = [];
  const bind = (role: string, value: Expr): Expr => {
    const variable = newVariable(`${func.name}_${role}`);
    lets.push(letStmt(origin, variable, value));
    variables.push(variable);
    return ref(variable);
  };
  const strides: Expr[] = [];
  let stride: Expr = int(1);
  for (const { name, extent, pitch } of axes.toReversed()) {
    const named = strides.length === 0 ? stride : bind(`stride_${name}`, stride);
    strides.unshift(named);
    stride = mul(named, pitch ?? extent);
  }
  const offset = foldsMins
    ? bind(
        "offset",
        sub(
          int(0),
          dot(
            axes.map(({ min }) => min),
            strides,
          ),
        ),
      )
    : int(0);
  const indices = (args: readonly Expr[]): Expr[] => {
    const coordinates = axes.map(({ coordinate, min }) =>
      foldsMins ? coordinate(args) : sub(coordinate(args), min),
    );
    return [dot(coordinates, strides, offset)];
  };
  const extents =
    axes.length > 0 ? axes.map(({ extent, pitch }) => max(pitch ?? extent, 0)) : [int(1)];
  return {
    layout: { buffers, indices },
    allocations: allocations(origin, buffers, memory, extents),
    lets,
    variables,
  };
}
