// Evaluates expressions that depend on variables alone, such as sizes, ranges and constraints.

import { defined } from "../../ir/assert.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Scalar } from "../../ir/type.ts";
import { Script } from "../../javascript/script.ts";
import { type Speller, writeExpressions } from "./expression-writer.ts";
import { spellOperation } from "./operations.ts";

export type Bindings = ReadonlyMap<Variable, Scalar>;

export function boundValue(bindings: Bindings, variable: Variable): Scalar {
  return defined(bindings.get(variable), `the value of ${variable.name}`);
}

/** Compiles once what is then evaluated many times. */
export function compileExpressions(exprs: readonly Expr[]): (bindings: Bindings) => Scalar[] {
  const script = new Script();
  const spell: Speller = (node, operands) => {
    if (node.kind === "var") {
      return script.call(boundValue, "bindings", script.capture(node.variable));
    }
    return node.kind === "effect" ? defined(operands[1]) : spellOperation(script, node, operands);
  };
  const main = script.declare(["bindings"], () => {
    writeExpressions(script, spell, (compute) => {
      script.line(`return [${exprs.map(compute).join(", ")}];`);
    });
  });
  return script.instantiate(main);
}

export function evaluate(expr: Expr, bindings: Bindings): Scalar {
  return defined(compileExpressions([expr])(bindings)[0]);
}
