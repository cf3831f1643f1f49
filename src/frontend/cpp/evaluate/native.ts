// Functions and methods that the library implements, and their view of a call's arguments.

import { convert, describeValue, toArithmetic } from "./convert.ts";
import { fail, type Site } from "./machine.ts";
import { Pointer, textOf } from "./memory.ts";
import { scalarOf } from "./numbers.ts";
import { AUTO, pointerTo, STRING, type TemplateArgument, type Type } from "./types.ts";
import { type Arithmetic, Callable, load, type Operand, type Value } from "./values.ts";

/** Reading an argument that is missing or of the wrong type refuses the call. */
export class Arguments {
  #used = 0;

  constructor(
    readonly name: string,
    readonly operands: readonly Operand[],
    readonly site: Site,
    readonly explicit: readonly TemplateArgument[] = [],
    /** Whether they stood in braces. */
    readonly isBraced = false,
  ) {}

  get count(): number {
    return this.operands.length;
  }

  operand(index: number): Operand {
    if (index >= this.operands.length) {
      fail(this.site, "wrong-arguments", `${this.name} needs more than ${this.count} arguments.`);
    }
    this.#used = Math.max(this.#used, index + 1);
    return this.operands[index];
  }

  /** All the arguments from one on. */
  rest(start = 0): Operand[] {
    this.#used = this.count;
    return this.operands.slice(start);
  }

  value(index: number): Value {
    return load(this.operand(index));
  }

  /** A copy of the argument, converted to a type. */
  as(index: number, type: Type = AUTO): Value {
    return convert(this.operand(index), type, this.site);
  }

  arithmetic(index: number): Arithmetic {
    return toArithmetic(this.value(index), this.site) ?? this.reject(index, "a number");
  }

  number(index: number): number {
    return Number(scalarOf(this.arithmetic(index)));
  }

  /** A count of things to make, which is charged to the program's budget. */
  size(index: number): number {
    const size = Math.trunc(this.number(index));
    if (!(size >= 0)) {
      fail(this.site, "out-of-bounds", `${this.name} cannot take a size of ${size}.`);
    }
    this.site.machine.budget.allocate(this.site.span, size);
    return size;
  }

  text(index: number): string {
    return textOf(this.value(index), this.site) ?? String(this.as(index, STRING));
  }

  pointer(index: number): Pointer {
    const pointer = this.as(index, pointerTo(AUTO));
    return pointer instanceof Pointer ? pointer : this.reject(index, "a pointer or iterator");
  }

  /** One of the template arguments. */
  type(index: number): Type {
    const type = this.explicit[index];
    return type === undefined || type.kind === "constant"
      ? fail(this.site, "wrong-arguments", `${this.name} needs a type in angle brackets.`)
      : type;
  }

  reject(index: number, wanted: string): never {
    const given = describeValue(this.value(index), this.site);
    const message = `Argument ${index + 1} of ${this.name} must be ${wanted}, not ${given}.`;
    return fail(this.site, "wrong-arguments", message);
  }

  /** Passes a result on, unless an argument has gone unread. */
  finish<T>(result: T): T {
    if (this.#used < this.count) {
      const message = `${this.name} with these ${this.count} arguments is not supported.`;
      fail(this.site, "wrong-arguments", message);
    }
    return result;
  }
}

/** A call takes about as long as this many operators. */
const NATIVE_STEPS = 15;

export type NativeBody = (args: Arguments) => Operand;
export type Method<T> = (self: T, args: Arguments) => Operand;

export class Native extends Callable {
  constructor(
    readonly name: string,
    readonly body: NativeBody,
    /** Whether it is a function of numbers with no effects, which Halide may overload for Exprs. */
    readonly isMath = false,
  ) {
    super();
  }

  call(operands: readonly Operand[], site: Site, explicit?: readonly TemplateArgument[]): Operand {
    site.machine.budget.step(site.span, NATIVE_STEPS);
    const args = new Arguments(this.name, operands, site, explicit);
    return args.finish(this.body(args));
  }
}

export function methodTable<T>(methods: Record<string, Method<T>>): ReadonlyMap<string, Method<T>> {
  return new Map(Object.entries(methods));
}

export function bindMethod<T>(
  methods: ReadonlyMap<string, Method<T>>,
  self: T,
  name: string,
): Native | undefined {
  const method = methods.get(name);
  return method && new Native(name, (args) => method(self, args));
}
