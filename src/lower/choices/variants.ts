// With `localVariants`, gives each stencil kernel a second version that stages its input tiles in
// local memory, and lets a run-time setting pick one. Both have the same grid, so they suit the
// same sizes. Any other kernel stays single, with a note that says why.

import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { defined, nth } from "../../ir/assert.ts";
import { newVariable, ref } from "../../ir/build.ts";
import type { Variant } from "../../ir/choices.ts";
import type { Variable } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Block, For, Stmt } from "../../ir/stmt.ts";
import { exprsOf, someStmt, statementsOf } from "../../ir/traverse-stmt.ts";
import { bytesOf } from "../../ir/type.ts";
import { readsIn, stageName, withFuncs } from "../algorithm/graph.ts";
import { product } from "../gpu/grid.ts";
import { measureKernel } from "../gpu/shape.ts";
import { descend, learn, replaceKnowing, simplifierFor } from "../knowing.ts";
import { copyBlock } from "../loops/copy.ts";
import type { PassContext, Program } from "../program.ts";
import { hasGpuLoop, ifStmt, isBlockLoop } from "../statements.ts";
import { type Stencil, type Survey, surveyStencils } from "./stencils.ts";
import { loadTile, readingTiles, tileFor } from "./tile.ts";

/** What OpenCL promises a work-group on any device. */
const LOCAL_BYTES_LIMIT = 32 * 1024;

function fitting({ stencils, localBytes }: Survey): Stencil[] {
  let room = LOCAL_BYTES_LIMIT - localBytes;
  return stencils.filter(({ extents, type }) => {
    const bytes = product(extents) * bytesOf(type);
    const fits = bytes <= room;
    room -= fits ? bytes : 0;
    return fits;
  });
}

function whyNothingFits({ stencils, unbounded }: Survey): string {
  if (stencils.length > 0) {
    return `its tile of ${nth(stencils, 0).source.name} would not fit in local memory`;
  }
  return unbounded.length > 0
    ? `what a work-group reads of ${nth(unbounded, 0).name} has no constant size`
    : "it is no stencil: staging its inputs would save no read";
}

/** Bounds leave out what only a message or a check reads. */
function readsOutsideBounds(stmt: Stmt): boolean {
  return (stmt.kind === "check" || stmt.kind === "print") && readsIn(exprsOf(stmt)).length > 0;
}

/** Makes the local version of one kernel. */
class Stager {
  readonly funcs: Func[] = [];
  /** Why nothing was staged, if so. */
  obstacle = "its work-groups have one work-item";
  readonly #kernel: For;
  readonly #simplifier: Simplifier;
  readonly #groupSize: readonly number[];
  readonly #groupLoops: readonly Variable[];

  constructor(kernel: For, simplifier: Simplifier, context: PassContext) {
    this.#kernel = kernel;
    this.#simplifier = simplifier;
    this.#groupSize = measureKernel(kernel, simplifier, context).groupSize;
    this.#groupLoops = statementsOf([kernel])
      .filter(isBlockLoop)
      .map((loop) => loop.variable);
  }

  stage(): Block {
    const kernel = [this.#kernel];
    if (someStmt(kernel, readsOutsideBounds)) {
      this.obstacle = "it prints or checks what it reads";
      return kernel;
    }
    const isInnermost = (stmt: Stmt): boolean =>
      isBlockLoop(stmt) && !someStmt(stmt.body, isBlockLoop);
    return product(this.#groupSize) === 1
      ? kernel
      : replaceKnowing(this.#simplifier, kernel, (stmt) =>
          isInnermost(stmt) ? descend(this.#simplifier, stmt, this.#group) : undefined,
        );
  }

  /** The tiles follow the group's lets, inside any guard that the whole group passes or fails. */
  readonly #group = (body: Block): Block =>
    this.#simplifier.facts.scoped(() => {
      const lets = body.slice(
        0,
        Math.max(
          0,
          body.findIndex(({ kind }) => kind !== "let"),
        ),
      );
      for (const stmt of lets) {
        learn(this.#simplifier, stmt);
      }
      const work = body.slice(lets.length);
      const [only] = work;
      const isGuard = work.length === 1 && only?.kind === "if" && hasGpuLoop(work);
      return isGuard
        ? [...lets, descend(this.#simplifier, only, this.#group)]
        : [...lets, ...this.#withTiles(work)];
    });

  #withTiles(work: Block): Block {
    const { origin } = this.#kernel;
    const survey = surveyStencils(this.#kernel, this.#groupLoops, work, this.#simplifier);
    const tiles = fitting(survey).map((stencil) => tileFor(stencil, origin));
    if (tiles.length === 0) {
      this.obstacle = whyNothingFits(survey);
      return work;
    }
    this.funcs.push(...tiles.map(({ func }) => func));
    const loads = tiles.flatMap((tile) => loadTile(tile, { ...origin }, this.#groupSize));
    const isAnnounced = work.some(({ kind }) => kind === "comment");
    const heading: Stmt = { kind: "comment", origin, text: `Compute ${origin.func?.name}.` };
    return [...loads, ...(isAnnounced ? [] : [heading]), ...readingTiles(work, tiles)];
  }
}

function asVariant(kernel: Block, variant: Variant): Block {
  return kernel.map((loop) => ({ ...loop, origin: { ...loop.origin, variant } }));
}

export function addLocalVariants(program: Program, context: PassContext): Program {
  if (!context.options.localVariants) {
    return program;
  }
  const { pipeline } = program;
  const simplifier = simplifierFor(pipeline);
  const usesLocal = newVariable("uses_local_variant", "bool");
  const tileFuncs: Func[] = [];
  const body = replaceKnowing(simplifier, program.body, (stmt) => {
    if (!isBlockLoop(stmt)) {
      return undefined;
    }
    const { origin } = stmt;
    const stager = new Stager(stmt, simplifier, context);
    const staged = stager.stage();
    if (stager.funcs.length === 0) {
      const message = `${stageName(defined(origin.func), origin.stage)} has no local variant, because ${stager.obstacle}.`;
      context.report({ severity: "note", code: "no-local-variant", span: origin.span, message });
      return stmt;
    }
    tileFuncs.push(...stager.funcs);
    const local = asVariant(copyBlock(staged, new Map()), "local");
    return ifStmt(origin, ref(usesLocal), local, asVariant([stmt], "nolocal"));
  });
  if (tileFuncs.length === 0) {
    return program;
  }
  return {
    ...program,
    body,
    pipeline: withFuncs(pipeline, [...pipeline.funcs.values(), ...tileFuncs]),
    choices: { ...program.choices, usesLocal },
  };
}
