// The float functions, against JavaScript's in double precision. The limits are in units in the
// last place, and none is above what OpenCL 1.2 allows.

import { afterAll, expect, test } from "vitest";
import { Random } from "../opencl/testing/random.ts";
import { compileOrThrow, runJob } from "../opencl/testing/run.ts";
import { nodeWebGpu } from "./testing/node-gpu.ts";

const gpu = nodeWebGpu();
afterAll(() => gpu.dispose());

const COUNT = 1 << 15;
const SMALLEST = 2 ** -126;
const SPECIAL = [
  0,
  1,
  0.5,
  2,
  3,
  Math.PI,
  Math.PI / 2,
  88.5,
  1e-30,
  1e30,
  3e38,
  Infinity,
  NaN,
].flatMap((value) => [value, -value]);

/** Simpson's rule, which is exact enough for these smooth integrands. */
function integrate(f: (t: number) => number, from: number, to: number): number {
  const steps = 600;
  const width = (to - from) / steps;
  let sum = f(from) + f(to);
  for (let step = 1; step < steps; step++) {
    sum += f(from + step * width) * (step % 2 ? 4 : 2);
  }
  return (sum * width) / 3;
}

const bell = (t: number) => (Math.exp(-t * t) * 2) / Math.sqrt(Math.PI);
const erf = (a: number) => integrate(bell, 0, Math.max(-6, Math.min(a, 6)));
const erfc = (a: number) =>
  a > 11 ? 0 : a > 1 ? integrate(bell, a, a + 10 / (a + 1)) : 1 - erf(a);
const pow = (a: number, b: number) => (a === 1 || (a === -1 && Math.abs(b) > 1e9) ? 1 : a ** b);

const FUNCTIONS: [string, number, (a: number, b: number) => number][] = [
  ["a / b", 1, (a, b) => a / b],
  ["sqrt(a)", 1, Math.sqrt],
  ["rsqrt(a)", 2, (a) => 1 / Math.sqrt(a)],
  ["cbrt(a)", 2, Math.cbrt],
  ["hypot(a, b)", 2, Math.hypot],
  ["fma(a, b, -a)", 1, (a, b) => a * b - a],
  ["fmod(a, b)", 0, (a, b) => a % b],
  ["exp(a)", 2, Math.exp],
  ["exp2(a)", 2, (a) => 2 ** a],
  ["exp10(a)", 3, (a) => 10 ** a],
  ["expm1(a)", 3, Math.expm1],
  ["log(a)", 1, Math.log],
  ["log2(a)", 2, Math.log2],
  ["log10(a)", 3, Math.log10],
  ["log1p(a)", 2, Math.log1p],
  ["pow(a, b)", 4, pow],
  ["sin(a)", 2, Math.sin],
  ["cos(a)", 2, Math.cos],
  ["tan(a)", 4, Math.tan],
  ["asin(a)", 4, Math.asin],
  ["acos(a)", 4, Math.acos],
  ["atan(a)", 3, Math.atan],
  ["atan2(a, b)", 3, Math.atan2],
  ["sinh(a)", 4, Math.sinh],
  ["cosh(a)", 3, Math.cosh],
  ["tanh(a)", 4, Math.tanh],
  ["asinh(a)", 4, Math.asinh],
  ["acosh(a)", 4, Math.acosh],
  ["atanh(a)", 4, Math.atanh],
  ["erf(a)", 16, erf],
  ["erfc(a)", 16, erfc],
];

/** Every pair of special values, then random ones: near 1, of moderate size, and of any size. */
function operands(seed: number, special: (index: number) => number): Float32Array {
  const random = new Random(seed);
  return Float32Array.from({ length: COUNT }, (_, index) => {
    if (index < SPECIAL.length ** 2) {
      return SPECIAL[special(index) % SPECIAL.length];
    }
    const scale = 2 ** random.pick([0, 1, random.below(16) - 8, random.below(220) - 95]);
    return (random.below(2 ** 31) / 2 ** 30 - 1) * scale;
  }).map((value) => (Math.abs(value) < SMALLEST ? value * 0 : value));
}

function errorInUlps(actual: number, exact: number): number {
  const isFlushed = Math.abs(exact) < SMALLEST && Math.abs(actual) <= SMALLEST;
  if (isFlushed || Object.is(actual, Math.fround(exact))) {
    return 0;
  }
  const error = Math.abs(actual - exact) / 2 ** (Math.floor(Math.log2(Math.abs(exact))) - 23);
  return Number.isNaN(error) ? Infinity : error;
}

const first = operands(1, (index) => index);
const second = operands(2, (index) => Math.floor(index / SPECIAL.length));

test.each(FUNCTIONS)("%s is within %i ulp", async (expression, limit, exact) => {
  const device = await gpu.open(
    compileOrThrow(`kernel void apply(global float *x, global const float *y) {
      float a = x[get_global_id(0)], b = y[get_global_id(0)];
      x[get_global_id(0)] = ${expression};
    }`),
  );
  const [results] = await runJob(device, {
    kernel: "apply",
    groups: [COUNT / 64, 1, 1],
    groupSize: [64, 1, 1],
    args: [first, second].map((elements) => ({ kind: "data", type: "f32", elements })),
  });
  device.dispose();
  const worst = [...(results as Float32Array)]
    .map((actual, index) => {
      const [a, b] = [first[index], second[index]];
      return { a, b, actual, error: errorInUlps(actual, exact(a, b)) };
    })
    .reduce((p, q) => (q.error > p.error ? q : p));
  expect(worst.error, `${expression} at ${worst.a}, ${worst.b}`).toBeLessThanOrEqual(limit);
});
