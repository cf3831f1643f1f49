// The messages for names that mean nothing: they suggest the name that was meant, or, in a snippet,
// offer the declaration that was left out.

import type { Fix } from "../../../ir/diagnostic.ts";
import { suggest } from "../../../ir/suggest.ts";
import type { NamePart } from "../syntax/ast.ts";
import { fail, type Site } from "./machine.ts";
import type { Scope } from "./scope.ts";

/** How a name is used, which says what it would have to be. */
export type Usage =
  | { readonly kind: "coordinate" | "defined" | "value" | "object" }
  | { readonly kind: "called"; readonly argumentCount: number };

function declarationFor(name: string, usage: Usage): string {
  switch (usage.kind) {
    case "coordinate":
      return `Var ${name}("${name}");`;
    case "defined":
      return `Func ${name}("${name}");`;
    case "called":
      return `ImageParam ${name}(Float(32), ${usage.argumentCount}, "${name}");`;
    default:
      return `Param<float> ${name}("${name}");`;
  }
}

function* visibleNames(scope: Scope): Generator<string> {
  for (let current: Scope | undefined = scope; current; current = current.outer) {
    yield* current.names();
    for (const namespace of current.imports) {
      yield* namespace.names();
    }
  }
  const { library, halide } = scope.machine;
  yield* library.globals.names();
  yield* halide.namesIn(halide.root);
}

function replaceWith(name: NamePart, replacement: string): Fix {
  return { title: `Change to ${replacement}`, span: name.span, replacement };
}

export function refuseUndeclared(name: NamePart, scope: Scope, usage?: Usage): never {
  const site = scope.site(name.span);
  const { snippetStart } = scope.machine;
  const canDeclare = snippetStart !== undefined && usage !== undefined && usage.kind !== "object";
  const qualified =
    !canDeclare && scope.machine.library.std.find(name.text, site)
      ? `std::${name.text}`
      : undefined;
  const meant = qualified ?? suggest(name.text, visibleNames(scope));
  const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
  // New Funcs and Vars are often named like their neighbours: blur_x and blur_y, xi and xo.
  const isNew = usage?.kind === "defined" || name.text.length <= 3;
  if (canDeclare && (meant === undefined || isNew)) {
    const declaration = declarationFor(name.text, usage);
    const fix = {
      title: `Declare ${name.text}`,
      span: snippetStart,
      replacement: `${declaration}\n`,
    };
    fail(site, "undeclared", `${name.text} is not declared. Add: ${declaration}`, fix);
  }
  const fix = meant === undefined ? undefined : replaceWith(name, meant);
  return fail(site, "undeclared", `${name.text} is not declared.${hint}`, fix);
}

export function refuseMissingMember(
  owner: string,
  name: NamePart,
  names: Iterable<string>,
  site: Site,
): never {
  const meant = suggest(name.text, names);
  const what = /^std\b/.test(owner) ? "no supported member" : "no member";
  const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
  const fix = meant === undefined ? undefined : replaceWith(name, meant);
  return fail(
    { ...site, span: name.span },
    "no-such-member",
    `${owner} has ${what} named ${name.text}.${hint}`,
    fix,
  );
}

/** For a part of a qualified name. */
export function refuseNoMember(
  name: NamePart,
  qualifiers: readonly NamePart[],
  names: Iterable<string>,
  site: Site,
): never {
  const end = qualifiers.includes(name) ? qualifiers.indexOf(name) : qualifiers.length;
  const owner = qualifiers
    .slice(0, end)
    .map(({ text }) => text)
    .join("::");
  return refuseMissingMember(owner || "The global namespace", name, names, site);
}
