import { expect, test } from "vitest";
import { openPocl } from "../opencl/testing/pocl.ts";
import { Random } from "../opencl/testing/random.ts";
import { compileOrThrow, runJob } from "../opencl/testing/run.ts";
import { sampleFiles } from "../opencl/testing/samples.ts";
import { Simulator } from "./simulator.ts";
import { kernelOf, simulate } from "./testing/simulate.ts";

test.each(sampleFiles())("finds nothing wrong in $name", async ({ source, jobs }) => {
  const simulator = new Simulator(compileOrThrow(source));
  for (const job of jobs) {
    await runJob(simulator, job);
  }
  expect(simulator.findings).toEqual([]);
});

test("doubles and directed rounding agree with PoCL", async () => {
  const source = `
    #pragma OPENCL FP_CONTRACT OFF
    kernel void k(global const long *in, global double *d, global float *f, global long *w) {
      size_t i = get_global_id(0);
      double x = in[i] / 7.0, y = sqrt(fabs(x)) * 1e-3 - 0.1;
      vstore4((double4)(y, fmod(x, 3.7), convert_double_rtz(in[i]), ldexp(y, -1080)), i, d);
      vstore4((float4)(convert_float_rtp(y), convert_float_rtn(x), convert_float_rtz(in[i]), y), i, f);
      vstore4((long4)(as_long(y), convert_long_rte(y), convert_int_sat(x), ((double2)(x) < y).x), i, w);
    }`;
  const random = new Random(5);
  const args = (["i64", "f64", "f32", "i64"] as const).map((type) => random.data(type, 1024));
  const job = { kernel: "k", groups: [4, 1, 1], groupSize: [64, 1, 1], args };
  const pocl = openPocl(source);
  const expected = await runJob(pocl, job);
  pocl.dispose();
  expect(await runJob(new Simulator(compileOrThrow(source)), job)).toEqual(expected);
});

test("rounds each float operation, and fuses none", async () => {
  const { out } = await simulate(kernelOf("float a = 4097 + i; out[i] = a * a - 16785408;"));
  expect(out?.[0]).toBe(0);
});

test("tells which work-item and line last wrote an element", async () => {
  const text = [
    kernelOf("\nout[7 - i] = 0; if (i < 2) tmp[i] = i + 5;", "first"),
    kernelOf("\nif (i == 5) out[0] = 1;\nif (i == 6) atomic_inc(out + 1);"),
  ].join("");
  const { simulator, lineOf } = await simulate(text);
  simulator.dispose();
  const writers = [0, 1, 2].map((element) => simulator.writerOf("out", element));
  expect(writers.map(({ span, workItem }) => ({ line: lineOf(span), ...workItem }))).toMatchObject([
    { line: 3, kernel: "k", launch: 1, group: [1, 0, 0], local: [1, 0, 0] },
    { line: 4, kernel: "k", launch: 1, group: [1, 0, 0], local: [2, 0, 0] },
    { line: 2, kernel: "first", launch: 0, group: [1, 0, 0], local: [1, 0, 0] },
  ]);
  expect(simulator.writerOf("tmp", 2)).toBeUndefined();
  expect(simulator.contentsOf("tmp")?.slice(0, 2)).toEqual(Int32Array.of(5, 6));
});

test("keeps a kernel's names and strings out of the code that it runs", async () => {
  const printed: unknown[] = [];
  const text = kernelOf(`
    int control = 1, args = 2, __proto__ = 3, yield = 4, k0 = 5;
    out[i] = control + args + __proto__ + yield + k0;
    if (i == 1) printf("\${x} \`%s %v2d", n ? "*/ \\"" : "", (int2)(7, 8));`);
  const { out } = await simulate(text, { print: (...call) => printed.push(call) });
  expect(out).toEqual(Array(8).fill(15));
  expect(printed).toEqual([[`\${x} \`%s %v2d`, [['*/ "'], [7, 8]]]]);
});

test("refuses a launch that does not fit the signature", async () => {
  const simulator = new Simulator(compileOrThrow(kernelOf("")));
  const launch = { kernel: "k", groups: [1, 1, 1], groupSize: [1, 1, 1], args: [] };
  await expect(simulator.launch(launch)).rejects.toThrow("takes 4 arguments");
});

test("refuses an enormous private array", async () => {
  const text = kernelOf("int a[1000000]; a[l] = 1;");
  await expect(simulate(text)).rejects.toThrow("needs 4000000 bytes");
});
