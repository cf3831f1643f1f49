// Tells an observer of each statement as it runs, and of the variables that are then in scope.

import type { HalideObject } from "../../../halide/value.ts";
import type { StatementOutline } from "../../frontend.ts";
import { childIn, type SyntaxNode } from "../../tree.ts";
import { PyInstance } from "../runtime/classes.ts";
import { PyDict } from "../runtime/dict.ts";
import { Sequence } from "../runtime/sequences.ts";
import { isHalide, type PyValue } from "../runtime/values.ts";
import type { Scope } from "./scope.ts";
import { type Execute, partsOf, type Source } from "./source.ts";

const CONTROL = ["if_statement", "for_statement", "while_statement"];

/** How many attributes and subscripts may lead to an object, as in `self.levels[2]`. */
const DEEPEST_PATH = 2;
const PLAIN_KEY = /^(?:\d+|"\w+")$/;

function blocksIn(node: SyntaxNode): SyntaxNode[][] {
  const arms = node.children.filter(({ type }) => type === "block" || type.endsWith("_clause"));
  return node.type === "block" ? [partsOf(node)] : arms.flatMap(blocksIn);
}

function isCall(node: SyntaxNode): boolean {
  return node.type === "parenthesized_expression"
    ? partsOf(node).every(isCall)
    : node.type === "call";
}

function outlineOf(node: SyntaxNode, block: SyntaxNode, source: Source): StatementOutline {
  const spanOf = (one: SyntaxNode): StatementOutline["span"] => source.site(one).span;
  const place = { span: spanOf(node), block: partsOf(block).map(spanOf) };
  if (CONTROL.includes(node.type)) {
    const blocks = blocksIn(node).map((statements) => statements.map(spanOf));
    const arms = node.type === "if_statement" ? blocks : [];
    return { ...place, kind: "control", parts: blocks.flat(), arms };
  }
  const [expression] = node.type === "expression_statement" ? partsOf(node) : [];
  if (expression === undefined) {
    return { ...place, kind: "other" };
  }
  const target = expression.type === "assignment" ? childIn(expression, "left") : undefined;
  return target?.type === "identifier"
    ? { ...place, kind: "binding", name: source.textOf(target) }
    : { ...place, kind: isCall(expression) ? "call" : "simple" };
}

function* objectsIn(text: string, value: PyValue, depth = 0): Generator<[string, HalideObject]> {
  if (isHalide(value)) {
    yield [text, value];
  } else if (depth < DEEPEST_PATH && value instanceof Sequence) {
    for (const [index, item] of value.items.entries()) {
      yield* objectsIn(`${text}[${index}]`, item, depth + 1);
    }
  } else if (depth < DEEPEST_PATH && value instanceof PyDict) {
    for (const [key, item] of value.entries.values()) {
      const index = typeof key === "bigint" ? `${key}` : typeof key === "string" ? `"${key}"` : "";
      yield* PLAIN_KEY.test(index) ? objectsIn(`${text}[${index}]`, item, depth + 1) : [];
    }
  } else if (depth < DEEPEST_PATH && value instanceof PyInstance) {
    for (const [name, attribute] of value.attributes) {
      // Python renames these outside their class.
      yield* name.startsWith("__") ? [] : objectsIn(`${text}.${name}`, attribute, depth + 1);
    }
  }
}

function visibleObjects(scope: Scope): Map<string, HalideObject> {
  const scopes = scope.chain().filter(({ kind }) => kind !== "builtins");
  const names = new Set(scopes.flatMap(({ variables }) => [...variables.keys()]));
  // Those in angle brackets are the evaluator's own.
  const written = [...names].filter((name) => !name.startsWith("<"));
  return new Map(written.flatMap((name) => [...objectsIn(name, scope.find(name) ?? null)]));
}

export function observed(
  run: Execute,
  statement: SyntaxNode,
  block: SyntaxNode,
  source: Source,
): Execute {
  const { observer } = source.runtime.environment;
  if (observer === undefined) {
    return run;
  }
  const outline = outlineOf(statement, block, source);
  return (scope) => {
    observer.entered(outline);
    const jump = run(scope);
    observer.finished(outline, jump === undefined ? () => visibleObjects(scope) : undefined);
    return jump;
  };
}
