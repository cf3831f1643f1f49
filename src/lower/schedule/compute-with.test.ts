import { expect, test } from "vitest";
import { statementsOf } from "../../ir/traverse-stmt.ts";
import { lowered } from "../testing/lowered.ts";

// f covers 0 to 9 in both dimensions, and g covers 20 to 31.
const APART = `f(x, y) = edge(x, y); g(x, y) = edge(y, x) + 1;
  out(x, y) = f(x, y) + g(x + 20, y + 20) + g(x + 22, y + 22);
  out.bound(x, 0, 10).bound(y, 0, 10); f.compute_root(); g.compute_root();`;

test.each([
  ["LoopAlignStrategy::NoAlign", [0, 32, 0, 32]],
  ["LoopAlignStrategy::AlignStart", [0, 12, 0, 12]],
  ["LoopAlignStrategy::AlignEnd", [-2, 12, -2, 12]],
  ["{{x, LoopAlignStrategy::AlignEnd}, {y, LoopAlignStrategy::Auto}}", [0, 32, -2, 12]],
])("compute_with obeys %s", async (alignment, ranges) => {
  const result = await lowered(`${APART} g.compute_with(f, x, ${alignment});`);
  const loops = statementsOf(result.nest).filter(({ kind }) => kind === "for");
  expect(loops.slice(0, 2).flatMap(({ min, extent }) => [min.value, extent.value])).toEqual(ranges);
  expect(await result.faults()).toEqual([]);
});
