// Declarations of variables and typedefs, at any scope.

import { refuse } from "../../ir/diagnostic.ts";
import { constantBytes, evaluateConstant } from "../evaluate.ts";
import type { Declare, Expr, Variable } from "../tree.ts";
import { SAMPLER, sameType } from "../types.ts";
import { expectStorable, type NamedDeclarator, parseNamedDeclarator } from "./declarators.ts";
import { parseConstantInteger } from "./expressions.ts";
import { parseInitializer } from "./initializers.ts";
import type { Parser } from "./parser.ts";
import type { Specifiers } from "./specifiers.ts";

/** Reads from after the first declarator to the semicolon. */
export function parseDeclarations(
  parser: Parser,
  specifiers: Specifiers,
  first: NamedDeclarator,
  isAtKernelScope: boolean,
): Declare[] {
  const declarations: Declare[] = [];
  for (let declarator = first; ; declarator = parseNamedDeclarator(parser, specifiers)) {
    if (specifiers.isTypedef) {
      defineType(parser, declarator);
    } else if (declarator.type === SAMPLER) {
      defineSampler(parser, declarator);
    } else {
      checkPlacement(parser, declarator, specifiers, isAtKernelScope);
      declarations.push(...parseVariable(parser, declarator));
    }
    if (!parser.cursor.accept(",")) {
      parser.cursor.expect(";");
      return declarations;
    }
  }
}

function defineType(parser: Parser, { name, ...qualified }: NamedDeclarator): void {
  const { type } = qualified;
  if (type.kind === "struct" && type.name.endsWith("(unnamed)")) {
    type.name = name.text;
  }
  const earlier = parser.lookUpInnermost(name.text);
  if (earlier?.kind !== "type" || !sameType(earlier.qualified.type, type)) {
    parser.bind(name, { kind: "type", qualified });
  }
}

/** A sampler never changes, so its name stands for its flags. */
function defineSampler(parser: Parser, { name }: NamedDeclarator): void {
  parser.cursor.expect("=");
  const value = Number(parseConstantInteger(parser, "A sampler"));
  parser.bind(name, { kind: "enumerator", value });
}

function checkPlacement(
  parser: Parser,
  { name, space = "private" }: NamedDeclarator,
  { isStatic }: Specifiers,
  isAtKernelScope: boolean,
): void {
  const refusePlace = (why: string): never =>
    refuse("address-space", name.span, `'${name.text}' ${why}.`);
  if (parser.scopeDepth === 0) {
    if (space !== "constant") {
      refusePlace("is outside any function, so it must be __constant");
    }
  } else if (space === "global") {
    refusePlace("cannot be __global: only what a pointer points to can");
  } else if (space !== "private" && !isAtKernelScope) {
    refusePlace(`is __${space}, so it must be declared in the outermost block of a kernel`);
  } else if (isStatic) {
    refusePlace("is inside a function, so it cannot be static");
  }
}

function parseVariable(parser: Parser, declarator: NamedDeclarator): Declare[] {
  const { cursor } = parser;
  const { name, space = "private", isConst = false } = declarator;
  const readInitial = (): Expr | undefined =>
    cursor.accept("=") ? parseInitializer(parser, declarator.type) : undefined;

  // An array of unknown length gets its type from the initialiser, which thus cannot mention it.
  const isOpen = declarator.type.kind === "array" && declarator.type.length === 0;
  const early = isOpen ? readInitial() : undefined;
  const type = early?.type ?? declarator.type;
  expectStorable(type, name);
  const variable: Variable = { name: name.text, type, space, isConst, span: name.span };
  parser.bind(name, { kind: "variable", variable });
  const initial = early ?? readInitial();

  const isFixed = isConst || space === "constant";
  const value = isFixed && initial ? evaluateConstant(initial, parser.knownValues) : undefined;
  if (value !== undefined) {
    parser.knownValues.set(variable, value);
  }
  if (space === "local" && initial !== undefined) {
    refuse("bad-initializer", initial.span, "A __local variable cannot have an initialiser.");
  }
  if (space !== "constant") {
    return [{ kind: "declare", variable, initial, span: cursor.spanFrom(name.span) }];
  }
  if (initial === undefined) {
    refuse("bad-initializer", name.span, `'${name.text}' is __constant, so it needs a value.`);
  }
  parser.constants.set(variable, constantBytes(initial, parser.knownValues));
  return [];
}
