// Bounds on the values of stored Funcs, so that one Func may index another.

import { type Bounds, boundsAnalysis } from "../../ir/algebra/bounds.ts";
import { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { max, min } from "../../ir/build.ts";
import { equal } from "../../ir/equal.ts";
import type { Expr, FuncId, Read } from "../../ir/expr.ts";
import type { Pipeline } from "../../ir/pipeline.ts";
import { finder, mapOperands, readRewriter } from "../../ir/traverse.ts";
import { funcOf, mapFuncExprs, withFuncs } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";

/** Makes a function that bounds a read in terms of the parameters. Updates are not analysed. */
function valueAnalysis(pipeline: Pipeline, simplifier: Simplifier): (read: Read) => Bounds {
  const known = new Map<FuncId, readonly Bounds[]>();
  const analyse = (id: FuncId): readonly Bounds[] => {
    const { stages, variables } = funcOf(pipeline, id);
    const scope = new Map(variables.map((variable) => [variable, {}]));
    const boundsOf = boundsAnalysis({ simplifier, scope, valueBounds });
    return stages.length === 1 ? nth(stages, 0).definition.values.map(boundsOf) : [];
  };
  const valueBounds = ({ source, element }: Read): Bounds => {
    if (source.kind === "buffer") {
      return {};
    }
    const bounds = known.get(source) ?? analyse(source);
    known.set(source, bounds);
    return bounds[element] ?? {};
  };
  return valueBounds;
}

function sameEnd(a: Expr | undefined, b: Expr | undefined): boolean {
  return a && b ? equal(a, b) : a === b;
}

/**
 * Clamps an index that is bounded only by the values of a stored Func. Those bounds then show in
 * the index itself, and hold even where a rounded-up loop reads elements that were never computed.
 */
export function clampDataIndices(program: Program): Program {
  const { pipeline } = program;
  const simplifier = new Simplifier();
  const valueBounds = valueAnalysis(pipeline, simplifier);
  const scope = new Map();
  const informed = boundsAnalysis({ simplifier, scope, valueBounds });
  const uninformed = boundsAnalysis({ simplifier, scope });
  const readsFunc = finder((expr) => expr.kind === "read" && expr.source.kind === "func");

  const clampIndex = (index: Expr): Expr => {
    if (!readsFunc(index)) {
      return index;
    }
    const [tight, loose] = [informed(index), uninformed(index)];
    const capped = tight.max && !sameEnd(tight.max, loose.max) ? min(index, tight.max) : index;
    return tight.min && !sameEnd(tight.min, loose.min) ? max(capped, tight.min) : capped;
  };
  const clampReads = readRewriter((expr) =>
    expr.kind === "read" ? mapOperands(expr, clampIndex) : expr,
  );
  const funcs = [...pipeline.funcs.values()].map((func) =>
    mapFuncExprs(func, clampReads, (arg) => clampIndex(clampReads(arg))),
  );
  return { ...program, pipeline: withFuncs(pipeline, funcs) };
}
