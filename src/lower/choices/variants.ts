// With `localVariants`, gives each stencil kernel a second version that stages its input tiles in
// local memory, and lets a run-time setting pick one. Both have the same grid, so they suit the
// same sizes. Any other kernel stays single, with a note that says why.

import { constantOf } from "../../ir/algebra/linear.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { defined, nth } from "../../ir/assert.ts";
import { add, allOf, cast, constant, le, mul, newVariable, ref } from "../../ir/build.ts";
import type { Variant } from "../../ir/choices.ts";
import type { Expr, Source } from "../../ir/expr.ts";
import type { Func } from "../../ir/pipeline.ts";
import type { Block, Box, For, Stmt } from "../../ir/stmt.ts";
import { someStmt } from "../../ir/traverse-stmt.ts";
import { bytesOf } from "../../ir/type.ts";
import { withFuncs } from "../algorithm/graph.ts";
import { givenMemory } from "../bounds/footprints.ts";
import { product } from "../gpu/grid.ts";
import { measureKernel } from "../gpu/shape.ts";
import { descend, learn, replaceKnowing, simplifierFor } from "../knowing.ts";
import { copyBlock } from "../loops/copy.ts";
import type { PassContext, Program } from "../program.ts";
import { ifStmt, isBlockLoop } from "../statements.ts";
import { noteOn } from "./notes.ts";
import { readingTiles, type Stencil, StencilSurvey } from "./stencils.ts";
import { loadTile, tileFunc } from "./tile.ts";

/** What OpenCL promises a work-group on any device. */
const LOCAL_BYTES_LIMIT = 32 * 1024;

/** Counts an extent that is known only at run time as 1. */
function leastBytes({ extents, pattern }: Stencil): number {
  return product(extents.map((extent) => constantOf(extent) ?? 1)) * bytesOf(pattern.type);
}

function fitting({ stencils, localBytes }: StencilSurvey): Stencil[] {
  let room = LOCAL_BYTES_LIMIT - localBytes;
  return stencils.filter((stencil) => {
    const fits = leastBytes(stencil) <= room;
    room -= fits ? leastBytes(stencil) : 0;
    return fits;
  });
}

/** Whether the tiles fit at run time. It is in 64 bits, since a radius may be huge. */
function fitsAtRunTime(tiles: readonly Stencil[], localBytes: number): Expr {
  const bytes = tiles.map(({ extents, pattern }) =>
    extents.reduce<Expr>(
      (size, extent) => mul(size, cast("i64", extent)),
      constant("i64", BigInt(bytesOf(pattern.type))),
    ),
  );
  return le(
    bytes.reduce((total, own) => add(total, own)),
    LOCAL_BYTES_LIMIT - localBytes,
  );
}

/** Makes the local version of one kernel. */
class Stager {
  readonly funcs: Func[] = [];
  /** What must hold on the host for it to be launched. */
  readonly conditions: Expr[] = [];
  /** Why nothing was staged, if so. */
  obstacle = "its work-groups have one work-item";
  readonly #kernel: For;
  readonly #simplifier: Simplifier;
  readonly #groupSize: readonly number[];
  readonly #held: ReadonlyMap<Source, Box>;

  constructor(
    kernel: For,
    held: ReadonlyMap<Source, Box>,
    simplifier: Simplifier,
    context: PassContext,
  ) {
    // A simplifier's facts rank each variable once, so the copy is made before the second walk.
    this.#kernel = defined(copyBlock([kernel], new Map()).find(isBlockLoop));
    this.#held = held;
    this.#simplifier = simplifier;
    this.#groupSize = measureKernel(kernel, simplifier, context).groupSize;
  }

  stage(): Block {
    const isInnermost = (stmt: Stmt): boolean =>
      isBlockLoop(stmt) && !someStmt(stmt.body, isBlockLoop);
    return product(this.#groupSize) === 1
      ? [this.#kernel]
      : replaceKnowing(this.#simplifier, [this.#kernel], (stmt) =>
          isInnermost(stmt) ? descend(this.#simplifier, stmt, this.#group) : undefined,
        );
  }

  /** The tiles follow the lets that say where the group works. */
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
      return [...lets, ...this.#withTiles(body.slice(lets.length))];
    });

  #withTiles(work: Block): Block {
    const { origin } = this.#kernel;
    const survey = new StencilSurvey(this.#kernel, work, this.#simplifier);
    const tiles = fitting(survey);
    if (tiles.length === 0) {
      this.obstacle =
        survey.stencils.length > 0
          ? `its tile of ${nth(survey.stencils, 0).source.name} would not fit in local memory`
          : "it is no stencil: a work-group reads no tile of its own more than once";
      return work;
    }
    this.funcs.push(...tiles.map((tile) => tileFunc(tile, origin)));
    this.conditions.push(fitsAtRunTime(tiles, survey.localBytes));
    const loads = tiles.flatMap((tile) =>
      loadTile(tile, { ...origin }, this.#groupSize, defined(this.#held.get(tile.source))),
    );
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
  const held = new Map(givenMemory(pipeline).map(({ source, shape }) => [source, shape]));
  const tileFuncs: Func[] = [];
  const withVariants = (kernel: For): Stmt => {
    const { origin } = kernel;
    const stager = new Stager(kernel, held, simplifier, context);
    const staged = stager.stage();
    if (stager.funcs.length === 0) {
      const predicate = `has no local variant, because ${stager.obstacle}`;
      context.report(noteOn(kernel, pipeline, "no-local-variant", predicate));
      return kernel;
    }
    tileFuncs.push(...stager.funcs);
    const local = asVariant(staged, "local");
    const condition = allOf([ref(usesLocal), ...stager.conditions]);
    return ifStmt(origin, condition, local, asVariant([kernel], "nolocal"));
  };
  const body = replaceKnowing(simplifier, program.body, (stmt) => {
    if (stmt.kind === "realize") {
      held.set(stmt.func, stmt.box);
    }
    return isBlockLoop(stmt) ? withVariants(stmt) : undefined;
  });
  const choices = { ...program.choices, usesLocal };
  const funcs = [...pipeline.funcs.values(), ...tileFuncs];
  return tileFuncs.length > 0
    ? { ...program, body, choices, pipeline: withFuncs(pipeline, funcs) }
    : program;
}
