import { describe, expect, test } from "vitest";
import { capturePipeline } from "../../frontend/testing/capture.ts";
import { python, runProgram } from "../testing/run.ts";

const DECLARATIONS = `Var x("x"), y("y"), xi("xi"); Func f("f"), g("g"); RDom r(0, 4), q(0, 2, 0, 2);\n`;

describe("a faulty definition is refused at its line", () => {
  test.each([
    ["f(x) = y;", "uses the Var y"],
    ["f(x, x) = 0;", "x stands twice"],
    ["f(x + 1) = 0;", "must have only Vars on its left"],
    ["f(x) = r;", "cannot use the RDom r"],
    ["f(x) = g(x);", "g is read here, but it has no definition yet"],
    ["f(x) = 0; f(x) += 0.5f;", "first definition made it int32"],
    ["f(x) = 0; f(x) = f(x - 1);", "can read itself only at that same x"],
    ["f(x) = 0; f(r) = q.x;", "two RDoms, r and q"],
    ["f(x, y) = 0; f(y, x) = 1;", "exactly as in f(x, y)"],
    ["f(x) = 0; g(x) = f(x); f(x) += 1;", "g already reads it"],
    ["f(x) = 0; g(x) = f(x / 2.0f);", "Coordinate 0 of f is float32"],
    ["f(x) = {x, x}; g(x) = f(x) + 1;", "Choose it with [0]"],
    ["f(x) = 0; f(q) = 1;", "q has 2 dimensions"],
    ["f(x) = 0; f(r) = 1; r.where(r < 2);", "already used by a definition"],
    ["f(x) = 0; RDom s(0, f(0));", "may depend only on constants"],
    ["f(x) = sum(x);", "uses no RDom"],
    ["f(x) = 0; f.split(y, y, xi, 2);", "f has no loop over y"],
    ["f(x, y) = 0; f.split(x, y, xi, 2);", "already has a loop named y"],
    ["f(x) = 0; f.vectorize(x, 0);", "must be positive"],
    ["f(x) = 0; f.update().parallel(x);", "there is no update(0)"],
    ["f(x) = 0; g(x) = x; f.in(g); Pipeline({f, g}).compile_jit();", "g does not read f"],
    ['f.define_extern("e", {}, Int(32), 1);', "define_extern is not supported"],
    ["Halide::Internal::simplify(x);", "Halide::Internal::simplify is not supported"],
  ])("%s", async (statements, message) => {
    const { errors } = await runProgram(DECLARATIONS + statements, { language: "cpp" });
    expect(errors).toMatch(/^pipeline\.cpp:2:/);
    expect(errors).toContain(message);
  });
});

test("an update of one Tuple element keeps the others, and runs once", async () => {
  const printed = await python("f = hl.Func()\nf[x] = (x, 7)\nf[x][0] += 10\nshow(f, 3)");
  expect(printed).toBe("10 11 12\n7 7 7");
});

test("+= and *= start an undefined Func at their identities", async () => {
  const printed = await python(`
r, f, g = hl.RDom([(1, 3)]), hl.Func(), hl.Func()
f[r % 2] += r
g[x] *= r + x
show(f, 2)
show(g, 2)`);
  expect(printed).toBe("2 4\n6 24");
});

test("an inline reduction leaves the variables of another RDom free", async () => {
  const printed = await python(`
r, q = hl.RDom([(0, 3)]), hl.RDom([(0, 4)])
show(hl.lambda_func(x, hl.sum(q, hl.maximum(r, r.x * q.x - x))))
show(hl.lambda_func(x, hl.sum(r, x)), 3)`);
  expect(printed).toBe("12 8 4 0 -4 -8\n0 1 2");
});

test("unnamed objects are named after their variables, and stay distinct", async () => {
  const pipeline = await capturePipeline(`
    Func shifted(Func in) { Var x; Func moved; moved(x) = in(x + 1); return moved; }
    ImageParam photo(UInt(8), 1);
    Func edge = BoundaryConditions::repeat_edge(photo);
    shifted(shifted(edge)).compile_jit();`);
  const funcs = [...pipeline.funcs.values()];
  expect(funcs.map(({ id, variables }) => `${id.name}(${variables[0].name})`)).toEqual([
    "edge(_0)",
    "moved_2(x)",
    "moved(x_2)",
  ]);
  expect(pipeline.inputs).toMatchObject([{ buffer: { name: "photo" } }]);
});
