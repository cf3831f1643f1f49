// Measures a kernel: which dimension each GPU loop takes, and how large the work-group must be.

import { constantOf } from "../../ir/algebra/linear.ts";
import { upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import type { Expr } from "../../ir/expr.ts";
import type { Block, For } from "../../ir/stmt.ts";
import { blocksOf } from "../../ir/traverse-stmt.ts";
import { boundOutside } from "../bounds/invariant.ts";
import { touchedBoxes } from "../bounds/touched.ts";
import { descend, mapKnowing } from "../knowing.ts";
import type { PassContext } from "../program.ts";
import { AXES, extentOf, hasGpuLoop, isThreadMode } from "../statements.ts";
import { product } from "./grid.ts";

/** What desktop GPUs allow in one work-group, and in its last dimension. */
const GROUP_LIMIT = 1024;
const DEPTH_LIMIT = 64;

/** The size of a work-group whose loops have no constant extent. */
const DEFAULT_GROUP_SIZE = 256;

export interface KernelShape {
  /** The dimension of each GPU loop: the innermost of its kind takes x. */
  readonly dimensions: ReadonlyMap<For, number>;
  /** For each loop that holds a GPU loop or is one: the most iterations that it makes anywhere. */
  readonly longest: ReadonlyMap<For, Expr | undefined>;
  readonly groupSize: readonly number[];
  /** The extents that one work-group writes of the Func that owns the kernel, if constant. */
  readonly tile: readonly number[];
}

function depthInside(block: Block, counts: (loop: For) => boolean): number {
  let deepest = 0;
  for (const stmt of block) {
    const own = stmt.kind === "for" && counts(stmt) ? 1 : 0;
    for (const inner of blocksOf(stmt)) {
      deepest = Math.max(deepest, own + depthInside(inner, counts));
    }
  }
  return deepest;
}

function tileOf({ body, origin: { func } }: For, simplifier: Simplifier): number[] {
  const dims = func ? (touchedBoxes(body, [func], simplifier).get(func)?.dims ?? []) : [];
  const extents = dims.map(({ min, max }) =>
    min && max ? upperBound(extentOf({ min, max }), simplifier.facts) : Infinity,
  );
  return extents.every(Number.isFinite) ? extents : [];
}

/** Gives unbounded dimensions a share of a usual group, and halves the group until it fits. */
function fitGroup(wanted: readonly number[]): number[] {
  const size = wanted.map((extent) => (Number.isFinite(extent) ? extent : 1));
  const open = [...wanted.keys()].filter((dimension) => wanted[dimension] === Infinity);
  for (let turn = 0; open.length > 0 && 2 * product(size) <= DEFAULT_GROUP_SIZE; turn++) {
    const dimension = nth(open, turn % open.length);
    size[dimension] = 2 * nth(size, dimension);
  }
  size[2] = Math.min(nth(size, 2), DEPTH_LIMIT);
  while (product(size) > GROUP_LIMIT) {
    const largest = size.lastIndexOf(Math.max(...size));
    size[largest] = Math.ceil(nth(size, largest) / 2);
  }
  return size;
}

export function measureKernel(
  kernel: For,
  simplifier: Simplifier,
  { report }: PassContext,
): KernelShape {
  const dimensions = new Map<For, number>();
  const longest = new Map<For, Expr | undefined>();
  const wanted = AXES.map(() => 1);
  let tile: number[] = [];

  const measure = (loop: For): void => {
    const isThread = isThreadMode(loop.mode);
    if (loop.mode !== "gpuBlock") {
      longest.set(loop, boundOutside(loop.extent, kernel.variable, simplifier));
    }
    if (isThread || loop.mode === "gpuBlock") {
      dimensions.set(
        loop,
        depthInside(loop.body, ({ mode }) => (isThread ? isThreadMode(mode) : mode === "gpuBlock")),
      );
    }
    const dimension = dimensions.get(loop);
    if (isThread && dimension !== undefined) {
      const extent = longest.get(loop);
      wanted[dimension] = Math.max(
        nth(wanted, dimension),
        (extent && constantOf(extent)) ?? Infinity,
      );
    }
  };
  const visit = (block: Block): Block =>
    mapKnowing(simplifier, block, (stmt) => {
      if (!hasGpuLoop([stmt])) {
        return stmt;
      }
      if (stmt.kind === "for") {
        measure(stmt);
      }
      return descend(simplifier, stmt, (inner) => {
        if (stmt.kind === "for" && stmt.mode === "gpuBlock" && dimensions.get(stmt) === 0) {
          tile = tileOf(stmt, simplifier);
        }
        return visit(inner);
      });
    });
  visit([kernel]);

  const groupSize = fitGroup(wanted);
  if (
    wanted.some(
      (extent, dimension) => Number.isFinite(extent) && extent > nth(groupSize, dimension),
    )
  ) {
    const message = `The thread loops here need a work-group of ${wanted.join("x").replaceAll("Infinity", "n")}, which is more than GPUs allow. The kernel uses ${groupSize.join("x")}, and each work-item loops over several elements.`;
    report({
      severity: "warning",
      code: "work-group-too-large",
      span: kernel.origin.span,
      message,
    });
  }
  return { dimensions, longest, groupSize, tile };
}
