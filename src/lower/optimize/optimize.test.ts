import { describe, expect, test } from "vitest";
import { emitKernels } from "../../emit/kernels.ts";
import { listingText } from "../../ir/listing.ts";
import { nodesOf, variablesOf } from "../../ir/traverse.ts";
import { allExprs } from "../../ir/traverse-stmt.ts";
import { chooseProblem } from "../../validate/problem/choose.ts";
import { writesOf } from "../statements.ts";
import { lowered } from "../testing/lowered.ts";

const cross = (source) =>
  `${source}(x - 1, y) + ${source}(x + 1, y) + ${source}(x, y - 2) + ${source}(x, y + 1)`;

function fastPathOf({ inKernels }) {
  return inKernels("if").findLast(({ fastPath }) => fastPath);
}

function nodesIn(block) {
  return [...nodesOf(allExprs(block))];
}

function localShapes({ inKernels }) {
  return inKernels("allocate").map(({ buffer, extents }) => [
    buffer.name,
    ...extents.map(({ value }) => value),
  ]);
}

/** Outputs that end on, before and after each boundary between interior and edge. */
async function expectRightAtEverySize(result, widths) {
  for (const width of widths) {
    const sizes = [width, width - 3];
    const given = { extents: new Map([["out", sizes]]) };
    expect(await result.faults(given), `${width} wide`).toEqual([]);
  }
}

describe("interior tiles", () => {
  test.each([
    "repeat_edge(input)",
    "mirror_image(input)",
    "mirror_interior(input)",
    "repeat_image(input)",
    "constant_exterior(input, cast<int16_t>(7))",
  ])("of %s have no clamp, choice or guard", async (boundary) => {
    const result = await lowered(`
      Func b = BoundaryConditions::${boundary}; out(x, y) = ${cross("b")};
      out.gpu_tile(x, y, xi, yi, 8, 4, TailStrategy::GuardWithIf);`);
    const { ifTrue } = fastPathOf(result);
    expect(ifTrue.filter(({ kind }) => kind === "if")).toEqual([]);
    expect(
      nodesIn(ifTrue).filter(({ kind, op }) => kind === "select" || op === "min" || op === "max"),
    ).toEqual([]);
    await expectRightAtEverySize(result, [15, 16, 17, 18, 24, 25]);
  });

  test("are found under a downsampling, a reduction and a barrier", async () => {
    const result = await lowered(`
      RDom r(-1, 3, -1, 3); f(x, y) = sum(edge(2 * x + r.x, 2 * y + r.y));
      out(x, y) = f(x - 1, y) + f(x, y + 1);
      out.gpu_tile(x, y, xi, yi, 8, 4); f.compute_at(out, x).gpu_threads(x, y);`);
    expect(fastPathOf(result)).toBeDefined();
    expect(result.inKernels("barrier")).toHaveLength(1);
    await expectRightAtEverySize(result, [16, 17, 25]);
  });

  test.each(["repeat_edge", "mirror_image", "mirror_interior", "repeat_image"])(
    "of %s are reached by the sizes that are validated, however wide they are",
    async (boundary) => {
      const { pipeline, module } = await lowered(`
        Func b = BoundaryConditions::${boundary}(input); out(x, y) = ${cross("b")};
        out.gpu_tile(x, y, xi, yi, 128, 2);`);
      const [width] = chooseProblem(pipeline, module).inputs.get("input").dims;
      expect(width.extent).toBeGreaterThan(2 * 128);
    },
  );

  test("take the extents of a staged tile as constants", async () => {
    const result = await lowered(`
      f(x, y) = ${cross("edge")}; out(x, y) = f(x - 1, y) + f(x + 1, y + 1);
      out.gpu_tile(x, y, xi, yi, 8, 4, TailStrategy::GuardWithIf); f.compute_at(out, x).gpu_threads(x, y);`);
    const { ifTrue } = result.inKernels("if").find(({ fastPath }) => fastPath);
    expect(listingText(emitKernels(result.module))).toMatch(/is_interior =[^;]*f_extent_x == 10/);
    expect(ifTrue.filter(({ kind }) => kind === "if")).toEqual([]);
    await expectRightAtEverySize(result, [15, 16, 17, 25]);
  });

  test("on the host are loops with no clamp or guard, which a C compiler can vectorize", async () => {
    const result = await lowered(
      `out(x, y) = ${cross("edge")}; out.vectorize(x, 8, TailStrategy::GuardWithIf).parallel(y);`,
    );
    const { ifTrue } = result.onHost("if").find(({ fastPath }) => fastPath);
    const [loop] = ifTrue;
    expect(loop.body.filter(({ kind }) => kind === "if")).toEqual([]);
    const clamps = nodesIn(ifTrue).filter(({ op }) => op === "min" || op === "max");
    expect([...variablesOf(clamps)].filter(({ name }) => name.startsWith("x"))).toEqual([]);
    await expectRightAtEverySize(result, [16, 17, 25]);
  });

  test("get no branch around a loop of unknown length between barriers that repeat", async () => {
    const result = await lowered(`
      Param<int> reach("reach", 2); RDom r(0, reach);
      f(x, y) = sum(edge(x + r, y)); out(x, y) = f(x, y) + f(x + 1, y);
      out.split(y, yo, y, 3).reorder(x, y, yo).split(x, x, xi, 8).reorder(xi, y, x, yo).gpu_blocks(x, yo).gpu_threads(xi);
      f.compute_at(out, y).gpu_threads(x);`);
    expect(result.inKernels("barrier")).toHaveLength(2);
    expect(fastPathOf(result)).toBeUndefined();
  });

  test("get no second copy for a few clamps, or for those that every tile needs", async () => {
    const few = "out(x, y) = edge(x - 1, y) + edge(x + 1, y); out.gpu_tile(x, y, xi, yi, 8, 4);";
    const always = `RDom r(0, input.width()); out(x) = sum(edge(r - 1, 0) * edge(r + 1, 0));
      out.gpu_tile(x, xi, 8);`;
    expect(fastPathOf(await lowered(few))).toBeUndefined();
    expect(fastPathOf(await lowered(always))).toBeUndefined();
  });
});

describe("aligned vectors", () => {
  const VECTORS = "out.vectorize(x, 4).gpu_tile(x, y, xi, yi, 2, 4);";

  test("a stencil loads one vector for a row, and single elements beside it", async () => {
    const result = await lowered(
      `out(x, y) = edge(x - 1, y) + edge(x, y) + edge(x + 1, y); ${VECTORS}`,
    );
    const loads = nodesIn(fastPathOf(result).ifTrue).filter(({ kind }) => kind === "load");
    expect(loads.map(({ lanes, isAligned }) => [lanes, isAligned]).sort()).toEqual([
      [1, false],
      [1, false],
      [4, true],
    ]);
    await expectRightAtEverySize(result, [24, 25, 26, 28]);
  });

  test("a word in and a word out are not worth a test of their alignment", async () => {
    const copied = (lanes) =>
      lowered(
        `out(x, y) = input(x, y) + 1; out.vectorize(x, ${lanes}).gpu_tile(x, y, xi, yi, 2, 4);`,
      );
    expect(fastPathOf(await copied(2))).toBeUndefined();
    expect(fastPathOf(await copied(4))).toBeDefined();
  });

  test("work before the first of them is not written twice", async () => {
    const result = await lowered(`
      f(x, y) = edge(2 * x, y) + edge(2 * x, y + 1); out(x, y) = f(x, y) * f(x + 1, y);
      out.vectorize(x, 8).gpu_tile(x, y, xi, yi, 2, 4); f.compute_at(out, xi).unroll(x);`);
    const { ifTrue, ifFalse } = fastPathOf(result);
    expect([...writesOf([...ifTrue, ...ifFalse])].map(({ name }) => name)).toEqual(["out"]);
    await expectRightAtEverySize(result, [48, 51]);
  });

  test("an unrolled run of single loads becomes a vector, in tiles that are guarded", async () => {
    const result = await lowered(`
      RDom k(0, input.width()); RVar ko, ki; f(x, y) = cast<int16_t>(0);
      f(x, y) += input(k, y) * input(x, 0); out(x, y) = f(x, y);
      out.vectorize(x, 4, TailStrategy::GuardWithIf).gpu_tile(x, y, xi, yi, 2, 4, TailStrategy::GuardWithIf);
      f.compute_at(out, xi).vectorize(x).update().split(k, ko, ki, 4).reorder(x, ki, ko).vectorize(x).unroll(ki);`);
    const loads = nodesIn(fastPathOf(result).ifTrue).filter(
      ({ buffer }) => buffer?.name === "input",
    );
    expect(new Set(loads.map(({ lanes, isAligned }) => `${lanes} ${isAligned}`))).toEqual(
      new Set(["4 true"]),
    );
    expect(await result.faults()).toEqual([]);
    expect(await result.faults({ isAligned: true })).toEqual([]);
  });

  test("a buffer between kernels has aligned rows, whatever its halo", async () => {
    const result = await lowered(`
      f(x, y) = edge(x, y) * 3; out(x, y) = f(x - 1, y) + f(x + 2, y + 1); ${VECTORS}
      f.compute_root().vectorize(x, 4).gpu_tile(x, y, xi, yi, 2, 4);`);
    const text = listingText(emitKernels(result.module));
    expect(text).toContain("*(__global short4 *)&f[");
    expect(text).toContain("*(__global const short4 *)&f[");
    await expectRightAtEverySize(result, [24, 27]);
  });

  test("a register tile that is used by whole rows is an array of vectors", async () => {
    const result = await lowered(`
      RDom r(0, 5); f(x, y) = cast<int16_t>(0); f(x, y) += input(x, y + r); out(x, y) = f(x, y);
      Var u, v; out.tile(x, y, u, v, 4, 2).vectorize(u).unroll(v).gpu_tile(x, y, xi, yi, 2, 2);
      f.compute_at(out, xi).vectorize(x).unroll(y).update().reorder(x, y, r).vectorize(x).unroll(y);`);
    expect(listingText(emitKernels(result.module))).toMatch(/short4 f\[2\];.*f\[1\] \+=/s);
    await expectRightAtEverySize(result, [16, 19]);
  });
});

describe("local arrays", () => {
  const STAGED = "out.gpu_tile(x, y, xi, yi, 32, 32); f.compute_at(out, x).gpu_threads(x, y);";

  test("one that is read down its columns is padded, and one read along its rows is not", async () => {
    const across = await lowered(
      `f(x, y) = cast<int>(input(x, y)); out(x, y) = f(y, x); ${STAGED}`,
    );
    const along = await lowered(`f(x, y) = cast<int>(input(x, y)); out(x, y) = f(x, y); ${STAGED}`);
    expect(localShapes(across)).toEqual([["f", 32, 33]]);
    expect(localShapes(along)).toEqual([["f", 32, 32]]);
    expect(await across.faults()).toEqual([]);
  });

  test("one that is used in vectors has aligned rows, and moves them whole", async () => {
    const result = await lowered(`
      f(x, y) = edge(x, y); out(x, y) = f(x, y) + f(x + 1, y + 1);
      out.vectorize(x, 4, TailStrategy::RoundUp).gpu_tile(x, y, xi, yi, 4, 4);
      f.compute_at(out, x).gpu_threads(x, y);`);
    const text = listingText(emitKernels(result.module));
    expect(text).toContain("__local short f[5][20] __attribute__((aligned(8)));");
    expect(text).toContain("*(__local const short4 *)&f[");
    expect(text).toContain("vload4(0, &f[");
    expect(await result.faults()).toEqual([]);
  });

  test("ids that index one by themselves go through convert_int, and no others do", async () => {
    const result = await lowered(
      `f(x, y) = input(x, y); out(x, y) = f(x, y) + f(x, y + 1); ${STAGED}`,
    );
    const text = listingText(emitKernels(result.module));
    expect(text).toContain("yi = convert_int(get_local_id(1));");
    expect(text).toContain("group_y = get_group_id(1);");
  });

  test("padding never passes a size that devices have", async () => {
    const result = await lowered(`
      f(x, y) = cast<int>(input(x, y)); out(x, y) = f(y, x);
      out.tile(x, y, xi, yi, 64, 64).split(yi, yo, yi, 4).gpu_blocks(x, y).reorder(yo, xi, yi).gpu_threads(xi, yi);
      f.compute_at(out, x).split(y, yo, yi, 4).reorder(yo, x, yi).gpu_threads(x, yi);`);
    expect(localShapes(result)).toEqual([["f", 64, 64]]);
  });

  test("a third stage takes over the memory of the first, but not of one that is still read", async () => {
    const chain = (last) => `
      Func h("h"); f(x, y) = edge(x, y) + edge(x + 1, y); g(x, y) = f(x, y) + f(x, y + 1);
      h(x, y) = g(x, y) + g(x + 1, y); out(x, y) = h(x, y + 1) + ${last}(x, y);
      out.gpu_tile(x, y, xi, yi, 8, 4);
      for (Func stage : {f, g, h}) stage.compute_at(out, x).gpu_threads(x, y);`;
    const reused = await lowered(chain("h"));
    expect(localShapes(reused).map(([name]) => name)).toEqual(["f_then_h", "g"]);
    expect(await reused.faults()).toEqual([]);
    expect(localShapes(await lowered(chain("f")))).toHaveLength(3);
  });
});
