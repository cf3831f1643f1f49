// Parses expressions, and has each one typed as soon as it is whole.

import { nth } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Span } from "../../ir/source.ts";
import type { Scalar } from "../../ir/type.ts";
import { PRECEDENCE } from "../../preprocessor/condition.ts";
import type { Token } from "../../preprocessor/tokens.ts";
import { BUILTIN_NAMES, checkBuiltin, checkFault } from "../check/builtins.ts";
import { expectArgumentCount } from "../check/call.ts";
import { constant, convertImplicitly, convertNumber, expectWholeNumber } from "../check/convert.ts";
import { useImage } from "../check/images.ts";
import * as operators from "../check/operators.ts";
import { addressOf, decay, dereference, select, subscript } from "../check/places.ts";
import { evaluateConstant } from "../evaluate.ts";
import { declaredParameters } from "../image.ts";
import type { Expr } from "../tree.ts";
import {
  BOOL,
  INT,
  lanesOf,
  numberType,
  type PointerType,
  SIZE_T,
  sizeOf,
  type Type,
} from "../types.ts";
import { expectComplete, parseTypeName } from "./declarators.ts";
import { parseInitializer } from "./initializers.ts";
import { characterLiteral, numberLiteral, stringText } from "./literals.ts";
import type { Parser } from "./parser.ts";
import { isIdentifier, startsType } from "./specifiers.ts";

const STRING: PointerType = {
  kind: "pointer",
  target: numberType("i8"),
  space: "constant",
  isConst: true,
};

export function parseExpression(parser: Parser): Expr {
  return decay(parseCommaList(parser));
}

/** An expression with no comma operator, as a value. */
export function parseOperand(parser: Parser): Expr {
  return decay(parseAssignment(parser));
}

export function parseConstantInteger(parser: Parser, role: string): Scalar {
  const expr = parseOperand(parser);
  expectWholeNumber(expr, role);
  return (
    evaluateConstant(expr, parser.knownValues) ??
    refuse("not-constant", expr.span, `${role} must be a constant.`)
  );
}

function parseCommaList(parser: Parser): Expr {
  const { cursor } = parser;
  const start = cursor.peek().span;
  const first = parseAssignment(parser);
  if (!cursor.accept(",")) {
    return first;
  }
  const b = cursor.nested(() => parseExpression(parser));
  return { kind: "comma", type: b.type, a: decay(first), b, span: cursor.spanFrom(start) };
}

function parseAssignment(parser: Parser): Expr {
  const { cursor } = parser;
  return cursor.nested(() => {
    const start = cursor.peek().span;
    const left = parseConditional(parser);
    if (!operators.isAssignmentOperator(cursor.peek().text)) {
      return left;
    }
    const operator = cursor.next().text;
    const right = parseOperand(parser);
    return operators.assignment(operator, left, right, cursor.spanFrom(start));
  });
}

function parseConditional(parser: Parser): Expr {
  const { cursor } = parser;
  const start = cursor.peek().span;
  const test = parseBinary(parser, 1);
  if (!cursor.accept("?")) {
    return test;
  }
  const ifTrue = parseExpression(parser);
  cursor.expect(":");
  cursor.deepen();
  const ifFalse = decay(parseConditional(parser));
  return operators.conditional(decay(test), ifTrue, ifFalse, cursor.spanFrom(start));
}

function parseBinary(parser: Parser, loosest: number): Expr {
  const { cursor } = parser;
  const start = cursor.peek().span;
  let left = parseUnary(parser);
  for (;;) {
    const level = PRECEDENCE.get(cursor.peek().text) ?? 0;
    if (level < loosest) {
      return left;
    }
    const operator = cursor.next().text;
    const right = decay(cursor.nested(() => parseBinary(parser, level + 1)));
    left = operators.binary(operator, decay(left), right, cursor.spanFrom(start));
    cursor.deepen();
  }
}

function atTypeName(parser: Parser): boolean {
  return parser.cursor.at("(") && startsType(parser, parser.cursor.peek(1));
}

function parseParenthesisedType(parser: Parser): Type {
  parser.cursor.expect("(");
  const type = parseTypeName(parser);
  parser.cursor.expect(")");
  return type;
}

function parseUnary(parser: Parser): Expr {
  const { cursor } = parser;
  const { text, span: start } = cursor.peek();
  if (atTypeName(parser)) {
    return cursor.nested(() => parseCast(parser));
  }
  if (text === "sizeof" || text === "vec_step") {
    return cursor.nested(() => parseSizeOf(parser));
  }
  if (!/^(\+\+|--|[-+!~*&])$/.test(text)) {
    return parsePostfix(parser, parsePrimary(parser), start);
  }
  cursor.next();
  const operand = cursor.nested(() => parseUnary(parser));
  const span = cursor.spanFrom(start);
  switch (text) {
    case "++":
    case "--":
      return operators.increment(text, operand, false, span);
    case "&":
      return addressOf(operand, span);
    case "*":
      return dereference(decay(operand), span);
    default:
      return operators.unary(text, decay(operand), span);
  }
}

function parseSizeOf(parser: Parser): Expr {
  const { cursor } = parser;
  const keyword = cursor.next();
  const type = atTypeName(parser) ? parseParenthesisedType(parser) : parseUnary(parser).type;
  const span = cursor.spanFrom(keyword.span);
  expectComplete(type, { text: `${keyword.text}'s operand`, span });
  return keyword.text === "sizeof"
    ? constant(SIZE_T, sizeOf(type), span)
    : constant(INT, lanesOf(type) === 3 ? 4 : lanesOf(type), span);
}

/** A cast, a vector literal or a compound literal. */
function parseCast(parser: Parser): Expr {
  const { cursor } = parser;
  const start = cursor.peek().span;
  const type = parseParenthesisedType(parser);
  if (cursor.at("{")) {
    return parsePostfix(parser, parseInitializer(parser, type), start);
  }
  if (type.kind === "number" && type.lanes > 1 && cursor.at("(") && !atTypeName(parser)) {
    cursor.next();
    const parts = cursor.list(")", () => parseOperand(parser));
    const [first] = parts;
    const isSplat = parts.length === 1 && first?.type.kind === "number" && first.type.lanes === 1;
    const vector = isSplat
      ? convertNumber(first, type)
      : operators.vectorLiteral(type, parts, cursor.spanFrom(start));
    return parsePostfix(parser, vector, start);
  }
  const operand = decay(parseUnary(parser));
  return operators.cast(operand, type, cursor.spanFrom(start));
}

function parsePostfix(parser: Parser, base: Expr, start: Span): Expr {
  const { cursor } = parser;
  let expr = base;
  for (;;) {
    const { text } = cursor.peek();
    if (cursor.accept("[")) {
      const index = parseExpression(parser);
      cursor.expect("]");
      expr = subscript(decay(expr), index, cursor.spanFrom(start));
    } else if (cursor.accept(".") || cursor.accept("->")) {
      const name = cursor.peek().kind === "name" ? cursor.next() : cursor.fail("a member's name");
      const owner = text === "." ? expr : dereference(decay(expr), expr.span);
      expr = select(owner, name.text, name.span, cursor.spanFrom(start));
    } else if (cursor.accept("++") || cursor.accept("--")) {
      expr = operators.increment(text, expr, true, cursor.spanFrom(start));
    } else {
      return expr;
    }
    cursor.deepen();
  }
}

function parsePrimary(parser: Parser): Expr {
  const { cursor } = parser;
  const token = cursor.peek();
  if (cursor.accept("(")) {
    if (cursor.at("{")) {
      refuse("unsupported", token.span, "GNU C's statement expressions are not supported.");
    }
    const inner = parseCommaList(parser);
    cursor.expect(")");
    return inner;
  }
  if (cursor.accept("true") || cursor.accept("false")) {
    return constant(BOOL, Number(token.text === "true"), token.span);
  }
  if (token.kind === "number") {
    return numberLiteral(cursor.next());
  }
  if (token.kind === "character") {
    return characterLiteral(cursor.next());
  }
  if (token.kind === "string") {
    return parseString(parser);
  }
  if (!isIdentifier(token)) {
    return cursor.fail("an expression");
  }
  cursor.next();
  return cursor.accept("(") ? parseCall(parser, token) : nameValue(parser, token);
}

function parseString({ cursor }: Parser): Expr {
  const start = cursor.peek().span;
  let text = "";
  while (cursor.peek().kind === "string") {
    text += stringText(cursor.next().text);
  }
  return { kind: "string", type: STRING, text, span: cursor.spanFrom(start) };
}

function nameValue(parser: Parser, token: Token): Expr {
  const { text, span } = token;
  const binding = parser.lookUp(text) ?? parser.refuseUndeclared(token, "name");
  if (binding.kind === "variable") {
    return { kind: "variable", type: binding.variable.type, variable: binding.variable, span };
  }
  return binding.kind === "enumerator"
    ? constant(INT, binding.value, span)
    : refuse("not-a-value", span, `'${text}' is a ${binding.kind}, not a value.`);
}

function parseCall(parser: Parser, token: Token): Expr {
  const { cursor } = parser;
  const given = cursor.list(")", () => parseOperand(parser));
  const span = cursor.spanFrom(token.span);
  const call = { name: token.text, args: given, span };
  const binding = parser.lookUp(token.text);
  if (binding === undefined) {
    return (
      (parser.isLibrary ? checkFault(call) : undefined) ??
      checkBuiltin(call, parser.compileBuiltin) ??
      parser.refuseUndeclared(token, "function", BUILTIN_NAMES)
    );
  }
  if (binding.kind !== "function") {
    refuse("not-a-function", token.span, `'${token.text}' is a ${binding.kind}, not a function.`);
  }
  const callee = binding.definition;
  const parameters = declaredParameters(callee);
  expectArgumentCount(call, parameters.length);
  const args = parameters.flatMap(({ type, imageFields }, index) => {
    const arg = convertImplicitly(nth(given, index), type);
    return imageFields === undefined ? [arg] : useImage(call, arg).values;
  });
  return { kind: "call", type: callee.result, callee, args, isPerLane: false, span };
}
