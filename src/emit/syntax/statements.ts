// Writes the statements that C and OpenCL C have in common. A subclass adds those of its side.

import { defined, nth } from "../../ir/assert.ts";
import { add, binary, cast, compare, int, load, lt, not, ref } from "../../ir/build.ts";
import { equal } from "../../ir/equal.ts";
import type { BinaryOp, Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Writer } from "../../ir/listing.ts";
import type { Allocate, Atomic, Block, For, If, Let, Origin, Stmt, Store } from "../../ir/stmt.ts";
import { substitute } from "../../ir/traverse.ts";
import { statementsOf } from "../../ir/traverse-stmt.ts";
import { isFloat, type Scalar } from "../../ir/type.ts";
import { type Code, stripped } from "./code.ts";
import { isNarrow, spellConstant, storedType } from "./dialect.ts";
import {
  callDoc,
  commas,
  concat,
  type Doc,
  fill,
  fitsWithRemark,
  flatten,
  writeAssignment,
  writeBlock,
  writeDoc,
} from "./doc.ts";
import { formatArguments } from "./message.ts";
import { legalName, Namer } from "./namer.ts";
import type { Printer } from "./printer.ts";
import { commentText, writeComment } from "./text.ts";
import { wholeVector } from "./vectors.ts";

const COMPOUND_OPERATORS: Readonly<Partial<Record<BinaryOp, string>>> = {
  add: "+=",
  sub: "-=",
  mul: "*=",
  div: "/=",
  and: "&=",
  or: "|=",
  xor: "^=",
};

const OPPOSITES = { eq: "ne", ne: "eq", lt: "ge", le: "gt", gt: "le", ge: "lt" } as const;

const LONGEST_INLINE_TABLE = 16;

function integerOf(expr: Expr): number | undefined {
  return expr.kind === "const" ? Number(expr.value) : undefined;
}

/** `min + extent`, in the form that a person would write. */
function endOf({ min, extent }: For): Expr {
  const [start, count] = [integerOf(min), integerOf(extent)];
  if (start !== undefined && count !== undefined) {
    return int(start + count);
  }
  if (extent.kind === "binary" && extent.op === "sub" && equal(extent.b, min)) {
    return extent.a;
  }
  if (start === undefined) {
    return add(min, extent);
  }
  const isOffset = extent.kind === "binary" && (extent.op === "add" || extent.op === "sub");
  const offset = isOffset ? integerOf(extent.b) : undefined;
  const [base, total] =
    isOffset && offset !== undefined
      ? [extent.a, start + (extent.op === "add" ? offset : -offset)]
      : [extent, start];
  return total === 0 ? base : add(base, total);
}

/** An array's bracketed sizes. C has no empty arrays, and a table is flat. */
export function shapeOf({ extents, contents }: Allocate): string[] {
  const sizes = contents ? [contents.length] : extents.map(integerOf);
  return sizes.map((size) => `[${Math.max(defined(size, "a constant extent"), 1)}]`);
}

/** The opposite of a condition, with the negation pushed inwards where that is exact. */
export function negation(condition: Expr): Expr {
  if (condition.kind === "compare" && !isFloat(condition.a.type)) {
    return compare(OPPOSITES[condition.op], condition.a, condition.b);
  }
  if (condition.kind === "binary" && (condition.op === "and" || condition.op === "or")) {
    const dual = condition.op === "and" ? "or" : "and";
    return binary(dual, negation(condition.a), negation(condition.b));
  }
  const isNegated = condition.kind === "call" && condition.name === "not";
  return isNegated ? nth(condition.args, 0) : not(condition);
}

/** The same update, for memory that no other thread can reach. */
export function withoutAtomicity({ buffer, indices, update, value, origin }: Atomic): Store {
  const old = load(buffer, indices);
  const updated =
    typeof update === "string" ? binary(update, old, value) : substitute(value, update, old);
  return { kind: "store", buffer, indices, value: updated, origin };
}

/** An allocation belongs to the paragraph that follows it. */
function withCommentsFirst(block: Block): Block {
  const ordered: Stmt[] = [];
  for (const stmt of block) {
    if (stmt.kind === "comment") {
      ordered.splice(ordered.findLastIndex(({ kind }) => kind !== "allocate") + 1, 0, stmt);
    } else {
      ordered.push(stmt);
    }
  }
  return ordered;
}

/** For each statement, the sentence to put above it. One serves a whole run of lets. */
export function explanationsOf(block: Block): (string | undefined)[] {
  let current: string | undefined;
  return block.map((stmt) => {
    const last = current;
    current = stmt.kind === "let" ? (stmt.why ?? last) : undefined;
    return current === last ? undefined : current;
  });
}

export abstract class StatementWriter {
  readonly printer: Printer;
  writer: Writer;
  namer: Namer;
  /** Funcs have the first claim to their names, even where a variable is declared earlier. */
  readonly #bufferNames: ReadonlySet<string>;

  /** `body` is all that will be written. */
  constructor(printer: Printer, writer: Writer, namer: Namer, body: Block) {
    const allocations = statementsOf(body).filter((stmt) => stmt.kind === "allocate");
    this.#bufferNames = new Set(allocations.map(({ buffer }) => legalName(buffer.name)));
    this.printer = printer;
    this.writer = writer;
    this.namer = namer;
  }

  /** Writes any statement that is not common to both sides. */
  protected abstract special(stmt: Stmt): void;

  /** Whether a blank line goes between two neighbours. */
  protected abstract areApart(previous: Stmt, next: Stmt): boolean;

  line(origin: Origin | undefined, ...parts: Doc[]): void {
    writeDoc(this.writer, origin, ...parts);
  }

  comment(origin: Origin | undefined, text: string): void {
    writeComment(this.writer, origin, text);
  }

  /** A line of code with a comment after it, or above it if that is too long. */
  remarked(origin: Origin, code: Doc, remark: string): void {
    const together = `${flatten(code)}  // ${commentText(remark)}`;
    if (fitsWithRemark(this.writer, together)) {
      this.writer.line(origin, together);
    } else {
      this.comment(origin, remark);
      this.line(origin, code);
    }
  }

  /** Names declared in `body` are free again after it. */
  scoped(body: () => void): void {
    const outer = this.namer;
    this.namer = new Namer(outer);
    body();
    this.namer = outer;
  }

  declare(variable: Variable, origin: Origin, value?: Code): string {
    const name = this.namer.declare(variable.name, origin.func?.name, this.#bufferNames);
    this.printer.bind(variable, name, value);
    return name;
  }

  declareBuffer(buffer: Buffer): string {
    const name = this.namer.declare(buffer.name);
    this.printer.bindBuffer(buffer, name);
    return name;
  }

  /** Writes `const T a = ..., b = ...;`, unless there is nothing to declare. */
  constants(origin: Origin | undefined, type: string, initializers: readonly Doc[]): void {
    if (initializers.length > 0) {
      this.line(origin, `const ${type} `, commas(initializers), ";");
    }
  }

  statements(original: Block): void {
    const block = withCommentsFirst(original);
    const explanations = explanationsOf(block);
    for (const [index, stmt] of block.entries()) {
      const previous = block[index - 1];
      if (previous !== undefined && previous.kind !== "comment" && this.areApart(previous, stmt)) {
        this.writer.blank();
      }
      const why = explanations[index];
      if (why !== undefined) {
        this.comment(stmt.origin, why);
      }
      this.#statement(stmt);
    }
  }

  #statement(stmt: Stmt): void {
    switch (stmt.kind) {
      case "let":
        this.#let(stmt);
        break;
      case "for":
        this.loop(stmt);
        break;
      case "if":
        this.#if(stmt, "if");
        break;
      case "store":
        this.store(stmt);
        break;
      case "print":
        this.line(stmt.origin, callDoc("printf", formatArguments(this.printer, stmt.message)), ";");
        break;
      case "comment":
        this.writer.blank();
        this.comment(stmt.origin, stmt.text);
        break;
      default:
        this.special(stmt);
    }
  }

  #let({ variable, value, origin }: Let): void {
    const code = this.printer.loose(value);
    const type = this.printer.spell(variable.lanes > 1 ? code.type : variable.type, variable.lanes);
    const name = this.declare(variable, origin, code);
    writeAssignment(this.writer, origin, `const ${type} ${name} =`, stripped(code).doc);
  }

  protected loop(stmt: For): void {
    const { variable, step, origin } = stmt;
    const start = this.printer.assigned(stmt.min);
    this.scoped(() => {
      const name = this.declare(variable, origin);
      const test = this.printer.loose(lt(ref(variable), endOf(stmt))).doc;
      const next = step === 1 ? `${name}++` : `${name} += ${step}`;
      const clauses = [concat(`int ${name} = `, start, ";"), concat(test, ";"), next];
      if (stmt.isLeftToCompiler) {
        this.line(origin, "#pragma unroll");
      }
      const head = concat("for (", fill(clauses), ")");
      writeBlock(this.writer, origin, head, () => this.statements(stmt.body));
    });
  }

  #branch(block: Block): void {
    this.writer.indented(() => this.scoped(() => this.statements(block)));
  }

  #if(stmt: If, keyword: string): void {
    const { condition, ifTrue, ifFalse, origin } = stmt;
    if (ifTrue.length === 0) {
      this.#if({ ...stmt, condition: negation(condition), ifTrue: ifFalse, ifFalse: [] }, keyword);
      return;
    }
    this.line(origin, `${keyword} (`, this.printer.loose(condition).doc, ") {");
    this.#branch(ifTrue);
    const [first] = ifFalse;
    if (ifFalse.length === 1 && first?.kind === "if") {
      this.#if(first, "} else if");
      return;
    }
    if (ifFalse.length > 0) {
      this.writer.line(origin, "} else {");
      this.#branch(ifFalse);
    }
    this.writer.line(origin, "}");
  }

  /** `a = a + b` as `a += b`, where that means the same. */
  #compoundAssignment({ buffer, indices, value, isAligned }: Store): [string, Doc] | undefined {
    if (value.kind !== "binary" || value.type === "bool") {
      return undefined;
    }
    const { op, type } = value;
    const operator = COMPOUND_OPERATORS[op];
    const differsInC = (op === "div" && !isFloat(type)) || (op === "mul" && isNarrow(type));
    if (operator === undefined || differsInC) {
      return undefined;
    }
    const target = load(buffer, indices, value.lanes, isAligned);
    const isSwapped = op !== "sub" && op !== "div" && equal(value.b, target);
    if (!isSwapped && !equal(value.a, target)) {
      return undefined;
    }
    const operand = this.printer.exact(isSwapped ? value.a : value.b);
    return [operator, stripped(operand).doc];
  }

  protected store(stmt: Store): void {
    const { buffer, indices, value, origin } = stmt;
    const element = this.printer.element(buffer, indices);
    const place = value.lanes > 1 ? wholeVector(this.printer, stmt, value.lanes, "") : element;
    if (!place) {
      const stored = this.printer.loose(cast(storedType(value.type), value)).doc;
      const args = [stored, "0", concat("&", element)];
      this.line(origin, callDoc(`vstore${value.lanes}`, args), ";");
      return;
    }
    const [operator, operand] = this.#compoundAssignment(stmt) ?? [
      "=",
      this.printer.assigned(value),
    ];
    writeAssignment(this.writer, origin, concat(place, ` ${operator}`), operand);
  }

  /** Declares an array of constant extents. */
  protected array(stmt: Allocate, qualifiers: string, initializer = ""): void {
    const { buffer, contents, origin, why } = stmt;
    const type = storedType(buffer.type);
    const name = this.declareBuffer(buffer);
    const lanes = this.printer.vectorArrays.get(buffer);
    const shape = shapeOf(stmt).slice(0, lanes ? -1 : undefined);
    const declaration = `${qualifiers}${this.printer.spell(type, lanes)} ${name}${shape.join("")}`;
    if (contents === undefined) {
      if (why) {
        this.remarked(origin, `${declaration}${initializer};`, why);
      } else {
        this.line(origin, `${declaration}${initializer};`);
      }
      return;
    }
    const values = Array.from<Scalar, string>(contents.length > 0 ? contents : [0], (value) =>
      spellConstant(this.printer.dialect, type, value),
    );
    if (values.length <= LONGEST_INLINE_TABLE) {
      this.line(origin, `${declaration} = {`, commas(values), "};");
      return;
    }
    this.line(origin, `${declaration} = {`);
    this.writer.indented(() => this.line(origin, commas(values)));
    this.line(origin, "};");
  }
}
