// Makes two halves of one stage. The GPU runs the first iterations of one loop, the host's threads
// run the rest meanwhile, and the GPU's rows are then copied to the host. Both sides run the tile
// that the cut passes through, each in its own memory, so the kernel needs no change.

import { upperBound } from "../../ir/algebra/prove.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { defined } from "../../ir/assert.ts";
import { add, gt, lt, min, newVariable, ref, sub } from "../../ir/build.ts";
import type { Cut } from "../../ir/choices.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Block, If, Move } from "../../ir/stmt.ts";
import { nodesOf } from "../../ir/traverse.ts";
import { allExprs, rewriteBlock } from "../../ir/traverse-stmt.ts";
import { onHostThreads } from "../gpu/sides.ts";
import { assuming } from "../knowing.ts";
import { copyBlock } from "../loops/copy.ts";
import { iterationsFor, iterationsWithin } from "../schedule/bands.ts";
import { ifStmt, intervalFrom, letStmt } from "../statements.ts";
import type { Divisible } from "./divisible.ts";
import type { RowMoves } from "./row-moves.ts";

function withRange({ loops, cutLoop }: Divisible, first: Expr, extent: Expr): Block {
  return rewriteBlock([loops], (stmt) =>
    stmt.kind === "for" && stmt.variable === cutLoop.variable
      ? { ...stmt, min: first, extent }
      : stmt,
  );
}

function deviceHalf(stage: Divisible, gpuRows: Expr, { facts, simplify }: Simplifier): Block {
  const { cutLoop, banding } = stage;
  const count = iterationsFor(banding, gpuRows);
  // Arrays may have been sized by the loop's bound, which the prover must not lose.
  const isBounded = Number.isFinite(upperBound(cutLoop.extent, facts));
  return withRange(stage, cutLoop.min, simplify(isBounded ? min(count, cutLoop.extent) : count));
}

/** Origins tell a kernel and its memory apart from others, so the host's copy has its own. */
function hostHalf(stage: Divisible, gpuRows: Expr, { simplify }: Simplifier): Block {
  const { cutLoop, banding, kernel } = stage;
  const skipped = iterationsWithin(banding, gpuRows);
  const [first, extent] = [add(cutLoop.min, skipped), sub(cutLoop.extent, skipped)];
  const half = rewriteBlock(withRange(stage, simplify(first), simplify(extent)), (stmt) => {
    const isKernel = stmt.kind === "for" && stmt.variable === kernel.variable;
    return { ...(isKernel ? onHostThreads(stmt) : stmt), origin: { ...stmt.origin } };
  });
  return copyBlock(half, new Map());
}

/** Whether the stage leaves some elements as they were, or builds on them. */
function needsOldValues({ loops, kernel }: Divisible): boolean {
  return (
    Boolean(kernel.origin.stage) ||
    [...nodesOf(allExprs([loops]))].some(({ kind }) => kind === "undef")
  );
}

export class StageCutter {
  readonly #stage: Divisible;
  readonly #simplifier: Simplifier;
  readonly #moves: RowMoves;
  readonly #name: string;
  readonly #gpuRows: Variable;

  constructor(stage: Divisible, simplifier: Simplifier, moves: RowMoves) {
    this.#stage = stage;
    this.#simplifier = simplifier;
    this.#moves = moves;
    this.#name = stage.func.id.name;
    this.#gpuRows = newVariable(`${this.#name}_gpu_rows`);
  }

  /** `share` is how many rows the GPU takes. */
  cut({ stage, axis }: Cut, share: Expr): Block {
    const simplifier = this.#simplifier;
    const { origin } = this.#stage.kernel;
    const gpuRows = ref(this.#gpuRows);
    const [deviceWorks, hostWorks] = [gt(gpuRows, 0), lt(gpuRows, this.#stage.banding.extent)];
    const half = (condition: Expr, ifTrue: Block, ifFalse: Block = []): If => ({
      ...ifStmt({ ...origin }, condition, ifTrue, ifFalse),
      isHalf: true,
    });
    const text = `${stage} is cut along ${axis}. The GPU takes the first gpu_ratio eighths, and the host computes the rest at the same time.`;

    simplifier.facts.define(this.#gpuRows, share);
    const onHost = assuming(simplifier, hostWorks, true, () => this.#onHost());
    const onDevice = assuming(simplifier, deviceWorks, true, () => this.#onDevice());
    // The host fetches its inputs before the launch, so as not to wait for the kernel.
    return [
      { kind: "comment", origin, text },
      letStmt(origin, this.#gpuRows, share),
      half(hostWorks, onHost.fetches),
      half(deviceWorks, onDevice),
      half(
        hostWorks,
        onHost.work,
        this.#own("written", "device", `The GPU took all of ${this.#name}.`),
      ),
    ];
  }

  /** One for each element of the stage's Tuple. */
  #own(action: Move["action"], side: Move["side"], why: string, rows?: Move["rows"]): Move[] {
    const { func, kernel } = this.#stage;
    const common = { kind: "move", origin: kernel.origin, source: func.id } as const;
    return func.id.types.map((_, element) => ({ ...common, action, element, side, rows, why }));
  }

  #inputs(half: Block, side: Move["side"]): Block {
    const { func, kernel } = this.#stage;
    return this.#moves.inputs(kernel.origin, half, side, func.id, this.#gpuRows);
  }

  #onDevice(): Block {
    const { func, banding } = this.#stage;
    const half = deviceHalf(this.#stage, ref(this.#gpuRows), this.#simplifier);
    const own = needsOldValues(this.#stage)
      ? this.#own(
          "copy",
          "device",
          `The device needs its rows of ${this.#name} so far.`,
          this.#moves.ownRows(half, func.id, banding.dimension),
        )
      : this.#own(
          "reserve",
          "device",
          `${this.#name} is about to be written on the device, so nothing is copied there.`,
        );
    return [...this.#inputs(half, "device"), ...own, ...half];
  }

  #onHost(): { fetches: Block; work: Block } {
    const { func, banding } = this.#stage;
    const half = hostHalf(this.#stage, ref(this.#gpuRows), this.#simplifier);
    const own = needsOldValues(this.#stage)
      ? this.#own(
          "copy",
          "host",
          `The host ends up with all of ${this.#name}, so it needs the values so far.`,
        )
      : [];
    const taken = intervalFrom(banding.min, ref(this.#gpuRows));
    const rows = defined(this.#moves.rowsOf(func.id, banding.dimension, taken));
    const join = this.#own(
      "join",
      "host",
      `The GPU's rows of ${this.#name} join the host's.`,
      rows,
    );
    return { fetches: [...this.#inputs(half, "host"), ...own], work: [...half, ...join] };
  }
}
