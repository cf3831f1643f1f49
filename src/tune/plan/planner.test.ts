import { describe, expect, test } from "vitest";
import { emitKernels } from "../../emit/kernels.ts";
import { listingText } from "../../ir/listing.ts";
import { lower } from "../../lower/lower.ts";
import { randomProgram } from "../../lower/testing/random/program.ts";
import { randomArray } from "../../validate/problem/random.ts";
import { scheduled } from "../testing/scheduled.ts";
import { choosePlan } from "./planner.ts";

const PRELUDE = `ImageParam in(Int(16), 2, "in"), other(Int(16), 2, "other");
Var x("x"), y("y"), c("c");
Func f("f"), g("g"), out("out");
`;
const EDGE = "Func edge = BoundaryConditions::repeat_edge(in);\n";
const ALL = 'RDom r(0, in.width(), 0, in.height(), "r");\n';
const FROM_ZERO = "out.output_buffer().dim(0).set_min(0);";
const PRODUCT = `RDom k(0, in.width(), "k");
f(x, y) += cast<int>(in(k, y)) * cast<int8_t>(other(x, k));
out(x, y) = f(x, y);`;

function forcing(placements) {
  const forced = (graph) =>
    [...graph.nodes.values()].flatMap((node) =>
      placements[node.func.id.name] ? [[node, placements[node.func.id.name]]] : [],
    );
  return { choose: (graph) => choosePlan(graph, {}, new Map(forced(graph))) };
}

function withInput(extents) {
  return { inputs: new Map([["in", randomArray("i16", extents, 1)]]) };
}

describe("placement", () => {
  test("cheap stages are inlined, and a costly one under a wide stencil is stored", async () => {
    const { placements } = await scheduled(`${PRELUDE}${EDGE}f(x, y) = edge(x, y) / 3.0f;
g(x, y) = pow(sin(f(x, y)), cos(f(x, y)));
RDom r(-7, 15, -7, 15);
out(x, y) += g(x + r.x, y + r.y);`);
    expect(placements).toMatchObject({
      edge: "inline",
      f: "inline",
      g: expect.stringMatching(/local|root/),
    });
  });

  test("a staged product keeps each work-item's sums in private memory", async () => {
    const staged = forcing({ f: "registers", in_tile: "local", other_tile: "local" });
    const { pipeline } = await scheduled(PRELUDE + PRODUCT, staged);
    const { module, diagnostics } = lower(pipeline, { target: "opencl", offload: "none" });
    const kernels = listingText(emitKernels(module));
    expect(diagnostics).toEqual([]);
    expect(kernels).toMatch(/^ +int f\[\d+\]\[\d+\];/m);
    expect(kernels).toMatch(/\*\(__global int\d+ \*\)&out\[/);
  });

  test("only a row that no tail can guard is vectorized, as Halide 14 requires", async () => {
    const textFor = async (bound) =>
      (await scheduled(`${PRELUDE}out(x, y) = in(x, y);${bound}`)).text;
    expect(await textFor("")).not.toContain("vectorize");
    expect(await textFor("\nout.bound(x, 0, 4096);")).toContain("vectorize(u)");
  });

  test("a reduction that must stay inlined is not computed again for each pixel", async () => {
    const { placements } = await scheduled(`${PRELUDE}${ALL}std::string name = "peak";
f() = maximum(in(r.x, r.y), name);
out(x, y) = in(x, y) - f();`);
    expect(placements).toMatchObject({ peak: "inline", f: "root" });
  });

  test("from a constant on, a work-item's part is split off first, as Halide 14 requires", async () => {
    const source = `${PRELUDE}f(x, y) = sin(in(x, y)); out(x, y) = f(x, y) - f(x + 1, y + 1);`;
    const textFor = async (more) =>
      (await scheduled(source + more, forcing({ f: "registers" }))).text;
    expect(await textFor("")).toContain("out.tile(x, y, xi, yi, ");
    expect(await textFor(FROM_ZERO)).toContain("out.tile(x, y, u, v, ");
  });

  test("a reduction that is read at two far places is not inlined over all that lies between", async () => {
    const { placements } = await scheduled(`${PRELUDE}Param<int> n("n"); RDom r(0, n);
f(x, y) += in(x + r, y);
out(x, y) = f(x, y) + f(in.width() - x, y);`);
    expect(placements.f).toBe("root");
  });

  test("a sum that has to be stored accumulates in the registers of the Func that it defines", async () => {
    const { placements } = await scheduled(`${PRELUDE}RDom r(0, 200);
f(x, y) = sum(in(x + r, y), "rows");
out(x, y) = sum(f(x, y + r));`);
    expect(placements).toMatchObject({
      f: "root",
      rows: expect.stringMatching(/inline|registers/),
    });
  });

  test.each([
    ["planes", "RDom r(0, in.width(), 0, in.height(), 0, 3);", "in(r.x, r.y) * r.z", "r.y", "r.x"],
    [
      "interleaved channels",
      "RDom r(0, 3, 0, in.width(), 0, in.height());",
      "in(r.y, r.z) * r.x",
      "r.z",
      "r.y",
    ],
  ])("a total over %s shares out its long loops", async (_, domain, term, sliced, shared) => {
    const { text, faults } = await scheduled(`${PRELUDE + domain} out() += ${term};`);
    expect(text).toContain(`.split(${sliced}, ro, ri, `);
    expect(text).toContain(`.split(${shared}, rturn, ritem, `);
    expect(await faults([], withInput([70, 9]))).toEqual([]);
  });

  test("an output's dimension that counts an input's channels is taken to be short", async () => {
    const { kinds } = await scheduled(`${PRELUDE}ImageParam rgb(UInt(8), 3, "rgb");
RDom r(0, rgb.width(), 0, rgb.height());
out(x, c) = 0;
out(rgb(r.x, r.y, c), c) += 1;`);
    expect(kinds).toContain("bins");
  });

  test("a product accumulates in registers", async () => {
    expect((await scheduled(PRELUDE + PRODUCT)).placements.f).toBe("registers");
  });

  test.each([
    [
      "a window whose size is a Param",
      'Param<int> n("n"); f(x, y) = sin(in(x, y)); out(x, y) = f(x, y) + f(x + n, y);',
    ],
    ["a gather", "f(x, y) = sin(x + y); out(x, y) = f(in(x, y), y);"],
  ])("nothing is staged for %s", async (_, algorithm) => {
    const choose = (graph) => choosePlan(graph, { local: 1e-9, registers: 1e-9 });
    expect((await scheduled(PRELUDE + algorithm, { choose })).placements.f).toMatch(/inline|root/);
  });

  test.each([
    [
      "would need a larger input",
      "f(x, y) = in(x + y, 0); out(x, y) = f(x + 1, y - 1) + f(x - 1, y + 1);",
    ],
    [
      "has no bounds",
      'ImageParam at(Int(32), 2, "at"); f(x, y) = x * y; out(x, y) = f(at(x, y), y);',
    ],
    ["checks its values", "f(x, y) = require(x % 2 == 0, x); out(x, y) = f(2 * x, y);"],
  ])("a Func stays inline if storing it %s", async (_, algorithm) => {
    const choose = (graph) => choosePlan(graph, { inline: 1e9 });
    expect((await scheduled(PRELUDE + algorithm, { choose })).placements.f).toBe("inline");
  });

  test.each([
    [
      "needs a larger input",
      "f(x, y) = in(x + y, 0); out(x, y) = f(x + 1, y - 1) + f(x - 1, y + 1);",
    ],
    ["checks its values", "f(x, y) = require(x >= 0, x); out(x, y) = f(2 * x, y);"],
  ])("a Func that %s may be stored if the old schedule did so", async (_, algorithm) => {
    const choose = (graph) => choosePlan(graph, { inline: 1e9, registers: 1e9, local: 1e9 });
    const { placements, kinds } = await scheduled(`${PRELUDE + algorithm} f.compute_root();`, {
      choose,
    });
    expect([placements.f, kinds[0]]).toEqual(["root", "tiles"]);
  });
});

describe("every kind of kernel is right, from one element to several tiles", () => {
  const STENCIL = "f(x, y) = in(x, y) + in(x + 2, y); out(x, y) = f(x, y) - f(x + 1, y + 2);";
  test.each([
    ["a stencil in registers", STENCIL, { f: "registers" }],
    ["a stencil in registers, from a constant on", `${STENCIL} ${FROM_ZERO}`, { f: "registers" }],
    ["a stencil in local memory", STENCIL, { f: "local" }],
    ["a transpose in local memory", "out(x, y) = in(y, x);", { in_tile: "local" }],
    ["a staged product", PRODUCT, { f: "registers", in_tile: "local", other_tile: "local" }],
    [
      "a scan",
      "RDom r(1, 6); f(x, y) = in(x, y); f(x, r) += f(x, r - 1); out(x, y) = Tuple(f(x, y), x);",
      {},
    ],
  ])("%s", async (_, algorithm, placements) => {
    const result = await scheduled(PRELUDE + algorithm, forcing(placements));
    expect(result.placements).toMatchObject(placements);
    expect([...(await result.faults([1, 1])), ...(await result.faults([131, 9]))]).toEqual([]);
  });

  test.each([
    ["a total", "partials", "out() += cast<int>(in(r.x, r.y));", []],
    ["the rows' maxima", "partials", "RDom k(0, in.width()); out(y) = maximum(in(k, y));", [19]],
    ["a sum of two terms", "partials", "out() = 0; out() = out() + in(r.x, r.y) + r.x;", []],
    [
      "a Tuple of folds",
      "partials",
      "out(c) = Tuple(0, 9); out(c) = Tuple(out(c)[0] + in(r.x, r.y), min(out(c)[1], c - r.x));",
      [3],
    ],
    ["a histogram", "bins", "out(x) = 0; out(in(r.x, r.y) & 63) += 1; out.bound(x, 0, 64);", [64]],
    ["a histogram of any length", "bins", "out(x) = 0; out(in(r.x, r.y) & 63) += 1;", [300]],
    ["a histogram of floats", "atomics", "out(x) = 0.f; out(in(r.x, r.y) & 63) += 1.f;", [64]],
    [
      "a scattered maximum",
      "atomics",
      "Expr bin = in(r.x, r.y) & 63; out(x) = 0; out(bin) = max(out(bin), r.x);",
      [64],
    ],
    ["a sparse scatter", "atomics", "out(x) = 0; out(cast<uint16_t>(in(r.x, r.y))) += 1;", [65536]],
  ])("%s shares its terms", async (_, kind, algorithm, extents) => {
    const estimate = extents.length > 0 ? `out.set_estimates({{0, ${extents}}});` : "";
    const { kinds, faults } = await scheduled(PRELUDE + ALL + algorithm + estimate);
    expect(kinds).toContain(kind);
    expect(await faults(extents, withInput([301, 19]))).toEqual([]);
  });

  test.each([1, 2, 6])("random algorithm %i", async (seed) => {
    const { algorithm, schedule } = randomProgram(seed, "cpp");
    expect(await (await scheduled(algorithm + schedule)).faults([9, 5])).toEqual([]);
  });
});

test.each([
  [
    "out() = 0; out() = out() * 3 % 7 + in(r.x, r.y);",
    /out.update\(0\) stays on the host: it is no plain sum/,
  ],
  ["out() += strict_float(in(r.x, r.y) / 3.0f);", /strict_float fixes the order/],
  ["out(x, y) = print(in(x, y));", /out stays on the host: it prints or checks/],
  ["f() = require(in.width() > 1, 2); out(x, y) = in(x, y) * f();", /^f stays on the host/],
  ["out() = argmin(in(r.x, r.y));", /no plain sum/],
  ["out() = 0; out() -= in(r.x, r.y);", /subtracted or negated/],
  ["Expr p = in(r.x, r.y) / 9.0f; out() += -p * log(p);", /subtracted or negated/],
  ["out() = cast<bool>(0); out() = out() || in(r.x, r.y) > 0;", /no plain sum/],
  ["out(x) = x; out(r.x + 1) += out(r.x);", /each step reads what earlier ones wrote/],
  ["out(c) = 0; out(c) = out(c) * 3 % 7 + in(r.x, r.y); out.bound(c, 0, 3);", /no plain sum/],
  ["out(x) = Tuple(0, 0); out(in(r.x, r.y) & 7) += Tuple(1, r.x);", /no atomic operation/],
  ["out(x) = cast<uint8_t>(0); out(in(r.x, r.y) & 7) += 1;", /no atomic operation/],
])("a stage on the host says why, in a note and in the source: %s", async (algorithm, reason) => {
  const { notes, text } = await scheduled(PRELUDE + ALL + algorithm);
  expect(notes).toEqual([expect.stringMatching(reason)]);
  expect(text).toContain(notes[0].replace(/.*?: /, "stays on the host: "));
});
