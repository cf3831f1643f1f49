// Decides which memory is an OpenCL image. A kernel indexes an image by one coordinate for each
// dimension, and moves one pixel at a time. The host's side of it is flat, as ever.

import { nth } from "../../ir/assert.ts";
import { add, lane, load, newVariable, ref, sub, vector } from "../../ir/build.ts";
import type { Buffer, Expr, FuncId, Source } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Span } from "../../ir/source.ts";
import type { Block, Realize, Stmt, Store } from "../../ir/stmt.ts";
import { inheritOrigin, readRewriter } from "../../ir/traverse.ts";
import { mapExprs, rewriteBlock, statementsOf } from "../../ir/traverse-stmt.ts";
import { bitsOf, typeName } from "../../ir/type.ts";
import { funcOf } from "../algorithm/graph.ts";
import type { PassContext, Program } from "../program.ts";
import { accessesOf, isBlockLoop, letStmt } from "../statements.ts";
import type { Axis, FlatStorage, Layout } from "./layout.ts";

const MAX_RANK = 3;

/** Where a Func's schedule asks for a texture, if it does. */
export function textureOf(pipeline: Pipeline, func: FuncId): Span | undefined {
  const { memory } = funcOf(pipeline, func).schedule;
  return memory?.type === "GPUTexture" ? memory.span : undefined;
}

/** What a buffer holds. */
interface Candidate {
  readonly source: Source;
  readonly rank: number;
  readonly asked: Span | undefined;
}

export class ImageChooser {
  /** The rank of each image. */
  readonly images = new Map<Buffer, number>();
  readonly #program: Program;
  readonly #context: PassContext;
  readonly #kernels: Block;

  constructor(program: Program, context: PassContext) {
    this.#program = program;
    this.#context = context;
    this.#kernels = statementsOf(program.body).filter(isBlockLoop);
  }

  /** Warns if the schedule asks for an image that cannot be. */
  consider(buffer: Buffer, candidate: Candidate): void {
    const { rank, asked } = candidate;
    if (asked === undefined || this.#context.options.target !== "opencl") {
      return;
    }
    const obstacle = this.#obstacle(buffer, candidate);
    if (obstacle === undefined) {
      this.images.set(buffer, rank);
    } else {
      const message = `${buffer.name} is not stored in an image, because ${obstacle}.`;
      this.#context.report({ severity: "warning", code: "no-image", span: asked, message });
    }
  }

  #obstacle({ type }: Buffer, { source, rank }: Candidate): string | undefined {
    const uses = this.#kernels.map((kernel) => accessesOf([kernel]));
    if (statementsOf(this.#kernels).some((s) => s.kind === "realize" && s.func === source)) {
      return "it is stored inside a kernel";
    }
    if (!uses.some(({ reads, writes }) => reads.has(source) || writes.has(source))) {
      return "no kernel uses it";
    }
    if (bitsOf(type) > 32) {
      return `images cannot hold ${typeName(type)}`;
    }
    if (rank < 1 || rank > MAX_RANK) {
      return `it has ${rank} dimensions, and images have 1 to ${MAX_RANK}`;
    }
    const isAtomic = (s: Stmt): boolean => s.kind === "provide" && s.atomic && s.func === source;
    const isUpdated = uses.some(({ reads, writes }) => reads.has(source) && writes.has(source));
    if (isUpdated || statementsOf(this.#kernels).some(isAtomic)) {
      return "one kernel both reads and writes it, which OpenCL 1.2 forbids for an image";
    }
    return this.#program.choices.gpuRatio && "the CPU and the GPU share this pipeline's rows";
  }
}

/** The same storage, where kernels index those of its buffers that are images by coordinates. */
export function withImageIndices(
  storage: FlatStorage,
  { func, origin }: Realize,
  axes: readonly Axis[],
  images: ReadonlyMap<Buffer, number>,
): FlatStorage {
  const { buffers, indices: flat } = storage.layout;
  if (!buffers.some((buffer) => images.has(buffer))) {
    return storage;
  }
  const mins = axes.map(({ name, min }) =>
    letStmt(origin, newVariable(`${func.name}_origin_${name}`), min),
  );
  const indices: Layout["indices"] = (args, element, side) =>
    side === "device" && images.has(nth(buffers, element))
      ? axes.map(({ coordinate }, axis) => sub(coordinate(args), ref(nth(mins, axis).variable)))
      : flat(args, element, side);
  return {
    ...storage,
    layout: { buffers, indices },
    lets: [...storage.lets, ...mins],
    variables: [...mins.map(({ variable }) => variable), ...storage.variables],
  };
}

function pixelIndices(indices: readonly Expr[], step: number): Expr[] {
  return indices.with(-1, add(nth(indices, -1), step));
}

function storePixels(stmt: Store): Block {
  const { buffer, indices, value, origin } = stmt;
  const all = newVariable(`${buffer.name}_lanes`, value.type, value.lanes);
  const stores = Array.from({ length: value.lanes }, (_, step) => ({
    ...stmt,
    indices: pixelIndices(indices, step),
    value: lane(ref(all), step),
  }));
  return [letStmt(origin, all, value), ...stores];
}

export function splitImageVectors(program: Program): Program {
  const { images } = program;
  if (images.size === 0) {
    return program;
  }
  const loadPixels = readRewriter((expr) => {
    if (expr.kind !== "load" || expr.lanes === 1 || !images.has(expr.buffer)) {
      return expr;
    }
    const pixel = (step: number): Expr => load(expr.buffer, pixelIndices(expr.indices, step));
    return inheritOrigin(vector(Array.from({ length: expr.lanes }, (_, n) => pixel(n))), expr);
  });
  const body = rewriteBlock(program.body, (original) => {
    const stmt = mapExprs(original, loadPixels);
    const isWide = stmt.kind === "store" && stmt.value.lanes > 1 && images.has(stmt.buffer);
    return isWide ? storePixels(stmt) : stmt;
  });
  return { ...program, body };
}
