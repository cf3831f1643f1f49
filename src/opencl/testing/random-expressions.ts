// Kernels of random expressions whose values OpenCL defines exactly, so that devices must agree.

import { bitsOf, isFloat, isSigned, type ScalarType, toUnsigned } from "../../ir/type.ts";
import { ARITHMETIC_SCALARS, describeType, maskType, numberType } from "../types.ts";
import { Random } from "./random.ts";
import type { Job } from "./run.ts";

const SCALARS = ARITHMETIC_SCALARS.filter((scalar) => scalar !== "f64");
const INTEGERS = SCALARS.filter((scalar) => !isFloat(scalar));
const ITEMS = 64;
const INPUTS_PER_ITEM = 32;

const INTEGER_FUNCTIONS = [
  ...["clz", "popcount", "abs"].map((name) => [name, 1] as const),
  ..."min max abs_diff hadd rhadd add_sat sub_sat mul_hi rotate"
    .split(" ")
    .map((name) => [name, 2] as const),
  ...["bitselect", "mad_sat"].map((name) => [name, 3] as const),
];

const FLOAT_FUNCTIONS = [
  ...["floor", "ceil", "trunc", "rint", "round", "fabs", "sign"].map((name) => [name, 1] as const),
  ...["fmin", "fmax", "fdim", "step", "maxmag"].map((name) => [name, 2] as const),
];

class Generator {
  readonly #random: Random;
  readonly #lanes: number;

  constructor(random: Random, lanes: number) {
    this.#random = random;
    this.#lanes = lanes;
  }

  name(scalar: ScalarType): string {
    return describeType(numberType(scalar, this.#lanes));
  }

  /** It has exactly the type that is asked for. */
  expression(scalar: ScalarType, depth: number): string {
    if (depth === 0) {
      return this.#leaf(scalar);
    }
    const forms = [
      ...this.#commonForms(scalar, depth - 1),
      ...(isFloat(scalar) ? this.#floatForms(depth - 1) : this.#integerForms(scalar, depth - 1)),
    ];
    return `convert_${this.name(scalar)}(${this.#random.pick(forms)()})`;
  }

  #leaf(scalar: ScalarType): string {
    if (this.#random.below(6) === 0) {
      const value = this.#random.scalar(scalar);
      const text = isFloat(scalar)
        ? `${Number(value).toFixed(3)}f`
        : `0x${BigInt.asUintN(64, BigInt(value)).toString(16)}UL`;
      return `((${this.name(scalar)})(${text}))`;
    }
    const address = `in_${scalar} + item * ${INPUTS_PER_ITEM} + ${this.#random.below(16)}`;
    return this.#lanes === 1 ? `(*(${address}))` : `vload${this.#lanes}(0, ${address})`;
  }

  #commonForms(scalar: ScalarType, depth: number): (() => string)[] {
    const random = this.#random;
    const same = () => this.expression(scalar, depth);
    const signed = maskType(numberType(scalar)).scalar;
    const comparison = () =>
      `${same()} ${random.pick(["<", "<=", ">", ">=", "==", "!="])} ${same()}`;
    return [
      () => this.#mixedComparison(depth),
      () => `${comparison()} ? ${same()} : ${same()}`,
      () => `select(${same()}, ${same()}, ${this.expression(signed, depth)})`,
      () =>
        `convert_${this.name(signed)}(!${same()}) ${random.pick(["&&", "||"])} ${this.expression(signed, depth)}`,
    ];
  }

  /** Scalars of different types meet through the usual conversions. */
  #mixedComparison(depth: number): string {
    const first = this.#random.pick(SCALARS);
    const second = this.#lanes === 1 ? this.#random.pick(SCALARS) : first;
    return `${this.expression(first, depth)} < ${this.expression(second, depth)}`;
  }

  #call(table: readonly (readonly [string, number])[], argument: () => string): string {
    const [name, count] = this.#random.pick(table);
    return `${name}(${Array.from({ length: count }, argument).join(", ")})`;
  }

  #rounding(): string {
    return this.#random.pick(["", "_rte", "_rtz", "_rtp", "_rtn"]);
  }

  #floatForms(depth: number): (() => string)[] {
    const random = this.#random;
    const same = () => this.expression("f32", depth);
    const integer = () => this.expression(random.pick(INTEGERS), depth);
    return [
      () => `${same()} ${random.pick(["+", "-"])} ${same()}`,
      () => `${same()} * ${this.#leaf("f32")}`,
      () => `-${same()}`,
      () => this.#call(FLOAT_FUNCTIONS, same),
      () => `fmod(${same()}, fabs(${this.#leaf("f32")}) + 0.3f)`,
      () => `convert_${this.name("f32")}${this.#rounding()}(${integer()})`,
    ];
  }

  #integerForms(scalar: ScalarType, depth: number): (() => string)[] {
    const random = this.#random;
    const same = () => this.expression(scalar, depth);
    const other = () => this.expression(random.pick(INTEGERS), depth);
    // Signed overflow is undefined, and narrow scalars are promoted to int.
    const wrapping = bitsOf(scalar) < 32 && this.#lanes === 1 ? "u32" : toUnsigned(scalar);
    const unsigned = () => this.expression(wrapping, depth);
    const twin = isSigned(scalar) ? toUnsigned(scalar) : maskType(numberType(scalar)).scalar;
    const type = this.name(scalar);
    const divisor = () => `((${same()} | (${type})2) & ~(${type})1)`;
    return [
      () => `${unsigned()} ${random.pick(["+", "-", "*", "<<"])} ${unsigned()}`,
      () => `${same()} ${random.pick(["&", "|", "^", ">>"])} ${same()}`,
      () => `${same()} ${random.pick(["/", "%"])} ${divisor()}`,
      () => `${random.pick([`~${same()}`, `-${unsigned()}`])}`,
      () => this.#call(INTEGER_FUNCTIONS, same),
      () => this.#call(INTEGER_FUNCTIONS, same),
      () => `convert_${type}${random.pick(["", "_sat"])}(${other()})`,
      () => `convert_${type}_sat${this.#rounding()}(${this.expression("f32", depth)})`,
      () => `as_${type}(${this.expression(twin, depth)})`,
    ];
  }
}

/** `statementAt` tells which expression wrote an element of the last two buffers. */
export function randomExpressions(seed: number, count: number) {
  const random = new Random(seed);
  const statements = Array.from({ length: count }, (_, index) => {
    const lanes = random.pick([1, 1, 1, 1, 1, 1, 2, 2, 3, 4]);
    const scalar = random.pick(SCALARS);
    const generator = new Generator(random, lanes);
    const [buffer, type] = isFloat(scalar)
      ? ["reals", "f32" as const]
      : ["integers", "i64" as const];
    const value = `convert_${generator.name(type)}(${generator.expression(scalar, 2)})`;
    const address = `${buffer} + (${index} * ${ITEMS} + item) * 4`;
    return lanes === 1 ? `*(${address}) = ${value};` : `vstore${lanes}(${value}, 0, ${address});`;
  });
  const inputs = SCALARS.map((s) => `global const ${describeType(numberType(s))} *in_${s}`);
  const source = `#pragma OPENCL FP_CONTRACT OFF
    kernel void expressions(${inputs.join(", ")}, global long *integers, global float *reals) {
      const int item = get_global_id(0);
      ${statements.join("\n")}
    }`;
  const job: Job = {
    kernel: "expressions",
    groups: [ITEMS, 1, 1],
    groupSize: [1, 1, 1],
    args: [
      ...SCALARS.map((scalar) => random.data(scalar, ITEMS * INPUTS_PER_ITEM)),
      ...(["i64", "f32"] as const).map((scalar) => random.data(scalar, count * ITEMS * 4)),
    ],
  };
  return { source, job, statementAt: (index: number) => statements[Math.floor(index / ITEMS / 4)] };
}
