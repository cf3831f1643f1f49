// `Expr` and `Tuple` as the program holds them, and the implicit conversions to both.

import { constant, withLabel, withSpan } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import { isFloat } from "../../ir/type.ts";
import { type Call, isList, isNumber, unwrap } from "../call.ts";
import { Instance } from "../object.ts";
import type { HostNumber, Reference, Value } from "../value.ts";
import { holdsValue } from "./promote.ts";
import { exprText } from "./text.ts";

const EXPR_STEPS = 300;

export class ExprObject extends Instance {
  readonly className = "Expr";

  /** `Expr e;` holds no expression. */
  constructor(readonly expr: Expr | undefined) {
    super();
  }

  override toExpr(call: Call): Expr {
    return (
      this.expr ??
      call.refuse(
        "undefined-expr",
        `${call.name} was given an Expr that has no value yet. Give it one first, as in Expr e = 0.`,
      )
    );
  }

  override label(name: string): Instance {
    return this.expr === undefined ? this : new ExprObject(labelled(this.expr, name));
  }

  override toText(): string {
    return this.expr === undefined ? "(undefined)" : exprText(this.expr);
  }
}

/** The first variable to hold a computed value names it. */
export function labelled(expr: Expr, name: string | undefined): Expr {
  const isLeaf = expr.kind === "const" || expr.kind === "var";
  return isLeaf || expr.label !== undefined ? expr : withLabel(expr, name);
}

/** The result of a call, which gets the call's span. */
export function exprValue(expr: Expr, call: Call): ExprObject {
  call.spend(EXPR_STEPS);
  return new ExprObject(withSpan(expr, call.span));
}

/** A place that holds an Expr. */
function exprReference(
  get: () => Expr | undefined,
  set: (expr: Expr | undefined) => void,
  call: Call,
): Reference {
  return {
    kind: "reference",
    get: () => new ExprObject(get()),
    set: (value) => set(toOptionalExpr(value, call)),
    address: () => undefined,
  };
}

export class TupleObject extends Instance {
  readonly className = "Tuple";
  readonly values: (Expr | undefined)[];

  constructor(values: readonly (Expr | undefined)[]) {
    super();
    this.values = [...values];
  }

  override toTuple(call: Call): readonly Expr[] {
    return this.elements().map((element) => element.toExpr(call));
  }

  override elements(): readonly ExprObject[] {
    return this.values.map((value) => new ExprObject(value));
  }

  override at(index: number, call: Call): Value {
    call.pick(this.elements(), index, "This Tuple");
    const set = (expr: Expr | undefined): void => {
      this.values[index] = expr;
    };
    return exprReference(() => this.values[index], set, call);
  }

  override copy(): Instance {
    return new TupleObject(this.values);
  }

  override toText(): string {
    return `{${this.elements()
      .map((element) => element.toText())
      .join(", ")}}`;
  }
}

/** A number keeps its own type, as in `Expr(uint8_t(3))`. */
export function exactConstant(number: HostNumber, call: Call): Expr {
  return withSpan(constant(number.type, number.value), call.span);
}

/** A number converts to int32 or float32, unless it is an integer too large for that. */
function implicitConstant(number: HostNumber, call: Call): Expr {
  const keepsType = number.type === "bool" ? call.isPython : !holdsValue("i32", number.value);
  const whole = keepsType ? number.type : "i32";
  return withSpan(constant(isFloat(number.type) ? "f32" : whole, number.value), call.span);
}

export function convertsToExpr(value: Value): boolean {
  const plain = unwrap(value);
  return isNumber(plain) || (plain instanceof Instance && plain.toExpr !== undefined);
}

export function toExpr(value: Value, call: Call): Expr {
  const plain = unwrap(value);
  if (isNumber(plain)) {
    return implicitConstant(plain, call);
  }
  if (plain instanceof Instance && plain.toExpr !== undefined) {
    return plain.toExpr(call);
  }
  if (plain instanceof Instance && plain.apply !== undefined) {
    const example = call.isPython ? "f[x, y]" : "f(x, y)";
    return call.expected(`a value at some coordinates, such as ${example},`, plain);
  }
  return call.expected("an Expr", plain);
}

/** `Expr()`, `{}` and `None` stand for no expression. */
export function toOptionalExpr(value: Value, call: Call): Expr | undefined {
  if (value instanceof ExprObject) {
    return value.expr;
  }
  const isEmpty = value === undefined || (isList(value) && value.items.length === 0);
  return isEmpty ? undefined : toExpr(value, call);
}

/** A single value counts as a Tuple of one. */
export function toTuple(value: Value, call: Call): readonly Expr[] {
  if (isList(value)) {
    const [only] = value.items;
    if (only === undefined) {
      return call.refuse("empty-tuple", "A Tuple needs at least one value.");
    }
    return value.items.length === 1
      ? toTuple(only, call)
      : value.items.map((item) => toExpr(item, call));
  }
  return (value instanceof Instance ? value.toTuple?.(call) : undefined) ?? [toExpr(value, call)];
}

/** An Expr for one value, and a Tuple for several. */
export function tupleValue(values: readonly Expr[], call: Call): Instance {
  const [only] = values;
  if (only !== undefined && values.length === 1) {
    return exprValue(only, call);
  }
  return new TupleObject(values.map((value) => withSpan(value, call.span)));
}

/** The arguments of a function that takes exactly so many Exprs. */
export function exprArguments(call: Call, count: 1): [Expr];
export function exprArguments(call: Call, count: 2): [Expr, Expr];
export function exprArguments(call: Call, count: 3): [Expr, Expr, Expr];
export function exprArguments(call: Call, count: number): Expr[] {
  call.expectCount(count);
  return call.args.map((arg) => toExpr(arg, call));
}
