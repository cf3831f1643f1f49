// Statements. Each one that runs is charged to the budget.

import { nth } from "../../../ir/assert.ts";
import { childIn, childOfType, childrenIn, type SyntaxNode } from "../../tree.ts";
import { defineUpdate } from "../bridge.ts";
import { importModule } from "../library/modules.ts";
import { getAttribute } from "../runtime/attributes.ts";
import { PyDict } from "../runtime/dict.ts";
import { raise, wrongType } from "../runtime/errors.ts";
import { iterate } from "../runtime/iteration.ts";
import { augmented, isTrue } from "../runtime/operators.ts";
import { toText } from "../runtime/text.ts";
import { type Operator, PyObject, type PyValue } from "../runtime/values.ts";
import { compileDefinition } from "./definitions.ts";
import { compileRaise, compileTry, compileWith } from "./exceptions.ts";
import { compileExpression, compileIndex, compileRepeated, compileTuple } from "./expressions.ts";
import { observed } from "./observed.ts";
import type { Scope } from "./scope.ts";
import { type Execute, field, partsOf, type Source } from "./source.ts";
import { compilePlace, compileTarget } from "./targets.ts";

type Compile = (node: SyntaxNode, source: Source) => Execute;

/** A statement that always runs to its end. */
function simple(run: (scope: Scope) => unknown): Execute {
  return (scope) => void run(scope);
}

/** A class records its annotated names, which are the fields of a dataclass. */
function annotate(scope: Scope, name: string, node: SyntaxNode, source: Source): void {
  const existing = scope.variables.get("__annotations__");
  const annotations = existing instanceof PyDict ? existing : new PyDict();
  annotations.setItem(name, source.textOf(node), source.site(node));
  scope.set("__annotations__", annotations);
}

function compileAssignment(node: SyntaxNode, source: Source): Execute {
  const lefts: SyntaxNode[] = [];
  let right: SyntaxNode | undefined = node;
  for (; right?.type === "assignment"; right = childIn(right, "right")) {
    lefts.push(field(right, "left"));
  }
  const value = right && compileExpression(right, source);
  const targets = lefts.map((left) => compileTarget(left, source, source.site(node)));
  const annotation = childIn(node, "type");
  return simple((scope) => {
    if (annotation !== undefined && scope.kind === "class") {
      annotate(scope, source.textOf(nth(lefts, 0)), annotation, source);
    }
    const result = value?.(scope);
    for (const assign of result === undefined ? [] : targets) {
      assign(scope, result ?? null);
    }
  });
}

function compileAugmented(node: SyntaxNode, source: Source): Execute {
  const site = source.site(node);
  const locate = compilePlace(field(node, "left"), site, source);
  const value = compileExpression(field(node, "right"), source);
  const operator = field(node, "operator").type.slice(0, -1) as Operator;
  return simple((scope) => {
    const place = locate(scope);
    const [current, operand] = [place.get(), value(scope)];
    if (!(place.isInHalideObject && defineUpdate(current, operator, operand, site))) {
      place.set(augmented(operator, current, operand, site));
    }
  });
}

function compileExpressionStatement(node: SyntaxNode, source: Source): Execute {
  const [first = node, second] = partsOf(node);
  if (first.type === "assignment") {
    return compileAssignment(first, source);
  }
  if (first.type === "augmented_assignment") {
    return compileAugmented(first, source);
  }
  return simple(
    second === undefined ? compileExpression(first, source) : compileTuple(node, source),
  );
}

function compileElse(clause: SyntaxNode | undefined, source: Source): Execute {
  return clause === undefined ? () => undefined : compileBlock(field(clause, "body"), source);
}

function compileIf(node: SyntaxNode, source: Source): Execute {
  const branches = [node, ...node.children.filter((child) => child.type === "elif_clause")].map(
    (branch) => ({
      site: source.site(field(branch, "condition")),
      condition: compileExpression(field(branch, "condition"), source),
      body: compileBlock(field(branch, "consequence"), source),
    }),
  );
  const otherwise = compileElse(childOfType(node, "else_clause"), source);
  return (scope) =>
    (branches.find(({ site, condition }) => isTrue(condition(scope), site))?.body ?? otherwise)(
      scope,
    );
}

/** `rounds` prepares the scope before it gives each round. */
function loop(
  node: SyntaxNode,
  source: Source,
  rounds: (scope: Scope) => Iterable<unknown>,
): Execute {
  const body = compileBlock(field(node, "body"), source);
  const otherwise = compileElse(childIn(node, "alternative"), source);
  return (scope) => {
    for (const _ of rounds(scope)) {
      const jump = body(scope);
      if (jump !== undefined && jump !== "continue") {
        return jump === "break" ? undefined : jump;
      }
    }
    return otherwise(scope);
  };
}

function compileFor(node: SyntaxNode, source: Source): Execute {
  const assign = compileTarget(field(node, "left"), source);
  const values = compileExpression(field(node, "right"), source);
  const site = source.site(field(node, "right"));
  return loop(node, source, function* (scope) {
    for (const value of iterate(values(scope), site)) {
      yield assign(scope, value);
    }
  });
}

function compileWhile(node: SyntaxNode, source: Source): Execute {
  const condition = compileRepeated(field(node, "condition"), source);
  const site = source.site(field(node, "condition"));
  const run = loop(node, source, function* (scope) {
    while (isTrue(condition(scope), site)) {
      yield;
    }
  });
  return (scope) => source.runtime.budget.openLoop(() => run(scope));
}

/** The dotted name, and the alias if there is one. */
function importedNames(
  node: SyntaxNode,
  source: Source,
): { name: SyntaxNode; alias: string | undefined }[] {
  return childrenIn(node, "name").map((entry) => {
    const alias = childIn(entry, "alias");
    return { name: childIn(entry, "name") ?? entry, alias: alias && source.textOf(alias) };
  });
}

function compileImport(node: SyntaxNode, source: Source): Execute {
  return simple((scope) => {
    for (const { name, alias } of importedNames(node, source)) {
      const module = importModule(source.textOf(name), source.site(name));
      const top = source.textOf(nth(partsOf(name), 0));
      scope.set(alias ?? top, alias === undefined ? importModule(top, source.site(name)) : module);
    }
  });
}

function compileImportFrom(node: SyntaxNode, source: Source): Execute {
  const origin = field(node, "module_name");
  return simple((scope) => {
    const module = importModule(source.textOf(origin), source.site(origin));
    const isAll = childOfType(node, "wildcard_import") !== undefined && module instanceof PyObject;
    for (const name of isAll ? (module.attributeNames?.() ?? []) : []) {
      scope.set(name, getAttribute(module, name, source.site(node)));
    }
    for (const { name, alias } of importedNames(node, source)) {
      scope.set(
        alias ?? source.textOf(name),
        getAttribute(module, source.textOf(name), source.site(name)),
      );
    }
  });
}

function compileSharing(node: SyntaxNode, source: Source): Execute {
  const isGlobal = node.type === "global_statement";
  return simple((scope) => {
    for (const name of partsOf(node).map((part) => source.textOf(part))) {
      const owner = scope
        .chain()
        .find((one) =>
          isGlobal
            ? one.kind === "module"
            : one !== scope && one.kind === "function" && one.variables.has(name),
        );
      scope.share(
        name,
        owner ??
          raise(source.site(node), "NameError", `No enclosing function has a variable ${name}.`),
      );
    }
  });
}

function compileDeletion(node: SyntaxNode, source: Source): Execute {
  if (node.type === "identifier") {
    return simple((scope) => scope.variables.delete(source.textOf(node)));
  }
  if (node.type === "attribute") {
    return source.refusal(node, "Deleting an attribute");
  }
  if (node.type !== "subscript") {
    return inTurn(partsOf(node).map((part) => compileDeletion(part, source)));
  }
  const [owner, index, site] = [
    compileExpression(field(node, "value"), source),
    compileIndex(node, source),
    source.site(node),
  ];
  return simple((scope) => {
    const object = owner(scope);
    const canDelete = object instanceof PyObject && object.deleteItem !== undefined;
    return canDelete
      ? object.deleteItem?.(index(scope), site)
      : wrongType(site, "A list or a dict", object);
  });
}

function compileAssert(node: SyntaxNode, source: Source): Execute {
  const site = source.site(node);
  const [condition, message] = partsOf(node).map((part) => compileExpression(part, source));
  return simple((scope) => {
    if (condition !== undefined && !isTrue(condition(scope), site)) {
      raise(
        site,
        "AssertionError",
        message === undefined ? "This assertion fails." : toText(message(scope), site),
      );
    }
  });
}

function compileReturn(node: SyntaxNode, source: Source): Execute {
  const [value] = partsOf(node).map((part) => compileExpression(part, source));
  return (scope): { returned: PyValue } => ({ returned: value?.(scope) ?? null });
}

const COMPILERS: Readonly<Record<string, Compile>> = {
  expression_statement: compileExpressionStatement,
  if_statement: compileIf,
  for_statement: compileFor,
  while_statement: compileWhile,
  try_statement: compileTry,
  with_statement: compileWith,
  raise_statement: compileRaise,
  assert_statement: compileAssert,
  return_statement: compileReturn,
  delete_statement: compileDeletion,
  import_statement: compileImport,
  import_from_statement: compileImportFrom,
  global_statement: compileSharing,
  nonlocal_statement: compileSharing,
  function_definition: compileDefinition,
  class_definition: compileDefinition,
  decorated_definition: compileDefinition,
  future_import_statement: () => () => undefined,
  pass_statement: () => () => undefined,
  break_statement: () => () => "break",
  continue_statement: () => () => "continue",
  match_statement: (node, source) => source.refusal(node, "match", "Use if and elif."),
  print_statement: (node, source) => source.refusal(node, "Python 2's print", "Write print(...)."),
};

function compileStatement(node: SyntaxNode, source: Source): Execute {
  return source.metered(
    node,
    () =>
      COMPILERS[node.type]?.(node, source) ??
      source.refusal(node, `This ${node.type.replaceAll("_", " ")}`),
  );
}

function inTurn(statements: readonly Execute[]): Execute {
  return (scope) => {
    for (const statement of statements) {
      const jump = statement(scope);
      if (jump !== undefined) {
        return jump;
      }
    }
    return undefined;
  };
}

export function compileBlock(block: SyntaxNode, source: Source): Execute {
  return inTurn(
    partsOf(block).map((statement) =>
      observed(compileStatement(statement, source), statement, block, source),
    ),
  );
}
