// A Module that computes many expressions on every pair of extreme values, on the host or in a
// kernel, and the results that ir/arithmetic.ts gives for them.

import {
  evaluateBinary,
  evaluateCall,
  evaluateCast,
  evaluateCompare,
  evaluateReinterpret,
  wrap,
} from "../../ir/arithmetic.ts";
import { denseArray, type NdArray } from "../../ir/array.ts";
import { defined, nth } from "../../ir/assert.ts";
import * as b from "../../ir/build.ts";
import type { Buffer, Expr, Variable } from "../../ir/expr.ts";
import type { Kernel, Module } from "../../ir/module.ts";
import type { BufferArgument } from "../../ir/pipeline.ts";
import type { Block, Stmt } from "../../ir/stmt.ts";
import { mapOperands, operandsOf } from "../../ir/traverse.ts";
import {
  integerRange,
  isFloat,
  SCALAR_TYPES,
  type Scalar,
  type ScalarType,
} from "../../ir/type.ts";
import type { ProjectOptions } from "../project.ts";

const SIDE = 12;
const PAIRS = SIDE * SIDE;
/** A driver's time to build a kernel grows faster than the kernel does. */
const STORES_PER_KERNEL = 80;
const span = { file: 0, start: 0, end: 0 };
const origin = { span };

export function extremes(type: ScalarType): Scalar[] {
  if (isFloat(type)) {
    const values = [0, 0.5, -1.5, 2.5, 255.9, -129, 2 ** 31, -3e9, 1e19, Infinity, -Infinity, NaN];
    return values.map((value) => wrap(type, value));
  }
  const [low, high] = integerRange(type);
  const values = [0n, 1n, -1n, 2n, 7n, -7n, 33n, 100n, high / 3n, low, high, high - 1n];
  return values.map((value) => wrap(type, value));
}

const OPERANDS = new Map(
  SCALAR_TYPES.map((type) => [
    type,
    ["a", "b"].map((name) => b.newVariable(`${name}_${type}`, type)),
  ]),
);

/** The two variables of a type, which between them take every pair of its extreme values. */
export function operandsOfType(type: ScalarType): [Expr, Expr] {
  const pair = defined(OPERANDS.get(type));
  return [b.ref(nth(pair, 0)), b.ref(nth(pair, 1))];
}

const EXTREMES = new Map(SCALAR_TYPES.map((type) => [type, extremes(type)]));

function operandValue({ name, type }: Variable, pair: number): Scalar {
  return nth(
    defined(EXTREMES.get(type)),
    name.startsWith("a") ? pair % SIDE : Math.floor(pair / SIDE),
  );
}

class Overflow extends Error {}

function evaluate(expr: Expr, pair: number): Scalar {
  const values = operandsOf(expr).map((operand) => evaluate(operand, pair));
  const [x = 0, y = 0, z = 0] = values;
  switch (expr.kind) {
    case "const":
      return expr.value;
    case "var":
      return operandValue(expr.variable, pair);
    case "cast":
      return evaluateCast(expr.type, expr.value.type, x);
    case "reinterpret":
      return evaluateReinterpret(expr.type, expr.value.type, x);
    case "compare":
      return Number(evaluateCompare(expr.op, x, y));
    case "select":
      return x ? y : z;
    case "call":
      return evaluateCall(expr.name, nth(expr.args, 0).type, values);
    case "binary": {
      const result = evaluateBinary(expr.op, expr.type, x, y);
      if (expr.type === "i32" || expr.type === "i64") {
        const [p, q] = [BigInt(x), BigInt(y)];
        const exact = new Map([
          ["add", p + q],
          ["sub", p - q],
          ["mul", p * q],
        ]).get(expr.op);
        if (exact !== undefined && exact !== BigInt(result)) {
          throw new Overflow();
        }
      }
      return result;
    }
    default:
      throw new Error(`cannot evaluate a ${expr.kind}`);
  }
}

/** Undefined if an int32 or int64 overflows, which generated code need not survive. */
function resultsOf(expr: Expr): Scalar[] | undefined {
  try {
    return Array.from({ length: PAIRS }, (_, pair) => evaluate(expr, pair));
  } catch (error) {
    if (error instanceof Overflow) {
      return undefined;
    }
    throw error;
  }
}

function argument(name: string, type: ScalarType, dimensions: number): BufferArgument {
  const dims = Array.from({ length: dimensions }, (_, d) => ({
    min: b.newVariable(`${name}_min_${d}`),
    extent: b.newVariable(`${name}_extent_${d}`),
    stride: b.newVariable(`${name}_stride_${d}`),
  }));
  const buffer: Buffer = { kind: "buffer", name, type, dims };
  return { kind: "buffer", buffer, constraints: dims.map(() => ({})), span };
}

function arrayOf(type: ScalarType, extents: number[], values: Scalar[]): NdArray {
  const array = denseArray(type, extents);
  for (const [index, value] of values.entries()) {
    array.elements[index] = value;
  }
  return array;
}

function launching(
  bodies: Block[],
  id: Variable,
  count: number,
  inputs: Buffer[],
  outputs: Buffer[],
) {
  const buffers = [...inputs, ...outputs];
  const kernels = bodies.map(
    (body, index): Kernel => ({
      name: `compute_${index}`,
      summary: "Computes some of the expressions.",
      parameters: buffers.map((buffer) => ({
        kind: "buffer",
        buffer,
        isWritten: outputs.includes(buffer),
      })),
      groupSize: [1, 1, 1],
      groupIds: [id, b.newVariable("group_y"), b.newVariable("group_z")],
      localIds: [],
      body,
      origin,
    }),
  );
  const transfer = (buffer: Buffer, action: "copy" | "written"): Stmt => {
    return { kind: "transfer", action, buffer, side: "device", why: "The kernel uses it.", origin };
  };
  const args = buffers.map((buffer) => ({ kind: "buffer" as const, buffer }));
  const groups = [count, 1, 1].map(b.int);
  const host: Block = [
    ...buffers.map((buffer) => transfer(buffer, "copy")),
    ...kernels.map((kernel): Stmt => ({ kind: "launch", kernel, groups, args, origin })),
    ...outputs.map((buffer) => transfer(buffer, "written")),
  ];
  return { host, kernels };
}

/** Row `n` of `out_T` is the nth expression of type T. With no `lanes`, the host computes them. */
export function expressionProject(exprs: readonly Expr[], lanes?: number): ProjectOptions {
  const width = lanes ?? 1;
  const id = b.newVariable("id");
  const first = b.mul(b.ref(id), width);
  const variables = [...OPERANDS.values()].flat();
  const inputs = variables.map((variable) => argument(`all_${variable.name}`, variable.type, 1));
  const wide = new Map(variables.map((each) => [each, { ...each, lanes: width }]));
  const widen = (expr: Expr): Expr => {
    if (expr.kind === "var") {
      return b.ref(defined(wide.get(expr.variable)));
    }
    return expr.kind === "const" && width > 1 ? b.vector([expr], width) : mapOperands(expr, widen);
  };
  const loads: Stmt[] = variables.map((variable, index) => {
    const value = b.load(nth(inputs, index).buffer, [first], width);
    return { kind: "let", variable: defined(wide.get(variable)), value, origin };
  });

  const stores: Stmt[] = [];
  const outputs: BufferArgument[] = [];
  const expectations = new Map();
  for (const [type, sameType] of groupByType(exprs)) {
    const output = argument(`out_${type}`, type, 2);
    const results: Scalar[][] = [];
    for (const expr of sameType) {
      const row = resultsOf(expr);
      if (row !== undefined) {
        const indices = [b.add(first, results.length * PAIRS)];
        stores.push({ kind: "store", buffer: output.buffer, indices, value: widen(expr), origin });
        results.push(row);
      }
    }
    const expected = arrayOf(type, [PAIRS, results.length], results.flat());
    outputs.push(output);
    expectations.set(output.buffer.name, { expected, low: expected, high: expected });
  }

  const buffersOf = (args: BufferArgument[]) => args.map((arg) => arg.buffer);
  const bodies: Block[] = [];
  for (let start = 0; start < stores.length; start += STORES_PER_KERNEL) {
    bodies.push([...loads, ...stores.slice(start, start + STORES_PER_KERNEL)]);
  }
  const body = [...loads, ...stores];
  const loop = { variable: id, min: b.int(0), extent: b.int(PAIRS), step: 1, body, origin };
  const program: Pick<Module, "host" | "kernels"> = lanes
    ? launching(bodies, id, PAIRS / lanes, buffersOf(inputs), buffersOf(outputs))
    : { host: [{ kind: "for", mode: "serial", ...loop }], kernels: [] };
  const target = lanes ? "opencl" : "cpu";
  const arrays = variables.map((variable) => {
    const values = Array.from({ length: PAIRS }, (_, pair) => operandValue(variable, pair));
    return [`all_${variable.name}`, arrayOf(variable.type, [PAIRS], values)] as const;
  });
  return {
    module: {
      name: "expressions",
      target,
      inputs,
      outputs,
      ...program,
      footprints: new Map(),
      choices: {},
      strictFloat: true,
      origin,
    },
    sample: { inputs: new Map(arrays), params: new Map(), outputs: expectations },
  };
}

function groupByType(exprs: readonly Expr[]) {
  const groups = SCALAR_TYPES.map(
    (type) => [type, exprs.filter((expr) => expr.type === type)] as const,
  );
  return groups.filter(([, sameType]) => sameType.length > 0);
}
