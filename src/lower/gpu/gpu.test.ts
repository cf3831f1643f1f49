import { expect, test } from "vitest";
import { evaluateSource } from "../../frontend/testing/capture.ts";
import { nodesOf } from "../../ir/traverse.ts";
import { allExprs } from "../../ir/traverse-stmt.ts";
import { lowered } from "../testing/lowered.ts";

const STENCIL = `
  f(x, y) = edge(x - 1, y) + edge(x + 1, y);
  out(x, y) = f(x, y - 1) + f(x, y + 1);
  out.gpu_tile(x, y, xi, yi, 16, 4);`;

function arrays({ inKernels }) {
  return inKernels("allocate").map(({ buffer, memory, extents }) => [
    buffer.name,
    memory,
    ...extents.map(({ value }) => value),
  ]);
}

test("a stage at the block level shares the work-group, local memory and one barrier", async () => {
  const result = await lowered(`${STENCIL} f.compute_at(out, x).gpu_threads(x, y);`);
  expect(result.module.kernels.map(({ groupSize }) => groupSize)).toEqual([[16, 6, 1]]);
  expect(arrays(result)).toEqual([["f", "local", 6, 16]]);
  expect(result.inKernels("barrier").map(({ why }) => why)).toEqual([
    "out reads f that other work-items wrote",
  ]);
  expect(await result.faults()).toEqual([]);
});

test("a Func's stages need no barrier between them while each work-item keeps to its part", async () => {
  const result = await lowered(`
    f(x, y) = edge(x, y); f(x, y) += edge(y, x); out(x, y) = f(x, y) + f(x + 1, y);
    out.gpu_tile(x, y, xi, yi, 16, 4); f.compute_at(out, x).gpu_threads(x, y).update().gpu_threads(x, y);`);
  expect(result.inKernels("barrier")).toHaveLength(1);
  expect(await result.faults()).toEqual([]);
});

test("a vectorized loop around thread loops runs serially, with a warning", async () => {
  const result = await lowered(`${STENCIL} f.compute_at(out, x).gpu_threads(x).vectorize(y);`);
  expect(result.diagnostics.map(({ code }) => code)).toEqual(["gpu-inside-vector"]);
  expect(await result.faults()).toEqual([]);
});

test("a producer may have thread loops under the condition that gives its consumer blocks", async () => {
  const result = await lowered(`Param<bool> gpu("gpu", true);
    f(x, y) = edge(x, y); out(x, y) = f(x, y) + f(x + 1, y);
    out.tile(x, y, xi, yi, 4, 4).specialize(gpu).gpu_blocks(x, y);
    f.compute_at(out, x).specialize(gpu).gpu_threads(x, y);`);
  expect(result.module.kernels.map(({ groupSize }) => groupSize)).toEqual([[5, 4, 1]]);
  expect(await result.faults()).toEqual([]);
});

test.each([
  ["", ["update-on-host"]],
  ["out.update().unscheduled();", []],
  ["out.update().gpu_blocks(y);", []],
])("an update that is left on the host by mistake gets a note: %s", async (directive, codes) => {
  const { diagnostics } = await evaluateSource(
    `Func out; Var x, y; out(x, y) = x; out(x, y) += y; out.gpu_blocks(y); ${directive}`,
  );
  expect(diagnostics.map(({ code }) => code)).toEqual(codes);
});

test("a stage at the thread level is a private array, with no barrier", async () => {
  const result = await lowered(`${STENCIL} f.compute_at(out, xi);`);
  expect(arrays(result)).toEqual([["f", "private", 3]]);
  expect(result.inKernels("barrier")).toEqual([]);
  expect(await result.faults()).toEqual([]);
});

test("a register tile is private while each work-item keeps to its own part", async () => {
  const result = await lowered(`
    f(x, y) = edge(x, y); f(x, y) += edge(y, x); out(x, y) = f(x, y);
    out.gpu_tile(x, y, xi, yi, 16, 4);
    f.compute_at(out, x).store_in(MemoryType::Register).gpu_threads(x, y).update().gpu_threads(x, y);`);
  expect(arrays(result)).toEqual([["f", "private"]]);
  expect(result.diagnostics).toEqual([]);
  expect(await result.faults()).toEqual([]);
});

test("a register tile that is read across work-items moves to local memory, with a warning", async () => {
  const result = await lowered(
    `${STENCIL} f.compute_at(out, x).store_in(MemoryType::Register).gpu_threads(x, y);`,
  );
  expect(arrays(result)).toEqual([["f", "local", 6, 16]]);
  expect(result.diagnostics.map(({ code }) => code)).toEqual(["register-shared"]);
});

test("a work-group that is too large loops inside its work-items, with a warning", async () => {
  const result = await lowered("out(x, y) = edge(x, y); out.gpu_tile(x, y, xi, yi, 64, 64);");
  expect(result.module.kernels[0].groupSize).toEqual([32, 32, 1]);
  expect(result.diagnostics.map(({ code }) => code)).toEqual(["work-group-too-large"]);
  expect(await result.faults()).toEqual([]);
});

test("a halo that a Param sizes is local memory that the launch sizes", async () => {
  const result = await lowered(`
    Param<int> radius("radius", 2, 0, 100000);
    f(x, y) = edge(x, y) * 2; out(x, y) = f(x - radius, y) + f(x + radius, y);
    out.gpu_tile(x, y, xi, yi, 16, 4); f.compute_at(out, x).gpu_threads(x, y);`);
  expect(result.module.kernels[0].parameters.map(({ kind }) => kind)).toContain("local");
  expect(await result.faults()).toEqual([]);
});

test("storage that grows with the image goes to global scratch memory", async () => {
  const result = await lowered(`
    f(x, y) = edge(x, y) * 2; out(x, y) = f(x, y) + f(0, y);
    out.gpu_tile(x, y, xi, yi, 16, 4); f.compute_at(out, x).gpu_threads(x, y);`);
  expect(result.diagnostics.map(({ code }) => code)).toEqual(["scratch-memory"]);
  expect(result.inKernels("barrier")[0].fences).toContain("global");
  expect(await result.faults()).toEqual([]);
});

test("a tile that is refilled in a loop has a barrier on each side", async () => {
  const result = await lowered(`
    RDom r(0, 12); RVar ro("ro"), ri("ri");
    f(x, y) = edge(x, y); g(x, y) += f(r, y) * f(r, y + 1); out(x, y) = g(x, y);
    out.gpu_tile(x, y, xi, yi, 4, 4);
    g.compute_at(out, x).gpu_threads(x, y).update().split(r, ro, ri, 4).reorder(ri, x, y, ro).gpu_threads(x, y);
    f.compute_at(g, ro).gpu_threads(x, y);`);
  expect(result.inKernels("barrier")).toHaveLength(2);
  expect(await result.faults()).toEqual([]);
});

test("a vectorized loop loads and stores whole vectors", async () => {
  const result = await lowered(
    "out(x, y) = input(x, y) * 3; out.vectorize(x, 4).gpu_tile(x, y, xi, yi, 4, 4);",
  );
  const loads = [...nodesOf(allExprs(result.module.kernels[0].body))].filter(
    ({ kind }) => kind === "load",
  );
  // Once for aligned rows, and once for any.
  expect(loads.map(({ lanes }) => lanes)).toEqual([4, 4]);
  expect(result.inKernels("store").map(({ value }) => value.lanes)).toEqual([4, 4]);
  expect(await result.faults()).toEqual([]);
});

test.each([5, 7, 32])("a guarded vector of %i lanes is right in its tail", async (width) => {
  const result = await lowered(`
    out(x, y) = edge(x + 1, y) / 3 + edge(y, x);
    out.vectorize(x, ${width}, TailStrategy::GuardWithIf).gpu_tile(x, y, xi, yi, 2, 2, TailStrategy::GuardWithIf);`);
  expect(await result.faults({ extents: new Map([["out", [75, 5]]]) })).toEqual([]);
});

test("a failed require in a kernel fails the pipeline", async () => {
  const result = await lowered(
    'out(x, y) = require(x != 3, edge(x, y), "no column 3"); out.gpu_tile(x, y, xi, yi, 4, 4);',
  );
  expect(result.inKernels("check")).toEqual([]);
  await expect(result.faults()).rejects.toThrow("no column 3");
});

test("offloading makes a kernel of the outermost parallel loop alone", async () => {
  const snippet = `
    f(x, y) = edge(x, y) * 2; out(x, y) = f(x, y - 1) + f(x, y + 1);
    f.compute_root(); out.split(y, yo, yi, 4).parallel(yo).parallel(yi);`;
  expect((await lowered(snippet)).offersParallelOffload).toBe(true);
  const result = await lowered(snippet, { offload: "parallel" });
  expect(result.module.kernels.map(({ name }) => name)).toEqual(["compute_out"]);
  expect(new Set(result.onHost("store").map(({ buffer }) => buffer.name))).toEqual(new Set(["f"]));
  expect(await result.faults()).toEqual([]);
});

test("a grid's size may use a value twice", async () => {
  const result = await lowered(`Param<int> tile("tile", 3); out(x, y) = edge(x, y);
    out.gpu_tile(x, y, xi, yi, tile * tile + 1, (tile ^ 2) + 3, TailStrategy::GuardWithIf);`);
  expect(result.module.kernels).toHaveLength(1);
  expect(await result.faults()).toEqual([]);
});
