// The loop nest, in the manner of Halide's print_loop_nest, with each loop's extent and side, each
// kernel's true work-group size, and the memory that each Func got.

import { upperBound } from "../ir/algebra/prove.ts";
import { Simplifier } from "../ir/algebra/simplify.ts";
import type { Expr } from "../ir/expr.ts";
import { type Listing, listingText, Writer } from "../ir/listing.ts";
import type { Module } from "../ir/module.ts";
import type { LoopMode } from "../ir/schedule.ts";
import type { Block, For, Memory, Origin, Realize, Side, Stmt } from "../ir/stmt.ts";
import { mapOperands, memoize } from "../ir/traverse.ts";
import { statementsOf } from "../ir/traverse-stmt.ts";
import { formatShape } from "../lower/gpu/extract.ts";
import { descend, mapKnowing } from "../lower/knowing.ts";
import type { Lowered } from "../lower/lower.ts";
import { extentOf } from "../lower/statements.ts";
import { formatExpr, plainName } from "./loop-nest-text.ts";

export const LOOP_KEYWORDS: Readonly<Record<LoopMode, string>> = {
  serial: "for",
  parallel: "parallel",
  vectorized: "vectorized",
  unrolled: "unrolled",
  gpuBlock: "gpu_block",
  gpuThread: "gpu_thread",
  gpuLane: "gpu_lane",
};

export const PLACES: Readonly<Record<Memory, string>> = {
  stack: "the host's stack",
  private: "private memory",
  local: "local memory",
  host: "host memory",
  device: "device memory",
  mirrored: "host and device memory",
};

/** An extent that takes more characters than this is shown by its name, or by its bound. */
const LONGEST_EXTENT = 48;

function computes(block: Block): boolean {
  return statementsOf(block).some(({ kind }) => kind === "provide");
}

class NestPrinter {
  readonly writer = new Writer();
  readonly #module: Module;
  readonly #memories = new Map<Origin, Memory>();
  readonly #simplifier = new Simplifier();
  readonly #withoutLets = memoize<Expr>((expr, recur) => {
    const value = expr.kind === "var" ? this.#simplifier.facts.valueOf(expr.variable) : undefined;
    return value ? recur(value) : mapOperands(expr, recur);
  });

  constructor(module: Module) {
    this.#module = module;
    for (const stmt of statementsOf([
      ...module.host,
      ...module.kernels.flatMap(({ body }) => body),
    ])) {
      if (stmt.kind === "allocate") {
        this.#memories.set(stmt.origin, stmt.memory);
      }
    }
  }

  block(block: Block, side: Side): Block {
    return mapKnowing(this.#simplifier, block, (stmt) => {
      this.#statement(stmt, side);
      return stmt;
    });
  }

  #statement(stmt: Stmt, side: Side): void {
    if (stmt.kind === "for") {
      this.#loop(stmt, side);
    } else if (stmt.kind === "produce") {
      this.#section(stmt, side, `produce ${plainName(stmt.func.name)}:`);
    } else if (stmt.kind === "realize") {
      this.#realize(stmt);
    } else if (stmt.kind === "provide") {
      const update = stmt.origin.stage ? `  # update ${stmt.origin.stage - 1}` : "";
      this.writer.line(stmt.origin, `${plainName(stmt.func.name)}(...) = ...${update}`);
    } else if (stmt.kind === "if" && computes([stmt])) {
      const condition = formatExpr(stmt.condition, LONGEST_EXTENT) ?? "...";
      this.#section(stmt, side, `if ${condition}:`, ...(computes(stmt.ifFalse) ? ["else:"] : []));
    }
  }

  /** Prints each block of a statement under its heading, if it is given one. */
  #section(stmt: Stmt, side: Side, ...headings: string[]): void {
    descend(this.#simplifier, stmt, (body) => {
      const heading = headings.shift();
      if (heading !== undefined) {
        this.writer.line(stmt.origin, heading);
        this.writer.indented(() => this.block(body, side));
      }
      return body;
    });
  }

  #loop(loop: For, outerSide: Side): void {
    const kernel =
      outerSide === "host"
        ? this.#module.kernels.find(({ origin }) => origin === loop.origin)
        : undefined;
    const side = kernel ? "device" : outerSide;
    if (kernel) {
      this.writer.line(
        loop.origin,
        `# kernel ${kernel.name}, work-group ${formatShape(kernel.groupSize)}`,
      );
    }
    const name = plainName(loop.name ?? loop.variable.name);
    this.#section(
      loop,
      side,
      `${LOOP_KEYWORDS[loop.mode]} ${name} [${this.#extent(loop.extent)}]:  # ${side}`,
    );
  }

  #realize({ func, box, folds, origin }: Realize): void {
    const extents = box.map((interval, dimension) =>
      this.#extent(folds[dimension] ?? extentOf(interval)),
    );
    const memory = this.#memories.get(origin);
    const place = memory ? ` in ${PLACES[memory]}` : "";
    this.writer.line(origin, `store ${plainName(func.name)} [${extents.join(", ")}]${place}`);
  }

  #extent(extent: Expr): string {
    const { simplify, facts } = this.#simplifier;
    const simple = simplify(extent);
    const bound = upperBound(simple, facts);
    if (simple.kind !== "const" && Number.isFinite(bound)) {
      return `at most ${bound}`;
    }
    const expanded = formatExpr(simplify(this.#withoutLets(simple)), LONGEST_EXTENT);
    return expanded ?? formatExpr(simple, 2 * LONGEST_EXTENT) ?? "...";
  }
}

export function emitLoopNest({ module, nest }: Lowered): Listing {
  const printer = new NestPrinter(module);
  printer.block(nest, "host");
  return printer.writer.listing;
}

export function describeLoops(lowered: Lowered): string {
  return listingText(emitLoopNest(lowered));
}
