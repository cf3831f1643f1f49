// Expressions. Operands are evaluated from left to right, as in Python.

import { nth } from "../../../ir/assert.ts";
import { childrenIn, type SyntaxNode } from "../../tree.ts";
import { toKeywords } from "../library/modules.ts";
import { getAttribute } from "../runtime/attributes.ts";
import { ELLIPSIS } from "../runtime/classes.ts";
import { PyDict, PySet, pairsOf } from "../runtime/dict.ts";
import { raise } from "../runtime/errors.ts";
import { call } from "../runtime/functions.ts";
import { getItem, lazily, metered, type PyIterator, toArray } from "../runtime/iteration.ts";
import { binary, contains, isTrue, unary } from "../runtime/operators.ts";
import { PyList, PySlice, PyTuple } from "../runtime/sequences.ts";
import { NO_KEYWORDS, type Operator, type PyValue, type Site } from "../runtime/values.ts";
import { compileFunction, superArguments } from "./definitions.ts";
import { compileNumber, compileString } from "./literals.ts";
import { compileName } from "./names.ts";
import { Scope } from "./scope.ts";
import { type Evaluate, field, hasToken, partsOf, type Source } from "./source.ts";
import { compileTarget } from "./targets.ts";

type Compile = (node: SyntaxNode, source: Source) => Evaluate;

/** A list of expressions, some of which may be starred. */
function compileItems(nodes: readonly SyntaxNode[], source: Source): (scope: Scope) => PyValue[] {
  // The parser sometimes binds a star to the start of an operand, so the text is what tells.
  const items = nodes.map((node) => ({
    value: compileExpression(node, source),
    starred: source.text[node.start] === "*" ? source.site(node) : undefined,
  }));
  if (items.every(({ starred }) => starred === undefined)) {
    return (scope) => items.map(({ value }) => value(scope));
  }
  return (scope) =>
    items.flatMap(({ value, starred }) =>
      starred === undefined ? [value(scope)] : toArray(value(scope), starred),
    );
}

export function compileTuple(node: SyntaxNode, source: Source): Evaluate {
  const items = compileItems(partsOf(node), source);
  return (scope) => new PyTuple(items(scope));
}

function compilePairs(
  node: SyntaxNode,
  source: Source,
): (scope: Scope) => (readonly [PyValue, PyValue])[] {
  if (node.type === "dictionary_splat") {
    const other = compileExpression(nth(partsOf(node), 0), source);
    return (scope) => pairsOf(other(scope), source.site(node));
  }
  const name = node.type === "keyword_argument" ? source.textOf(field(node, "name")) : undefined;
  const key = name === undefined ? compileExpression(field(node, "key"), source) : () => name;
  const value = compileExpression(field(node, "value"), source);
  return (scope) => [[key(scope), value(scope)]];
}

function compileDict(
  nodes: readonly SyntaxNode[],
  site: Site,
  source: Source,
): (scope: Scope) => PyDict {
  const entries = nodes.map((entry) => compilePairs(entry, source));
  return (scope) =>
    PyDict.of(
      entries.flatMap((entry) => entry(scope)),
      site,
    );
}

/** Gives the comprehension's scope once for each combination that its clauses allow. */
function compileClauses(
  clauses: readonly SyntaxNode[],
  source: Source,
): (scope: Scope) => Iterable<Scope> {
  const [clause, ...others] = clauses;
  if (clause === undefined) {
    return (scope) => [scope];
  }
  const site = source.site(clause);
  const rest = compileClauses(others, source);
  if (clause.type === "if_clause") {
    const condition = compileRepeated(nth(partsOf(clause), 0), source);
    return (scope) => (isTrue(condition(scope), site) ? rest(scope) : []);
  }
  const assign = compileTarget(field(clause, "left"), source);
  const values = compileRepeated(field(clause, "right"), source);
  function* loop(items: Iterable<PyValue>, scope: Scope): Generator<Scope> {
    for (const item of items) {
      assign(scope, item);
      yield* rest(scope);
    }
  }
  return (scope) => loop(metered(values(scope), site), scope);
}

function comprehension(collect: (items: PyIterator, site: Site) => PyValue): Compile {
  return (node, source) => {
    const site = source.site(node);
    const element = compileRepeated(field(node, "body"), source);
    const rounds = compileClauses(partsOf(node).slice(1), source);
    return (scope) => collect(lazily(rounds(new Scope("comprehension", scope)), element), site);
  };
}

function compileCall(node: SyntaxNode, source: Source): Evaluate {
  const calleeNode = field(node, "function");
  const list = field(node, "arguments");
  // In a chain of directives, each call starts at its own name.
  const start = calleeNode.type === "attribute" ? field(calleeNode, "attribute").start : node.start;
  const site = source.site({ ...node, start });
  const nodes = list.type === "argument_list" ? partsOf(list) : [list];
  const isNamed = ({ type }: SyntaxNode): boolean =>
    type === "keyword_argument" || type === "dictionary_splat";
  const named = nodes.filter(isNamed);
  const callee = compileExpression(calleeNode, source);
  const isBareSuper = nodes.length === 0 && source.textOf(calleeNode) === "super";
  const args = isBareSuper
    ? superArguments
    : compileItems(
        nodes.filter((one) => !isNamed(one)),
        source,
      );
  const keywords = named.length === 0 ? undefined : compileDict(named, site, source);
  return (scope) =>
    call(
      callee(scope),
      args(scope),
      site,
      keywords === undefined ? NO_KEYWORDS : toKeywords(keywords(scope), site),
    );
}

export function compileIndex(subscript: SyntaxNode, source: Source): Evaluate {
  const nodes = childrenIn(subscript, "subscript");
  const [only] = nodes;
  if (only !== undefined && !hasToken(subscript, ",") && source.text[only.start] !== "*") {
    return compileExpression(only, source);
  }
  const items = compileItems(nodes, source);
  return (scope) => new PyTuple(items(scope));
}

function compileSlice(node: SyntaxNode, source: Source): Evaluate {
  const colons = node.children.filter((child) => child.type === ":");
  const parts = new Map(
    partsOf(node).map((part) => [
      colons.filter((colon) => colon.start < part.start).length,
      compileExpression(part, source),
    ]),
  );
  return (scope) => {
    const part = (position: number): PyValue => parts.get(position)?.(scope) ?? null;
    return new PySlice([part(0), part(1), part(2)]);
  };
}

function compare(operator: string, a: PyValue, b: PyValue, site: Site): PyValue {
  switch (operator) {
    case "is":
    case "is not":
      return (a === b) === (operator === "is");
    case "in":
    case "not in":
      return contains(b, a, site) === (operator === "in");
    case "<>":
      return raise(site, "TypeError", "Python 3 spells <> as !=.");
    default:
      return binary(operator as Operator, a, b, site);
  }
}

function compileComparison(node: SyntaxNode, source: Source): Evaluate {
  const site = source.site(node);
  const operands = partsOf(node).map((part) => compileExpression(part, source));
  const tokens = node.children.filter((child) => !child.isNamed);
  const operators = tokens.map((token) => token.type);
  return (scope) => {
    let left = nth(operands, 0)(scope);
    for (let index = 0; ; index++) {
      const right = nth(operands, index + 1)(scope);
      const result = compare(nth(operators, index), left, right, site);
      if (index === operators.length - 1 || !isTrue(result, site)) {
        return result;
      }
      left = right;
    }
  };
}

function constant(value: PyValue): Compile {
  return () => () => value;
}

const inner: Compile = (node, source) => compileExpression(nth(partsOf(node), 0), source);

function child(node: SyntaxNode, name: string, source: Source): Evaluate {
  return compileExpression(field(node, name), source);
}

const COMPILERS: Readonly<Record<string, Compile>> = {
  identifier: compileName,
  integer: compileNumber,
  float: compileNumber,
  string: compileString,
  concatenated_string: compileString,
  true: constant(true),
  false: constant(false),
  none: constant(null),
  ellipsis: () => () => ELLIPSIS,
  parenthesized_expression: inner,
  list_splat: inner,
  tuple: compileTuple,
  expression_list: compileTuple,
  pattern_list: compileTuple,
  slice: compileSlice,
  call: compileCall,
  comparison_operator: compileComparison,
  lambda: compileFunction,
  list_comprehension: comprehension((items, site) => new PyList(toArray(items, site))),
  set_comprehension: comprehension((items, site) => PySet.of(items.iterate(), site)),
  dictionary_comprehension: comprehension((items, site) => PyDict.of(pairsOf(items, site), site)),
  generator_expression: comprehension((items) => items),
  dictionary: (node, source) => compileDict(partsOf(node), source.site(node), source),
  list: (node, source) => {
    const items = compileItems(partsOf(node), source);
    return (scope) => new PyList(items(scope));
  },
  set: (node, source) => {
    const items = compileItems(partsOf(node), source);
    return (scope) => PySet.of(items(scope), source.site(node));
  },
  attribute: (node, source) => {
    const object = child(node, "object", source);
    const [name, site] = [
      source.textOf(field(node, "attribute")),
      source.site(field(node, "attribute")),
    ];
    return (scope) => getAttribute(object(scope), name, site);
  },
  subscript: (node, source) => {
    const [object, index, site] = [
      child(node, "value", source),
      compileIndex(node, source),
      source.site(node),
    ];
    return (scope) => getItem(object(scope), index(scope), site);
  },
  binary_operator: (node, source) => {
    const [left, right, site] = [
      child(node, "left", source),
      child(node, "right", source),
      source.site(node),
    ];
    const operator = field(node, "operator").type as Operator;
    return (scope) => binary(operator, left(scope), right(scope), site);
  },
  unary_operator: (node, source) => {
    const [operand, site] = [child(node, "argument", source), source.site(node)];
    const operator = field(node, "operator").type as "-" | "+" | "~";
    return (scope) => unary(operator, operand(scope), site);
  },
  not_operator: (node, source) => {
    const [operand, site] = [child(node, "argument", source), source.site(node)];
    return (scope) => !isTrue(operand(scope), site);
  },
  boolean_operator: (node, source) => {
    const [left, right, site] = [
      child(node, "left", source),
      child(node, "right", source),
      source.site(node),
    ];
    const goesOnIf = field(node, "operator").type === "and";
    return (scope) => {
      const value = left(scope);
      return isTrue(value, site) === goesOnIf ? right(scope) : value;
    };
  },
  conditional_expression: (node, source) => {
    const parts = partsOf(node).map((part) => compileExpression(part, source));
    const site = source.site(node);
    return (scope) => nth(parts, isTrue(nth(parts, 1)(scope), site) ? 0 : 2)(scope);
  },
  named_expression: (node, source) => {
    const [assign, compute] = [
      compileTarget(field(node, "name"), source),
      child(node, "value", source),
    ];
    return (scope) => {
      const value = compute(scope);
      assign(scope.chain().find(({ kind }) => kind !== "comprehension") ?? scope, value);
      return value;
    };
  },
  yield: (node, source) =>
    source.refusal(node, "yield", "Return a list, or use a generator expression."),
};

/** These make an object, which counts as several operations. */
const MAKERS = /^(list|tuple|set|dictionary|lambda|generator_expression|\w+_comprehension)$/;
const MAKER_OPERATIONS = 20;

export function compileExpression(node: SyntaxNode, source: Source): Evaluate {
  source.operations += MAKERS.test(node.type) ? MAKER_OPERATIONS : 1;
  return (
    COMPILERS[node.type]?.(node, source) ??
    source.refusal(node, `This ${node.type.replaceAll("_", " ")}`)
  );
}

/** For an expression that may run many times each time that its statement does. */
export function compileRepeated(node: SyntaxNode, source: Source): Evaluate {
  return source.metered(node, () =>
    node.type === "pair" ? compileTuple(node, source) : compileExpression(node, source),
  );
}
