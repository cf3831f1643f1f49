// Gives the work between a kernel's barriers a second form for interior tiles, without the clamps,
// tails and guards that only tiles at an edge need. A whole work-group takes the same branch.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import type { Source } from "../../ir/expr.ts";
import type { Block, For, Let, Stmt } from "../../ir/stmt.ts";
import { replaceEach, rewriteBlock, someStmt, statementsOf } from "../../ir/traverse-stmt.ts";
import { type Grid, mapKernels } from "../gpu/grid.ts";
import { descend, learn } from "../knowing.ts";
import type { Program } from "../program.ts";

import { allocatedIn, isBlockLoop } from "../statements.ts";

import { Assumptions } from "./assumptions.ts";
import { branchOnInterior, type Forms } from "./branch.ts";
import {
  dropsGuardsInLoops,
  dropsManyClamps,
  mayGainFromInterior,
  movesManyBytesInVectors,
} from "./edge-costs.ts";
import { ItemView } from "./item-view.ts";
import { TypicalCall } from "./typical.ts";

function holdsBarrier(stmt: Stmt): boolean {
  return someStmt([stmt], ({ kind }) => kind === "barrier");
}

/** PoCL 5 crashes on a branch in a kernel with both repeated barriers and loops of unknown length. */
function isFragile(body: Block): boolean {
  const loops = statementsOf(body).filter((stmt) => stmt.kind === "for");
  const isOpenEnded = ({ mode, extent }: For): boolean =>
    mode === "serial" && extent.kind !== "const";
  return loops.some(holdsBarrier) && loops.some((loop) => isOpenEnded(loop) && !holdsBarrier(loop));
}

/** Written out, with a clamp or a guard on every lane, an edge would dwarf the rest of the kernel. */
function keptAsLoops(block: Block): Block {
  return rewriteBlock(block, (stmt) =>
    stmt.kind === "for" && (stmt.mode === "unrolled" || stmt.mode === "vectorized")
      ? { ...stmt, mode: "unrolled", isLeftToCompiler: true }
      : stmt,
  );
}

class KernelSplitter {
  readonly #grid: Grid;
  readonly #simplifier: Simplifier;
  readonly #typical: TypicalCall;
  readonly #arrays: ReadonlySet<Source>;
  /** Those that have been passed. */
  #lets: readonly Let[] = [];

  constructor(grid: Grid, simplifier: Simplifier, typical: TypicalCall) {
    this.#grid = grid;
    this.#simplifier = simplifier;
    this.#typical = typical;
    this.#arrays = allocatedIn(grid.body);
  }

  readonly block = (block: Block): Block => {
    const result: Stmt[] = [];
    let start = 0;
    for (const [index, stmt] of block.entries()) {
      if (holdsBarrier(stmt)) {
        result.push(...this.#split(block.slice(start, index), block.slice(index)));
        result.push(descend(this.#simplifier, stmt, this.block));
        start = index + 1;
      }
    }
    return [...result, ...this.#split(block.slice(start), [])];
  };

  /** `work` holds no barrier, and `later` follows it in the same block. */
  #split(work: Block, later: Block): Block {
    const earlierLets = this.#lets;
    const general = this.#withoutIdleGuards(work);
    this.#lets = [...earlierLets, ...general.filter((stmt) => stmt.kind === "let")];
    if (!mayGainFromInterior(general)) {
      return work;
    }
    const view = new ItemView(this.#grid.items);
    for (const earlier of earlierLets) {
      if (!view.isUniform(earlier.value)) {
        view.open(earlier);
      }
    }
    const assumptions = new Assumptions(view, this.#typical);
    const interior = general.map((stmt) =>
      stmt.kind === "let" && view.isUniform(stmt.value) ? stmt : assumptions.statement(stmt),
    );
    const movesVectors = movesManyBytesInVectors(interior, this.#arrays);
    const hasCostlyEdge =
      dropsManyClamps(general, interior, view) || dropsGuardsInLoops(general, interior);
    if (!movesVectors && !hasCostlyEdge) {
      return work;
    }
    // Tails that only shift are cheap, so there the general form serves unaligned rows as well.
    const unaligned = hasCostlyEdge ? "interior" : "general";
    const forms: Forms = {
      interior,
      general: hasCostlyEdge ? keptAsLoops(general) : general,
      unaligned: movesVectors ? unaligned : undefined,
    };
    return branchOnInterior(assumptions.conditions, forms, later) ?? work;
  }

  /** Also takes in the lets, on which the guards and the typical values depend. */
  #withoutIdleGuards(work: Block): Block {
    return replaceEach(work, (stmt) => {
      if (stmt.kind === "if" && this.#simplifier.proves(stmt.condition)) {
        return this.#withoutIdleGuards(stmt.ifTrue);
      }
      learn(this.#simplifier, stmt);
      return stmt;
    });
  }
}

export function separateInteriors(program: Program): Program {
  return mapKernels(program, isBlockLoop, (grid, simplifier) => {
    if (!mayGainFromInterior(grid.body) || isFragile(grid.body)) {
      return grid.body;
    }
    const typical = new TypicalCall(program, simplifier.facts);
    return new KernelSplitter(grid, simplifier, typical).block(grid.body);
  });
}
