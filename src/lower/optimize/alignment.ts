// Lets a kernel's fast path move each vector of global memory in one access, by also requiring that
// its rows are aligned. Device memory starts at a multiple of the widest vector.

import { exprOf, type Term } from "../../ir/algebra/linear.ts";
import { remainderOf } from "../../ir/algebra/residue.ts";
import { defined } from "../../ir/assert.ts";
import {
  add,
  allOf,
  and,
  eq,
  lane,
  load,
  newVariable,
  or,
  ref,
  sub,
  vector,
} from "../../ir/build.ts";
import { equal } from "../../ir/equal.ts";
import type { Buffer, Expr, Load, Source } from "../../ir/expr.ts";
import type { Block, If, Stmt } from "../../ir/stmt.ts";
import { inheritOrigin, nodesOf, rewriter } from "../../ir/traverse.ts";
import { exprsOf, mapBlocks, mapExprs, someStmt } from "../../ir/traverse-stmt.ts";
import { type Grid, mapKernels } from "../gpu/grid.ts";
import { descend, mapKnowing } from "../knowing.ts";
import type { Program } from "../program.ts";
import { accessesOf, allocatedIn, letStmt } from "../statements.ts";
import { ItemView } from "./item-view.ts";
import { TypicalCall } from "./typical.ts";

/** Where a vector starts, given that each of `multiples` is a multiple of its length. */
interface Position {
  /** In elements, past the last aligned address. */
  readonly skew: number;
  readonly multiples: readonly Expr[];
}

class FastPathAligner {
  readonly #view: ItemView;
  readonly #typical: TypicalCall;
  readonly #arrays: ReadonlySet<Source>;
  readonly #written: ReadonlySet<Source>;
  /** What must be a multiple of each length of vector. */
  readonly #multiples = new Map<number, Expr[]>();

  constructor(grid: Grid, view: ItemView, typical: TypicalCall) {
    this.#view = view;
    this.#typical = typical;
    this.#arrays = allocatedIn(grid.body);
    this.#written = accessesOf(grid.body).writes;
  }

  align(stmt: If): Block {
    const ifTrue = this.#block(stmt.ifTrue);
    const tests = [...this.#multiples].map(([lanes, values]) =>
      eq(
        and(
          values.reduce((a, b) => or(a, b)),
          lanes - 1,
        ),
        0,
      ),
    );
    if (tests.length === 0) {
      return [stmt];
    }
    const isAligned = newVariable("is_aligned", "bool");
    const why = "An aligned vector moves in one access.";
    return [
      { ...letStmt(stmt.origin, isAligned, allOf(tests)), why },
      { ...stmt, condition: and(stmt.condition, ref(isAligned)), ifTrue },
    ];
  }

  readonly #block = (block: Block): Block => block.map((stmt) => this.#statement(stmt));

  #statement(original: Stmt): Stmt {
    const loads = [...nodesOf(exprsOf(original))].filter((node) => node.kind === "load");
    const aligned = loads.filter(({ buffer, indices, lanes }) =>
      this.#claim(buffer, indices, lanes),
    );
    const stmt = mapExprs(
      original,
      rewriter((expr) => (expr.kind === "load" ? this.#load(expr, aligned) : expr)),
    );
    if (stmt.kind === "let") {
      this.#view.open(stmt);
    } else if (stmt.kind === "for") {
      this.#view.enter(stmt);
    } else if (stmt.kind === "store" && this.#claim(stmt.buffer, stmt.indices, stmt.value.lanes)) {
      return { ...stmt, isAligned: true };
    }
    return mapBlocks(stmt, this.#block);
  }

  /** Whether an access can be aligned. If so, the fast path from now on requires that it is. */
  #claim(buffer: Buffer, indices: readonly Expr[], lanes: number): boolean {
    const position = this.#positionOf(buffer, indices, lanes);
    if (position?.skew !== 0) {
      return false;
    }
    const known = this.#multiples.get(lanes) ?? [];
    const added = position.multiples.filter((value) => !known.some((other) => equal(other, value)));
    if (added.length > 0) {
      this.#multiples.set(lanes, [...known, ...added]);
    }
    return true;
  }

  /** A stencil's shifted vectors take their lanes from aligned ones that are loaded anyway. */
  #load(expr: Load, aligned: readonly Load[]): Expr {
    const { buffer, indices, lanes } = expr;
    const [index] = indices;
    if (!index || lanes === 1) {
      return expr;
    }
    const alike = aligned.filter((other) => other.buffer === buffer && other.lanes === lanes);
    const neighbours = alike.flatMap((other) => {
      const distance = this.#distance(index, defined(other.indices[0]));
      return Math.abs(distance) < lanes
        ? [{ distance, whole: load(buffer, other.indices, lanes, true) }]
        : [];
    });
    const same = neighbours.find(({ distance }) => distance === 0);
    if (same || neighbours.length === 0 || this.#written.has(buffer)) {
      return same ? inheritOrigin(same.whole, expr) : expr;
    }
    const elements = Array.from({ length: lanes }, (_, step) => {
      const source = neighbours.find(({ distance }) => step >= distance && step < distance + lanes);
      return source ? lane(source.whole, step - source.distance) : load(buffer, [add(index, step)]);
    });
    return inheritOrigin(vector(elements), expr);
  }

  /** Infinity unless it is constant. */
  #distance(from: Expr, to: Expr): number {
    const { expand, simplifier } = this.#view;
    const { terms, constant } = simplifier.facts.linearOf(expand(sub(to, from)));
    return terms.length === 0 ? constant : Infinity;
  }

  #positionOf(buffer: Buffer, indices: readonly Expr[], lanes: number): Position | undefined {
    const [index] = indices;
    const isWide = lanes > 1 && Number.isInteger(Math.log2(lanes)) && buffer.type !== "bool";
    if (!index || indices.length > 1 || !isWide || this.#arrays.has(buffer)) {
      return undefined;
    }
    const { expand, varies, simplifier } = this.#view;
    const { terms, constant } = simplifier.facts.linearOf(expand(index));
    const loose = terms.filter(({ coefficient }) => coefficient % lanes !== 0);
    const strides = loose.flatMap((term) => this.#strideIn(term) ?? []);
    const others = loose.filter((term) => !this.#strideIn(term));
    const moving = exprOf({ terms: others.filter(({ atom }) => varies(atom)), constant });
    const start = { terms: others.filter(({ atom }) => !varies(atom)), constant: 0 };
    const movingSkew = remainderOf(simplifier.facts.residueOf(moving), lanes);
    const startSkew = this.#typical.remainderOf(exprOf(start), lanes);
    const hasAlignedRows = strides.every(
      (stride) => this.#typical.remainderOf(stride, lanes) === 0,
    );
    if (movingSkew === undefined || startSkew === undefined || !hasAlignedRows) {
      return undefined;
    }
    const starts = start.terms.length > 0 ? [exprOf({ ...start, constant: -startSkew })] : [];
    return { skew: (movingSkew + startSkew) % lanes, multiples: [...starts, ...strides] };
  }

  #strideIn({ atom }: Term): Expr | undefined {
    const isProduct = atom.kind === "binary" && atom.op === "mul";
    return isProduct && !this.#view.varies(atom.b) ? atom.b : undefined;
  }
}

function isFastPath(stmt: Stmt): stmt is If & { readonly isFastPath: true } {
  return stmt.kind === "if" && stmt.isFastPath === true;
}

export function alignVectors(program: Program): Program {
  return mapKernels(program, (grid, simplifier) => {
    if (!someStmt(grid.body, isFastPath)) {
      return grid.body;
    }
    const typical = new TypicalCall(program, simplifier.facts);
    const view = new ItemView(grid);
    const visit = (block: Block): Block =>
      mapKnowing(simplifier, block, (stmt) => {
        if (stmt.kind === "let" && !view.isUniform(stmt.value)) {
          view.open(stmt);
        }
        return isFastPath(stmt)
          ? new FastPathAligner(grid, view, typical).align(stmt)
          : descend(simplifier, stmt, visit);
      });
    return visit(grid.body);
  });
}
