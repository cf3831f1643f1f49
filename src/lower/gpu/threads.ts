// Fuses the thread loops of all stages in a kernel into one work-group, and brings the kernel into
// grid form. Every work-item then follows the same path through the loops and conditions that are
// shared, so that a barrier may stand there. What only some should do is guarded at the leaves.

import { constantOf } from "../../ir/algebra/linear.ts";
import { nth } from "../../ir/assert.ts";
import { add, allOf, eq, int, lt, newVariable, not, ref } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import { joinOrigins } from "../../ir/origin.ts";
import type { Block, For, If, Origin, Stmt } from "../../ir/stmt.ts";
import { finder } from "../../ir/traverse.ts";
import { mapBlocks, replaceEach, someStmt } from "../../ir/traverse-stmt.ts";
import { replaceKnowing, simplifierFor } from "../knowing.ts";
import type { PassContext, Program } from "../program.ts";
import {
  AXES,
  countingLoop,
  hasGpuLoop,
  ifStmt,
  isBlockLoop,
  isThreadMode,
  letStmt,
} from "../statements.ts";
import { type Grid, gridLoops } from "./grid.ts";
import { type KernelShape, measureKernel } from "./shape.ts";

interface Position {
  /** What a work-item must satisfy to take part. */
  readonly guards: readonly Expr[];
  /** The dimensions that enclosing thread loops have taken. */
  readonly taken: readonly number[];
}

class ThreadFuser {
  readonly #kernel: For;
  readonly #shape: KernelShape;
  readonly #groups: Grid["groups"];
  readonly #items: Grid["items"];
  readonly #varying = new Set<Variable>();
  readonly #varies = finder(
    (expr) => expr.kind === "read" || (expr.kind === "var" && this.#varying.has(expr.variable)),
  );

  constructor(kernel: For, shape: KernelShape) {
    this.#kernel = kernel;
    this.#shape = shape;
    const loopsIn = (dimension: number): For[] =>
      [...shape.dimensions].flatMap(([loop, taken]) => (taken === dimension ? [loop] : []));
    this.#groups = AXES.map((axis, dimension) => ({
      id: newVariable(`group_${axis}`),
      count: loopsIn(dimension).find(isBlockLoop)?.extent ?? int(1),
    }));
    this.#items = AXES.map((axis, dimension) => {
      const own = loopsIn(dimension).findLast(
        (loop) => isThreadMode(loop.mode) && constantOf(loop.min) === 0,
      );
      const id = newVariable(own?.variable.name ?? `item_${axis}`);
      this.#varying.add(id);
      return { id, count: nth(shape.groupSize, dimension) };
    });
  }

  fuse(): Block {
    const body = this.#shared([this.#kernel], { guards: [], taken: [] });
    return gridLoops({
      origin: this.#kernel.origin,
      itemOrigin: this.#itemOrigin(),
      groups: this.#groups,
      items: this.#items,
      body,
    });
  }

  /** The work-group has the shape of all thread loops together, and belongs to the kernel's stage. */
  #itemOrigin(): Origin {
    const threads = [...this.#shape.dimensions.keys()].filter(({ mode }) => isThreadMode(mode));
    const origins = threads.map(({ origin }) => origin);
    const own = origins.findLast(({ func }) => func === this.#kernel.origin.func);
    return joinOrigins(own ?? this.#kernel.origin, ...origins);
  }

  #shared(block: Block, position: Position): Block {
    return replaceEach(block, (stmt) => this.#statement(stmt, position));
  }

  #statement(stmt: Stmt, position: Position): Stmt | Block {
    if (stmt.kind === "let") {
      return this.#let(stmt.origin, stmt.variable, stmt.value, stmt);
    }
    if (stmt.kind === "realize") {
      const copies = position.taken.map((dimension) => nth(this.#items, dimension));
      return { ...stmt, shared: copies.map(({ id, count }) => ({ index: ref(id), count })) };
    }
    if (stmt.kind === "comment") {
      return stmt;
    }
    if (!hasGpuLoop([stmt]) && stmt.kind !== "produce") {
      return this.#solo(stmt.origin, [stmt], position);
    }
    if (stmt.kind === "if") {
      return this.#if(stmt, position);
    }
    if (stmt.kind === "for") {
      return this.#loop(stmt, position);
    }
    return mapBlocks(stmt, (body) => this.#body(stmt.origin, body, position));
  }

  #body(origin: Origin, body: Block, position: Position): Block {
    return hasGpuLoop(body) ? this.#shared(body, position) : [this.#solo(origin, body, position)];
  }

  /** In a dimension that no loop has taken, only the first work-item does the work. */
  #solo(origin: Origin, body: Block, { guards, taken }: Position): If {
    const idle = this.#items.filter(
      ({ count }, dimension) => count > 1 && !taken.includes(dimension),
    );
    const condition = allOf([...guards, ...idle.map(({ id }) => eq(ref(id), 0))]);
    return { ...ifStmt(origin, condition, body), isSolo: true };
  }

  #let(origin: Origin, variable: Variable, value: Expr, original?: Stmt): Stmt {
    if (this.#varies(value)) {
      this.#varying.add(variable);
    }
    return original ?? { ...letStmt(origin, variable, value), isCoordinate: true };
  }

  #if(stmt: If, position: Position): Stmt | Block {
    const { origin, condition, ifTrue, ifFalse } = stmt;
    const branch = (body: Block, guards: readonly Expr[]): Block =>
      body.length === 0 ? body : this.#body(origin, body, { ...position, guards });
    if (!this.#varies(condition)) {
      return mapBlocks(stmt, (body) => branch(body, position.guards));
    }
    return [
      ...branch(ifTrue, [...position.guards, condition]),
      ...branch(ifFalse, [...position.guards, not(condition)]),
    ];
  }

  #loop(loop: For, position: Position): Block {
    const { origin, variable, min, extent, body } = loop;
    const dimension = this.#shape.dimensions.get(loop);
    if (dimension !== undefined && loop.mode === "gpuBlock") {
      const index = ref(nth(this.#groups, dimension).id);
      return [letStmt(origin, variable, add(min, index)), ...this.#body(origin, body, position)];
    }
    if (dimension !== undefined) {
      return this.#threadLoop(loop, dimension, {
        ...position,
        taken: [...position.taken, dimension],
      });
    }
    if (!this.#varies(min) && !this.#varies(extent)) {
      return [{ ...loop, body: this.#shared(body, position) }];
    }
    const counter = newVariable(`${variable.name}_step`);
    return [
      countingLoop(
        origin,
        loop.mode,
        counter,
        this.#sharedExtent(loop),
        this.#iteration(loop, ref(counter), position),
      ),
    ];
  }

  #threadLoop(loop: For, dimension: number, position: Position): Block {
    const { id, count } = nth(this.#items, dimension);
    const longest = this.#shape.longest.get(loop);
    if (longest && (constantOf(longest) ?? Infinity) <= count) {
      return this.#iteration(loop, ref(id), position);
    }
    const start = newVariable(`${loop.variable.name}_start`);
    const body = this.#iteration(loop, add(ref(start), ref(id)), position);
    const strided = {
      ...countingLoop(loop.origin, "serial", start, this.#sharedExtent(loop), body),
      step: count,
    };
    const cooperates = someStmt(
      body,
      (stmt) => stmt.kind === "realize" && stmt.shared !== undefined,
    );
    // Its iterations touch different elements, so they need no barrier between them.
    return cooperates
      ? [strided]
      : [{ ...ifStmt(loop.origin, allOf([]), [strided]), isSolo: true }];
  }

  /** One iteration of a loop, given its distance from the first, which may be past the last. */
  #iteration(
    { origin, variable, min, extent, body }: For,
    distance: Expr,
    position: Position,
  ): Block {
    const binding = this.#let(origin, variable, add(min, distance));
    const guards = [...position.guards, lt(distance, extent)];
    return [binding, ...this.#body(origin, body, { ...position, guards })];
  }

  /** An extent on which all work-items agree. */
  #sharedExtent(loop: For): Expr {
    const extent = this.#varies(loop.extent) ? this.#shape.longest.get(loop) : loop.extent;
    if (!extent) {
      const message = `The loop over ${loop.name} holds thread loops, but its extent differs between work-items and has no bound. Bound it with clamp() or bound_extent().`;
      refuse("divergent-loop", loop.origin.span, message);
    }
    return extent;
  }
}

export function fuseThreads(program: Program, context: PassContext): Program {
  const simplifier = simplifierFor(program.pipeline);
  const tiles = new Map(program.tiles);
  const body = replaceKnowing(simplifier, program.body, (stmt) => {
    if (!isBlockLoop(stmt)) {
      return undefined;
    }
    const shape = measureKernel(stmt, simplifier, context);
    tiles.set(stmt.origin, shape.tile);
    return new ThreadFuser(stmt, shape).fuse();
  });
  return { ...program, body, tiles };
}
