// Turns the vectorized loops of kernels into operations on OpenCL vectors. On the host they stay
// short loops, which the C compiler vectorizes.

import { constantOf } from "../../ir/algebra/linear.ts";
import { upperBound } from "../../ir/algebra/prove.ts";
import {
  add,
  allOf,
  int,
  lane,
  load,
  lt,
  mul,
  newVariable,
  ref,
  withLabel,
} from "../../ir/build.ts";
import { copyLet, copyStore } from "../../ir/copy-stmt.ts";
import type { Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Block, For, If, Let, Stmt, Store } from "../../ir/stmt.ts";
import { finder, inheritOrigin, rewriter } from "../../ir/traverse.ts";
import {
  exprsOf,
  mapBlocks,
  mapExprs,
  replaceEach,
  rewriteBlock,
  someStmt,
} from "../../ir/traverse-stmt.ts";
import { VECTOR_WIDTHS } from "../../ir/type.ts";
import { descend, mapKnowing, simplifierFor } from "../knowing.ts";
import type { PassContext, Program } from "../program.ts";
import {
  countingLoop,
  ifStmt,
  isBlockLoop,
  isVectorized,
  letStmt,
  writesOf,
} from "../statements.ts";
import { copyBlock } from "./copy.ts";
import { Lanes } from "./lanes.ts";
import { unrolled } from "./unroll.ts";

/** A longer loop becomes several vectors, up to this many elements. */
const WIDEST_LOOP = 256;

class Vectorizer {
  readonly #lanes: Lanes;
  /** Lets that vary between lanes, in terms of the lane counter. */
  readonly #values = new Map<Variable, Expr>();
  /** Private arrays inside the loop, which get a last dimension for the lanes. */
  readonly #widened = new Set<Buffer>();
  readonly #readsChanging: (expr: Expr) => boolean;

  constructor(lanes: Lanes, body: Block) {
    const writes = writesOf(body);
    this.#lanes = lanes;
    this.#readsChanging = finder((expr) => expr.kind === "load" && writes.has(expr.buffer));
  }

  readonly block = (block: Block): Block => replaceEach(block, (stmt) => this.#statement(stmt));

  /** Makes every dependence on the lane explicit. */
  readonly #exposeExpr = rewriter((expr) => {
    if (expr.kind === "load" && this.#widened.has(expr.buffer)) {
      return inheritOrigin(load(expr.buffer, [...expr.indices, ref(this.#lanes.counter)]), expr);
    }
    return expr.kind === "var" ? (this.#values.get(expr.variable) ?? expr) : expr;
  });

  #expose(original: Stmt): Stmt {
    const stmt = mapExprs(original, this.#exposeExpr);
    const isWidened =
      (stmt.kind === "store" || stmt.kind === "atomic") && this.#widened.has(stmt.buffer);
    return isWidened ? { ...stmt, indices: [...stmt.indices, ref(this.#lanes.counter)] } : stmt;
  }

  #statement(original: Stmt): Stmt | Block {
    const stmt = this.#expose(original);
    const varies = exprsOf(stmt).some(this.#lanes.varies);
    switch (stmt.kind) {
      case "let":
        return varies ? this.#let(stmt) : stmt;
      case "allocate":
        this.#widened.add(stmt.buffer);
        return { ...stmt, extents: [...stmt.extents, int(this.#lanes.count)] };
      case "store":
        return this.#store(stmt);
      case "if":
        return varies ? this.#if(stmt, original) : mapBlocks(stmt, this.block);
      case "for":
        return varies ? this.#for(stmt, original) : mapBlocks(stmt, this.block);
      case "comment":
        return stmt;
      default:
        return this.#laneByLane(original);
    }
  }

  #let(stmt: Let): Block {
    const lanes = this.#lanes;
    const { variable, value } = stmt;
    if (this.#readsChanging(value)) {
      return [
        { ...stmt, value: lanes.widen(value), variable: lanes.hold(variable), isCoordinate: false },
      ];
    }
    const stride = lanes.strideOf(value);
    if (stride === undefined) {
      this.#values.set(variable, withLabel(value, variable.name));
      return [];
    }
    const first = newVariable(variable.name, variable.type);
    this.#values.set(variable, add(ref(first), mul(ref(lanes.counter), stride)));
    return [copyLet(stmt, first, lanes.inLane(value, 0))];
  }

  #store(stmt: Store): Block {
    const lanes = this.#lanes;
    const indicesIn = (index: number): Expr[] =>
      stmt.indices.map((expr) => lanes.inLane(expr, index));
    const value = lanes.widen(stmt.value);
    if (lanes.isDense(stmt.indices)) {
      return [copyStore(stmt, indicesIn(0), value)];
    }
    const all = newVariable(`${stmt.buffer.name}_lanes`, value.type, value.lanes);
    const scatter = lanes.each((index) => copyStore(stmt, indicesIn(index), lane(ref(all), index)));
    return [letStmt(stmt.origin, all, value), ...scatter];
  }

  /** Whole vectors take the fast path. One that straddles the condition goes lane by lane. */
  #if(stmt: If, original: Stmt): Block {
    const lanes = this.#lanes;
    const { condition } = stmt;
    const isTail =
      condition.kind === "compare" &&
      condition.op === "lt" &&
      !lanes.varies(condition.b) &&
      (lanes.strideOf(condition.a) ?? 0) > 0;
    const inAll = isTail
      ? lanes.inLane(condition, lanes.count - 1)
      : allOf(lanes.each((index) => lanes.inLane(condition, index)));
    const slow = this.#laneByLane(original);
    return [ifStmt(stmt.origin, inAll, this.block(stmt.ifTrue), slow)];
  }

  #for(stmt: For, original: Stmt): Block {
    if (this.#lanes.varies(stmt.extent)) {
      return this.#laneByLane(original);
    }
    const step = newVariable(`${stmt.variable.name}_step`);
    this.#values.set(stmt.variable, add(stmt.min, ref(step)));
    return [{ ...stmt, variable: step, min: int(0), body: this.block(stmt.body) }];
  }

  #laneByLane(original: Stmt): Block {
    const lanes = this.#lanes;
    const scalar = rewriteBlock(copyBlock([original], new Map()), (stmt) => this.#expose(stmt));
    if (someStmt(scalar, (stmt) => exprsOf(stmt).some(lanes.readsHeld))) {
      return lanes.each((index) => copyBlock(scalar, lanes.valuesIn(index))).flat();
    }
    const counter = newVariable("lane");
    const body = copyBlock(scalar, new Map([[lanes.counter, ref(counter)]]));
    const loop = countingLoop(original.origin, "serial", counter, int(lanes.count), body);
    // Left as a loop, it would index a register tile by a variable, and so move it to memory.
    return [{ ...loop, isLeftToCompiler: true }];
  }
}

function vectorize(loop: For, count: number): Block {
  const { origin, variable, min, extent } = loop;
  const body =
    constantOf(extent) === undefined
      ? [ifStmt(origin, lt(ref(variable), add(min, extent)), loop.body)]
      : loop.body;
  const chunks: Stmt[] = [];
  for (let start = 0; start < count; ) {
    const width = VECTOR_WIDTHS.findLast((candidate) => candidate <= count - start);
    const lanes = width ? new Lanes(newVariable("lane"), width) : undefined;
    const value = lanes ? add(add(min, start), ref(lanes.counter)) : add(min, start);
    const chunk = copyBlock([letStmt(origin, variable, value), ...body], new Map());
    chunks.push(...(lanes ? new Vectorizer(lanes, chunk).block(chunk) : chunk));
    start += width ?? 1;
  }
  return chunks;
}

export function vectorizeLoops(program: Program, { report }: PassContext): Program {
  if (!someStmt(program.body, isVectorized)) {
    return program;
  }
  const simplifier = simplifierFor(program.pipeline);
  const visit = (block: Block, isInKernel: boolean): Block =>
    mapKnowing(simplifier, block, (original) => {
      const stmt = descend(simplifier, original, (inner) =>
        visit(inner, isInKernel || isBlockLoop(original)),
      );
      if (!isInKernel || !isVectorized(stmt)) {
        return stmt;
      }
      const count = upperBound(stmt.extent, simplifier.facts);
      if (count > WIDEST_LOOP) {
        const message = `The loop over ${stmt.name} of ${stmt.origin.func?.name} runs serially: to be vectorized, it needs a constant extent of at most ${WIDEST_LOOP}. Give vectorize() a factor.`;
        report({ severity: "warning", code: "vector-extent", span: stmt.origin.span, message });
        return { ...stmt, mode: "serial" };
      }
      // Vectors do not nest, so only the innermost loop becomes one.
      const isNested = original.kind === "for" && someStmt(original.body, isVectorized);
      return isNested ? unrolled(stmt, count) : vectorize(stmt, count);
    });
  return { ...program, body: visit(program.body, false) };
}
