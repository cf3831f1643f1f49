import { expect, test } from "vitest";
import { lowered, refusalOf } from "./testing/lowered.ts";

const PAIR = "f(x, y) = edge(x, y); out(x, y) = f(x, y) + f(x + 1, y);";
const SCAN = "RDom r(1, 8, 1, 8); out(x, y) = 0; out(r.x, r.y) = out(r.x - 1, r.y - 1) * 2 + 1;";

// The directive at fault is alone on the second line.
test.each([
  ["threads-without-blocks", `${PAIR}\nout.gpu_threads(x);`],
  [
    "blocks-inside-threads",
    `${PAIR} out.split(y, yo, y, 4).gpu_blocks(yo).gpu_threads(y);\nout.gpu_blocks(x);`,
  ],
  ["blocks-inside-threads", `${PAIR} out.gpu_threads(y);\nout.gpu_blocks(x);`],
  ["nested-kernels", `${PAIR} out.gpu_blocks(y);\nf.compute_at(out, y).gpu_blocks(x);`],
  ["inlined-func-scheduled", `${PAIR}\nf.parallel(y);`],
  ["no-such-loop", `${PAIR}\nf.compute_at(out, xi);`],
  ["storage-race", `${PAIR} out.parallel(y); f.compute_at(out, y);\nf.store_root();`],
  ["storage-inside-compute", `${PAIR} f.compute_at(out, y);\nf.store_at(out, x);`],
  ["misplaced-undef", `${PAIR}\nout.bound(x, undef<int>(), 8);`],
  ["misplaced-undef", "RDom r(0, 4);\nr.where(r < undef<int>());"],
  ["misplaced-undef", "\nout(x, y) = print(x, undef<int>());"],
  ["bad-argument", `${PAIR}\nf.align_storage(x, print(4));`],
  ["not-invariant", `${PAIR}\nPipeline(out).add_requirement(input.width() > 4, y);`],
  ["unroll-extent", `${PAIR}\nout.unroll(x);`],
  ["limit-exceeded", `${PAIR}\nout.unroll(x, 100000);`],
  ["race", `${SCAN}\nout.update().parallel(r.y);`],
  ["race", `${SCAN} out.update().reorder(r.y, r.x);\nout.update().parallel(r.x);`],
  ["reordered-reduction", `${SCAN}\nout.update().reorder(r.y, r.x);`],
  ["unmatched-gather", `${PAIR}\nout(0, y) = gather(out(1, y), out(2, y));`],
  [
    "illegal-tail",
    `${PAIR} out(x, y) += 1;\nout.update().split(x, x, xi, 4, TailStrategy::ShiftInwards);`,
  ],
  [
    "unbounded-access",
    "g(x) = x; g.compute_root(); ImageParam at(Int(32), 2);\nout(x, y) = g(at(x, y));",
  ],
  ["compute-with-dependence", `${PAIR} f.compute_root();\nout.compute_with(f, y);`],
  [
    "narrow-atomic",
    "RDom r(0, 64); out(x) = cast<uint8_t>(0);\nout(r % 4) += 1; out.update().atomic().gpu_blocks(r);",
  ],
])("%s is refused at its line", async (code, snippet) => {
  expect(await refusalOf(snippet)).toMatchObject({ code, line: 2 });
});

test.each([
  ["each iteration has its own element", "out(r) += r;"],
  ["reads and writes interleave", "out(2 * r) = out(2 * r + 1) + 1;"],
  ["reads and writes lie apart", "out(r + 8) = out(r) + 1;"],
])("a reduction may be parallel where %s", async (_, update) => {
  const result = await lowered(`RDom r(0, 8); out(x) = x; ${update} out.update().gpu_blocks(r);`);
  expect(await result.faults()).toEqual([]);
});

test.each(["parallel(r.x)", "vectorize(r.x)", "gpu_blocks(r.x)", "gpu_tile(r.x, ro, ri, 4)"])(
  "the row of a wavefront may run under %s",
  async (directive) => {
    const result = await lowered(`${SCAN} RVar ro, ri; out.update().${directive};`);
    expect(await result.faults()).toEqual([]);
  },
);

test("a tiled scan names its axis, and the directive that allows it", async () => {
  const { message } = await refusalOf(`${SCAN} RVar ri; out.update().gpu_tile(r.y, ri, 4);`);
  expect(message).toMatch(/ri, which comes from r.y, in parallel: it is a scan/);
  expect(message).toContain("allow_race_conditions()");
});

test("an RDom that stands only in a random seed is still looped over", async () => {
  const { reference } = await lowered(
    "RDom r(0, 5); out(x) = 0; out(x) += select(random_float(r) < 2, 1, 0);",
  );
  expect([...reference({ extents: new Map([["out", [2]]]) })]).toEqual([5, 5]);
});
