// Refuses GPU loops that do not nest as a launch does: block loops outside, thread loops inside,
// and at most three of each.

import { refuse } from "../../ir/diagnostic.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { blocksOf, statementsOf } from "../../ir/traverse-stmt.ts";
import { stageName } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";
import { AXES, isThreadMode } from "../statements.ts";

function describe({ name, origin }: For): string {
  return origin.func ? `${name} of ${stageName(origin.func, origin.stage)}` : `${name}`;
}

function fail(code: string, loop: For, message: string): never {
  return refuse(code, loop.origin.span, message);
}

function checkBlockLoop(loop: For, outer: readonly For[]): void {
  const opening = `The block loop over ${describe(loop)}`;
  const thread = outer.find((other) => isThreadMode(other.mode));
  const blocks = outer.filter((other) => other.mode === "gpuBlock");
  const foreign = blocks.find(
    ({ origin }) => origin.func !== loop.origin.func || origin.stage !== loop.origin.stage,
  );
  if (foreign) {
    fail(
      "nested-kernels",
      loop,
      `${opening} is inside the kernel that starts at ${describe(foreign)}, and a kernel cannot launch another. Use gpu_threads() here, or compute this Func outside that kernel, as compute_root() does.`,
    );
  }
  if (thread) {
    fail(
      "blocks-inside-threads",
      loop,
      `${opening} is inside the thread loop over ${describe(thread)}. Use reorder() to put block loops outside thread loops.`,
    );
  }
  if (blocks.length === AXES.length) {
    fail(
      "too-many-block-loops",
      loop,
      `${opening} is the fourth, but a grid has three dimensions. Merge two with fuse().`,
    );
  }
}

function checkThreadLoop(loop: For, outer: readonly For[]): void {
  const opening = `The thread loop over ${describe(loop)}`;
  const threads = outer.filter((other) => isThreadMode(other.mode));
  const isBlockLoop = (stmt: Stmt): boolean => stmt.kind === "for" && stmt.mode === "gpuBlock";
  // A block loop further in is refused in its turn, with the advice to reorder.
  if (!outer.some(isBlockLoop) && !statementsOf(loop.body).some(isBlockLoop)) {
    fail(
      "threads-without-blocks",
      loop,
      `${opening} is not inside a block loop. Mark a loop outside it with gpu_blocks(), use gpu_tile(), or compute the Func at a consumer's block loop.`,
    );
  }
  if (threads.length === AXES.length) {
    fail(
      "too-many-thread-loops",
      loop,
      `${opening} is inside three others (${threads.map(describe).join(", ")}), but a work-group has three dimensions. Compute the Func at a loop outside its consumer's thread loops, or merge two loops with fuse().`,
    );
  }
}

function checkLoop(loop: For, outer: readonly For[]): void {
  if (loop.mode === "gpuBlock") {
    checkBlockLoop(loop, outer);
  } else if (isThreadMode(loop.mode)) {
    checkThreadLoop(loop, outer);
  }
}

function visit(block: Block, outer: readonly For[]): void {
  for (const stmt of block) {
    if (stmt.kind === "for") {
      checkLoop(stmt, outer);
    }
    for (const inner of blocksOf(stmt)) {
      visit(inner, stmt.kind === "for" ? [...outer, stmt] : outer);
    }
  }
}

export function checkGpuNesting(program: Program): Program {
  visit(program.body, []);
  return program;
}
