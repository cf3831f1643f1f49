// Spells each pure node of the IR in JavaScript. Operands are identifiers or literals.

import { nth, unreachable } from "../../ir/assert.ts";
import type { Expr } from "../../ir/expr.ts";
import {
  COMPARISONS,
  literal,
  spellBinary,
  spellCall,
  spellCast,
  spellReinterpret,
} from "../../javascript/scalars.ts";
import type { Script } from "../../javascript/script.ts";

/** Spells a node whose value depends on its operands' values alone. */
export function spellOperation(script: Script, node: Expr, operands: readonly string[]): string {
  switch (node.kind) {
    case "const":
      return literal(node.value);
    case "cast":
      return spellCast(script, node.type, node.value.type, nth(operands, 0));
    case "reinterpret":
      return spellReinterpret(script, node.type, node.value.type, nth(operands, 0));
    case "binary":
      return spellBinary(script, node.op, node.type, nth(operands, 0), nth(operands, 1));
    case "compare":
      return `${operands[0]} ${COMPARISONS[node.op]} ${operands[1]} ? 1 : 0`;
    case "select":
      return `${operands[0]} !== 0 ? ${operands[1]} : ${operands[2]}`;
    case "call":
      return spellCall(script, node.name, node.type, nth(node.args, 0).type, operands);
    case "var":
    case "read":
    case "undef":
    case "effect":
    case "load":
    case "vector":
    case "lane":
      throw new Error(`a ${node.kind} is not a scalar operation`);
    default:
      return unreachable(node);
  }
}
