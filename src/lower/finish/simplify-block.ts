// Simplifies statements: drops what never runs or always holds, and lets that say nothing.

import { constantOf, exprOf, isIndex, linearOf } from "../../ir/algebra/linear.ts";
import type { Simplifier } from "../../ir/algebra/simplify.ts";
import { add, newVariable, not, ref } from "../../ir/build.ts";
import { copyFor, copyLet } from "../../ir/copy-stmt.ts";
import type { Expr, Variable } from "../../ir/expr.ts";
import type { Block, For, If, Let, Stmt } from "../../ir/stmt.ts";
import { forEachVariable } from "../../ir/traverse.ts";
import { exprsOf, mapBlocks, mapExprs, replaceEach } from "../../ir/traverse-stmt.ts";
import { descend, learn, simplifierFor } from "../knowing.ts";
import type { Program } from "../program.ts";
import { isGpuMode } from "../statements.ts";

/** A constant, a variable, or a variable plus a constant: no clearer for having a name. */
export function isTrivial(expr: Expr): boolean {
  const isShifted =
    expr.kind === "binary" && (expr.op === "add" || expr.op === "sub") && isIndex(expr);
  return isShifted
    ? expr.a.kind === "var" && expr.b.kind === "const"
    : expr.kind === "const" || expr.kind === "var";
}

function doesNothing(block: Block): boolean {
  return block.every((stmt) => ["let", "comment", "allocate", "realize"].includes(stmt.kind));
}

class BlockSimplifier {
  readonly #simplifier: Simplifier;

  constructor(simplifier: Simplifier) {
    this.#simplifier = simplifier;
  }

  readonly block = (block: Block): Block =>
    this.#simplifier.facts.scoped(() => replaceEach(block, (stmt) => this.#statement(stmt)));

  #statement(original: Stmt): Stmt | Block {
    const stmt = mapExprs(original, this.#simplifier.simplify);
    switch (stmt.kind) {
      case "let":
        return this.#let(stmt);
      case "for":
        return this.#for(stmt);
      case "if":
        return this.#if(stmt);
      case "check":
        learn(this.#simplifier, stmt);
        return constantOf(stmt.condition) === 1 ? [] : stmt;
      default:
        return mapBlocks(stmt, this.block);
    }
  }

  #let(stmt: Let): Stmt | Block {
    const simplifier = this.#simplifier;
    if (isTrivial(stmt.value)) {
      simplifier.alias(stmt.variable, stmt.value);
      return [];
    }
    const form = stmt.isCoordinate ? linearOf(stmt.value) : undefined;
    if (!form?.constant) {
      learn(simplifier, stmt);
      return stmt;
    }
    // Stages that differ only by a halo, and unrolled copies, then share one coordinate.
    const variable = newVariable(stmt.variable.name);
    simplifier.alias(stmt.variable, add(ref(variable), form.constant));
    return this.#let(copyLet(stmt, variable, exprOf({ terms: form.terms, constant: 0 })));
  }

  #for(stmt: For): Block {
    const { high, low } = this.#simplifier.facts.rangeOf(stmt.extent);
    if (high <= 0) {
      return [];
    }
    if (low > 0 && high <= stmt.step && !isGpuMode(stmt.mode)) {
      const { origin, variable, min } = stmt;
      return this.block([{ kind: "let", origin, variable, value: min }, ...stmt.body]);
    }
    this.#simplifier.facts.enterLoop(stmt.variable, stmt.min, stmt.extent);
    const body = this.block(stmt.body);
    // One loop may stand in two branches, and later tables tell loops apart by their identity.
    return doesNothing(body) ? [] : [copyFor(stmt, stmt.min, stmt.extent, body)];
  }

  #if(stmt: If): Block {
    if (stmt.condition.kind === "const" && stmt.fastPath !== "vectors") {
      return this.block(stmt.condition.value ? stmt.ifTrue : stmt.ifFalse);
    }
    const result = descend(this.#simplifier, stmt, this.block);
    learn(this.#simplifier, stmt);
    if (result.kind !== "if" || !doesNothing(result.ifTrue)) {
      return [result];
    }
    const condition = this.#simplifier.simplify(not(result.condition));
    return doesNothing(result.ifFalse)
      ? []
      : [{ ...result, condition, ifTrue: result.ifFalse, ifFalse: [] }];
  }
}

export function removeUnusedLets(body: Block): Block {
  const used = new Set<Variable>();
  const use = (variable: Variable): unknown => used.add(variable);
  const visit = (block: Block): Block => {
    const kept: Stmt[] = [];
    for (const stmt of block.toReversed()) {
      if (stmt.kind === "let" && !used.has(stmt.variable)) {
        continue;
      }
      kept.push(mapBlocks(stmt, visit));
      forEachVariable(exprsOf(stmt), use);
    }
    return kept.reverse();
  };
  return visit(body);
}

export function simplifyProgram(program: Program): Program {
  const body = new BlockSimplifier(simplifierFor(program.pipeline)).block(program.body);
  return { ...program, body: removeUnusedLets(body) };
}
