// Refuses loop orders and parallel loops that would change what an update computes.

import { Accumulation } from "../../ir/accumulation.ts";
import { addScaled, type Linear, linearOf } from "../../ir/algebra/linear.ts";
import { provesAtMost } from "../../ir/algebra/prove.ts";
import { greatestCommonDivisor } from "../../ir/algebra/residue.ts";
import { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { int, newVariable, ref } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import { allEqual, equal } from "../../ir/equal.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Definition, Func, Stage } from "../../ir/pipeline.ts";
import type { Loop, Split, StageSchedule } from "../../ir/schedule.ts";
import { finder, substituter } from "../../ir/traverse.ts";
import { readsIn, readsOf, stageName, variantsOf } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";
import { isOrdered, isThreadMode } from "../statements.ts";

const WAIVER = "If you know that no two iterations meet, call allow_race_conditions().";

/** The definition's variables from which a loop's variable was made. */
function rootsOf(variable: Variable, splits: readonly Split[]): Variable[] {
  for (const split of splits) {
    if (split.kind === "fuse" && split.fused === variable) {
      return [...rootsOf(split.inner, splits), ...rootsOf(split.outer, splits)];
    }
    const made =
      split.kind === "split"
        ? [split.inner, split.outer]
        : split.kind === "rename"
          ? [split.renamed]
          : [];
    if (split.kind !== "fuse" && made.includes(variable)) {
      return rootsOf(split.old, splits);
    }
  }
  return [variable];
}

/** Compares the sites that two different iterations of an update touch. */
class IterationPair {
  readonly #simplifier = new Simplifier();
  readonly #inOther: (expr: Expr) => Expr;
  readonly #varies: (expr: Expr) => boolean;

  /** The two iterations agree in the `fixed` variables. */
  constructor({ domain, packet }: Definition, fixed: ReadonlySet<Variable>) {
    const places = packet ? [{ ...packet, min: int(0), extent: int(packet.size) }] : [];
    const twins = new Map<Variable, Expr>();
    for (const { variable, min, extent } of [...domain, ...places]) {
      this.#simplifier.facts.enterLoop(variable, min, extent);
      if (!fixed.has(variable)) {
        const twin = newVariable(variable.name);
        twins.set(variable, ref(twin));
        this.#simplifier.facts.enterLoop(twin, min, extent);
      }
    }
    this.#inOther = substituter(twins);
    this.#varies = finder(
      (expr) => expr.kind === "read" || (expr.kind === "var" && twins.has(expr.variable)),
    );
  }

  /** Whether one iteration's coordinate differs from another's whenever `variable` does. */
  separates(written: Expr, accessed: Expr, variable: Variable): boolean {
    const { facts } = this.#simplifier;
    const other = this.#inOther(accessed);
    if (equal(written, accessed) && this.#determines(linearOf(written), variable)) {
      return true;
    }
    if (written.readsMemory || other.readsMemory) {
      return false;
    }
    const gap = addScaled(linearOf(written), linearOf(other), -1);
    const stride = gap.terms.map((term) => term.coefficient).reduce(greatestCommonDivisor, 0);
    const interleaves = stride > 0 && gap.constant % stride !== 0;
    return (
      interleaves ||
      provesAtMost(written, other, facts, -1) ||
      provesAtMost(other, written, facts, -1)
    );
  }

  /** As in `r.x + 8 * r.y`: each step is longer than all that the smaller ones can add up to. */
  #determines({ terms }: Linear, variable: Variable): boolean {
    const digits = terms
      .filter((term) => this.#varies(term.atom))
      .toSorted((a, b) => Math.abs(a.coefficient) - Math.abs(b.coefficient));
    let reach = 0;
    for (const { atom, coefficient } of digits) {
      if (atom.kind !== "var" || Math.abs(coefficient) <= reach) {
        return false;
      }
      const { low, high } = this.#simplifier.facts.rangeOf(atom);
      reach += Math.abs(coefficient) * (high - low);
    }
    return digits.some(({ atom }) => atom.kind === "var" && atom.variable === variable);
  }
}

/** The reduction variables whose iterations may touch each other's elements, the `fixed` aside. */
function dependentVariables(
  { id }: Func,
  definition: Definition,
  fixed: ReadonlySet<Variable> = new Set(),
): Set<Variable> {
  const pair = new IterationPair(definition, fixed);
  const ownReads = readsOf(definition).filter((read) => read.source === id);
  const accesses = [definition.args, ...ownReads.map((read) => read.args)];
  const isIndependent = (variable: Variable): boolean =>
    accesses.every((args) =>
      args.some((arg, dimension) => pair.separates(nth(definition.args, dimension), arg, variable)),
    );
  return new Set(
    definition.domain
      .map(({ variable }) => variable)
      .filter((variable) => !fixed.has(variable) && !isIndependent(variable)),
  );
}

/** Whether each element is combined with new values in a way to which order makes no difference. */
function isCommutativeUpdate({ id }: Func, definition: Definition): boolean {
  const update = new Accumulation(definition, ({ source }) => source === id);
  return (
    update.isSelfContained &&
    definition.values.every(
      (value, element) => value.kind === "const" || update.operationOf(value, element),
    )
  );
}

/** The variables in the order that visits the domain as written, or undefined if a fuse upsets it. */
function naturalOrder(
  start: readonly Variable[],
  splits: readonly Split[],
): Variable[] | undefined {
  const order = [...start];
  for (const split of splits) {
    if (split.kind === "fuse") {
      const [inner, outer] = [order.indexOf(split.inner), order.indexOf(split.outer)];
      if (inner >= 0 && outer >= 0 && outer !== inner + 1) {
        return undefined;
      }
      if (inner >= 0 || outer >= 0) {
        order.splice(inner >= 0 ? inner : outer, inner >= 0 && outer >= 0 ? 2 : 1, split.fused);
      }
    } else if (order.includes(split.old)) {
      const made = split.kind === "split" ? [split.inner, split.outer] : [split.renamed];
      order.splice(order.indexOf(split.old), 1, ...made);
    }
  }
  return order;
}

/**
 * The variables that hold still while a stage's parallel loops run, as the row of a wavefront does.
 * Thread loops do not count, since no barrier ends them for a Func in global memory.
 */
function fixedVariables({ loops, splits }: StageSchedule): Set<Variable> {
  const outermost = loops.findLastIndex(({ mode }) => !isOrdered(mode));
  if (outermost < 0 || isThreadMode(nth(loops, outermost).mode)) {
    return new Set();
  }
  const rootsIn = (some: readonly Loop[]): Variable[] =>
    some.flatMap(({ variable }) => rootsOf(variable, splits));
  const moving = rootsIn(loops.slice(0, outermost + 1));
  return new Set(rootsIn(loops).filter((variable) => !moving.includes(variable)));
}

function checkParallelLoop(
  func: Func,
  name: string,
  { definition, schedule }: Stage,
  loop: Loop,
): void {
  const roots = rootsOf(loop.variable, schedule.splits).map((root) => root.name);
  const axes = roots.join(" and ");
  const origin = axes === loop.variable.name ? "" : `, which comes from ${axes},`;
  const opening = `${name} cannot run its loop over ${loop.variable.name}${origin} in parallel`;
  const readsElsewhere = definition.values.some((value, element) =>
    readsIn([value]).some(
      (read) =>
        read.source === func.id &&
        (read.element !== element || !allEqual(read.args, definition.args)),
    ),
  );
  if (readsElsewhere || definition.packet) {
    const message = `${opening}: it is a scan, in which a step reads what an earlier one wrote, and not even atomic() can order that. Keep ${axes} serial, and tile only the other variables. ${WAIVER}`;
    refuse("race", loop.span, message);
  }
  if (!schedule.atomic) {
    const message = `${opening}: two iterations may touch the same element of ${func.id.name}, which is a race. Call atomic() before this directive, split the reduction with rfactor(), or make only the pure variables parallel. ${WAIVER}`;
    refuse("race", loop.span, message);
  }
}

function checkStage(func: Func, name: string, stage: Stage): void {
  const { definition, schedule } = stage;
  if (definition.domain.length === 0 || schedule.allowRaceConditions) {
    return;
  }
  const loopsOver = (variables: ReadonlySet<Variable>): Loop[] =>
    schedule.loops.filter((loop) =>
      rootsOf(loop.variable, schedule.splits).some((root) => variables.has(root)),
    );
  const racing = dependentVariables(func, definition, fixedVariables(schedule));
  const parallel = loopsOver(racing).find((loop) => !isOrdered(loop.mode));
  if (parallel) {
    checkParallelLoop(func, name, stage, parallel);
  }
  const dependent = dependentVariables(func, definition);
  const loops = loopsOver(dependent);
  const natural = naturalOrder([...dependent], schedule.splits);
  const moved = loops.find((loop, index) => loop.variable !== natural?.[index]);
  if (moved && !schedule.atomic && (definition.packet || !isCommutativeUpdate(func, definition))) {
    const message = `${name} cannot visit ${moved.variable.name} out of turn: its result depends on the order of its reduction variables. Keep them in the order of the RDom.`;
    refuse("reordered-reduction", moved.span, message);
  }
}

export function checkHazards(program: Program): Program {
  for (const func of program.pipeline.funcs.values()) {
    for (const [index, stage] of func.stages.entries()) {
      for (const variant of variantsOf(stage)) {
        checkStage(func, stageName(func.id, index), variant);
      }
    }
  }
  return program;
}
