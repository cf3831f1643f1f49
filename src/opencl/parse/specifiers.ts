// The first half of a declaration: its type's keywords, qualifiers and attributes, and the
// definitions of structs, unions and enums.

import { refuse } from "../../ir/diagnostic.ts";
import { checkLimit } from "../../ir/limits.ts";
import type { Span } from "../../ir/source.ts";
import { isSigned, toUnsigned } from "../../ir/type.ts";
import type { Token } from "../../preprocessor/tokens.ts";
import {
  alignmentOf,
  alignUp,
  BOOL,
  type Field,
  HALF,
  INT,
  imageRankOf,
  imageType,
  LONG,
  NUMBER_TYPES,
  numberType,
  SAMPLER,
  SIZE_T,
  type Space,
  type StructType,
  sizeOf,
  type Type,
  UINT,
  VOID,
} from "../types.ts";
import { expectStorable, parseNamedDeclarator } from "./declarators.ts";
import { parseConstantInteger } from "./expressions.ts";
import type { Parser, Qualified } from "./parser.ts";

/** What may stand around a type. Parsing fills it in. */
export interface Modifiers {
  space?: Space;
  isConst?: boolean;
  isKernel?: boolean;
  isTypedef?: boolean;
  isStatic?: boolean;
  access?: "read_only" | "write_only";
  isPacked?: boolean;
  alignment?: number;
  requiredGroupSize?: readonly number[];
}

export interface Specifiers extends Modifiers {
  readonly type: Type;
}

const SPACES: readonly Space[] = ["private", "local", "global", "constant"];
const ACCESSES = ["read_only", "write_only"] as const;

const MODIFIERS: ReadonlyMap<string, Modifiers> = new Map<string, Modifiers>([
  ...SPACES.flatMap((space) => [space, `__${space}`].map((word) => [word, { space }] as const)),
  ...["volatile", "restrict", "__restrict", "__restrict__"].map((word) => [word, {}] as const),
  ...["inline", "__inline", "__inline__", "extern"].map((word) => [word, {}] as const),
  ...ACCESSES.flatMap((access) => [access, `__${access}`].map((w) => [w, { access }] as const)),
  ["const", { isConst: true }],
  ["kernel", { isKernel: true }],
  ["__kernel", { isKernel: true }],
  ["typedef", { isTypedef: true }],
  ["static", { isStatic: true }],
]);

const NAMED_TYPES: ReadonlyMap<string, Type> = new Map<string, Type>([
  ...NUMBER_TYPES,
  ["void", VOID],
  ["_Bool", BOOL],
  ["size_t", SIZE_T],
  ["uintptr_t", SIZE_T],
  ["ptrdiff_t", LONG],
  ["intptr_t", LONG],
  ["event_t", INT],
  ["cl_mem_fence_flags", UINT],
  ["half", HALF],
  ["sampler_t", SAMPLER],
  ...[1, 2, 3].map((rank) => [`image${rank}d_t`, imageType(rank, true)] as const),
]);

const INTEGER_WORD = /^(signed|unsigned|char|short|int|long)$/;
const TAG_WORD = /^(struct|union|enum)$/;
const UNSUPPORTED_WORD = /^(half(2|3|4|8|16)|image[12]d_\w+_t|(__)?read_write|auto|register|pipe)$/;
const OTHER_KEYWORD =
  /^(if|else|for|while|do|switch|case|default|break|continue|return|goto|sizeof|vec_step|true|false)$/;

function isSpecifierWord(text: string): boolean {
  const patterns = [INTEGER_WORD, TAG_WORD, UNSUPPORTED_WORD];
  const isListed = MODIFIERS.has(text) || NAMED_TYPES.has(text) || text === "__attribute__";
  return isListed || patterns.some((pattern) => pattern.test(text));
}

export function isIdentifier({ kind, text }: Token): boolean {
  return kind === "name" && !isSpecifierWord(text) && !OTHER_KEYWORD.test(text);
}

export function startsType(parser: Parser, { text }: Token): boolean {
  return isSpecifierWord(text) || parser.lookUp(text)?.kind === "type";
}

export function parseModifiers(parser: Parser, modifiers: Modifiers): void {
  const { cursor } = parser;
  for (;;) {
    parseAttributes(parser, modifiers);
    const { text, span } = cursor.peek();
    if (UNSUPPORTED_WORD.test(text)) {
      refuse("unsupported", span, `'${text}' is a reserved word that is not supported here.`);
    }
    const modifier = MODIFIERS.get(text);
    if (modifier === undefined) {
      return;
    }
    if (modifier.space && modifiers.space && modifier.space !== modifiers.space) {
      refuse("address-space", span, `This is already __${modifiers.space}.`);
    }
    Object.assign(modifiers, modifier);
    cursor.next();
  }
}

/** Attributes that do not bear on meaning are skipped. */
export function parseAttributes(parser: Parser, modifiers: Modifiers): void {
  const { cursor } = parser;
  while (cursor.accept("__attribute__")) {
    cursor.expect("(");
    cursor.expect("(");
    cursor.list(")", () => parseAttribute(parser, modifiers));
    cursor.expect(")");
  }
}

function parseAttribute(parser: Parser, modifiers: Modifiers): void {
  const { cursor } = parser;
  const { text, span } = cursor.peek().kind === "name" ? cursor.next() : cursor.fail("a name");
  const name = text.replace(/^__(.*)__$/, "$1");
  const sizes = (count: number): number[] => {
    cursor.expect("(");
    const values = cursor.list(")", () => Number(parseConstantInteger(parser, "This size")));
    if (values.length !== count || values.some((value) => value < 1 || value > 2 ** 24)) {
      refuse("bad-attribute", span, `'${name}' takes ${count} positive size(s).`);
    }
    return values;
  };
  if (name === "reqd_work_group_size") {
    modifiers.requiredGroupSize = sizes(3);
  } else if (name === "aligned" && cursor.at("(")) {
    [modifiers.alignment] = sizes(1);
  } else if (name === "packed") {
    modifiers.isPacked = true;
  } else if (name === "ext_vector_type" || name === "overloadable") {
    refuse("unsupported", span, `The attribute '${name}' is not supported.`);
  } else if (cursor.at("(")) {
    cursor.skipBrackets();
  }
}

export function parseSpecifiers(parser: Parser): Specifiers {
  const modifiers: Modifiers = {};
  parseModifiers(parser, modifiers);
  const { span } = parser.cursor.peek();
  const { type, space, isConst } = parseBaseType(parser, modifiers);
  parseModifiers(parser, modifiers);
  return {
    ...modifiers,
    type: withAccess(type, modifiers, span),
    space: modifiers.space ?? space,
    isConst: modifiers.isConst ?? isConst,
  };
}

function withAccess(type: Type, { access }: Modifiers, span: Span): Type {
  if (access === undefined) {
    return type;
  }
  const rank = imageRankOf(type) ?? refuse("bad-type", span, `Only an image can be ${access}.`);
  return imageType(rank, access === "read_only");
}

function parseBaseType(parser: Parser, modifiers: Modifiers): Qualified {
  const { cursor } = parser;
  const token = cursor.peek();
  if (INTEGER_WORD.test(token.text)) {
    return { type: parseIntegerType(parser, modifiers) };
  }
  if (TAG_WORD.test(token.text)) {
    return { type: cursor.nested(() => parseTagged(parser)) };
  }
  const type = NAMED_TYPES.get(token.text);
  const binding = parser.lookUp(token.text);
  const qualified = binding?.kind === "type" ? binding.qualified : type && { type };
  if (qualified === undefined) {
    return isIdentifier(token)
      ? parser.refuseUndeclared(token, "type", NAMED_TYPES.keys())
      : cursor.fail("a type");
  }
  cursor.next();
  return qualified;
}

function parseIntegerType(parser: Parser, modifiers: Modifiers): Type {
  const { cursor } = parser;
  const start = cursor.peek().span;
  const words: string[] = [];
  while (INTEGER_WORD.test(cursor.peek().text)) {
    words.push(cursor.next().text);
    parseModifiers(parser, modifiers);
  }
  const signs = words.filter((word) => word.endsWith("signed"));
  const rest = words.filter((word) => !word.endsWith("signed")).sort();
  const name = rest.join(" ").replace(/^int (?=short$|long$)/, "") || "int";
  const scalar = NUMBER_TYPES.get(name)?.scalar;
  if (scalar === undefined || !isSigned(scalar) || signs.length > 1) {
    refuse("bad-type", cursor.spanFrom(start), `'${words.join(" ")}' is not a type of OpenCL C.`);
  }
  return numberType(signs[0] === "unsigned" ? toUnsigned(scalar) : scalar);
}

function parseTagged(parser: Parser): Type {
  const { cursor } = parser;
  const keyword = cursor.next();
  const modifiers: Modifiers = {};
  parseAttributes(parser, modifiers);
  const tag = isIdentifier(cursor.peek()) ? cursor.next().text : undefined;
  if (tag === undefined && !cursor.at("{")) {
    cursor.fail(`a name or '{' after '${keyword.text}'`);
  }
  if (keyword.text === "enum") {
    parseEnumerators(parser);
    return INT;
  }
  const span = cursor.spanFrom(keyword.span);
  const type = findStruct(parser, keyword.text, tag, span);
  if (cursor.accept("{")) {
    if (type.size > 0) {
      refuse("redefinition", span, `'${type.name}' is already defined.`);
    }
    const members = parseMembers(parser);
    parseAttributes(parser, modifiers);
    layOut(type, members, modifiers, span);
  }
  return type;
}

function findStruct(
  parser: Parser,
  keyword: string,
  tag: string | undefined,
  span: Span,
): StructType {
  const name = `${keyword} ${tag ?? "(unnamed)"}`;
  const known = parser.cursor.at("{") ? parser.lookUpInnermost(name) : parser.lookUp(name);
  if (known?.kind === "type" && known.qualified.type.kind === "struct") {
    return known.qualified.type;
  }
  const isUnion = keyword === "union";
  const type: StructType = { kind: "struct", name, isUnion, fields: [], size: 0, alignment: 1 };
  if (tag !== undefined) {
    parser.bind({ text: name, span }, { kind: "type", qualified: { type } });
  }
  return type;
}

interface MemberDeclaration extends Omit<Field, "offset"> {
  readonly alignment: number;
}

function parseMembers(parser: Parser): MemberDeclaration[] {
  const { cursor } = parser;
  const members: MemberDeclaration[] = [];
  while (!cursor.accept("}")) {
    const specifiers = parseSpecifiers(parser);
    const { type: inner } = specifiers;
    if (inner.kind === "struct" && inner.name.endsWith("(unnamed)") && cursor.accept(";")) {
      members.push({ name: "", type: inner, isConst: false, alignment: inner.alignment });
      continue;
    }
    do {
      const { name, type, isConst = false } = parseNamedDeclarator(parser, specifiers);
      expectStorable(type, name);
      if (members.some((member) => member.name === name.text)) {
        refuse("redefinition", name.span, `There is already a member '${name.text}'.`);
      }
      if (cursor.at(":")) {
        refuse("syntax", name.span, "OpenCL C has no bit-fields.");
      }
      const alignment = Math.max(alignmentOf(type), specifiers.alignment ?? 1);
      members.push({ name: name.text, type, isConst, alignment });
    } while (cursor.accept(","));
    cursor.expect(";");
  }
  return members;
}

function layOut(
  type: StructType,
  members: readonly MemberDeclaration[],
  modifiers: Modifiers,
  span: Span,
): void {
  if (members.length === 0) {
    refuse("bad-type", span, `'${type.name}' needs at least one member.`);
  }
  let end = 0;
  type.fields = members.map(({ alignment, ...member }) => {
    const offset = type.isUnion ? 0 : alignUp(end, alignment);
    if (modifiers.isPacked && offset > end) {
      refuse(
        "unsupported",
        span,
        `Packing would misalign '${member.name}', which is not supported.`,
      );
    }
    end = Math.max(end, offset + sizeOf(member.type));
    return { ...member, offset };
  });
  type.alignment = Math.max(modifiers.alignment ?? 1, ...members.map((m) => m.alignment));
  type.size = alignUp(end, type.alignment);
  checkLimit("kernelObjectBytes", type.size, span, `'${type.name}' is too large`);
  if (modifiers.isPacked && type.size > end) {
    refuse("unsupported", span, `Packing would misalign arrays of '${type.name}'.`);
  }
}

function parseEnumerators(parser: Parser): void {
  const { cursor } = parser;
  if (!cursor.accept("{")) {
    return;
  }
  let value = -1;
  cursor.list("}", () => {
    const name = isIdentifier(cursor.peek()) ? cursor.next() : cursor.fail("a name");
    value = cursor.accept("=") ? Number(parseConstantInteger(parser, "An enumerator")) : value + 1;
    parser.bind(name, { kind: "enumerator", value });
  });
}
