// A pipeline as the planner sees it: its Funcs with their sizes and readers, and how freely each
// may be placed without changing a result or asking more of an input.

import type { Language } from "../../frontend/frontend.ts";
import { defined, nth } from "../../ir/assert.ts";
import { allEqual } from "../../ir/equal.ts";
import type { Expr, Source, Variable } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import { finder } from "../../ir/traverse.ts";
import { bytesOf } from "../../ir/type.ts";
import { outputOf, realizationOrder } from "../../lower/algorithm/graph.ts";
import { withRedirections } from "../../lower/algorithm/redirect.ts";
import { expressionsOf } from "../../validate/reference/layers.ts";
import type { Names } from "../source/names.ts";
import { type Copy, withCopies } from "./copies.ts";
import { type Expected, expectedSizes, fixedSizes, lengthOf, Regions } from "./regions.ts";
import { type Access, type Axis, analyseStage, type StageFacts } from "./stage.ts";

export interface Node {
  readonly func: Func;
  /** One for each dimension. */
  readonly axes: readonly Axis[];
  readonly stages: readonly StageFacts[];
  /** Of one element, over its whole Tuple. */
  readonly bytes: number;
  readonly isOutput: boolean;
  /** Set for a wrapper of an input, which exists only if a plan stages it. */
  readonly copy: Copy | undefined;
  /** The stages of other Funcs that read it. */
  readonly readers: StageFacts[];
  /** Whether it prints, checks or leaves out a value wherever it is evaluated. */
  hasEffects: boolean;
  /** Whether it must be left unscheduled. */
  isPinned: boolean;
}

export interface Graph {
  /** Each comes after all that it reads. */
  readonly nodes: ReadonlyMap<Source, Node>;
  readonly isStrictFloat: boolean;
  /** Halide 14 has no `bound_storage` in Python. */
  readonly canBoundStorage: boolean;
  /** The size of the region that is needed of a Func or an input. */
  bytesIn(source: Source): number;
}

/** Stands in for an extent that interval arithmetic cannot bound, though Halide's may. */
const UNKNOWN_EXTENT = 256;

export function volumeOf(axes: readonly Axis[]): number {
  return axes.reduce((product, { extent }) => product * extent, 1);
}

export function nodeOf({ nodes }: Graph, { func }: StageFacts): Node {
  return defined(nodes.get(func.id), "a Func");
}

function finiteOr(length: number, fallback: number): number {
  return Number.isFinite(length) ? length : fallback;
}

function makeNode(
  pipeline: Pipeline,
  func: Func,
  expected: Regions,
  fixed: Regions,
  copy?: Copy,
): Node {
  const axisOf = (variable: Variable, length: number, always: number): Axis => ({
    variable,
    extent: finiteOr(always, finiteOr(length, UNKNOWN_EXTENT)),
    isFixed: Number.isFinite(always),
  });
  const [likely, always] = [expected.boxOf(func.id), fixed.boxOf(func.id)];
  const axes = func.variables.map((variable, index) =>
    axisOf(variable, lengthOf(nth(likely, index)), lengthOf(nth(always, index))),
  );
  const stages = func.stages.map(({ definition }, index) => {
    const bounds = fixed.domainOf(definition);
    const domain = [...expected.domainOf(definition)].map(([variable, range]) =>
      axisOf(variable, lengthOf(range), lengthOf(defined(bounds.get(variable)))),
    );
    const sites = definition.args.map((arg) => lengthOf(fixed.anywhere(arg)));
    return {
      ...analyseStage(func, index, axes, domain),
      reachableSites: sites.reduce((a, b) => a * b, 1),
    };
  });
  const bytes = func.id.types.reduce((total, type) => total + bytesOf(type), 0);
  const isOutput = outputOf(pipeline, func.id) !== undefined;
  return {
    func,
    axes,
    stages,
    bytes,
    isOutput,
    copy,
    readers: [],
    hasEffects: false,
    isPinned: false,
  };
}

/** Finds the Funcs that storing over a whole box would harm. Producers must be asked about first. */
class Pinning {
  readonly #regions: Regions;
  /** Those of which a larger region needs a larger region of some input. */
  readonly #leaking = new Set<Source>();
  /** Those whose box needs parts of an input that its points need not, as `in(x + y)` does. */
  readonly #skewed = new Set<Source>();
  readonly #effectful = new Set<Source>();
  readonly #hasEffect = finder(({ kind }) => kind === "effect");
  readonly #hasUndef = finder(({ kind }) => kind === "undef");

  constructor(regions: Regions) {
    this.#regions = regions;
  }

  #isBounded(index: Expr): boolean {
    return Number.isFinite(lengthOf(this.#regions.anywhere(index)));
  }

  #learn({ func, stages }: Node): void {
    const mark = (set: Set<Source>, holds: boolean): unknown => holds && set.add(func.id);
    for (const { source, args, indices } of stages.flatMap(({ accesses }) => accesses)) {
      const leaks = source.kind === "buffer" || this.#leaking.has(source);
      const open = indices.filter(
        (_, dimension) => leaks && !this.#isBounded(nth(args, dimension)),
      );
      const isSkewed = open.some(
        ({ steps, isAffine }) =>
          func.variables.filter((own) => steps.has(own)).length > (isAffine ? 1 : 0),
      );
      mark(this.#leaking, open.length > 0);
      mark(this.#skewed, isSkewed || (open.length > 0 && this.#skewed.has(source)));
      mark(this.#effectful, this.#effectful.has(source));
    }
    const exprs = func.stages.flatMap(({ definition }) => expressionsOf(definition));
    mark(
      this.#effectful,
      exprs.some(this.#hasEffect) || (stages.length === 1 && exprs.some(this.#hasUndef)),
    );
  }

  mark(node: Node): void {
    const { id } = node.func;
    this.#learn(node);
    const needsLargerInput = this.#skewed.has(id) && !isReadAsBox(node);
    // A Func with updates is stored in any case, and lowering's bounds are finer than these.
    const isUnbounded =
      node.stages.length === 1 &&
      this.#regions.boxOf(id).some((range) => lengthOf(range) === Infinity);
    node.hasEffects = this.#effectful.has(id);
    node.isPinned = !node.isOutput && (node.hasEffects || needsLargerInput || isUnbounded);
  }
}

/** Whether its readers need every element of some box. */
function isReadAsBox({ func, readers }: Node): boolean {
  const reads = readers.flatMap(({ accesses }) =>
    accesses.filter(({ source }) => source === func.id),
  );
  const isBox = ({ indices }: Access): boolean => {
    const loops = indices.flatMap(({ steps }) => [...steps.keys()]);
    return new Set(loops).size === loops.length;
  };
  return (
    readers.length === 1 &&
    reads.every((one) => isBox(one) && allEqual(one.args, nth(reads, 0).args))
  );
}

/** The pipeline must have no schedule. */
export function analyse(
  bare: Pipeline,
  names: Names,
  language: Language,
  expectation: Expected,
): Graph {
  const { pipeline, copies } = withCopies(withRedirections(bare), names);
  const funcs = realizationOrder(pipeline);
  const expected = new Regions(pipeline, funcs, expectedSizes(pipeline, expectation));
  const fixed = new Regions(pipeline, funcs, fixedSizes(pipeline));
  const nodes = new Map<Source, Node>(
    funcs.map((func) => [func.id, makeNode(pipeline, func, expected, fixed, copies.get(func.id))]),
  );
  for (const stage of [...nodes.values()].flatMap(({ stages }) => stages)) {
    for (const source of new Set(stage.accesses.map((access) => access.source))) {
      nodes.get(source)?.readers.push(stage);
    }
  }
  const pinning = new Pinning(expected);
  for (const node of nodes.values()) {
    pinning.mark(node);
    node.isPinned ||= !names.funcs.has(node.func.id) && node.copy === undefined;
  }
  const bytesIn = (source: Source): number =>
    expected
      .boxOf(source)
      .reduce(
        (product, range) => product * finiteOr(lengthOf(range), UNKNOWN_EXTENT),
        source.kind === "buffer" ? bytesOf(source.type) : (nodes.get(source)?.bytes ?? 0),
      );
  return {
    nodes,
    isStrictFloat: pipeline.strictFloat,
    canBoundStorage: language === "cpp",
    bytesIn,
  };
}
