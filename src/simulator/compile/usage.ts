// What a function does with its variables, and what running a piece of it can change.

import { isFloat } from "../../ir/type.ts";
import {
  expressionsIn,
  partsOf,
  reachableFunctions,
  statementsIn,
  subexpressions,
} from "../../opencl/traverse.ts";
import type { Block, Expr, FunctionDefinition, Stmt, Variable } from "../../opencl/tree.ts";
import { type SplitArrays, splitArrays, wholeOf } from "./split-arrays.ts";

export interface Usage {
  /** Those whose address is taken. */
  readonly addressed: ReadonlySet<Variable>;
  readonly assigned: ReadonlySet<Variable>;
  /** Those that can be read before they have a value. */
  readonly blank: ReadonlySet<Variable>;
  readonly initials: ReadonlyMap<Variable, Expr | undefined>;
  readonly mentions: ReadonlyMap<Variable, number>;
  readonly arrays: SplitArrays;
}

function variablesAt(places: readonly Expr[], { elementAt }: SplitArrays): Variable[] {
  return places.flatMap((e) => (e.kind === "variable" ? e.variable : (elementAt.get(e) ?? [])));
}

export function assignedIn(exprs: readonly Expr[], arrays: SplitArrays): Set<Variable> {
  const targets = exprs.flatMap((expr) => (expr.kind === "assign" ? wholeOf(expr.target) : []));
  return new Set(variablesAt(targets, arrays));
}

export function declaredIn(block: Block, { elements }: SplitArrays): Variable[] {
  return statementsIn(block).flatMap((stmt) =>
    stmt.kind === "declare" ? (elements.get(stmt.variable) ?? stmt.variable) : [],
  );
}

/** How often each variable occurs. */
export function mentionedIn(exprs: readonly Expr[], arrays: SplitArrays): Map<Variable, number> {
  const counts = new Map<Variable, number>();
  for (const variable of variablesAt(exprs, arrays)) {
    counts.set(variable, (counts.get(variable) ?? 0) + 1);
  }
  return counts;
}

/** The variables whose declarations a `switch` can jump over. */
export function declaredInClauses(stmt: Stmt): Variable[] {
  const direct = stmt.kind === "switch" ? stmt.clauses.flatMap((clause) => clause.body) : [];
  return direct.flatMap((each) => (each.kind === "declare" ? [each.variable] : []));
}

export function usageOf({ body }: FunctionDefinition): Usage {
  const exprs = expressionsIn(body);
  const stmts = statementsIn(body);
  const declarations = stmts.filter((stmt) => stmt.kind === "declare");
  const arrays = splitArrays(declarations, exprs);
  const unset = declarations
    .filter(
      ({ variable, initial }) =>
        !initial || variablesAt(subexpressions(initial), arrays).includes(variable),
    )
    .flatMap(({ variable }) => arrays.elements.get(variable) ?? variable);
  const addresses = exprs.flatMap((expr) => (expr.kind === "address" ? wholeOf(expr.place) : []));
  return {
    arrays,
    mentions: mentionedIn(exprs, arrays),
    addressed: new Set(variablesAt(addresses, arrays)),
    assigned: assignedIn(exprs, arrays),
    blank: new Set([...unset, ...stmts.flatMap(declaredInClauses)]),
    initials: new Map(declarations.map(({ variable, initial }) => [variable, initial])),
  };
}

/** Every expression of a function and of all that it calls. */
function expressionsReached(definition: FunctionDefinition): Expr[] {
  return [...reachableFunctions(definition)].flatMap(({ body }) => expressionsIn(body));
}

/** Remembers which functions wait at a barrier, themselves or through a call. */
export class Barriers {
  readonly #known = new Map<FunctionDefinition, boolean>();

  inFunction(definition: FunctionDefinition): boolean {
    const waits = this.#known.get(definition) ?? this.among(expressionsIn(definition.body));
    this.#known.set(definition, waits);
    return waits;
  }

  among(exprs: readonly Expr[]): boolean {
    return exprs.some(
      (e) => e.kind === "barrier" || (e.kind === "call" && this.inFunction(e.callee)),
    );
  }
}

/** Whether the expression can be undefined though all its operands are defined. */
function canBeUndefined(expr: Expr): boolean {
  if (expr.kind === "binary" && (expr.op === "div" || expr.op === "rem")) {
    return !isFloat(expr.type.scalar) && !isNonzeroConstant(expr.b);
  }
  if (expr.kind === "variable") {
    return expr.variable.space !== "private" || expr.type.kind !== "number";
  }
  return expr.kind === "dereference" || expr.kind === "atomic";
}

export function isNonzeroConstant(expr: Expr): boolean {
  return expr.kind === "splat"
    ? isNonzeroConstant(expr.operand)
    : expr.kind === "constant" && Number(expr.value) !== 0;
}

/** Whether defined arguments always give a defined result. It saves following index arithmetic. */
export function keepsDefined(definition: FunctionDefinition): boolean {
  return [...reachableFunctions(definition)].every(
    (each) =>
      each.body.at(-1)?.kind === "return" &&
      usageOf(each).blank.size === 0 &&
      !expressionsIn(each.body).some(canBeUndefined),
  );
}

/** Whether the kernel could write through a pointer to const. */
export function castsConstAway(kernel: FunctionDefinition): boolean {
  return expressionsReached(kernel).some(
    (expr) => expr.kind === "pointerCast" && !expr.type.isConst && !isWritable(expr.operand),
  );
}

function isWritable({ type }: Expr): boolean {
  return type.kind === "pointer" && !type.isConst;
}

/** The pointers through which some expressions may write to global memory. */
export function globalTargets(exprs: readonly Expr[]): Expr[] {
  const pointers = exprs.flatMap((expr): readonly Expr[] => {
    if (expr.kind === "assign") {
      const whole = wholeOf(expr.target);
      return whole.kind === "dereference" ? [whole.pointer] : [];
    }
    if (expr.kind === "atomic") {
      return [expr.pointer];
    }
    return expr.kind === "call" ? expr.args.filter(isWritable) : [];
  });
  return pointers.filter(({ type }) => type.kind === "pointer" && type.space === "global");
}

/** The parameter into whose memory a pointer points, if the text alone tells. */
export function parameterBehind(pointer: Expr, usage: Usage): Variable | undefined {
  switch (pointer.kind) {
    case "offset":
      return parameterBehind(pointer.pointer, usage);
    case "pointerCast":
      return parameterBehind(pointer.operand, usage);
    case "address": {
      const whole = wholeOf(pointer.place);
      return whole.kind === "dereference" ? parameterBehind(whole.pointer, usage) : undefined;
    }
    case "variable": {
      const { variable } = pointer;
      if ([usage.assigned, usage.addressed, usage.blank].some((set) => set.has(variable))) {
        return undefined;
      }
      const initial = usage.initials.get(variable);
      return initial === undefined ? variable : parameterBehind(initial, usage);
    }
    default:
      return undefined;
  }
}

export type Jump = "break" | "continue" | "return";

/** The jumps by which control can leave a statement. */
export function jumpsOutOf(stmt: Stmt): Jump[] {
  if (stmt.kind === "break" || stmt.kind === "continue" || stmt.kind === "return") {
    return [stmt.kind];
  }
  const inner = partsOf(stmt).blocks.flatMap((block: Block) => block.flatMap(jumpsOutOf));
  if (stmt.kind === "loop") {
    return inner.filter((jump) => jump === "return");
  }
  return stmt.kind === "switch" ? inner.filter((jump) => jump !== "break") : inner;
}
