// Reading a variable. A name that means nothing gets a suggestion, or the declaration that a
// snippet left out.

import type { Fix } from "../../../ir/diagnostic.ts";
import type { SyntaxNode } from "../../tree.ts";
import { raise, suggestAt } from "../runtime/errors.ts";
import type { Scope } from "./scope.ts";
import { type Evaluate, partsOf, type Source } from "./source.ts";

/** The node's ancestors, innermost first. */
function ancestorsOf(node: SyntaxNode, root: SyntaxNode): SyntaxNode[] {
  const child = root.children.find(({ start, end }) => start <= node.start && node.end <= end);
  return root === node || child === undefined ? [] : [...ancestorsOf(node, child), root];
}

/** What the name would have to be, from how it is used. */
function declarationFor(
  node: SyntaxNode,
  source: Source,
): { text: string; isNew: boolean } | undefined {
  const name = source.textOf(node);
  const ancestors = ancestorsOf(node, source.root);
  const [parent, statement] = ancestors;
  if (parent?.type === "subscript" && node.field === "value") {
    const dimensions = parent.children.filter((child) => child.field === "subscript").length;
    return parent.field === "left" && statement?.type.endsWith("assignment")
      ? { text: `${name} = hl.Func("${name}")`, isNew: true }
      : {
          text: `${name} = hl.ImageParam(hl.Float(32), ${dimensions}, "${name}")`,
          isNew: name.length <= 3,
        };
  }
  const isCoordinate = [node, ...ancestors].some((one) => one.field === "subscript");
  const isVar = isCoordinate || (parent?.type === "argument_list" && name.length <= 3);
  return isVar ? { text: `${name} = hl.Var("${name}")`, isNew: name.length <= 3 } : undefined;
}

function declarationFix(name: string, declaration: string, source: Source): Fix {
  const first = partsOf(source.root).find((statement) => !statement.type.includes("import"));
  const start = first?.start ?? 0;
  const indent =
    /[ \t]*$/.exec(source.text.slice(source.text.lastIndexOf("\n", start) + 1, start))?.[0] ?? "";
  return {
    title: `Declare ${name}`,
    span: { file: 0, start, end: start },
    replacement: `${declaration}\n${indent}`,
  };
}

function refuseUndefined(node: SyntaxNode, scope: Scope, source: Source): never {
  const name = source.textOf(node);
  const site = source.site(node);
  const meant = suggestAt(
    site,
    name,
    scope.chain().flatMap((one) => [...one.variables.keys()]),
  );
  const declaration = declarationFor(node, source);
  if (declaration !== undefined && (meant === undefined || declaration.isNew)) {
    const fix = declarationFix(name, declaration.text, source);
    raise(site, "NameError", `${name} is not defined. Add: ${declaration.text}`, fix);
  }
  if (meant === undefined) {
    raise(site, "NameError", `${name} is not defined.`);
  }
  const fix = { title: `Change to ${meant}`, span: site.span, replacement: meant };
  return raise(site, "NameError", `${name} is not defined. Did you mean ${meant}?`, fix);
}

export function compileName(node: SyntaxNode, source: Source): Evaluate {
  const name = source.textOf(node);
  return (scope) => {
    const value = scope.find(name);
    return value === undefined ? refuseUndefined(node, scope, source) : value;
  };
}
