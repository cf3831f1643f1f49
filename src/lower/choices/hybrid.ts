// With `hybrid`, cuts each divisible stage between the GPU and the host, at a ratio that is chosen
// at run time. Any other kernel stays whole, with a note that says why.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { add, cast, div, max, mul, newVariable, ref } from "../../ir/build.ts";
import { ALL_ON_GPU, type Cut } from "../../ir/choices.ts";
import type { Expr, Source } from "../../ir/expr.ts";
import type { Block, For, Realize, Stmt } from "../../ir/stmt.ts";
import { blocksOf } from "../../ir/traverse-stmt.ts";
import { stageName } from "../algorithm/graph.ts";
import { closerFor } from "../bounds/closed.ts";
import { replaceKnowing, simplifierFor } from "../knowing.ts";
import type { PassContext, Program } from "../program.ts";
import { isBlockLoop } from "../statements.ts";
import { type Divisible, findCut, pathToKernel } from "./divisible.ts";
import { StageCutter } from "./halves.ts";
import { noteOn } from "./notes.ts";
import { RowMoves } from "./row-moves.ts";

function kernelsIn(block: Block): For[] {
  return block.flatMap((stmt) => (isBlockLoop(stmt) ? [stmt] : blocksOf(stmt).flatMap(kernelsIn)));
}

class Divider {
  readonly gpuRatio = newVariable("gpu_ratio");
  /** By the stage's name, since each of its specializations is cut. */
  readonly cuts = new Map<string, Cut>();
  readonly #program: Program;
  readonly #report: PassContext["report"];
  readonly #simplifier: Simplifier;
  readonly #realizes = new Map<Source, Realize>();

  constructor(program: Program, report: PassContext["report"]) {
    this.#program = program;
    this.#report = report;
    this.#simplifier = simplifierFor(program.pipeline);
  }

  divide(): Block {
    return replaceKnowing(this.#simplifier, this.#program.body, (stmt) => {
      if (stmt.kind === "realize") {
        this.#realizes.set(stmt.func, stmt);
      }
      return stmt.kind === "for" ? this.#loop(stmt) : undefined;
    });
  }

  /** Gives no answer for a loop that runs once, whose stages can each be cut. */
  #loop(loop: For): Stmt | Block | undefined {
    const path = pathToKernel(loop);
    if (!path && constantOf(loop.extent) === 1) {
      return undefined;
    }
    const found = path
      ? findCut(path, this.#program)
      : `the loop over ${loop.name} launches it in between other work`;
    return typeof found === "string" ? this.#leaveWhole(loop, found) : this.#cut(found);
  }

  #leaveWhole(loop: For, reason: string): Stmt {
    for (const kernel of kernelsIn([loop])) {
      const predicate = `runs on the GPU alone, because ${reason}`;
      this.#report(noteOn(kernel, this.#program.pipeline, "not-divisible", predicate));
    }
    return loop;
  }

  #cut(stage: Divisible): Stmt | Block {
    const { func, banding, kernel, loops } = stage;
    const { pipeline } = this.#program;
    const simplifier = this.#simplifier;
    const rows = closerFor(pipeline, simplifier.facts)(banding.extent);
    if (!rows) {
      return this.#leaveWhole(loops, "its size depends on data");
    }
    const cut = {
      stage: stageName(func.id, kernel.origin.stage),
      axis: nth(func.variables, banding.dimension).name,
      rows,
      gpuRows: this.#gpuShare(rows),
    };
    this.cuts.set(cut.stage, cut);
    const moves = new RowMoves(pipeline, simplifier, this.#realizes);
    const cutter = new StageCutter(stage, simplifier, moves);
    return simplifier.facts.scoped(() => cutter.cut(cut, this.#gpuShare(banding.extent)));
  }

  /** ceil(ratio / 8 * rows), in 64 bits so that the product cannot overflow. */
  #gpuShare(rows: Expr): Expr {
    const eighths = mul(cast("i64", rows), cast("i64", ref(this.gpuRatio)));
    return max(cast("i32", div(add(eighths, ALL_ON_GPU - 1), ALL_ON_GPU)), 0);
  }
}

export function cutStages(program: Program, { options, report }: PassContext): Program {
  if (!options.hybrid) {
    return program;
  }
  const divider = new Divider(program, report);
  const body = divider.divide();
  const cuts = [...divider.cuts.values()];
  const choices = { ...program.choices, gpuRatio: divider.gpuRatio, cuts };
  return cuts.length > 0 ? { ...program, body, choices } : program;
}
