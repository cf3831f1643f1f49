import { describe, expect, test } from "vitest";
import { printedBy, python, runProgram } from "../testing/run.ts";

const OPERANDS = `
t = hl.f32(x) * 0.77 - 1.25
a, s, w = hl.u8(x * 51), hl.i8(x * 50 - 128), hl.u32(x) * 800000000
`;

describe("values are those of Halide 14", () => {
  test.each([
    ["hl.erf(t)", "-0.9229 -0.5027497 0.3182835 0.8661435 0.9903468 0.999764"],
    ["hl.fast_log(t + 2)", "-0.2876814 0.4187105 0.8285518 1.118415 1.342865 1.526056"],
    ["hl.fast_exp(t * 4)", "0.006737949 0.1466067 3.189936 69.40777 1510.205 32859.63"],
    ["hl.fast_pow(t + 1.25, 2.5)", "0 0.5202672 2.943079 8.110168 16.64855 29.08384"],
    ["hl.lerp(a, 255 - a, hl.f32(x) / 7)", "0 73 116 131 117 73"],
    ["hl.lerp(s, -s, a)", "-128 -47 -6 -4 -43 -122"],
    ["hl.lerp(w, hl.u32(7), a)", "0 640000001 960000003 960000004 640000006 7"],
    ["hl.lerp(a, hl.u8(3), w)", "0 42 66 69 55 21"],
    ["hl.lerp(x > 2, x < 1, a)", "False False False False False False"],
    ["hl.i32_sat(t * 2e9)", "-2147483648 -960000064 579999936 2119999872 2147483647 2147483647"],
    ["hl.u32_sat(t * 2e9)", "0 0 579999936 2119999872 3659999744 4294967295"],
    ["hl.u64_sat(s)", "0 0 0 22 72 122"],
    ["a << hl.i8(x - 3)", "0 12 51 153 152 252"],
    ["hl.atan2(-hl.f32(x - 2), -1.0)", "2.034444 2.356194 3.141593 -2.356194 -2.034444 -1.892547"],
  ])("%s", async (expression, expected) => {
    expect(await python(`${OPERANDS}show(hl.lambda_func(x, ${expression}))`)).toBe(expected);
  });

  test("random numbers", async () => {
    const printed = await python(`
show(hl.lambda_func(x, hl.random_float()))
show(hl.lambda_func(x, hl.random_int()))
show(hl.lambda_func(x, hl.random_uint(x + 3)))`);
    expect(printed.split("\n")).toEqual([
      "0.3508161 0.4120878 0.9580343 0.9886296 0.5038624 0.5037718",
      "721379942 1761334265 587916833 1496071736 190884829 967265153",
      "1340798462 1015369819 3848421514 1473692388 3669864449 1702573053",
    ]);
  });

  test("random numbers in several dimensions, after Funcs that Halide makes itself", async () => {
    const printed = await python(`
p = hl.ImageParam(hl.Int(32), 1)
hl.BoundaryConditions.repeat_edge(p)
hl.BoundaryConditions.constant_exterior(p, 0)
r = hl.RDom([(0, 4)])
f, g, h = hl.Func(), hl.Func(), hl.Func()
f[x] = 0
f[x] += r.x
f.update().rfactor(r.x, u)
g[x, y] = hl.random_int() % 1000
g[x, y] += hl.random_int() % 1000
h[x, y] = hl.sum(hl.random_int() % 1000 + y * x + r.x)
print(g.realize([3, 2])[2, 1], h.realize([3, 2])[2, 1])`);
    expect(printed).toBe("905 2348");
  });

  test.each([
    ["repeat_edge", "20 20 20 20 20 20 20 20 30 40 40 40 40 40 40 40"],
    ["repeat_image", "40 20 30 40 20 30 40 20 30 40 20 30 40 20 30 40"],
    ["mirror_image", "20 20 30 40 40 30 20 20 30 40 40 30 20 20 30 40"],
    ["mirror_interior", "30 40 30 20 30 40 30 20 30 40 30 20 30 40 30 20"],
  ])("%s", async (name, expected) => {
    const printed = await python(`
g = hl.BoundaryConditions.${name}(hl.lambda_func(x, x * 10), [(2, 3)])
show(hl.lambda_func(x, g[x - 5]), 16)`);
    expect(printed).toBe(expected);
  });
});

describe("fixed-point helpers agree with exact arithmetic", () => {
  test.each([
    ["saturating_add(p, q)", "min(max(a + b, low), high)"],
    ["saturating_sub(p, q)", "min(max(a - b, low), high)"],
    ["halving_add(p, q)", "(a + b) // 2"],
    ["rounding_halving_add(p, q)", "(a + b + 1) // 2"],
    ["halving_sub(p, q)", "((a - b) // 2 - low) % 256 + low"],
    ["rounding_halving_sub(p, q)", "((a - b + 1) // 2 - low) % 256 + low"],
    ["widening_sub(p, q)", "a - b"],
    ["widening_mul(p, q)", "a * b"],
    ["rounding_shift_right(p, 3)", "(a + 4) >> 3"],
    ["rounding_shift_right(p, hl.u8(q) % 4)", "(a + (1 << b % 4 >> 1)) >> b % 4"],
    ["rounding_mul_shift_right(p, q, 7)", "min(max((a * b + 64) >> 7, low), high)"],
    ["concat_bits([hl.u8(p), hl.u8(q)])", "a % 256 + b % 256 * 256"],
  ])("%s", async (expression, exact) => {
    const printed = await python(`
for cast, low in (hl.u8, 0), (hl.i8, -128):
    high = low + 255
    p, q = cast(x * 17 + low), cast(y * 17 + low)
    got = hl.lambda_func(x, y, hl.${expression}).realize([16, 16])
    values = list(enumerate(range(low, high + 1, 17)))
    print([(a, b) for i, a in values for j, b in values if got[i, j] != ${exact}])`);
    expect(printed).toBe("[]\n[]");
  });
});

describe("promotion in C++", () => {
  const declarations = `Var x("x");
    Expr a = cast<uint8_t>(x), s = cast<int16_t>(x), d = cast<double>(x), sum = 0;`;

  test.each([
    ["a + 200", "uint8"],
    ["a + Expr(200)", "int32"],
    ["a + cast<int8_t>(x)", "int8"],
    ["a * 0.5f", "float32"],
    ["d * 0.5f", "float64"],
    ["min(a, 100)", "uint8"],
    ["select(x > 0, 1, a)", "uint8"],
    ["a << s", "uint16"],
    ["s >> 3", "int16"],
    ["abs(s)", "uint16"],
    ["pow(x, 2)", "int32"],
    ["floor(x)", "float32"],
    ["Expr(0.5)", "float64"],
    ["(sum += 1.5f)", "int32"],
  ])("%s is %s", async (expression, type) => {
    const source = `${declarations} std::cout << (${expression}).type();`;
    expect(await printedBy(source, { language: "cpp" })).toBe(type);
  });

  test.each([
    ["a + 300", "uint8, which cannot hold it"],
    ["a & s", "both operands signed or both unsigned"],
    ["a << 8", "A shift by 8 is undefined for uint8"],
    ["select(x > 0, a, s)", "one is uint8 and another is int16"],
    ["select(x, 1, 2)", "select needs a bool"],
    ["clamp(a, 0, x)", "cannot hold the int32 bound x"],
    ["lerp(a, a, s)", "weight of lerp must be a float or unsigned"],
    ["reinterpret<float>(a)", "cannot turn uint8 into float32"],
    ["cast(Float(16), x)", "float16 is not supported"],
    ["Expr() + 1", "has no value yet"],
  ])("%s is refused", async (expression, message) => {
    const { errors } = await runProgram(`${declarations} Expr e = ${expression};`, {
      language: "cpp",
    });
    expect(errors).toContain(message);
  });
});
