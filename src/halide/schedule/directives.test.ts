import { describe, expect, test } from "vitest";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { python, runProgram } from "../testing/run.ts";

const DEFINITION = `Var x("x"), y("y"), xo("xo"), yo("yo"), xi("xi"), yi("yi"); Func f("f");
  Param<bool> wide("wide"); f(x, y) = x + y;`;

function loopsOf(schedule) {
  const marked = ({ variable, mode }) => variable.name + (mode === "serial" ? "" : `:${mode}`);
  return schedule.loops.slice(0, -1).map(marked).join(" ");
}

async function scheduleAfter(directives) {
  const pipeline = await capturePipeline(`${DEFINITION} ${directives};`);
  return [...pipeline.funcs.values()][0].stages[0].schedule;
}

test.each([
  ["f.split(x, xo, xi, 4)", "xi xo y"],
  ["f.tile(x, y, xi, yi, 4, 4)", "xi yi x y"],
  ["f.tile({x, y}, {xo, yo}, {xi, yi}, {4, 2})", "xi yi xo yo"],
  ["f.fuse(x, y, xo)", "xo"],
  ["f.rename(x, xo).reorder(y, xo)", "y xo"],
  ["f.vectorize(x, 4).parallel(y, 8)", "x_lane:vectorized x y_inner y:parallel"],
  [
    "f.gpu_tile(x, xi, 8, TailStrategy::GuardWithIf, DeviceAPI::OpenCL)",
    "xi:gpuThread x:gpuBlock y",
  ],
  ["f.gpu(y, x)", "x:gpuThread y:gpuBlock"],
  ["f.gpu_single_thread()", "x y thread:gpuThread block:gpuBlock"],
])("%s gives the loops %s", async (directives, loops) => {
  expect(loopsOf(await scheduleAfter(directives))).toBe(loops);
});

test("a specialization starts from the schedule so far, and is found again", async () => {
  const schedule = await scheduleAfter(
    "f.parallel(y).specialize(wide).unroll(x); f.reorder(y, x); f.specialize(wide).serial(y)",
  );
  expect(loopsOf(schedule)).toBe("y:parallel x");
  expect(schedule.specializations.map((one) => loopsOf(one.schedule))).toEqual(["x:unrolled y"]);
});

test("a LoopLevel can be set after it is used", async () => {
  const pipeline = await capturePipeline(`${DEFINITION}
    LoopLevel level; f.compute_at(level);
    Func g("g"); g(x, y) = f(x, y); level.set(LoopLevel(g, y));`);
  const [producer, consumer] = pipeline.funcs.values();
  expect(producer.schedule.computeAt).toMatchObject({ func: consumer.id, name: "y" });
});

test("a hint gets one note, however often it runs", async () => {
  const { diagnostics } = await runProgram(
    `${DEFINITION} for (int i = 0; i < 3; i++) f.memoize();`,
  );
  expect(diagnostics).toMatchObject([{ severity: "note", code: "hint-ignored" }]);
});

test("a wrapper for a distant consumer serves the Funcs between", async () => {
  const pipeline = await capturePipeline(`${DEFINITION}
    Func between("between"), out("out");
    between(x, y) = f(x, y); out(x, y) = between(x, y); f.in(out).compute_root();`);
  expect(pipeline.redirections).toMatchObject([
    { from: { name: "f" }, to: { name: "f_in_out" }, consumers: [{ name: "between" }] },
  ]);
});

describe("rfactor", () => {
  const reduction = (update, schedule) => `
r, f = hl.RDom([(1, 7), (2, 5)]), hl.Func("f")
ro, ri = hl.RVar("ro"), hl.RVar("ri")
e = (r.x * 7 + r.y * 3 + x) % 5
${update}
${schedule}
show(f)`;
  const histogram = "f[x] = 1; f[r.x * r.y % 6] += r.x";
  const difference = "r.where(r.x != r.y); f[x] = 3; f[x] = f[x] - e";
  const search = `f[x] = (100, 0, 0); c = e < f[x][0]
f[x] = (hl.min(f[x][0], e), hl.select(c, r.x, f[x][1]), hl.select(c, r.y, f[x][2]))`;

  test.each([
    [histogram, "f.update().split(r.x, ro, ri, 3).rfactor([(ri, u), (r.y, v)]).compute_root()"],
    [
      difference,
      "f.update().fuse(r.x, r.y, ro).split(ro, ro, ri, 4).rfactor(ro, u).compute_root()",
    ],
    [difference, "f.update().rfactor([(r.x, u), (r.y, v)]); f.update().rfactor(r.y, y)"],
    [difference, "f.update().vectorize(x, 2).rfactor(r.x, u).compute_root().update().parallel(u)"],
    [
      "f[x] = (9, 1); f[x] = (hl.min(e + 1, f[x][0]), f[x][1] * (e % 2 + 1))",
      "f.update().rfactor(r.x, u)",
    ],
    [search, "f.update().rfactor(r.y, u).compute_root()"],
    [
      "f[x] = (2, 1); a, b = f[x]; p = hl.select(e < x, 1, 0); f[x] = (a * p - b * (1 - p), p * b + a * (1 - p))",
      "f.update().rfactor(r.x, u)",
    ],
    ["f[x] = hl.u8(x); f[x] = hl.saturating_add(f[x], hl.u8(e * x))", "f.update().rfactor(r.x, u)"],
    [
      "f[x] = hl.u8(x); f[x] = hl.u8_sat(hl.u16(hl.u8(e * x)) + hl.u16(f[x]))",
      "f.update().rfactor(r.y, u)",
    ],
  ])("keeps the values of %s under %s", async (update, schedule) => {
    expect(await python(reduction(update, schedule))).toBe(await python(reduction(update, "")));
  });

  test.each([
    ["f[x] = 0; f[x] = e - f[x]", "not known to be associative"],
    ["f[x] = 0; f[x] = f[x] * 2 + e", "not known to be associative"],
    ["f[x] = 0; f[r.x] = f[r.x - 1] + r.y", "not known to be associative"],
    [search, "only its outermost reduction loops"],
  ])("refuses %s", async (update, message) => {
    await expect(python(reduction(update, "f.update().rfactor(r.x, u)"))).rejects.toThrow(message);
  });
});
