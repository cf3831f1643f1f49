// Computes scalar expressions that load nothing into registers. What one has computed is used again
// for the rest of its block.

import { Facts } from "../../ir/algebra/facts.ts";
import { defined, nth } from "../../ir/assert.ts";
import { newVariable, ref } from "../../ir/build.ts";
import { ExprMap } from "../../ir/equal.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import { variablesOf } from "../../ir/traverse.ts";
import { isInteger, type ScalarType } from "../../ir/type.ts";
import { expand } from "./expand.ts";
import { changesNoBit, type Instruction, instructionFor } from "./instructions.ts";
import { functionName, type LibraryCall, type LibraryFunction } from "./math/library.ts";
import type { Routine } from "./routine.ts";
import { literal, type Operand, registerType } from "./types.ts";

export class Values {
  readonly facts = new Facts();
  /** The functions that have been called, by their names in PTX. */
  readonly calls = new Map<string, LibraryCall>();
  readonly mayContract: boolean;
  readonly #routine: Routine;
  readonly #registers = new Map<Variable, Operand>();
  /** One for each enclosing block. */
  readonly #computed = [new ExprMap<Operand>()];

  constructor(routine: Routine, mayContract: boolean) {
    this.#routine = routine;
    this.mayContract = mayContract;
  }

  bind(variable: Variable, register: Operand): void {
    this.#registers.set(variable, register);
  }

  /** What a register holds now. It equals no other expression, since the register may change. */
  contentsOf(register: Operand, type: ScalarType): Expr {
    const variable = newVariable(register, type);
    this.bind(variable, register);
    return ref(variable);
  }

  reads(expr: Expr, register: Operand): boolean {
    return [...variablesOf([expr])].some((variable) => this.#registers.get(variable) === register);
  }

  /** Forgets afterwards what `body` computed and assumed, since it may not have run. */
  scoped(body: () => void): void {
    this.#computed.push(new ExprMap());
    this.facts.scoped(body);
    this.#computed.pop();
  }

  readonly operand = (expr: Expr): Operand => {
    const operand = this.#compute(expr);
    // Instructions take no constant for a predicate.
    return expr.type === "bool" ? this.#inRegister(operand, expr.type) : operand;
  };

  readonly register = (expr: Expr): Operand => this.#inRegister(this.#compute(expr), expr.type);

  /** Sets a register that may be set again. */
  assign(target: Operand, expr: Expr): void {
    const result = this.#compute(expr, target);
    if (result !== target) {
      this.#routine.emit(`mov.${registerType(expr.type)}`, target, result);
    }
  }

  /** Sets a variable's register, which then keeps its value. */
  define(variable: Variable, target: Operand, expr: Expr): void {
    this.assign(target, expr);
    this.bind(variable, target);
    this.facts.define(variable, expr);
    nth(this.#computed, -1).set(expr, target);
  }

  temporary(type: ScalarType, instruction: Instruction): Operand {
    return this.#emit(this.#routine.temporary(type), instruction);
  }

  callee(name: LibraryFunction, type: ScalarType): string {
    const call = { name, type, origin: this.#routine.origin };
    if (!this.calls.has(functionName(call))) {
      this.calls.set(functionName(call), call);
    }
    return functionName(call);
  }

  #inRegister(operand: Operand, type: ScalarType): Operand {
    return operand.startsWith("%")
      ? operand
      : this.temporary(type, [`mov.${registerType(type)}`, operand]);
  }

  #emit(target: Operand, [opcode, ...operands]: Instruction): Operand {
    this.#routine.emit(opcode, opcode === "call" ? `(${target})` : target, ...operands);
    return target;
  }

  /** What stands for the expression with no further instruction. */
  #known(expr: Expr): Operand | undefined {
    if (expr.kind === "const") {
      return literal(expr.type, expr.value);
    }
    if (expr.kind === "var") {
      return defined(this.#registers.get(expr.variable), `the variable ${expr.variable.name}`);
    }
    const { low, high } = this.facts.rangeOf(expr);
    if (isInteger(expr.type) && low === high) {
      return literal(expr.type, low);
    }
    return this.#computed.map((block) => block.get(expr)).find((each) => each !== undefined);
  }

  /** The result is in `target` only if it took an instruction. */
  #compute(expr: Expr, target?: Operand): Operand {
    const known = this.#known(expr);
    if (known !== undefined) {
      return known;
    }
    const simpler =
      expr.kind === "cast" && changesNoBit(expr, this) ? expr.value : expand(expr, this);
    let result: Operand;
    if (simpler) {
      result = this.#compute(simpler, target);
    } else {
      const instruction = instructionFor(this, expr);
      result = this.#emit(target ?? this.#routine.temporary(expr.type), instruction);
    }
    if (result !== target) {
      nth(this.#computed, -1).set(expr, result);
    }
    return result;
  }
}
