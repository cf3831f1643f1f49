// Spells as a vector a kernel's innermost unrolled loop that walks along a row under a tail's guard.
// Halide 14 cannot compile `vectorize` with such a guard for OpenCL, so portable schedules unroll.

import { constantOf, linearOf } from "../../ir/algebra/linear.ts";
import { allEqual } from "../../ir/equal.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Block, For, Provide } from "../../ir/stmt.ts";
import { substituter, uses } from "../../ir/traverse.ts";
import { mapBlocks, replaceEach, statementsOf } from "../../ir/traverse-stmt.ts";
import { ALIGNABLE_WIDTHS } from "../../ir/type.ts";
import { readsIn } from "../algorithm/graph.ts";
import type { Program } from "../program.ts";

/** Whether each step writes the next element of a row, and reads nothing that another step writes. */
function walksRow(
  { func, args, values, atomic }: Provide,
  loop: Variable,
  expand: (expr: Expr) => Expr,
): boolean {
  const [first, ...others] = args.map(expand);
  const moving = first ? linearOf(first).terms.filter(({ atom }) => uses(atom, loop)) : [];
  return (
    !atomic &&
    moving.length === 1 &&
    moving.every(({ atom, coefficient }) => atom.kind === "var" && coefficient === 1) &&
    !others.some((arg) => uses(arg, loop)) &&
    readsIn([...args, ...values]).every((read) => read.source !== func || allEqual(read.args, args))
  );
}

function isGuardedRow({ mode, extent, variable, body }: For): boolean {
  if (mode !== "unrolled" || !ALIGNABLE_WIDTHS.includes(constantOf(extent) ?? 0)) {
    return false;
  }
  const statements = statementsOf(body);
  const values = new Map<Variable, Expr>();
  const expand = substituter(values);
  for (const stmt of statements.filter((one) => one.kind === "let")) {
    values.set(stmt.variable, expand(stmt.value));
  }
  const guards = statements.filter((stmt) => stmt.kind === "if");
  const [store, other] = statements.filter(({ kind }) => kind !== "let" && kind !== "if");
  const operands = [...values.values(), ...guards.map(({ condition }) => condition)];
  return (
    guards.length > 0 &&
    readsIn(operands).length === 0 &&
    other === undefined &&
    store?.kind === "provide" &&
    walksRow(store, variable, expand)
  );
}

function respell(block: Block, isInKernel: boolean): Block {
  return replaceEach(block, (stmt) => {
    if (stmt.kind === "for" && isInKernel && isGuardedRow(stmt)) {
      return { ...stmt, mode: "vectorized" };
    }
    const mode = stmt.kind === "for" ? stmt.mode : undefined;
    return mode === "vectorized"
      ? stmt
      : mapBlocks(stmt, (inner) => respell(inner, isInKernel || mode === "gpuBlock"));
  });
}

export function vectorizeGuardedRows(program: Program): Program {
  return { ...program, body: respell(program.body, false) };
}
