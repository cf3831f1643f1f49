// Chooses a small, legal and awkward problem for a pipeline, with seeded random data.

import type { ArrayDim } from "../../ir/array.ts";
import { defined } from "../../ir/assert.ts";
import type { Buffer } from "../../ir/expr.ts";
import type { Module } from "../../ir/module.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import type { Scalar } from "../../ir/type.ts";
import { countElements } from "../arrays.ts";
import { type Bindings, boundValue } from "../javascript/evaluate.ts";
import { Refusal } from "../refusal.ts";
import { findRefusal } from "../runner/checks.ts";
import { acceptedLimit, testData } from "./data.ts";
import { hasFastPath, vectorAlignment, withAlignedRows } from "./fast-paths.ts";
import { halveLoopLengths, paramChoices } from "./params.ts";
import {
  type Arrays,
  bufferInputs,
  checkedArray,
  checkRank,
  type Problem,
  scalarInputs,
} from "./problem.ts";
import { bindShapes, covering, denseShape, type Fit, ShapeSolver, type Shapes } from "./shapes.ts";
import {
  type FreeSize,
  INTERIOR_SCALES,
  inputShapes,
  outputExtents,
  PICTURE_SCALES,
  SCALES,
  type Scale,
} from "./sizes.ts";
import { workEstimator } from "./work.ts";

/** What the user has chosen already. */
export interface Given {
  readonly params?: ReadonlyMap<string, Scalar>;
  readonly inputs?: Arrays;
  /** By the name of an output's Func or buffer. */
  readonly extents?: ReadonlyMap<string, readonly number[]>;
  /** For inputs whose mins, strides and values are still to be chosen, by name. */
  readonly inputExtents?: ReadonlyMap<string, readonly number[]>;
  /** Prefers the sizes of the estimates, or of a picture, to the most awkward ones. */
  readonly isForShow?: boolean;
  /** Prefers rows that let the kernels move aligned vectors, to rows of an awkward length. */
  readonly isAligned?: boolean;
  readonly seed?: number;
  /** In expression nodes evaluated. A larger problem is chosen only if no smaller one is legal. */
  readonly work?: number;
  /** Whether Params that set the length of reductions may shrink, if no size is small enough. */
  readonly mayShortenLoops?: boolean;
}

interface Attempt {
  readonly params: Bindings;
  readonly scale: Scale;
  readonly freeSize: FreeSize;
  readonly outputMin: number;
}

interface Candidate extends Attempt {
  readonly shapes: Shapes;
  readonly work: number;
}

/** In expression nodes evaluated. */
const COMFORTABLE_WORK = 4e7;
const MAX_ELEMENTS = 2 ** 26;
/** An output of more elements makes too large a sample to be worth its whole tiles. */
const COMFORTABLE_ELEMENTS = 2 ** 22;
/** Outputs start here if a stencil would otherwise reach below an input whose min is fixed. */
const INSET = 16;

class Search {
  readonly #pipeline: Pipeline;
  readonly #module: Module;
  readonly #given: Given;
  readonly #solver: ShapeSolver;
  readonly #workAt: (params: Bindings, shapes: Shapes) => number;
  readonly #lanes: number;
  #firstRefusal: Refusal | undefined;

  constructor(pipeline: Pipeline, module: Module, given: Given) {
    this.#pipeline = pipeline;
    this.#module = module;
    this.#given = given;
    this.#solver = new ShapeSolver(module);
    this.#workAt = workEstimator(pipeline);
    this.#lanes = given.isAligned ? vectorAlignment(module) : 1;
  }

  /** The first legal candidate that is quick to evaluate, or else the quickest. */
  best(): Candidate {
    for (const params of paramChoices(this.#pipeline, this.#given.params ?? new Map())) {
      for (const outputMin of [0, INSET]) {
        const best = this.#bestSize(params, outputMin);
        if (best !== undefined) {
          return this.#given.mayShortenLoops ? this.#withShorterLoops(best) : best;
        }
      }
    }
    throw defined(this.#firstRefusal);
  }

  #isQuick({ work }: Candidate): boolean {
    return work <= (this.#given.work ?? COMFORTABLE_WORK);
  }

  #isHuge({ shapes }: Candidate): boolean {
    return this.#module.outputs.some(
      ({ buffer }) => countElements(defined(shapes.get(buffer))) > COMFORTABLE_ELEMENTS,
    );
  }

  #withShorterLoops(candidate: Candidate): Candidate {
    if (this.#isQuick(candidate)) {
      return candidate;
    }
    const params = halveLoopLengths(this.#pipeline, candidate.params, this.#given.params);
    const shorter = params && this.#try({ ...candidate, params });
    return shorter && shorter.work < candidate.work ? this.#withShorterLoops(shorter) : candidate;
  }

  #bestSize(params: Bindings, outputMin: number): Candidate | undefined {
    let best: Candidate | undefined;
    const { isForShow } = this.#given;
    const scales = [
      ...(isForShow ? PICTURE_SCALES : []),
      ...(hasFastPath(this.#module) ? INTERIOR_SCALES : []),
      ...SCALES,
    ];
    for (const scale of scales) {
      // The remaining scales are for pipelines that refuse the awkward ones, or have huge tiles.
      if (best !== undefined && typeof scale === "number" && !this.#isHuge(best)) {
        return best;
      }
      for (const freeSize of [isForShow ? "thumbnail" : "usual", "small"] as const) {
        const candidate = this.#try({ params, scale, freeSize, outputMin });
        if (candidate !== undefined && this.#isQuick(candidate) && !this.#isHuge(candidate)) {
          return candidate;
        }
        best = candidate && candidate.work < (best?.work ?? Infinity) ? candidate : best;
      }
    }
    return best;
  }

  #try(attempt: Attempt): Candidate | undefined {
    const { params } = attempt;
    const shapes = this.#shapesFor(attempt);
    if (shapes === undefined) {
      return undefined;
    }
    const refusal =
      this.#misfit(shapes) ??
      findRefusal(this.#module, bindShapes(params, shapes)) ??
      this.#oversize(shapes);
    this.#firstRefusal ??= refusal;
    if (refusal !== undefined) {
      return undefined;
    }
    return { ...attempt, shapes, work: this.#workAt(params, shapes) };
  }

  #shapesFor({ params, scale, freeSize, outputMin }: Attempt): Shapes | undefined {
    const outputs = new Map<Buffer, ArrayDim[]>();
    const sized = new Set<Buffer>();
    for (const output of this.#pipeline.outputs) {
      const names = [output.func.name, ...output.buffers.map(({ buffer }) => buffer.name)];
      const given = names.map((name) => this.#given.extents?.get(name)).find(Boolean);
      const extents = given ?? outputExtents(this.#pipeline, output, scale, params);
      if (extents === undefined) {
        return undefined;
      }
      for (const argument of output.buffers) {
        checkRank(argument, extents.length);
        const shape = denseShape(extents, outputMin);
        outputs.set(argument.buffer, given ? shape : withAlignedRows(shape, this.#lanes));
        if (given !== undefined) {
          sized.add(argument.buffer);
        }
      }
    }

    const inputs = new Map(
      inputShapes(this.#pipeline, this.#module, this.#solver, params, outputs, freeSize),
    );
    const fixed = new Set<Buffer>();
    for (const input of bufferInputs(this.#module)) {
      const array = this.#given.inputs?.get(input.buffer.name);
      if (array !== undefined) {
        inputs.set(input.buffer, checkedArray(input, array).dims);
        fixed.add(input.buffer);
      }
    }

    const fit: Fit = (buffer, dim, footprint) => {
      if (inputs.has(buffer)) {
        return covering(dim, footprint);
      }
      return sized.has(buffer)
        ? dim
        : { ...dim, min: footprint.min, extent: footprint.max - footprint.min + 1 };
    };
    const solve = (shapes: Shapes): Shapes => this.#solver.solve(params, shapes, fixed, fit);
    const tight = solve(new Map([...inputs, ...outputs]));
    const shapes = this.#lanes > 1 ? solve(this.#withAlignedInputs(tight, fixed)) : tight;
    return this.#given.inputExtents ? solve(this.#withInputExtents(shapes)) : shapes;
  }

  #withAlignedInputs(shapes: Shapes, fixed: ReadonlySet<Buffer>): Shapes {
    const widened = new Map(shapes);
    for (const { buffer } of bufferInputs(this.#module)) {
      if (!fixed.has(buffer)) {
        widened.set(buffer, withAlignedRows(defined(shapes.get(buffer)), this.#lanes));
      }
    }
    return widened;
  }

  #withInputExtents(shapes: Shapes): Shapes {
    const resized = new Map(shapes);
    for (const { buffer } of bufferInputs(this.#module)) {
      const extents = this.#given.inputExtents?.get(buffer.name);
      const dims = defined(shapes.get(buffer));
      resized.set(
        buffer,
        dims.map((dim, index) => ({ ...dim, extent: extents?.[index] ?? dim.extent })),
      );
    }
    return resized;
  }

  /** Refuses shapes in which an input has had to give up its given extents. */
  #misfit(shapes: Shapes): Refusal | undefined {
    for (const { buffer, span } of bufferInputs(this.#module)) {
      const given = this.#given.inputExtents?.get(buffer.name)?.join("×");
      const needed = defined(shapes.get(buffer))
        .map(({ extent }) => extent)
        .join("×");
      if (given !== undefined && given !== needed) {
        return new Refusal("buffer", span, `${buffer.name} must be ${needed}, not ${given}`);
      }
    }
    return undefined;
  }

  #oversize(shapes: Shapes): Refusal | undefined {
    const buffers = [...bufferInputs(this.#module), ...this.#module.outputs];
    for (const { buffer, span } of buffers) {
      const dims = defined(shapes.get(buffer));
      if (countElements(dims) > MAX_ELEMENTS || dims.some(({ extent }) => extent < 0)) {
        const size = dims.map(({ extent }) => extent).join(" x ");
        return new Refusal("buffer", span, `${buffer.name} cannot be tested at a size of ${size}`);
      }
    }
    return undefined;
  }
}

/** The shapes that `chooseProblem` would give, with no data. It throws as that does. */
export function chooseShapes(pipeline: Pipeline, module: Module, given: Given): Shapes {
  return new Search(pipeline, module, given).best().shapes;
}

/** Fills in whatever is not given. Throws the first candidate's Refusal if none is legal. */
export function chooseProblem(pipeline: Pipeline, module: Module, given: Given = {}): Problem {
  const { params, shapes } = new Search(pipeline, module, given).best();
  const problemWith = (limit: number | undefined): Problem => ({
    params: new Map(
      scalarInputs(module).map(({ variable }) => [variable.name, boundValue(params, variable)]),
    ),
    inputs: new Map(
      bufferInputs(module).map(({ buffer: input }, position) => [
        input.name,
        given.inputs?.get(input.name) ??
          testData(input.type, defined(shapes.get(input)), (given.seed ?? 1) + position, limit),
      ]),
    ),
    outputs: new Map(
      module.outputs.map(({ buffer }) => [buffer.name, defined(shapes.get(buffer))]),
    ),
  });
  return problemWith(acceptedLimit(pipeline, problemWith));
}
