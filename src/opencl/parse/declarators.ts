// The second half of a declaration: a name, with the stars and brackets around it.

import { refuse } from "../../ir/diagnostic.ts";
import { checkLimit } from "../../ir/limits.ts";
import type { Token } from "../../preprocessor/tokens.ts";
import { HALF, imageRankOf, innermostElement, quoteType, sizeOf, type Type } from "../types.ts";
import { parseConstantInteger } from "./expressions.ts";
import type { Parser, Qualified } from "./parser.ts";
import {
  isIdentifier,
  type Modifiers,
  parseAttributes,
  parseModifiers,
  parseSpecifiers,
} from "./specifiers.ts";

export interface Declarator extends Qualified {
  readonly name: Token | undefined;
}

export interface NamedDeclarator extends Qualified {
  readonly name: Token;
}

type Derive = (base: Qualified) => Qualified;

export function pointerTo({ type, space = "private", isConst = false }: Qualified): Type {
  return { kind: "pointer", target: type, space, isConst };
}

export function expectComplete(type: Type, { text, span }: Pick<Token, "text" | "span">): void {
  if (sizeOf(type) === 0) {
    refuse(
      "incomplete-type",
      span,
      `'${text}' has the type ${quoteType(type)}, which has no size.`,
    );
  }
}

export function isOpaque(type: Type): boolean {
  return innermostElement(type) === HALF || imageRankOf(innermostElement(type)) !== undefined;
}

/** For the type of a variable or a member. */
export function expectStorable(type: Type, name: Pick<Token, "text" | "span">): void {
  if (isOpaque(type)) {
    const why =
      innermostElement(type) === HALF
        ? "Arithmetic on half is not supported: point to halfs, and use vload_half and vstore_half"
        : "Only a function's parameter can be an image";
    refuse("unsupported", name.span, `'${name.text}' cannot be a ${quoteType(type)}. ${why}.`);
  }
  expectComplete(type, name);
}

/** It stops before a function's parameter list. */
export function parseDeclarator(parser: Parser, base: Qualified): Declarator {
  const { name, derive } = parseDerivation(parser);
  const { type, space, isConst } = derive(base);
  parseAttributes(parser, {});
  return { name, type, space, isConst };
}

export function parseNamedDeclarator(parser: Parser, base: Qualified): NamedDeclarator {
  const declarator = parseDeclarator(parser, base);
  return { ...declarator, name: declarator.name ?? parser.cursor.fail("a name") };
}

/** A type with no name, as in a cast. */
export function parseTypeName(parser: Parser): Type {
  const { name, type } = parseDeclarator(parser, parseSpecifiers(parser));
  if (name !== undefined) {
    refuse("syntax", name.span, `Expected ')', but found '${name.text}'.`);
  }
  return type;
}

function parseDerivation(parser: Parser): { name: Token | undefined; derive: Derive } {
  const { cursor } = parser;
  if (cursor.accept("*")) {
    const modifiers: Modifiers = {};
    parseModifiers(parser, modifiers);
    const { name, derive } = cursor.nested(() => parseDerivation(parser));
    return { name, derive: (base) => derive({ ...modifiers, type: pointerTo(base) }) };
  }
  if (cursor.at("(") && cursor.peek(1).text === "*") {
    cursor.next();
    const { name, derive } = parseDerivation(parser);
    cursor.expect(")");
    if (cursor.at("(")) {
      refuse("syntax", cursor.peek().span, "OpenCL C has no pointers to functions.");
    }
    const dimensions = parseDimensions(parser);
    return { name, derive: (base) => derive(dimensions(base)) };
  }
  const name = isIdentifier(cursor.peek()) ? cursor.next() : undefined;
  return { name, derive: parseDimensions(parser) };
}

function parseDimensions(parser: Parser): Derive {
  const { cursor } = parser;
  const start = cursor.peek().span;
  if (!cursor.accept("[")) {
    return (base) => base;
  }
  const isOpen = cursor.at("]");
  const length = isOpen ? 0 : Number(parseConstantInteger(parser, "An array's size"));
  cursor.expect("]");
  const span = cursor.spanFrom(start);
  if (!isOpen && length < 1) {
    refuse("array-size", span, `An array's size must be positive, but this is ${length}.`);
  }
  const inner = cursor.nested(() => parseDimensions(parser));
  return (base) => {
    const element = inner(base);
    expectComplete(element.type, { text: "[]", span });
    checkLimit("kernelObjectBytes", length * sizeOf(element.type), span, "This array is too large");
    return { ...element, type: { kind: "array", element: element.type, length } };
  };
}
