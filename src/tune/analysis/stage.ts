// What one definition does: which of its loops may run in parallel, what it reads, and whether it
// folds its terms in a way that allows any order.

import { nth } from "../../ir/assert.ts";
import { allEqual } from "../../ir/equal.ts";
import type { BinaryOp, Expr, Source, Variable } from "../../ir/expr.ts";
import type { Definition, Func } from "../../ir/pipeline.ts";
import { operandsOf } from "../../ir/traverse.ts";
import { bitsOf, bytesOf, isFloat } from "../../ir/type.ts";
import { readsOf } from "../../lower/algorithm/graph.ts";
import { isPureIn } from "../../lower/schedule/stage-loops.ts";
import { foldsOf, subtracts } from "./folds.ts";
import { type IndexForm, indexForms } from "./index-form.ts";

export interface Axis {
  readonly variable: Variable;
  /** As expected. */
  readonly extent: number;
  /** Whether it is the same in every call. */
  readonly isFixed: boolean;
  /** Whether it may start at a constant. */
  readonly hasFixedStart: boolean;
}

export interface Access {
  readonly source: Source;
  readonly args: readonly Expr[];
  readonly indices: readonly IndexForm[];
  readonly bytes: number;
}

export interface StageFacts {
  readonly func: Func;
  /** 0 is the pure definition. */
  readonly index: number;
  /** The loops whose iterations touch different elements, innermost first. */
  readonly parallel: readonly Axis[];
  readonly serial: readonly Axis[];
  /** The distinct reads of other Funcs and of inputs. */
  readonly accesses: readonly Access[];
  readonly site: readonly IndexForm[];
  /** How many of the expected elements it could write. */
  readonly reachableSites: number;
  /** The instructions of one iteration, roughly, without its loads. */
  readonly operations: number;
  /** Whether each element is computed apart from all others. */
  readonly isPointwise: boolean;
  /** Whether it reads its own Func at other elements than it writes, as a scan does. */
  readonly isScan: boolean;
  /** Set if each element of its Tuple takes in terms by an associative and commutative operation. */
  readonly folds: readonly BinaryOp[] | undefined;
  /** Whether Halide takes one of those for a subtraction. */
  readonly subtracts: boolean;
}

const CHEAP_CALLS = [
  "neg",
  "not",
  "abs",
  "absd",
  "floor",
  "ceil",
  "trunc",
  "round",
  "fma",
  "promiseClamped",
];
const DIVISIONS: readonly BinaryOp[] = ["div", "mod", "quot", "rem"];

function costOf(expr: Expr): number {
  const width = bitsOf(expr.type) === 64 ? 3 : 1;
  switch (expr.kind) {
    case "const":
    case "var":
    case "read":
      return 0;
    case "call":
      return width * (CHEAP_CALLS.includes(expr.name) ? 1 : 20);
    case "binary":
      // A float's product mostly fuses with a sum.
      if (expr.op === "mul" && isFloat(expr.type)) {
        return width / 4;
      }
      return width * (DIVISIONS.includes(expr.op) ? (expr.b.kind === "const" ? 4 : 16) : 1);
    default:
      return width;
  }
}

/** Coordinates are left out unless they come from data, since a tile shares most of their work. */
function countOperations(roots: readonly Expr[], formOf: (expr: Expr) => IndexForm): number {
  const nodes = new Set(roots);
  let count = 0;
  for (const node of nodes) {
    count += costOf(node);
    for (const operand of operandsOf(node)) {
      if (node.kind !== "read" || formOf(operand).regularity === "gather") {
        nodes.add(operand);
      }
    }
  }
  return count;
}

function isScan({ id }: Func, definition: Definition): boolean {
  return readsOf(definition).some(
    ({ source, args }) => source === id && !allEqual(args, definition.args),
  );
}

/** Whether every reduction variable is itself a coordinate, of the site and of each read of it. */
function visitsEachSiteOnce(func: Func, definition: Definition): boolean {
  const { args, domain, packet } = definition;
  return (
    !packet &&
    !isScan(func, definition) &&
    domain.every(({ variable }) =>
      args.some((arg) => arg.kind === "var" && arg.variable === variable),
    )
  );
}

function accessesOf(
  func: Func,
  definition: Definition,
  formOf: (expr: Expr) => IndexForm,
): Access[] {
  const distinct = new Map<Source, Map<number, Access>>();
  for (const { source, args, type, hash } of readsOf(definition)) {
    const known = distinct.get(source) ?? new Map<number, Access>();
    known.set(hash, { source, args, indices: args.map(formOf), bytes: bytesOf(type) });
    distinct.set(source, known);
  }
  distinct.delete(func.id);
  return [...distinct.values()].flatMap((known) => [...known.values()]);
}

export function analyseStage(
  func: Func,
  index: number,
  pure: readonly Axis[],
  domain: readonly Axis[],
): Omit<StageFacts, "reachableSites"> {
  const { definition } = nth(func.stages, index);
  const own = pure.filter((_, dimension) => isPureIn(func, definition, dimension));
  const formOf = indexForms(new Set([...own, ...domain].map(({ variable }) => variable)));
  const site = definition.args.map(formOf);
  const placeOf = ({ variable }: Axis): number =>
    site.findIndex(({ steps }) => steps.has(variable));
  // Halide cannot fuse a Var with an RVar, and a grid has three dimensions.
  const isSpread = visitsEachSiteOnce(func, definition) && own.length + domain.length <= 3;
  return {
    func,
    index,
    parallel: isSpread ? [...own, ...domain].sort((a, b) => placeOf(a) - placeOf(b)) : own,
    serial: isSpread ? [] : domain,
    accesses: accessesOf(func, definition, formOf),
    site,
    operations: countOperations([...definition.values, ...definition.predicates], formOf),
    isPointwise: own.length === pure.length && !definition.packet,
    isScan: isScan(func, definition),
    folds: foldsOf(func, definition),
    subtracts: subtracts(func, definition),
  };
}
