// The places that a value can be assigned to: names, attributes, elements, and patterns of those.

import { nth } from "../../../ir/assert.ts";
import type { SyntaxNode } from "../../tree.ts";
import { labelled } from "../bridge.ts";
import { getAttribute, setAttribute } from "../runtime/attributes.ts";
import { raise } from "../runtime/errors.ts";
import { getItem, setItem, toArray } from "../runtime/iteration.ts";
import { PyList } from "../runtime/sequences.ts";
import { isHalide, type PyValue, type Site } from "../runtime/values.ts";
import { compileExpression, compileIndex } from "./expressions.ts";
import type { Scope } from "./scope.ts";
import { field, hasToken, partsOf, type Source } from "./source.ts";

export type Assign = (scope: Scope, value: PyValue) => void;

interface Place {
  /** `f[x] += 1` defines an update, but `v += 1` does not, even where `v` holds `f[x]`. */
  readonly isInHalideObject?: boolean;
  get(): PyValue;
  set(value: PyValue): void;
}

const PATTERNS = [
  "pattern_list",
  "tuple_pattern",
  "list_pattern",
  "tuple",
  "list",
  "expression_list",
];
const WRAPPERS = [
  "as_pattern_target",
  "parenthesized_expression",
  "list_splat_pattern",
  "list_splat",
];

/** Evaluates the parts of a target once. The site is that of the whole statement. */
export function compilePlace(
  node: SyntaxNode,
  site: Site,
  source: Source,
): (scope: Scope) => Place {
  if (node.type === "attribute") {
    const owner = compileExpression(field(node, "object"), source);
    const name = source.textOf(field(node, "attribute"));
    return (scope) => {
      const object = owner(scope);
      return {
        get: () => getAttribute(object, name, site),
        set: (value) => setAttribute(object, name, labelled(value, name, site), site),
      };
    };
  }
  if (node.type === "subscript") {
    const [owner, position] = [
      compileExpression(field(node, "value"), source),
      compileIndex(node, source),
    ];
    return (scope) => {
      const [object, index] = [owner(scope), position(scope)];
      return {
        isInHalideObject: isHalide(object),
        get: () => getItem(object, index, site),
        set: (value) => setItem(object, index, value, site),
      };
    };
  }
  if (node.type !== "identifier") {
    return () => raise(site, "TypeError", "This cannot be assigned to.");
  }
  const [read, name] = [compileExpression(node, source), source.textOf(node)];
  return (scope) => ({
    get: () => read(scope),
    set: (value) => scope.set(name, labelled(value, name, site)),
  });
}

function compilePattern(node: SyntaxNode, site: Site, source: Source): Assign {
  const parts = partsOf(node);
  const targets = parts.map((part) => compileTarget(part, source, site));
  const star = parts.findIndex((part) => part.type.includes("splat"));
  return (scope, value) => {
    const values = toArray(value, site);
    const spare = values.length - targets.length;
    if (star < 0 ? spare !== 0 : spare < -1) {
      raise(
        site,
        "ValueError",
        `There are ${values.length} values to unpack into ${targets.length} targets.`,
      );
    }
    if (star >= 0) {
      values.splice(star, 0, new PyList(values.splice(star, spare + 1)));
    }
    for (const [index, assign] of targets.entries()) {
      assign(scope, values[index] ?? null);
    }
  };
}

export function compileTarget(node: SyntaxNode, source: Source, site = source.site(node)): Assign {
  const isBracketed =
    node.type === "tuple_pattern" && partsOf(node).length === 1 && !hasToken(node, ",");
  if (isBracketed || WRAPPERS.includes(node.type)) {
    return compileTarget(nth(partsOf(node), 0), source, site);
  }
  if (PATTERNS.includes(node.type)) {
    return compilePattern(node, site, source);
  }
  const place = compilePlace(node, site, source);
  return (scope, value) => place(scope).set(value);
}
