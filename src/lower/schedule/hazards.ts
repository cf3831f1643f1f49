// Refuses loop orders and parallel loops that would change what an update computes.

import { addScaled, type Linear } from "../../ir/algebra/linear.ts";
import { provesAtMost } from "../../ir/algebra/prove.ts";
import { greatestCommonDivisor } from "../../ir/algebra/residue.ts";
import { Simplifier } from "../../ir/algebra/simplify.ts";
import { nth } from "../../ir/assert.ts";
import { int, newVariable, ref } from "../../ir/build.ts";
import { refuse } from "../../ir/diagnostic.ts";
import { allEqual, equal } from "../../ir/equal.ts";
import type { BinaryOp, Expr, Variable } from "../../ir/expr.ts";
import type { Definition, Func, Stage } from "../../ir/pipeline.ts";
import type { Loop, Split } from "../../ir/schedule.ts";
import { finder, substituter } from "../../ir/traverse.ts";
import { readsIn, readsOf, stageName, variantsOf } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";
import { isOrdered } from "../statements.ts";

const COMMUTATIVE: ReadonlySet<BinaryOp> = new Set([
  "add",
  "mul",
  "min",
  "max",
  "and",
  "or",
  "xor",
]);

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

  constructor({ domain, packet }: Definition) {
    const places = packet ? [{ ...packet, min: int(0), extent: int(packet.size) }] : [];
    const twins = new Map<Variable, Expr>();
    for (const { variable, min, extent } of [...domain, ...places]) {
      const twin = newVariable(variable.name);
      twins.set(variable, ref(twin));
      this.#simplifier.facts.enterLoop(variable, min, extent);
      this.#simplifier.facts.enterLoop(twin, min, extent);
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
    if (equal(written, accessed) && this.#determines(facts.linearOf(written), variable)) {
      return true;
    }
    if (this.#simplifier.readsMemory(written) || this.#simplifier.readsMemory(other)) {
      return false;
    }
    const gap = addScaled(facts.linearOf(written), facts.linearOf(other), -1);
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

/** The reduction variables whose iterations may touch each other's elements. */
function dependentVariables({ id }: Func, definition: Definition): Set<Variable> {
  const pair = new IterationPair(definition);
  const ownReads = readsOf(definition).filter((read) => read.source === id);
  const accesses = [definition.args, ...ownReads.map((read) => read.args)];
  const isIndependent = (variable: Variable): boolean =>
    accesses.every((args) =>
      args.some((arg, dimension) => pair.separates(nth(definition.args, dimension), arg, variable)),
    );
  return new Set(
    definition.domain
      .map(({ variable }) => variable)
      .filter((variable) => !isIndependent(variable)),
  );
}

/** Whether each element is combined with new values in a way to which order makes no difference. */
function isCommutativeUpdate({ id }: Func, { args, values, predicates }: Definition): boolean {
  const readsItself = (...exprs: readonly Expr[]): boolean =>
    readsIn(exprs).some((read) => read.source === id);
  const combines = (expr: Expr, element: number, op?: BinaryOp): boolean => {
    if (expr.kind === "read") {
      return expr.source === id && expr.element === element && allEqual(expr.args, args);
    }
    if (expr.kind !== "binary") {
      return false;
    }
    const family = expr.op === "sub" ? "add" : expr.op;
    const isOnLeft = combines(expr.a, element, family) && !readsItself(expr.b);
    const isOnRight =
      expr.op !== "sub" && !readsItself(expr.a) && combines(expr.b, element, family);
    return COMMUTATIVE.has(family) && family === (op ?? family) && (isOnLeft || isOnRight);
  };
  const isFixed = (value: Expr): boolean => value.kind === "const";
  return (
    !readsItself(...args, ...predicates) &&
    values.every((value, element) => isFixed(value) || combines(value, element))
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

function checkParallelLoop(
  func: Func,
  name: string,
  { definition, schedule }: Stage,
  loop: Loop,
): void {
  const opening = `${name} cannot run its loop over ${loop.variable.name} in parallel`;
  const readsElsewhere = definition.values.some((value, element) =>
    readsIn([value]).some(
      (read) =>
        read.source === func.id &&
        (read.element !== element || !allEqual(read.args, definition.args)),
    ),
  );
  if (readsElsewhere || definition.packet) {
    const message = `${opening}: a step reads what an earlier one wrote, which not even atomic() can order. Keep ${loop.variable.name} serial, and make another variable parallel.`;
    refuse("race", loop.span, message);
  }
  if (!schedule.atomic) {
    const message = `${opening}: two iterations may touch the same element of ${func.id.name}, which is a race. Call atomic() before this directive, split the reduction with rfactor(), or make only the pure variables parallel.`;
    refuse("race", loop.span, message);
  }
}

function checkStage(func: Func, name: string, stage: Stage): void {
  const { definition, schedule } = stage;
  if (definition.domain.length === 0 || schedule.allowRaceConditions) {
    return;
  }
  const dependent = dependentVariables(func, definition);
  const loops = schedule.loops.filter((loop) =>
    rootsOf(loop.variable, schedule.splits).some((root) => dependent.has(root)),
  );
  const parallel = loops.find((loop) => !isOrdered(loop.mode));
  if (parallel) {
    checkParallelLoop(func, name, stage, parallel);
  }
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
