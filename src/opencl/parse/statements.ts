// Parses and checks the statements of a function.

import { wrap } from "../../ir/arithmetic.ts";
import { nth } from "../../ir/assert.ts";
import { refuse } from "../../ir/diagnostic.ts";
import type { Scalar, ScalarType } from "../../ir/type.ts";
import {
  convertImplicitly,
  convertNumber,
  expectWholeNumber,
  promotedType,
  toCondition,
} from "../check/convert.ts";
import type { Block, Expr, FunctionDefinition, Stmt } from "../tree.ts";
import { quoteType } from "../types.ts";
import { parseNamedDeclarator } from "./declarators.ts";
import { parseConstantInteger, parseExpression } from "./expressions.ts";
import { Gotos } from "./goto.ts";
import type { Parser } from "./parser.ts";
import { isIdentifier, parseAttributes, parseSpecifiers, startsType } from "./specifiers.ts";
import { parseDeclarations } from "./variables.ts";

interface Context {
  readonly parser: Parser;
  readonly owner: FunctionDefinition;
  readonly gotos: Gotos;
  readonly canBreak: boolean;
  readonly canContinue: boolean;
}

interface OpenClause {
  readonly values: Scalar[];
  isDefault: boolean;
  readonly body: Stmt[];
}

/** Reads the braces, in the scope that holds the parameters. */
export function parseBody(parser: Parser, owner: FunctionDefinition): Block {
  const gotos = new Gotos(owner.span);
  const errors = parser.errors.length;
  const body = parseBraces({ parser, owner, gotos, canBreak: false, canContinue: false });
  // A statement that was skipped after an error may have held a label.
  return parser.errors.length > errors ? body : gotos.resolve(body);
}

function parseBraces(context: Context, item = (): Block => parseItem(context)): Block {
  const { parser } = context;
  const { cursor } = parser;
  const open = cursor.peek().span;
  cursor.expect("{");
  const blocks: Block[] = [];
  while (!cursor.accept("}")) {
    if (cursor.isAtEnd) {
      refuse("syntax", open, "This '{' is never closed.");
    }
    blocks.push(parser.recovering(item));
  }
  return blocks.flat();
}

/** A declaration or a statement. */
function parseItem(context: Context): Block {
  const { parser, owner } = context;
  const { cursor } = parser;
  parseAttributes(parser, {});
  const first = cursor.peek();
  const hasUnknownType =
    isIdentifier(first) && isIdentifier(cursor.peek(1)) && !parser.lookUp(first.text);
  if (!startsType(parser, first) && !hasUnknownType) {
    return parseStatement(context);
  }
  const specifiers = parseSpecifiers(parser);
  if (cursor.accept(";")) {
    return [];
  }
  const declarator = parseNamedDeclarator(parser, specifiers);
  const isAtKernelScope = owner.isKernel && parser.scopeDepth === 1;
  return parseDeclarations(parser, specifiers, declarator, isAtKernelScope);
}

function parseStatement(context: Context): Block {
  const { parser } = context;
  const { cursor } = parser;
  parseAttributes(parser, {});
  const { text, span } = cursor.peek();
  if (isIdentifier(cursor.peek()) && cursor.peek(1).text === ":") {
    const label = context.gotos.label(cursor.next());
    cursor.next();
    return [label, ...cursor.nested(() => parseStatement(context))];
  }
  switch (text) {
    case "{":
      return parser.scoped(() => parseBraces(context));
    case "if":
      return [parser.scoped(() => parseIf(context))];
    case "for":
      return [parser.scoped(() => parseFor(context))];
    case "while":
      return [parser.scoped(() => parseWhile(context))];
    case "do":
      return [parser.scoped(() => parseDo(context))];
    case "switch":
      return [parser.scoped(() => parseSwitch(context))];
    case "break":
    case "continue":
      return [parseJump(context, text)];
    case "goto":
      return [parseGoto(context)];
    case "return":
      return [parseReturn(context)];
    case "case":
    case "default":
      return refuse("misplaced-label", span, `'${text}' must stand directly inside a switch.`);
    default: {
      const expr = parseOptional(parser, ";");
      return expr ? [{ kind: "evaluate", expr, span: cursor.spanFrom(span) }] : [];
    }
  }
}

function parseOptional(parser: Parser, terminator: string): Expr | undefined {
  const expr = parser.cursor.at(terminator) ? undefined : parseExpression(parser);
  parser.cursor.expect(terminator);
  return expr;
}

/** `keyword (expression)`. */
function parseHead(parser: Parser, keyword: string): Expr {
  parser.cursor.expect(keyword);
  parser.cursor.expect("(");
  const expr = parseExpression(parser);
  parser.cursor.expect(")");
  return expr;
}

function parseIf(context: Context): Stmt {
  const { cursor } = context.parser;
  const start = cursor.peek().span;
  const condition = toCondition(parseHead(context.parser, "if"));
  const span = cursor.spanFrom(start);
  const ifTrue = parseStatement(context);
  const ifFalse = cursor.accept("else") ? parseStatement(context) : [];
  return { kind: "if", condition, ifTrue, ifFalse, span };
}

function parseLoopBody(context: Context): Block {
  return parseStatement({ ...context, canBreak: true, canContinue: true });
}

function parseFor(context: Context): Stmt {
  const { parser } = context;
  const { cursor } = parser;
  const keyword = cursor.next();
  cursor.expect("(");
  if (/^({|if|for|while|do|switch|break|continue|return|goto)$/.test(cursor.peek().text)) {
    cursor.fail("a declaration or an expression");
  }
  const start = parseItem(context);
  const test = parseOptional(parser, ";");
  const condition = test && toCondition(test);
  const step = parseOptional(parser, ")");
  const span = cursor.spanFrom(keyword.span);
  const body = parseLoopBody(context);
  return { kind: "loop", start, condition, testsFirst: true, step, body, span };
}

function parseWhile(context: Context): Stmt {
  const { cursor } = context.parser;
  const keyword = cursor.peek();
  const condition = toCondition(parseHead(context.parser, "while"));
  const span = cursor.spanFrom(keyword.span);
  const body = parseLoopBody(context);
  return { kind: "loop", start: [], condition, testsFirst: true, step: undefined, body, span };
}

function parseDo(context: Context): Stmt {
  const { cursor } = context.parser;
  const { span } = cursor.next();
  const body = parseLoopBody(context);
  const condition = toCondition(parseHead(context.parser, "while"));
  cursor.expect(";");
  return { kind: "loop", start: [], condition, testsFirst: false, step: undefined, body, span };
}

function parseSwitch(outer: Context): Stmt {
  const context = { ...outer, canBreak: true };
  const { parser } = context;
  const { cursor } = parser;
  const keyword = cursor.peek();
  const value = parseHead(parser, "switch");
  const span = cursor.spanFrom(keyword.span);
  const type = promotedType(expectWholeNumber(value, "The value of a switch"));
  const clauses: OpenClause[] = [];
  parseBraces(context, () => {
    if (cursor.at("case") || cursor.at("default")) {
      parseLabel(parser, clauses, type.scalar);
    } else {
      // What stands before the first label never runs, but may declare variables.
      clauses[0] ??= { values: [], isDefault: false, body: [] };
      nth(clauses, -1).body.push(...parseItem(context));
    }
    return [];
  });
  return { kind: "switch", selector: convertNumber(value, type), clauses, span };
}

function parseLabel(parser: Parser, clauses: OpenClause[], type: ScalarType): void {
  const { cursor } = parser;
  let clause = clauses.at(-1);
  if (clause === undefined || clause.body.length > 0) {
    clause = { values: [], isDefault: false, body: [] };
    clauses.push(clause);
  }
  const keyword = cursor.next();
  const value = keyword.text === "case" ? wrap(type, parseConstantInteger(parser, "A case")) : null;
  if (clauses.some((other) => (value === null ? other.isDefault : other.values.includes(value)))) {
    refuse("duplicate-case", cursor.spanFrom(keyword.span), "This switch already has this label.");
  }
  cursor.expect(":");
  if (value === null) {
    clause.isDefault = true;
  } else {
    clause.values.push(value);
  }
}

function parseJump(context: Context, kind: "break" | "continue"): Stmt {
  const { cursor } = context.parser;
  const { span } = cursor.next();
  if (!(kind === "break" ? context.canBreak : context.canContinue)) {
    refuse("misplaced-jump", span, `This '${kind}' is not inside a loop.`);
  }
  cursor.expect(";");
  return { kind, span };
}

function parseGoto({ parser: { cursor }, gotos }: Context): Stmt {
  cursor.next();
  const label = isIdentifier(cursor.peek()) ? cursor.next() : cursor.fail("a label");
  cursor.expect(";");
  return gotos.jump(label);
}

function parseReturn({ parser, owner }: Context): Stmt {
  const keyword = parser.cursor.next();
  const value = parseOptional(parser, ";");
  const span = parser.cursor.spanFrom(keyword.span);
  const { name, result } = owner;
  if ((value === undefined) !== (result.kind === "void")) {
    const what = result.kind === "void" ? "no value" : `a value of type ${quoteType(result)}`;
    refuse("bad-return", span, `'${name}' must return ${what}.`);
  }
  return { kind: "return", value: value && convertImplicitly(value, result), span };
}
