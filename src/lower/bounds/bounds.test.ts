import { expect, test } from "vitest";
import { nodesOf } from "../../ir/traverse.ts";
import { allExprs } from "../../ir/traverse-stmt.ts";
import { randomArray } from "../../validate/problem/random.ts";
import { lowered } from "../testing/lowered.ts";

function sized(input, out) {
  return {
    inputs: new Map([["input", randomArray("i16", input, 1)]]),
    extents: new Map([["out", out]]),
  };
}

test("a producer inside guarded tiles reads no more input than the output needs", async () => {
  const result = await lowered(`
    f(x, y) = input(x, y) * 2; out(x, y) = f(x, y) + f(x + 1, y);
    out.gpu_tile(x, y, xi, yi, 8, 8, TailStrategy::GuardWithIf); f.compute_at(out, x).gpu_threads(x, y);`);
  expect(await result.faults(sized([22, 19], [21, 19]))).toEqual([]);
  await expect(result.faults(sized([21, 19], [21, 19]))).rejects.toThrow(
    /input is too small.*0 to 21/,
  );
});

test.each([
  ["abs", "cast<int>(abs(x - 3))", 21],
  ["a clamp that does nothing", "clamp(16 * (x / 8) - x + 7, (x / 8) * 8, (x / 8) * 8 + 7)", 24],
])("an index through %s needs no more input than it reads", async (_, index, width) => {
  const result = await lowered(`out(x, y) = input(${index}, y); out.gpu_tile(x, y, xi, yi, 8, 2);`);
  expect(await result.faults(sized([width, 4], [24, 4]))).toEqual([]);
});

test("an output smaller than its tile is refused with the remedy", async () => {
  const result = await lowered("out(x, y) = edge(x, y); out.gpu_tile(x, y, xi, yi, 16, 4);");
  await expect(result.faults(sized([5, 5], [15, 4]))).rejects.toThrow(/out .* 16.*GuardWithIf/);
});

test("a split factor that turns out not to be positive is refused", async () => {
  const result = await lowered(
    'Param<int> tile("tile"); out(x, y) = edge(x, y); out.split(y, yo, yi, tile);',
  );
  await expect(result.faults({ params: new Map([["tile", -2]]) })).rejects.toThrow(
    "y is split by -2",
  );
});

test("a lookup through a sum that could overflow covers the whole table", async () => {
  const result = await lowered(`
    Expr v = cast<int>(edge(x, y)) / 64, w = cast<int>(cast<int16_t>(v));
    f(x, y) = cast<int16_t>((w * w + w * w + w * w) / 256); g(x) = x * 7;
    out(x, y) = g(clamp(f(x, y), 0, 1023)); f.compute_root(); g.compute_root();`);
  expect(await result.faults()).toEqual([]);
});

test("bound_extent does not shrink what producers further out cover", async () => {
  const result = await lowered(`
    f(x, y) = edge(x, y) * 3; g(x, y) = f(x, y) + 1; out(x, y) = g(x, y) - g(x + 2, y);
    f.compute_at(out, y); g.compute_at(out, x).bound_extent(x, 3);`);
  expect(await result.faults()).toEqual([]);
});

test("a producer may be computed at a loop that compute_with shares", async () => {
  const result = await lowered(`
    Func source("source"); source(x, y) = edge(x, y) * 3;
    f(x, y) = source(x, y) + 1; g(x, y) = source(x + 1, y - 1); out(x, y) = f(x, y) * g(x + 2, y + 3);
    f.compute_root(); g.compute_root().compute_with(f, x); source.compute_at(f, y);`);
  expect(await result.faults()).toEqual([]);
});

test("the program grows in step with the depth of a pyramid", async () => {
  const sizeAt = async (depth) => {
    const { module } = await lowered(`
      std::vector<Func> down{edge};
      for (int i = 0; i < ${depth}; i++) {
        Func next; next(x, y) = down[i](2 * x - 1, 2 * y) + down[i](2 * x + 1, 2 * y + 1);
        next.compute_root().gpu_tile(x, y, xi, yi, 8, 8); down.push_back(next);
      }
      Func up = down.back();
      for (int i = ${depth} - 1; i >= 0; i--) {
        Func next; next(x, y) = up((x - 1) / 2, y / 2) + up(x / 2, (y + 1) / 2) + down[i](x, y);
        next.compute_root().gpu_tile(x, y, xi, yi, 8, 8); up = next;
      }
      out(x, y) = up(x, y);`);
    return nodesOf(allExprs(module.host)).size;
  };
  expect(await sizeAt(12)).toBeLessThan(3 * (await sizeAt(6)));
});

test("a scatter reads all its places before it writes any, and the last store wins", async () => {
  const result = await lowered(`
    f(x, y) = x + 10 * y; f(scatter(0, 1, 2, 2), y) = f(gather(1, 0, 7, 9), y) * 2; out(x, y) = f(x, y);
    f.compute_root().update().vectorize(y, 2).gpu_tile(y, yi, 4);`);
  const extents = new Map([["out", [3, 8]]]);
  expect(await result.faults({ extents })).toEqual([]);
  expect([...result.reference({ extents }).slice(0, 6)]).toEqual([2, 0, 18, 22, 20, 38]);
});
