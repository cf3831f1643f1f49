// A plain interpreter of scalar expressions, as the oracle for the algebra.

import { evaluateBinary, evaluateCall, evaluateCast, evaluateCompare } from "../arithmetic.ts";
import { memoize } from "../traverse.ts";

/** Makes a function from expressions to their values, given a Map of their variables' values. */
export function evaluator(values) {
  return memoize((expr, evaluate) => {
    switch (expr.kind) {
      case "const":
        return expr.value;
      case "var":
        return values.get(expr.variable);
      case "cast":
        return evaluateCast(expr.type, expr.value.type, evaluate(expr.value));
      case "binary":
        return evaluateBinary(expr.op, expr.type, evaluate(expr.a), evaluate(expr.b));
      case "compare":
        return Number(evaluateCompare(expr.op, evaluate(expr.a), evaluate(expr.b)));
      case "select":
        return evaluate(evaluate(expr.condition) ? expr.ifTrue : expr.ifFalse);
      case "call":
        return evaluateCall(expr.name, expr.args[0].type, expr.args.map(evaluate));
      default:
        throw new Error(`cannot evaluate ${expr.kind}`);
    }
  });
}
