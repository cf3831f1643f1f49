// Prints the expressions of a finished Module as C99 or OpenCL C, with the meaning that
// ir/arithmetic.ts gives them. As in Halide, int32 and int64 are taken not to overflow.
//
// C computes on narrow scalars as int. Their low bits stay right through +, -, * and the bitwise
// operators, so a narrow value is cast back only where its high bits would matter.

import { defined, unreachable } from "../../ir/assert.ts";
import type { Buffer, Const, Expr, Load, Variable } from "../../ir/expr.ts";
import { integerRange, isFloat, isInteger, type ScalarType } from "../../ir/type.ts";
import { printBinary } from "./binary.ts";
import { printCall } from "./calls.ts";
import { printCast, printReinterpret } from "./casts.ts";
import { atom, type Code, literal, prefixed, stripped, withBare } from "./code.ts";
import { type Dialect, promoted, spellConstant, spellType, storedType } from "./dialect.ts";
import { concat, type Doc } from "./doc.ts";
import { Helpers } from "./helpers.ts";
import { printImageLoad } from "./images.ts";
import { printCompare, printSelect } from "./logic.ts";
import { fits, wrapped } from "./range.ts";
import { printLane, printVector, printVectorLoad } from "./vectors.ts";

export class Printer {
  readonly dialect: Dialect;
  readonly helpers: Helpers;
  /** The local arrays that are declared as aligned. Any other aligned vector is in global memory. */
  readonly alignedArrays = new Set<Buffer>();
  /** The arrays whose rows are declared as vectors, with their lanes. */
  readonly vectorArrays = new Map<Buffer, number>();
  /** The buffers that a kernel takes as images. */
  readonly images = new Set<Buffer>();
  readonly #variables = new Map<Variable, Code>();
  readonly #buffers = new Map<Buffer, string>();
  /** An operation may look at an operand more than once. This holds until a name changes. */
  #printed: Map<Expr, Code> | undefined;

  constructor(dialect: Dialect) {
    this.dialect = dialect;
    this.helpers = new Helpers(dialect);
  }

  /** Says how a variable is spelled from now on. What is known of its `value` is remembered. */
  bind(variable: Variable, spelling: string, value?: Code): void {
    const type = variable.lanes > 1 && value ? value.type : variable.type;
    this.#printed = undefined;
    this.#variables.set(variable, atom(spelling, type, value && wrapped(value.range, type)));
  }

  bindBuffer(buffer: Buffer, spelling: string): void {
    this.#printed = undefined;
    this.#buffers.set(buffer, spelling);
  }

  variable(variable: Variable): Code {
    return defined(this.#variables.get(variable), `the variable ${variable.name}`);
  }

  bufferName(buffer: Buffer): string {
    return defined(this.#buffers.get(buffer), `the buffer ${buffer.name}`);
  }

  spell(type: ScalarType, lanes = 1): string {
    return spellType(this.dialect, type, lanes);
  }

  /** For a narrow scalar, only the low bits need be right. */
  loose(expr: Expr): Code {
    if (expr.size === 1) {
      return this.#print(expr);
    }
    this.#printed ??= new Map();
    const code = this.#printed.get(expr) ?? this.#print(expr);
    this.#printed.set(expr, code);
    return code;
  }

  #print(expr: Expr): Code {
    switch (expr.kind) {
      case "const":
        return this.constant(expr);
      case "var":
        return this.variable(expr.variable);
      case "cast":
        return printCast(this, expr);
      case "reinterpret":
        return printReinterpret(this, expr);
      case "binary":
        return printBinary(this, expr);
      case "compare":
        return printCompare(this, expr);
      case "select":
        return printSelect(this, expr);
      case "call":
        return printCall(this, expr);
      case "load":
        return expr.lanes > 1 ? printVectorLoad(this, expr) : this.#load(expr);
      case "vector":
        return printVector(this, expr);
      case "lane":
        return printLane(this, expr);
      case "read":
      case "undef":
      case "effect":
        throw new Error(`a finished module holds a ${expr.kind}`);
      default:
        return unreachable(expr);
    }
  }

  /** The value is right, though a narrow scalar may have another C type that holds it. */
  exact(expr: Expr): Code {
    return this.narrow(this.loose(expr), expr.type);
  }

  /** Has just the expression's type, as overloaded built-ins need. */
  typed(expr: Expr): Code {
    const code = this.loose(expr);
    return expr.type === "bool" ? code : this.convert(code, expr.type);
  }

  /** For an assignment, which converts to the expression's type by itself. */
  assigned(expr: Expr): Doc {
    return stripped(this.loose(expr)).doc;
  }

  narrow(code: Code, type: ScalarType): Code {
    return !isInteger(type) || fits(code.range, type) ? code : this.convert(code, type);
  }

  /** Casts a scalar, unless it has the type already. */
  convert(code: Code, type: ScalarType): Code {
    if (code.type === type) {
      return code;
    }
    const range = isInteger(type) ? wrapped(code.range, type) : undefined;
    return prefixed(`(${this.spell(type)})`, code, type, range);
  }

  constant({ type, value }: Const, isMask = false): Code {
    const text = spellConstant(this.dialect, type, value, isMask);
    if (isFloat(type)) {
      return literal(text, type);
    }
    const range = [BigInt(value), BigInt(value)] as const;
    if (type === "bool") {
      return literal(text, type, range);
    }
    const code = literal(text, promoted(type), range);
    if (promoted(type) === "i32") {
      return withBare(code, code);
    }
    if (!fits(range, "i32")) {
      return code;
    }
    const plain = spellConstant(this.dialect, "i32", value, isMask);
    return withBare(code, literal(plain, "i32", range));
  }

  /** An element, as something to read, assign to or take the address of. */
  element(buffer: Buffer, indices: readonly Expr[]): Doc {
    const name = this.bufferName(buffer);
    return concat(name, ...indices.map((index) => concat("[", this.loose(index).doc, "]")));
  }

  #load(expr: Load): Code {
    if (this.images.has(expr.buffer)) {
      return printImageLoad(this, expr);
    }
    const element = this.element(expr.buffer, expr.indices);
    return atom(element, storedType(expr.type), integerRange(expr.type));
  }
}
