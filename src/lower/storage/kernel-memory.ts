// Chooses the memory for Funcs that are stored inside a kernel: a private or local array where the
// size is constant and small enough, and otherwise a slice of a scratch buffer in global memory.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { add, int, mul, ref } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import type { Realize, Stmt } from "../../ir/stmt.ts";
import { finder } from "../../ir/traverse.ts";
import { bytesOf } from "../../ir/type.ts";
import { bufferArguments } from "../algorithm/graph.ts";
import { boundOutside } from "../bounds/invariant.ts";
import { firstVariable, type Grid, product } from "../gpu/grid.ts";
import type { PassContext } from "../program.ts";
import {
  type Axis,
  arrayStorage,
  constantExtents,
  type FlatStorage,
  flatStorage,
  type Placed,
} from "./layout.ts";

/** What current desktop GPUs give a work-group, and what WebGPU promises an invocation. */
const LOCAL_BYTES_LIMIT = 48 * 1024;
const PRIVATE_BYTES_LIMIT = 8 * 1024;

export function elementBytes({ func }: Realize): number {
  return func.types.reduce((total, type) => total + bytesOf(type), 0);
}

function copyAxis(name: string, index: Expr, count: Expr): Axis {
  return { name, min: int(0), extent: count, coordinate: () => index };
}

/** One axis with a position for every combination of the ids. */
function sliceAxis(ids: readonly { id: Variable; count: Expr }[]): Axis {
  const index = ids.reduceRight<Expr>(
    (outer, { id, count }) => add(mul(outer, count), ref(id)),
    int(0),
  );
  return copyAxis(
    "slice",
    index,
    ids.reduce<Expr>((total, { count }) => mul(total, count), int(1)),
  );
}

export class KernelMemory {
  /** What the host does before the launch, and what opens the kernel. */
  readonly beforeLaunch: Stmt[] = [];
  readonly declarations: Stmt[] = [];
  /** The Realizes that went to global memory. */
  readonly spilled: Realize[] = [];
  readonly flat: FlatStorage[] = [];
  readonly #grid: Grid;
  readonly #simplifier: Simplifier;
  readonly #context: PassContext;
  readonly #dependsOnImage: (expr: Expr) => boolean;
  #localBytes = 0;

  constructor(pipeline: Pipeline, grid: Grid, simplifier: Simplifier, context: PassContext) {
    this.#grid = grid;
    this.#simplifier = simplifier;
    this.#context = context;
    const extents = new Set(
      bufferArguments(pipeline).flatMap(({ buffer }) => buffer.dims.map((dim) => dim.extent)),
    );
    this.#dependsOnImage = finder((expr) => {
      const value = expr.kind === "var" ? simplifier.facts.valueOf(expr.variable) : undefined;
      return value
        ? this.#dependsOnImage(value)
        : expr.kind === "var" && extents.has(expr.variable);
    });
  }

  place(func: Func, realize: Realize, ownAxes: readonly Axis[]): Placed {
    const isShared =
      realize.shared !== undefined && product(this.#grid.items.map(({ count }) => count)) > 1;
    const copies = (realize.shared ?? []).map(({ index, count }) =>
      copyAxis("copy", index, int(count)),
    );
    const axes = [...copies, ...ownAxes];
    const asked = func.schedule.memory?.type ?? "Auto";
    const extents = constantExtents(axes, this.#simplifier);
    const bytes = extents ? product(extents) * elementBytes(realize) : Infinity;
    const room = isShared ? LOCAL_BYTES_LIMIT - this.#localBytes : PRIVATE_BYTES_LIMIT;
    if (extents && bytes <= room && asked !== "Heap") {
      return isShared
        ? this.#localArray(realize, axes, extents, bytes)
        : arrayStorage(realize, "private", axes, extents);
    }

    const bounded = axes.map((axis) => ({ ...axis, extent: this.#largest(realize, axis) }));
    const growsWithImage = bounded.some(({ extent }) => this.#dependsOnImage(extent));
    const isFixed = bounded.every(({ extent }) => extent.kind === "const");
    if (isShared && !isFixed && (asked === "GPUShared" || (asked !== "Heap" && !growsWithImage))) {
      return this.#flat(flatStorage(realize, "local", bounded, false), this.declarations);
    }
    if (asked !== "Heap") {
      const reason =
        extents && isFixed ? `it needs ${bytes} B` : "its size is known only at run time";
      const message = `${func.id.name} is kept in a scratch buffer in global memory, not in ${isShared ? "local" : "private"} memory, because ${reason}. Computing it at an inner loop of constant extent would be faster.`;
      this.#context.report({
        severity: "warning",
        code: "scratch-memory",
        span: realize.origin.span,
        message,
      });
    }
    const items = isShared
      ? []
      : this.#grid.items.map(({ id, count }) => ({ id, count: int(count) }));
    this.spilled.push(realize);
    const slices = sliceAxis([...items, ...this.#grid.groups]);
    return this.#flat(
      flatStorage(realize, "device", [slices, ...bounded], false),
      this.beforeLaunch,
    );
  }

  #localArray(
    realize: Realize,
    axes: readonly Axis[],
    extents: readonly number[],
    bytes: number,
  ): Placed {
    const { layout, setup } = arrayStorage(realize, "local", axes, extents);
    this.#localBytes += bytes;
    this.declarations.push(...setup);
    return { layout, setup: [] };
  }

  #flat(storage: FlatStorage, allocateIn: Stmt[]): Placed {
    allocateIn.push(...storage.allocations);
    this.beforeLaunch.push(...storage.lets);
    this.flat.push(storage);
    return { layout: storage.layout, setup: [] };
  }

  #largest({ func, origin }: Realize, { name, extent }: Axis): Expr {
    const largest = boundOutside(extent, firstVariable(this.#grid), this.#simplifier);
    if (!largest) {
      const message = `The extent of ${func.name} in ${name} has no bound that is known before the kernel starts. Bound it with clamp() or bound_extent(), or compute ${func.name} outside the kernel.`;
      refuse("unbounded-allocation", origin.span, message);
    }
    return largest;
  }
}
