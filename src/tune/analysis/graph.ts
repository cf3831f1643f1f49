// A pipeline as the planner sees it: its Funcs with their sizes and readers, and how freely each
// may be placed without changing a result or asking more of an input.

import type { Language } from "../../frontend/frontend.ts";
import type { Range } from "../../ir/algebra/range.ts";
import { defined, nth } from "../../ir/assert.ts";
import type { FuncId, Source, Variable } from "../../ir/expr.ts";
import type { Func, Pipeline } from "../../ir/pipeline.ts";
import { finder } from "../../ir/traverse.ts";
import { bytesOf } from "../../ir/type.ts";
import { outputOf, realizationOrder } from "../../lower/algorithm/graph.ts";
import { withRedirections } from "../../lower/algorithm/redirect.ts";
import type { Names } from "../source/names.ts";
import { type Copy, withCopies } from "./copies.ts";
import { expressionsIn, type Freedom, Pinning } from "./pinning.ts";
import { lengthOf, Regions } from "./regions.ts";
import { type Expected, expectedSizes, fixedSizes } from "./sizes.ts";
import { type Axis, analyseStage, type StageFacts } from "./stage.ts";

/** What is known of a source once its schedule is taken out. */
export interface Algorithm {
  readonly language: Language;
  readonly pipeline: Pipeline;
  readonly names: Names;
  /** The Funcs that the old schedule computed at the root. */
  readonly storedAsWritten: ReadonlySet<FuncId>;
}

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
  /** Whether its own definitions print or check. */
  readonly hasEffects: boolean;
  freedom: Freedom;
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

function axisOf(variable: Variable, likely: Range, always: Range): Axis {
  return {
    variable,
    extent: finiteOr(lengthOf(always), finiteOr(lengthOf(likely), UNKNOWN_EXTENT)),
    isFixed: Number.isFinite(lengthOf(always)),
    hasFixedStart: Number.isFinite(always.low),
  };
}

function makeNode(
  pipeline: Pipeline,
  func: Func,
  expected: Regions,
  fixed: Regions,
  copy?: Copy,
): Node {
  const [likely, always] = [expected.boxOf(func.id), fixed.boxOf(func.id)];
  const axes = func.variables.map((variable, index) =>
    axisOf(variable, nth(likely, index), nth(always, index)),
  );
  const stages = func.stages.map(({ definition }, index) => {
    const bounds = fixed.domainOf(definition);
    const domain = [...expected.domainOf(definition)].map(([variable, range]) =>
      axisOf(variable, range, defined(bounds.get(variable))),
    );
    const sites = definition.args.map((arg, dimension) =>
      Math.min(lengthOf(fixed.anywhere(arg)), nth(axes, dimension).extent),
    );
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
    hasEffects: expressionsIn(func).some(finder(({ kind }) => kind === "effect")),
    freedom: "free",
  };
}

export function analyse(
  { pipeline: bare, names, storedAsWritten, language }: Algorithm,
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
  const pinning = new Pinning(expected, storedAsWritten);
  for (const node of nodes.values()) {
    node.freedom = pinning.freedomOf(
      node,
      names.funcs.has(node.func.id) || node.copy !== undefined,
    );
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
