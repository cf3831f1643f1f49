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

function* ownNames(scope: Scope): Generator<string> {
  for (let current: Scope | undefined = scope; current; current = current.outer) {
    yield* current.names();
  }
}

function* visibleNames(scope: Scope): Generator<string> {
  yield* ownNames(scope);
  for (let current: Scope | undefined = scope; current; current = current.outer) {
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

function refuseMisspelt(name: NamePart, meant: string | undefined, site: Site): never {
  const hint = meant === undefined ? "" : ` Did you mean ${meant}?`;
  const fix = meant === undefined ? undefined : replaceWith(name, meant);
  return fail(site, "undeclared", `${name.text} is not declared.${hint}`, fix);
}

export function refuseUndeclared(name: NamePart, scope: Scope, usage?: Usage): never {
  const { text } = name;
  const site = scope.site(name.span);
  const { snippetStart, library } = scope.machine;
  if (snippetStart === undefined || usage === undefined || usage.kind === "object") {
    const meant = library.std.find(text, site)
      ? `std::${text}`
      : suggest(text, visibleNames(scope));
    return refuseMisspelt(name, meant, site);
  }
  // `input(x)` is more likely an input than a slip for the class `Input`.
  const functions = [...visibleNames(scope)].filter((other) => other.toLowerCase() !== text);
  const meant =
    suggest(text, ownNames(scope)) ??
    (usage.kind === "called" ? suggest(text, functions) : undefined);
  // New Funcs and Vars are often named like their neighbours: blur_x and blur_y, xi and xo.
  const isNew = usage.kind === "defined" || usage.kind === "coordinate" || text.length <= 3;
  if (meant !== undefined && !isNew) {
    refuseMisspelt(name, meant, site);
  }
  const declaration = declarationFor(text, usage);
  const fix = { title: `Declare ${text}`, span: snippetStart, replacement: `${declaration}\n` };
  return fail(site, "undeclared", `${text} is not declared. Add: ${declaration}`, fix);
}

export function refuseMissingMember(
  owner: string,
  name: NamePart,
  names: Iterable<string>,
  site: Site,
): never {
  if (/^(Halide::)?Internal$/.test(owner)) {
    const message = `Halide::Internal::${name.text} is not supported: it is part of Halide's own compiler.`;
    fail({ ...site, span: name.span }, "unsupported", message);
  }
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
