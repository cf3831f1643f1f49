// `rfactor`: moves most of a reduction into a new Func with one more dimension for each preserved
// loop, and leaves a merge of those partial results. The stage's own definition is not touched.

import { nth } from "../../ir/assert.ts";
import * as build from "../../ir/build.ts";
import { mapDefinition } from "../../ir/definition.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Definition, ReductionVariable } from "../../ir/pipeline.ts";
import type { Loop, Split } from "../../ir/schedule.ts";
import { substituter } from "../../ir/traverse.ts";
import { type Call, isList } from "../call.ts";
import { constantValue } from "../expr/promote.ts";
import { addStage, define, pureVariables } from "../func/define.ts";
import { FuncObject } from "../func/func.ts";
import { toVariable } from "../func/var.ts";
import { retarget } from "../func/wrappers.ts";
import { type Combiner, findCombiners } from "./associativity.ts";
import { toLoopName } from "./loop-level.ts";
import type { StageObject } from "./stage.ts";

const { add, sub, mul, div, mod, ref, int } = build;

/** Puts new reduction variables in the place of the first old one, and drops any other. */
function replaceVariables(
  definition: Definition,
  values: ReadonlyMap<Variable, Expr>,
  made: readonly ReductionVariable[],
): Definition {
  const [first] = values.keys();
  const domain = definition.domain.flatMap((dimension) => {
    if (dimension.variable === first) {
      return made;
    }
    return values.has(dimension.variable) ? [] : [dimension];
  });
  return { ...mapDefinition(definition, substituter(values)), domain };
}

function splitDomain(
  definition: Definition,
  old: ReductionVariable,
  split: Split & { kind: "split" },
): Definition {
  const { outer, inner, factor } = split;
  const [extent, size] = [constantValue(old.extent), constantValue(factor)];
  const isExact = extent !== undefined && size !== undefined && Number(extent) % Number(size) === 0;
  const offset = add(mul(ref(outer), factor), ref(inner));
  const value = add(offset, old.min);
  const promised = build.call("promiseClamped", value, old.min, sub(add(old.min, old.extent), 1));
  const result = replaceVariables(
    definition,
    new Map([[old.variable, isExact ? value : promised]]),
    [
      { variable: inner, min: int(0), extent: factor },
      { variable: outer, min: int(0), extent: div(sub(add(old.extent, factor), 1), factor) },
    ],
  );
  return isExact
    ? result
    : { ...result, predicates: [build.lt(offset, old.extent), ...result.predicates] };
}

/** Writes a split of reduction variables into the definition. Other splits give undefined. */
function applySplit(definition: Definition, split: Split, call: Call): Definition | undefined {
  const find = (variable: Variable): ReductionVariable | undefined =>
    definition.domain.find((dimension) => dimension.variable === variable);
  if (split.kind !== "fuse") {
    const old = find(split.old);
    if (old === undefined) {
      return undefined;
    }
    if (split.kind === "split") {
      return splitDomain(definition, old, split);
    }
    const values = new Map([[old.variable, ref(split.renamed)]]);
    return replaceVariables(definition, values, [{ ...old, variable: split.renamed }]);
  }
  const [inner, outer] = [find(split.inner), find(split.outer)];
  if (inner === undefined && outer === undefined) {
    return undefined;
  }
  if (inner === undefined || outer === undefined) {
    return call.refuse(
      "rfactor-fused",
      "rfactor cannot follow a fuse of a Var with an RVar. Call rfactor first.",
    );
  }
  const values = new Map([
    [inner.variable, add(mod(ref(split.fused), inner.extent), inner.min)],
    [outer.variable, add(div(ref(split.fused), inner.extent), outer.min)],
  ]);
  const fused = { variable: split.fused, min: int(0), extent: mul(inner.extent, outer.extent) };
  return replaceVariables(definition, values, [fused]);
}

/** The stage as a definition over its present reduction loops, and the splits of its pure loops. */
function flatten(stage: StageObject, call: Call): { definition: Definition; pureSplits: Split[] } {
  let definition = stage.options.factored ?? stage.definition;
  const pureSplits: Split[] = [];
  for (const split of stage.splits) {
    const applied = applySplit(definition, split, call);
    if (applied === undefined) {
      pureSplits.push(split);
    }
    definition = applied ?? definition;
  }
  return { definition, pureSplits };
}

/** Maps each preserved reduction variable to its new Var, in the order of the domain. */
function readPreserved(
  stage: StageObject,
  definition: Definition,
  call: Call,
): Map<Variable, Variable> {
  const pairs = isList(call.args[0])
    ? call.flatArgs().map((pair) => call.itemsOf(pair))
    : [call.args];
  const domain = definition.domain.map(({ variable }) => variable);
  const taken = new Set(
    [...stage.func.variables, ...stage.loops.map((loop) => loop.variable)].map((v) => v.name),
  );
  const entries = pairs.map((pair): [Variable, Variable] => {
    if (pair.length !== 2) {
      call.usage("rvar, var", "{{rvar, var}, ...}");
    }
    const { variable } = stage.find(toLoopName(pair[0], call), call);
    const pure = toVariable(pair[1], call);
    if (!domain.includes(variable)) {
      call.refuse(
        "rfactor-pure",
        `rfactor needs a loop of the RDom of ${stage.name}, and ${variable.name} is not one.`,
      );
    }
    if (taken.has(pure.name)) {
      call.refuse(
        "duplicate-loop",
        `${stage.name} already uses ${pure.name}. Give rfactor a new Var.`,
      );
    }
    taken.add(pure.name);
    return [variable, pure];
  });
  return new Map(entries.sort(([a], [b]) => domain.indexOf(a) - domain.indexOf(b)));
}

function checkCombiners(
  stage: StageObject,
  definition: Definition,
  preserved: ReadonlyMap<Variable, Variable>,
  call: Call,
): Combiner[] {
  const combiners = definition.packet ? undefined : findCombiners(stage.func, definition);
  if (combiners === undefined) {
    return call.refuse(
      "rfactor-not-associative",
      `rfactor cannot split ${stage.name}, which is not known to be associative. It must combine its own old value with one new term by +, -, *, min, max, &, | or ^, or be a complex product, an unsigned saturating sum or a search like argmin.`,
    );
  }
  const outermost = definition.domain.slice(definition.domain.length - preserved.size);
  if (
    combiners.some((one) => !one.isCommutative) &&
    !outermost.every(({ variable }) => preserved.has(variable))
  ) {
    call.refuse(
      "rfactor-not-commutative",
      `${stage.name} keeps the first of equal values, so rfactor may preserve only its outermost reduction loops. Otherwise ties could come out differently.`,
    );
  }
  return combiners;
}

/** Adds loops over the Func's variables that the update did not loop over, just inside the last. */
function withLoops(loops: readonly Loop[], variables: readonly Variable[], call: Call): Loop[] {
  const added = variables.map((variable): Loop => ({ variable, mode: "serial", span: call.span }));
  return [...loops.slice(0, -1), ...added, nth(loops, -1)];
}

export function rfactor(stage: StageObject, call: Call): FuncObject {
  const { func } = stage;
  if (stage.index === 0) {
    call.refuse(
      "rfactor-pure",
      `rfactor is for updates. Write ${func.givenName}.update().rfactor(...).`,
    );
  }
  const { definition, pureSplits } = flatten(stage, call);
  const preserved = readPreserved(stage, definition, call);
  const combiners = checkCombiners(stage, definition, preserved, call);
  const own = func.variables.map(ref);
  const extra = [...preserved.values()].map(ref);
  const kept = definition.domain.filter(({ variable }) => preserved.has(variable));
  const lifted = definition.domain.filter(({ variable }) => !preserved.has(variable));

  const partial = new FuncObject(call.session, call.span, undefined, `${func.name}_intm`);
  define(
    partial,
    [...own, ...extra],
    combiners.map((one) => one.identity),
    call,
  );
  const purify = substituter(new Map([...preserved].map(([rvar, pure]) => [rvar, ref(pure)])));
  const moved = mapDefinition(mapDefinition(definition, purify), retarget(func, partial, extra));
  const update = addStage(partial, { ...moved, args: [...moved.args, ...extra], domain: lifted });
  call.session.counts.definitions++;
  update.splits = pureSplits;
  update.loops = stage.loops.map((loop) => ({
    ...loop,
    variable: preserved.get(loop.variable) ?? loop.variable,
  }));

  const current = func.read(own, call);
  const partials = partial.read([...own, ...kept.map(({ variable }) => ref(variable))], call);
  const values = combiners.map((one) => one.merge(current, partials));
  const wasPure = pureVariables(func, definition.args);
  const staying = stage.loops.filter(
    (loop) => !lifted.some(({ variable }) => variable === loop.variable),
  );
  stage.options.factored = { args: own, values, domain: kept, predicates: [], span: call.span };
  stage.splits = pureSplits;
  stage.loops = withLoops(
    staying,
    func.variables.filter((variable) => !wasPure.includes(variable)),
    call,
  );
  partial.firstReader = func;
  return partial;
}
