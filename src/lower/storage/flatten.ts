// Gives every Func its memory, and turns coordinates into indices. Afterwards there is no Realize,
// Produce, Provide, Move or Read. Flat memory is marked `host` until transfers are planned.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { defined, nth } from "../../ir/assert.ts";
import { load } from "../../ir/build.ts";
import type { Expr, Source, Variable } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Block, For, Produce, Realize, Side, Stmt } from "../../ir/stmt.ts";
import { inheritOrigin, readRewriter } from "../../ir/traverse.ts";
import { mapExprs, rewriteBlock, statementsOf } from "../../ir/traverse-stmt.ts";
import { funcOf } from "../algorithm/graph.ts";
import { enterGrid, gridLoops, product } from "../gpu/grid.ts";
import { descend, mapKnowing, simplifierFor } from "../knowing.ts";
import type { LayoutVariable, PassContext, Program } from "../program.ts";
import { hasGpuLoop, isBlockLoop, isVectorized, touchedBy } from "../statements.ts";
import { givenStorage } from "./given.ts";
import { Hoister } from "./hoist.ts";
import { markHoldings } from "./holdings.ts";
import { ImageChooser, textureOf, withImageIndices } from "./images.ts";
import { elementBytes, KernelMemory } from "./kernel-memory.ts";
import {
  type Axis,
  arrayStorage,
  constantExtents,
  type FlatStorage,
  flatStorage,
  type Layout,
  type Placed,
  storageAxes,
  storageChecks,
  withAlignedRows,
} from "./layout.ts";
import { lowerProvide } from "./stores.ts";

/** Threads other than the main one may have little stack. */
const STACK_BYTES_LIMIT = 16 * 1024;

function withGlobalFences(block: Block): Block {
  return rewriteBlock(block, (stmt) =>
    stmt.kind === "barrier" ? { ...stmt, fences: ["local", "global"] } : stmt,
  );
}

class Flattener {
  readonly variables: Map<Variable, LayoutVariable>;
  readonly chooser: ImageChooser;
  readonly #pipeline: Pipeline;
  readonly #context: PassContext;
  readonly #simplifier: Simplifier;
  readonly #layouts: Map<Source, Layout>;
  readonly #onDevice: ReadonlySet<Source>;
  /** What the vectorized loops of kernels touch. */
  readonly #inVectors: ReadonlySet<Source>;
  readonly #body: Block;
  readonly #hoister: Hoister;
  #kernel: KernelMemory | undefined;

  constructor(program: Program, context: PassContext) {
    const { pipeline, body } = program;
    this.chooser = new ImageChooser(program, context);
    const given = givenStorage(pipeline, body, this.chooser);
    const kernels = statementsOf(body).filter(isBlockLoop);
    const vectorLoops = statementsOf(kernels).filter(isVectorized);
    const start = body.findIndex((stmt) => stmt.kind === "realize" || stmt.kind === "produce");
    this.variables = given.variables;
    this.#pipeline = pipeline;
    this.#context = context;
    this.#simplifier = simplifierFor(pipeline);
    this.#hoister = new Hoister(this.#simplifier);
    this.#layouts = given.layouts;
    this.#onDevice = touchedBy(kernels);
    this.#inVectors = touchedBy(vectorLoops);
    this.#body = body.toSpliced(start, 0, ...given.setup);
  }

  flatten(): Block {
    return this.#block(this.#body);
  }

  get #side(): Side {
    return this.#kernel ? "device" : "host";
  }

  readonly #block = (block: Block): Block =>
    mapKnowing(this.#simplifier, block, (stmt) => this.#statement(stmt));

  #statement(original: Stmt): Stmt | Block {
    if (original.kind === "realize") {
      return this.#realize(original);
    }
    if (original.kind === "produce") {
      return this.#produce(original);
    }
    if (original.kind === "move") {
      const { source, element, ...transfer } = original;
      return {
        ...transfer,
        kind: "transfer",
        buffer: nth(this.#layoutOf(source).buffers, element),
      };
    }
    if (isBlockLoop(original)) {
      return this.#kernelLoops(original);
    }
    if (original.kind === "for" && !this.#kernel) {
      return this.#hoister.around(original, () => descend(this.#simplifier, original, this.#block));
    }
    const spills = this.#kernel?.spilled.length;
    const loaded = mapExprs(original, readRewriter(this.#load));
    const stmt = descend(this.#simplifier, loaded, this.#block);
    if (stmt.kind === "provide") {
      return lowerProvide(stmt, this.#layoutOf(stmt.func), this.#side);
    }
    // The lanes of a vector would share one slice of scratch memory.
    const mustSerialize =
      stmt.kind === "for" && stmt.mode === "vectorized" && this.#kernel?.spilled.length !== spills;
    return mustSerialize ? { ...stmt, mode: "serial" } : stmt;
  }

  #layoutOf(source: Source): Layout {
    return defined(this.#layouts.get(source), "a layout");
  }

  readonly #load = (expr: Expr): Expr => {
    if (expr.kind !== "read") {
      return expr;
    }
    const { buffers, indices } = this.#layoutOf(expr.source);
    return inheritOrigin(
      load(nth(buffers, expr.element), indices(expr.args, expr.element, this.#side)),
      expr,
    );
  };

  #produce({ origin, func, body }: Produce): Block {
    const isInlined =
      !funcOf(this.#pipeline, func).schedule.computeAt &&
      this.#layoutOf(func).buffers.every((buffer) => buffer.dims.length === 0);
    const heading: Block =
      isInlined || hasGpuLoop(body)
        ? []
        : [{ kind: "comment", origin, text: `Compute ${func.name}.` }];
    return [...heading, ...this.#block(body)];
  }

  #realize(realize: Realize): Block {
    const func = funcOf(this.#pipeline, realize.func);
    const axes = storageAxes(func, realize, this.#simplifier);
    const { layout, setup } =
      this.#kernel?.place(func, realize, axes) ?? this.#placeOnHost(realize, axes);
    if (this.#kernel || !this.#onDevice.has(realize.func)) {
      this.#considerImages(realize, layout);
    }
    this.#layouts.set(realize.func, layout);
    return [...storageChecks(func, realize, this.#simplifier), ...setup];
  }

  #placeOnHost(realize: Realize, ownAxes: readonly Axis[]): Placed {
    const { memory, hoistStorageAt } = funcOf(this.#pipeline, realize.func).schedule;
    const wantsHeap = memory?.type === "Heap";
    // The host's half of a cut stage stores the Funcs that the kernel stores, but launches nothing.
    const isOnDevice = this.#onDevice.has(realize.func) && !this.#hoister.isInParallelLoop;
    const extents =
      wantsHeap || isOnDevice ? undefined : constantExtents(ownAxes, this.#simplifier);
    if (extents && product(extents) * elementBytes(realize) <= STACK_BYTES_LIMIT) {
      return arrayStorage(realize, "stack", ownAxes, extents);
    }
    const hoisted = hoistStorageAt && this.#hoister.hoist(hoistStorageAt, ownAxes);
    const tight = hoisted?.axes ?? ownAxes;
    const axes = this.#inVectors.has(realize.func)
      ? withAlignedRows(tight, this.#simplifier)
      : tight;
    const flat = flatStorage(realize, "host", axes, true);
    this.#considerImages(realize, flat.layout);
    const storage = withImageIndices(flat, realize, axes, this.chooser.images);
    this.#describe(storage);
    const allocations = this.#hoister.isInLoop
      ? storage.allocations
      : markHoldings(storage.allocations, this.#pipeline, realize, axes, this.#simplifier.facts);
    hoisted?.allocations.push(...allocations);
    return {
      layout: storage.layout,
      setup: [...(hoisted ? [] : allocations), ...storage.lets],
    };
  }

  #considerImages({ func, box }: Realize, { buffers }: Layout): void {
    const asked = textureOf(this.#pipeline, func);
    for (const buffer of buffers) {
      this.chooser.consider(buffer, { source: func, rank: box.length, asked });
    }
  }

  #describe({ variables, layout }: FlatStorage): void {
    for (const variable of variables.toReversed()) {
      this.variables.set(variable, { buffer: nth(layout.buffers, 0) });
    }
  }

  #kernelLoops(outermost: For): Block {
    const grid = enterGrid(outermost, this.#simplifier);
    const memory = new KernelMemory(this.#pipeline, grid, this.#simplifier, this.#context);
    this.#kernel = memory;
    const work = this.#block(grid.body);
    this.#kernel = undefined;
    for (const storage of memory.flat) {
      this.#describe(storage);
    }
    const sharesGlobal = memory.spilled.some((realize) => realize.shared);
    const fenced = sharesGlobal ? withGlobalFences(work) : work;
    return [
      ...memory.beforeLaunch,
      ...gridLoops({ ...grid, body: [...memory.declarations, ...fenced] }),
    ];
  }
}

export function flattenStorage(program: Program, context: PassContext): Program {
  const flattener = new Flattener(program, context);
  const { variables: layoutVariables, chooser } = flattener;
  return { ...program, body: flattener.flatten(), layoutVariables, images: chooser.images };
}
