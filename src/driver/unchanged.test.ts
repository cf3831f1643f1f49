import { expect, test } from "vitest";
import { capturePipeline } from "../frontend/testing/capture.ts";
import { isSameData, isSamePipeline } from "./unchanged.ts";

const pipeline = (rest) =>
  capturePipeline(`Var x("x"), y("y"); Func f("f"); f(x, y) = ${rest};`.padEnd(100));

test("two captures of one source are the same, and any difference counts", async () => {
  const first = await pipeline("x - y; f.unroll(x, 2)");
  expect(isSamePipeline(first, await pipeline("x - y; f.unroll(x, 2)"))).toBe(true);
  expect(isSamePipeline(first, await pipeline("y - x; f.unroll(x, 2)"))).toBe(false);
  expect(isSamePipeline(first, await pipeline("x - y; f.unroll(x, 4)"))).toBe(false);
});

test("identities that look alike are told apart", () => {
  const [a, b] = [{ name: "x" }, { name: "x" }];
  expect(isSameData([a, b, a], [b, a, b])).toBe(true);
  expect(isSameData([a, b, a], [a, b, b])).toBe(false);
  expect(isSameData([a, a], [a, b])).toBe(false);
  expect(isSameData([a, b], [a, a])).toBe(false);
});

test("arrays are compared bit for bit", () => {
  expect(isSameData(Float32Array.of(NaN, 0), Float32Array.of(NaN, 0))).toBe(true);
  expect(isSameData(Float32Array.of(0), Float32Array.of(-0))).toBe(false);
  expect(isSameData(Uint8Array.of(1), Uint8Array.of(1, 0))).toBe(false);
});
