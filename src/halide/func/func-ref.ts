// `f(x, y)` and `f(x, y)[i]`, which are values when read and definitions when assigned to.

import { nth } from "../../ir/assert.ts";
import { undef } from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import { type Call, isList, isNumber } from "../call.ts";
import { ExprObject, labelled, toExpr, toTuple } from "../expr/expr-object.ts";
import { BINARY_OPERATIONS } from "../expr/operators.ts";
import { exprText } from "../expr/text.ts";
import { Instance } from "../object.ts";
import type { ArithmeticOperator, AssignmentOperator } from "../protocol.ts";
import type { StageObject } from "../schedule/stage.ts";
import type { Value } from "../value.ts";
import { define, defineStart } from "./define.ts";
import type { FuncObject } from "./func.ts";

export function arithmeticOf(operator: Exclude<AssignmentOperator, "=">): ArithmeticOperator {
  return operator.slice(0, -1) as ArithmeticOperator;
}

export class FuncRefObject extends Instance {
  readonly className = "FuncRef";
  /** The definition that an assignment to this reference made. */
  #stage: StageObject | undefined;

  /** The coordinates may still hold `_`. */
  constructor(
    readonly func: FuncObject,
    readonly args: readonly Expr[],
    private readonly site: Call,
    private readonly name?: string,
  ) {
    super();
  }

  override toTuple(): readonly Expr[] {
    return this.func.read(this.args, this.site);
  }

  override toExpr(): Expr {
    const values = this.toTuple();
    if (values.length > 1) {
      this.site.refuse(
        "tuple-as-expr",
        `${this.func.givenName} is a Tuple of ${values.length} values, but one value is needed here. Choose it with [0], [1] and so on.`,
      );
    }
    return labelled(nth(values, 0), this.name);
  }

  override at(index: number, call: Call): Value {
    return call.pick(this.elements(), index, `The Tuple of ${this.func.givenName}`);
  }

  override elements(): readonly Value[] {
    return this.toTuple().map((value, index) => new TupleElementObject(this, index, value));
  }

  override assign(operator: AssignmentOperator, value: Value, call: Call): Instance {
    const values = operator === "=" ? toTuple(value, call) : this.#combine(operator, value, call);
    this.#stage = define(this.func, this.args, values, call);
    return this;
  }

  #combine(operator: Exclude<AssignmentOperator, "=">, value: Value, call: Call): Expr[] {
    const operands = toTuple(value, call);
    if (!this.func.isDefined) {
      defineStart(this.func, this.args, operands, operator, call);
    }
    const current = this.toTuple();
    if (current.length !== operands.length) {
      call.refuse(
        "tuple-size",
        `${this.func.givenName} has ${current.length} values, but ${operator} gives it ${operands.length}.`,
      );
    }
    const literals = isList(value) ? value.items : [value];
    return current.map((old, index) => {
      const operand = isNumber(literals[index]) ? literals[index] : new ExprObject(operands[index]);
      return BINARY_OPERATIONS[arithmeticOf(operator)](new ExprObject(old), operand, call);
    });
  }

  override label(name: string): Instance {
    if (this.#stage !== undefined) {
      // It now stands for the definition that it made.
      return this;
    }
    return new FuncRefObject(this.func, this.args, this.site, this.name ?? name);
  }

  override delegates(): readonly Instance[] {
    if (this.#stage !== undefined) {
      return [this.#stage];
    }
    return this.func.signature.types?.length === 1 ? [new ExprObject(this.toExpr())] : [];
  }

  override toText(): string {
    return `${this.func.givenName}(${this.args.map(exprText).join(", ")})`;
  }
}

export class TupleElementObject extends Instance {
  readonly className = "FuncTupleElementRef";

  constructor(
    private readonly whole: FuncRefObject,
    readonly index: number,
    private readonly value: Expr,
  ) {
    super();
  }

  override toExpr(): Expr {
    return this.value;
  }

  /** The other elements keep their values. */
  override assign(operator: AssignmentOperator, value: Value, call: Call): Instance {
    const result =
      operator === "="
        ? toExpr(value, call)
        : BINARY_OPERATIONS[arithmeticOf(operator)](this, value, call);
    const { func, args } = this.whole;
    const values = func.id.types.map((type, index) =>
      index === this.index ? result : undef(type),
    );
    define(func, args, values, call);
    return this;
  }

  override label(name: string): Instance {
    return new TupleElementObject(this.whole, this.index, labelled(this.value, name));
  }

  override delegates(): readonly Instance[] {
    return [new ExprObject(this.value)];
  }

  override toText(): string {
    return exprText(this.value);
  }
}
