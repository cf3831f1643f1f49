// Initialisers, with C's designators and omitted inner braces.

import { refuse } from "../../ir/diagnostic.ts";
import { LIMITS } from "../../ir/limits.ts";
import type { Span } from "../../ir/source.ts";
import { constant, convertImplicitly } from "../check/convert.ts";
import { vectorLiteral } from "../check/operators.ts";
import type { Aggregate, Expr, StringLiteral } from "../tree.ts";
import {
  type ArrayType,
  lanesOf,
  type NumberType,
  numberType,
  quoteType,
  type StructType,
  sizeOf,
  type Type,
} from "../types.ts";
import { parseConstantInteger, parseOperand } from "./expressions.ts";
import type { Parser } from "./parser.ts";

type Container = ArrayType | StructType;
type Part = Aggregate["parts"][number];

/** The next slot to fill in one array or struct. */
interface Position {
  readonly type: Container;
  readonly offset: number;
  index: number;
}

function isContainer(type: Type): type is Container {
  return type.kind === "array" || type.kind === "struct";
}

/** The result has `type`, except that an array of unknown length gets one. */
export function parseInitializer(parser: Parser, type: Type): Expr {
  const { cursor } = parser;
  const start = cursor.peek().span;
  if (!cursor.accept("{")) {
    const value = parseOperand(parser);
    return value.kind === "string" && type.kind === "array" && sizeOf(type.element) === 1
      ? characters(value, type)
      : convertImplicitly(value, type);
  }
  if (isContainer(type)) {
    return cursor.nested(() => parseAggregate(parser, type, start));
  }
  const values = cursor.list("}", () => parseOperand(parser));
  const span = cursor.spanFrom(start);
  if (type.kind === "number" && type.lanes > 1) {
    return paddedVector(type, values, span);
  }
  const [only] = values;
  return only !== undefined && values.length === 1
    ? convertImplicitly(only, type)
    : refuse("bad-initializer", span, `${quoteType(type)} takes exactly one value.`);
}

function characters({ text, span }: StringLiteral, type: ArrayType): Expr {
  const length = type.length || text.length + 1;
  if (text.length > length || /[^\0-\x7f]/.test(text)) {
    refuse("bad-initializer", span, `This must be ASCII, and fit ${quoteType(type)}.`);
  }
  const parts = [...text].map((character, offset) => {
    const code = constant(numberType("i32"), character.charCodeAt(0), span);
    return { offset, value: convertImplicitly(code, type.element) };
  });
  return { kind: "aggregate", type: { ...type, length }, parts, span };
}

function paddedVector(type: NumberType, values: readonly Expr[], span: Span): Expr {
  const given = values.reduce((sum, value) => sum + lanesOf(value.type), 0);
  const zeros = Array(Math.max(0, type.lanes - given)).fill(constant(numberType("i32"), 0, span));
  return vectorLiteral(type, [...values, ...zeros], span);
}

function slotAt({ type, offset, index }: Position): { type: Type; offset: number } | undefined {
  if (type.kind === "struct") {
    const field = type.fields[index];
    return field && { type: field.type, offset: offset + field.offset };
  }
  const stride = sizeOf(type.element);
  const isInside = index >= 0 && index < (type.length || LIMITS.kernelObjectBytes.most / stride);
  return isInside ? { type: type.element, offset: offset + index * stride } : undefined;
}

function parseAggregate(parser: Parser, type: Container, start: Span): Expr {
  const { cursor } = parser;
  const root: Position = { type, offset: 0, index: 0 };
  const path = [root];
  const parts: Part[] = [];
  let length = 0;
  cursor.list("}", () => {
    parseDesignators(parser, path);
    length = Math.max(length, root.index + 1);
    parseEntry(parser, path, parts);
    advance(path);
  });
  const sized = type.kind === "array" && type.length === 0 ? { ...type, length } : type;
  return { kind: "aggregate", type: sized, parts, span: cursor.spanFrom(start) };
}

function currentSlot(path: readonly Position[], span: Span): { type: Type; offset: number } {
  const position = path.at(-1);
  return (
    (position && slotAt(position)) ??
    refuse("bad-initializer", span, "There is no element left for this value.")
  );
}

/** Enters the current slot, which must be an array or a struct. */
function descend(path: Position[], span: Span): void {
  const { type, offset } = currentSlot(path, span);
  if (!isContainer(type)) {
    refuse("bad-initializer", span, `${quoteType(type)} has no elements or members.`);
  }
  path.push({ type, offset, index: 0 });
}

function advance(path: Position[]): void {
  for (let position = path.at(-1); position !== undefined; position = path.at(-1)) {
    const isUnion = position.type.kind === "struct" && position.type.isUnion;
    position.index = isUnion ? Infinity : position.index + 1;
    if (path.length === 1 || slotAt(position) !== undefined) {
      return;
    }
    path.pop();
  }
}

function parseDesignators(parser: Parser, path: Position[]): void {
  const { cursor } = parser;
  let count = 0;
  for (; cursor.at("[") || cursor.at("."); count++) {
    const { text, span } = cursor.next();
    if (count === 0) {
      path.length = 1;
    } else {
      descend(path, span);
    }
    const position = path.at(-1);
    if (position?.type.kind === "array" && text === "[") {
      position.index = Number(parseConstantInteger(parser, "A designator"));
      cursor.expect("]");
    } else if (position?.type.kind === "struct" && text === ".") {
      const name = cursor.next().text;
      position.index = position.type.fields.findIndex((field) => field.name === name);
    } else {
      refuse("bad-initializer", span, "This designator does not fit the type.");
    }
  }
  if (count > 0) {
    cursor.expect("=");
  }
}

function parseEntry(parser: Parser, path: Position[], parts: Part[]): void {
  const { span } = parser.cursor.peek();
  let slot = currentSlot(path, span);
  const isBraced = parser.cursor.at("{");
  const value = isBraced ? parseInitializer(parser, slot.type) : parseOperand(parser);
  while (!isBraced && isContainer(slot.type) && slot.type !== value.type) {
    descend(path, span);
    slot = currentSlot(path, span);
  }
  if (value.kind === "aggregate" && value.type === slot.type) {
    for (const part of value.parts) {
      parts.push({ offset: slot.offset + part.offset, value: part.value });
    }
  } else {
    parts.push({ offset: slot.offset, value: convertImplicitly(value, slot.type) });
  }
}
