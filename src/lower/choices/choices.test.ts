// Hybrid stages, local variants and copy-back, on the simulator.

import { describe, expect, test } from "vitest";
import { emitKernels } from "../../emit/kernels.ts";
import { benchmarkSource } from "../../emit/testing/compile.ts";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { listingText } from "../../ir/listing.ts";
import { compileKernels } from "../../opencl/compile.ts";
import { Simulator } from "../../simulator/simulator.ts";
import { chooseProblem } from "../../validate/problem/choose.ts";
import { randomArray } from "../../validate/problem/random.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { lower } from "../lower.ts";
import { lowered } from "../testing/lowered.ts";
import { faultsOf, randomCase } from "../testing/random/run.ts";

const BOTH = { target: "opencl", offload: "none", hybrid: true, localVariants: true };
const TILED = "gpu_tile(x, y, xi, yi, 8, 4)";
const BLUR = "out(x, y) = edge(x, y - 2) + edge(x + 1, y + 1);";

const sized = (width: number, height: number) => ({
  inputs: new Map([["input", randomArray("i16", [width, height], 1)]]),
  extents: new Map([["out", [width, height]]]),
});

async function traceOf(snippet: string, settings, options = BOTH, given = sized(16, 42)) {
  const { module, snapshots } = await lowered(snippet, options);
  const problem = chooseProblem(snapshots[0].program.pipeline, module, given);
  const { program } = compileKernels(listingText(emitKernels(module)));
  return (await runOnDevice({ ...module, settings }, problem, new Simulator(program))).trace;
}

async function copiesOf(snippet: string, gpuRatio: number) {
  const copies = (await traceOf(snippet, { gpuRatio })).filter(({ kind }) => kind === "copy");
  return copies.map(({ buffer, to, rows }) =>
    rows
      ? `${buffer} ${"xy"[rows.dimension]} ${rows.first}..${rows.last} to ${to}`
      : `${buffer} to ${to}`,
  );
}

test.each([
  ["tone_curve", false],
  ["box_blur", true],
  ["sharpen", true],
  ["corners", true],
  ["matmul", false],
  ["diffusion", true],
])("%s is cut, and has variants: %s", async (name, hasVariants) => {
  const { module } = lower(await capturePipeline(benchmarkSource(name)), BOTH);
  const names = module.kernels.map((kernel) => kernel.name);
  expect(module.choices.cuts.at(-1)).toMatchObject({ stage: "output", axis: "y" });
  expect(names.slice(-2)).toEqual(
    hasVariants ? ["compute_output_local", "compute_output_nolocal"] : ["compute_output"],
  );
});

describe("a cut stage", () => {
  test.each([
    [0, []],
    // 3/8 of 42 rows are 16, rounded up, and the halo adds one.
    [3, ["input y 0..16 to device", "out y 0..15 to host"]],
    // The 21st row is in a tile that goes on to the 24th.
    [4, ["input y 0..24 to device", "out y 0..20 to host"]],
    [8, ["input to device", "out to host"]],
  ])("copies only the rows that are needed at the ratio %d", async (ratio, copies) => {
    expect(await copiesOf(`${BLUR} out.${TILED};`, ratio)).toEqual(copies);
  });

  test("copies columns of what it reads transposed", async () => {
    const [upload] = await copiesOf(`out(x, y) = edge(y, x); out.${TILED};`, 1);
    expect(upload).toBe("input x 0..7 to device");
  });

  test("fetches only its own rows of what an uncut kernel made", async () => {
    const snippet = `f(x, y) = print_when(x < -9, edge(x, y)); out(x, y) = f(x, y) + f(x, y + 1);
      f.compute_root().${TILED}; out.${TILED};`;
    expect(await copiesOf(snippet, 3)).toEqual([
      "input to device",
      "f y 16..42 to host",
      "out y 0..15 to host",
    ]);
  });

  test("may be a parallel loop that was offloaded", async () => {
    const options = { hybrid: true, offload: "parallel", settings: { gpuRatio: 5 } };
    const { module, faults } = await lowered(`${BLUR} out.parallel(y);`, options);
    expect(module.choices.cuts).toHaveLength(1);
    expect(await faults(sized(3, 70))).toEqual([]);
  });

  test("keeps its values on the device at the ratio 8", async () => {
    const snippet = `f(x, y) = edge(x, y); out(x, y) = f(x, y + 1); f.compute_root().${TILED}; out.${TILED};`;
    expect((await copiesOf(snippet, 8)).filter((copy) => copy.startsWith("f "))).toEqual([]);
  });

  test.each([
    [
      "updates",
      `${BLUR} out(x, y) *= edge(y, x); out.${TILED}; out.update().gpu_tile(x, y, xi, yi, 4, 6, TailStrategy::GuardWithIf);`,
    ],
    [
      "Tuples",
      `f(x, y) = {edge(x, y), x * y}; out(x, y) = f(x, y - 1)[0] + f(x, y + 1)[0] + f(x, y)[1]; f.compute_root().${TILED}; out.${TILED};`,
    ],
    [
      "reordered storage",
      `f(x, y) = edge(x, y) + y; out(x, y) = f(x, y - 3) - f(x, y); f.compute_root().reorder_storage(y, x).${TILED}; out.${TILED};`,
    ],
    [
      "fused tiles",
      `${BLUR} out.tile(x, y, xi, yi, 4, 4).fuse(x, y, yo).gpu_blocks(yo).gpu_threads(xi, yi);`,
    ],
    ["fused pixels", `${BLUR} out.fuse(x, y, yo).gpu_tile(yo, xi, 32);`],
    ["a host loop", `${BLUR} out.gpu_tile(x, xi, 8);`],
    [
      "specializations",
      `${BLUR} out.specialize(input.width() > 9).${TILED}; out.gpu_tile(x, y, xi, yi, 2, 2);`,
    ],
    ["a requirement", `out(x, y) = require(edge(x, y + 9) / 2 < 20000, edge(x, y)); out.${TILED};`],
    ["a table", `Buffer<int> t(3); t.fill(7); out(x, y) = t(clamp(y, 0, 2)) + x; out.${TILED};`],
  ])("is right with %s", async (_, snippet) => {
    for (const gpuRatio of [0, 3, 8]) {
      const { module, faults } = await lowered(snippet, { ...BOTH, settings: { gpuRatio } });
      expect(module.choices.cuts.at(-1)?.axis).toBe("y");
      expect(await faults(sized(13, 21))).toEqual([]);
    }
  });
});

test.each([
  [
    `RDom r(input); out(x) = 0; out(clamp(input(r.x, r.y), 0, 9)) += 1; out.update().atomic().gpu_blocks(r.y).gpu_threads(r.x);`,
    "out.update(0) runs on the GPU alone, because its work-groups do not each keep to rows",
  ],
  [`out(x, y) = print(edge(x, y)); out.${TILED};`, "because it prints"],
  [
    `f(x, y) = edge(x, y); out(x, y) = f(x, y); f.compute_at(out, y).gpu_tile(x, xi, 8);`,
    "f runs on the GPU alone, because the loop over y launches it in between other work",
  ],
  [`out(x, y) = edge(x, y); out.${TILED};`, "out has no local variant, because it is no stencil"],
  [
    `RDom r(0, 200, 0, 200); out(x, y) = sum(edge(x + r.x, y + r.y)); out.${TILED};`,
    "would not fit in local memory",
  ],
])("a note says why not: %#", async (snippet, reason) => {
  const { diagnostics } = await lowered(snippet, BOTH);
  expect(diagnostics.map(({ message }) => message)).toContainEqual(expect.stringContaining(reason));
});

describe("local variants", () => {
  const snippet = `RDom r(-2, 5, -1, 3); out(x, y) = sum(edge(x + r.x, y + r.y));
    out.gpu_tile(x, y, xi, yi, 8, 4, TailStrategy::GuardWithIf);`;
  const options = { ...BOTH, hybrid: false };

  test("stage the tile with its halo, and the local one reads nothing else", async () => {
    const { module } = await lowered(snippet, options);
    const [local, plain] = listingText(emitKernels(module)).split("void compute_out_nolocal");
    expect(local).toContain("__local short input_tile[6][12];");
    expect(local.split("barrier(")[1]).not.toContain("input[");
    expect(plain).not.toContain("__local");
  });

  test.each(["local", "nolocal"])("the setting picks %s, at any size", async (variant) => {
    const trace = await traceOf(snippet, { variant }, options);
    expect(trace.flatMap(({ kernel }) => kernel ?? [])).toEqual([`compute_out_${variant}`]);
    const { faults } = await lowered(snippet, { ...options, settings: { variant } });
    for (const size of [sized(1, 1), sized(3, 9), sized(33, 14)]) {
      expect(await faults(size)).toEqual([]);
    }
  });
});

test.each(["repeat_image", "mirror_image", "mirror_interior"])(
  "a tile holds %s, which the stencil then reads with no test",
  async (condition) => {
    const snippet = `Func in = BoundaryConditions::${condition}(input);
      out(x, y) = in(x - 2, y) + in(x + 1, y + 1) - input(0, 0); out.${TILED};`;
    const { module, faults } = await lowered(snippet, { localVariants: true });
    expect(listingText(emitKernels(module))).toContain("input_tile[yi + 1][xi + 3]");
    expect(await faults(sized(9, 5))).toEqual([]);
  },
);

test.each([
  [2, "local"],
  [-30, "local"],
  [3000, "nolocal"],
])("a radius of %d at run time gets the %s variant", async (radius, variant) => {
  const snippet = `Param<int> radius("radius", ${radius}); RDom r(-radius, 2 * radius + 1);
    out(x, y) = sum(edge(x + r, y)); out.${TILED};`;
  const trace = await traceOf(snippet, {}, { localVariants: true }, sized(8, 4));
  expect(trace.flatMap(({ kernel }) => kernel ?? [])).toEqual([`compute_out_${variant}`]);
  expect(await (await lowered(snippet, { localVariants: true })).faults(sized(8, 4))).toEqual([]);
});

test("a tile that stretches from a fixed column to the group's own is not staged", async () => {
  const snippet = `f(x, y) = edge(x, y) + edge(x + 1, y); out(x, y) = f(x, y) + f(0, y);
    out.${TILED}; f.compute_at(out, x).gpu_threads(x, y);`;
  const { module } = await lowered(snippet, { localVariants: true });
  expect(module.kernels.map(({ name }) => name)).toEqual(["compute_out"]);
});

test("each result is copied back never, at once or lazily", async () => {
  const snippet = `Func h("h"); f(x, y) = edge(x, y); g(x, y) = f(x, y) + 1; h(x, y) = g(x, y) * 2;
    out(x, y) = g(x, y) + h(x, y); for (Func each : {f, g, h}) each.compute_root().${TILED};`;
  const trace = await traceOf(snippet, {}, {});
  const results = trace.flatMap((event) => event.results ?? []);
  expect(results.map(({ buffer, copyBack }) => `${buffer}: ${copyBack}`)).toEqual([
    "f: never",
    "g: lazily",
    "h: at once",
  ]);
  expect(trace.flatMap(({ to, buffer }) => (to === "host" ? [buffer] : []))).toEqual(["g", "h"]);
});

test.each([true, false])("a loop of launches delays no copy, with hybrid %s", async (hybrid) => {
  const snippet = "out(x, y) = edge(x, y); out.gpu_tile(x, xi, 8);";
  const trace = await traceOf(snippet, {}, { hybrid }, sized(16, 4));
  const results = trace.flatMap((event) => event.results ?? []);
  expect(results.map(({ copyBack }) => copyBack)).toEqual(Array(hybrid ? 2 : 4).fill("at once"));
});

test("random programs are right at any ratio, in their local variant", async () => {
  for (let seed = 0; seed < 9; seed++) {
    const { source, pipeline, problem } = await randomCase(seed);
    const settings = { gpuRatio: seed };
    expect(await faultsOf(pipeline, problem, { ...BOTH, settings }), source).toEqual([]);
  }
});
