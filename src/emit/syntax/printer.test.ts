import { describe, expect, test } from "vitest";
import * as b from "../../ir/build.ts";
import type { Expr } from "../../ir/expr.ts";
import { variablesOf } from "../../ir/traverse.ts";
import { SCALAR_TYPES, type ScalarType } from "../../ir/type.ts";
import { expressionProject } from "../testing/expression-module.ts";
import { everyOperation, randomExpressions } from "../testing/expressions.ts";
import { ProjectFolder, SANITIZED } from "../testing/project-folder.ts";
import type { Dialect } from "./dialect.ts";
import { flatten } from "./doc.ts";
import { Printer } from "./printer.ts";

describe("printed expressions compute what ir/arithmetic.ts does", () => {
  const exprs = [...SCALAR_TYPES.flatMap(everyOperation), ...randomExpressions(400, 1)];

  test("in C, with no undefined behaviour", () => {
    const folder = new ProjectFolder(expressionProject(exprs));
    // Random expressions do compare things with themselves.
    const flags = `${SANITIZED} -O0 -Wno-tautological-compare`;
    expect(folder.succeed(`make -s check CC=gcc CFLAGS='${flags}'`)).toContain("Verdict: exact");
  });

  test.each([1, 4])("in OpenCL C, with %d lanes", (lanes) => {
    const folder = new ProjectFolder(expressionProject(exprs, lanes));
    expect(folder.succeed("make -s check CFLAGS=-O0")).toContain("Verdict: exact");
  });
});

function print(dialect: Dialect, expr: Expr) {
  const printer = new Printer(dialect);
  for (const variable of variablesOf([expr])) {
    printer.bind(variable, variable.name);
  }
  return flatten(printer.exact(expr).doc);
}

describe("spelling", () => {
  const named = (name: string, type: ScalarType = "i32", lanes = 1) =>
    b.ref(b.newVariable(name, type, lanes));
  const [x, y, u, s, f] = [
    named("x"),
    named("y"),
    named("u", "u8"),
    named("s", "u16"),
    named("f", "f32"),
  ];
  const wide = b.cast("u16", u);

  test.each<[string, Expr]>([
    ["(x + y) * 2 - 1", b.add(b.mul(b.add(x, y), 2), -1)],
    ["-x * y + 1", b.sub(b.mul(b.sub(b.int(0), x), y), -1)],
    ["negate_short(h)", b.sub(b.constant("i16", 0), named("h", "i16"))],
    ["x - (y - 1)", b.sub(x, b.sub(y, 1))],
    ["(u * u / 255 + u) / 2", b.div(b.add(b.div(b.mul(wide, wide), 255), wide), 2)],
    ["(uchar)(u + u + 1) / 2", b.div(b.add(b.add(u, u), 1), 2)],
    ["(ushort)((uint)s * s)", b.mul(s, s)],
    ["((uint)s + s) / 9", b.div(b.add(b.cast("u32", s), b.cast("u32", s)), 9)],
    ["x >> 2", b.div(x, 4)],
    ["floor_div(x, 3)", b.div(x, 3)],
    ["x / 3", b.binary("quot", x, b.int(3))],
    ["clamp(x, 0, y)", b.min(b.max(x, 0), y)],
    ["safe_clamp(x, 0, y)", b.clamp(x, 0, y)],
    ["(uchar)clamp(f, 0.0f, 255.0f)", b.cast("u8", b.clamp(f, 0, 255))],
    ["convert_int_sat(f * 0.1f)", b.cast("i32", b.mul(f, 0.1))],
    ["f * 1e-7f + 16777216.0f", b.add(b.mul(f, 1e-7), 2 ** 24)],
    ["(x < 0 && y < 0) || x == y", b.or(b.and(b.lt(x, 0), b.lt(y, 0)), b.eq(x, y))],
    ["v * 2.0f", b.mul(named("v", "f32", 4), b.vector([b.constant("f32", 2)], 4))],
    ["v.sa", b.lane(named("v", "f32", 16), 10)],
    ["(int2)(x, y)", b.vector([x, y])],
  ])("%s", (text, expr) => {
    expect(print("opencl", expr)).toBe(text);
  });

  test("C names math functions by type, and masks shift counts", () => {
    expect(print("c", b.call("round", b.call("sin", f)))).toBe("rintf(sinf(f))");
    expect(print("c", b.binary("shr", x, y))).toBe("x >> (y & 31)");
  });
});
