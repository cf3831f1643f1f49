// A printed expression, and the ways to combine them with just the parentheses that C needs or that
// its compilers ask for.

import { defined } from "../../ir/assert.ts";
import { integerRange, type ScalarType } from "../../ir/type.ts";
import { callDoc, chain, concat, type Doc, stack } from "./doc.ts";
import type { Range } from "./range.ts";

const PRECEDENCE = {
  "?": 1,
  "||": 2,
  "&&": 3,
  "|": 4,
  "^": 5,
  "&": 6,
  "==": 7,
  "!=": 7,
  "<": 7,
  "<=": 7,
  ">": 7,
  ">=": 7,
  "<<": 8,
  ">>": 8,
  "+": 9,
  "-": 9,
  "*": 10,
  "/": 10,
  "%": 10,
  prefix: 11,
  atom: 12,
} as const;

type Form = keyof typeof PRECEDENCE;
export type Operator = Exclude<Form, "?" | "prefix" | "atom">;

export interface Code {
  readonly doc: Doc;
  /** Its outermost operator. */
  readonly form: Form;
  /**
   * The type that C gives it, or its lanes. That is int for most scalar arithmetic on narrow types,
   * and a signed integer for a vector of bools, whose lanes are 0 or -1.
   */
  readonly type: ScalarType;
  /** For an integer, the values that C may compute. They can lie outside a narrow IR type. */
  readonly range: Range;
  /** The same value without a cast or a suffix, for where C would convert it anyway. */
  readonly bare?: Code;
  /** The terms of a chain such as `a + b - c`, each with the operator that follows it. */
  readonly terms?: readonly Doc[];
}

function newCode(
  doc: Doc,
  form: Form,
  type: ScalarType,
  range: Range = integerRange(type),
  terms?: readonly Doc[],
): Code {
  return { doc, form, type, range, terms, bare: undefined };
}

export function atom(doc: Doc, type: ScalarType, range?: Range): Code {
  return newCode(doc, "atom", type, range);
}

export function withBare({ doc, form, type, range, terms }: Code, bare: Code): Code {
  return { doc, form, type, range, terms, bare };
}

export function literal(text: string, type: ScalarType, range?: Range): Code {
  return newCode(text, text[0] === "-" || text[0] === "(" ? "prefix" : "atom", type, range);
}

export function called(name: string, args: readonly Code[], type: ScalarType, range?: Range): Code {
  const docs = args.map((arg) => arg.doc);
  return atom(callDoc(name, docs), type, range);
}

function enclose(code: Code, isNeeded: boolean): Doc {
  return isNeeded ? concat("(", code.doc, ")") : code.doc;
}

/** A unary operator or a cast. */
export function prefixed(prefix: string, operand: Code, type: ScalarType, range?: Range): Code {
  const wouldMerge = prefix === "-" && operand.form === "prefix";
  const doc = concat(
    prefix,
    enclose(operand, wouldMerge || PRECEDENCE[operand.form] < PRECEDENCE.prefix),
  );
  return newCode(doc, "prefix", type, range);
}

export function suffixed(operand: Code, suffix: string, type: ScalarType): Code {
  return atom(concat(enclose(operand, operand.form !== "atom"), suffix), type);
}

function needsParentheses(operator: Operator, operand: Code, isLeft: boolean): boolean {
  const [outer, inner] = [PRECEDENCE[operator], PRECEDENCE[operand.form]];
  if (inner >= PRECEDENCE.prefix) {
    return false;
  }
  switch (operator) {
    case "||":
    case "&&":
      return operand.form !== operator && inner < PRECEDENCE["=="];
    case "|":
    case "^":
    case "&":
      return operand.form !== operator;
    case "<<":
    case ">>":
      return true;
    default:
      return inner < outer || (inner === outer && (!isLeft || outer === PRECEDENCE["=="]));
  }
}

export function infix(operator: Operator, a: Code, b: Code, type: ScalarType, range?: Range): Code {
  const isEnclosed = needsParentheses(operator, a, true);
  const isChain = !isEnclosed && PRECEDENCE[a.form] === PRECEDENCE[operator];
  const terms = isChain && a.terms ? a.terms.slice() : [enclose(a, isEnclosed)];
  const last = concat(defined(terms.pop()), ` ${operator}`);
  terms.push(last, enclose(b, needsParentheses(operator, b, false)));
  return newCode(chain(terms), operator, type, range, terms);
}

export function conditional(test: Code, a: Code, b: Code, type: ScalarType, range?: Range): Code {
  const first = chain([
    concat(enclose(test, test.form === "?"), " ?"),
    concat(enclose(a, a.form === "?"), " :"),
  ]);
  const terms = [first, ...(b.form === "?" && b.terms ? b.terms : [b.doc])];
  return newCode(stack(terms), "?", type, range, terms);
}

/** Where the other operand, or the place that takes the value, already has the type. */
export function stripped(code: Code): Code {
  return code.bare ?? code;
}
