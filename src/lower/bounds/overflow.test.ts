import { expect, test } from "vitest";
import { randomArray } from "../../validate/problem/random.ts";
import { lowered } from "../testing/lowered.ts";

const PARAMS = 'Param<int> p("p"); Param<float> s("s"); RDom r(-p, 2 * p + 1);';
const MOST = 2 ** 31 - 1;

async function run(source, params, width = 8) {
  const { faults } = await lowered(PARAMS + source);
  return faults({
    inputs: new Map([["input", randomArray("i16", [64, 2], 1)]]),
    extents: new Map([["out", [width, 1]]]),
    params: new Map(Object.entries(params)),
  });
}

test.each([
  ["out(x, y) = input(x + p, y);", { p: 3 }, { p: MOST }],
  ["out(x, y) = edge(x * p, y);", { p: 1e8 }, { p: -1e9 }],
  ["out(x, y) = sum(edge(x + r, y));", { p: 2 }, { p: 2e9 }],
  ["out(x, y) = input(x << p, y);", { p: 2 }, { p: 29 }],
  ["out(x, y) = input(cast<int>(x / s), y);", { s: 0.5 }, { s: 2 ** -40 }],
  ["f(x) = edge(x * p, 0); out(x, y) = f(x * p); f.compute_root();", { p: 9 }, { p: 30_000 }],
  ["out(x, y) = x; out.split(x, x, xi, p, TailStrategy::GuardWithIf);", { p: 3 }, { p: MOST }],
])("%s takes %o and refuses %o", async (source, taken, refused) => {
  expect(await run(source, taken)).toEqual([]);
  await expect(run(source, refused)).rejects.toThrow(/overflow a 32-bit index with [ps] = /);
});

test("a size whose scaled coordinates would overflow is refused", async () => {
  await expect(run("out(x, y) = input(x * 100000000, y);", {}, 30)).rejects.toThrow(/overflow.*30/);
});

test.each([
  "out(x, y) = edge(min(x, p) + 1, y);",
  "out(x, y) = edge(x / p * p, y);",
  "out(x, y) = input((x + p / 2) % 64, y);",
  "out(x, y) = input(x, y) + p / 2;",
])("%s takes the largest int", async (source) => {
  expect(await run(source, { p: MOST })).toEqual([]);
});

test("plain stencils and pyramids get no check", async () => {
  const { onHost } = await lowered(`
    f(x, y) = edge(2 * x - 1, y) + edge(2 * x + 1, y); f.compute_root();
    out(x, y) = f(x / 2, y) + input(input.width() - 1 - x, y);`);
  expect(onHost("check").filter(({ message }) => /overflow/.test(message[0]))).toEqual([]);
});
