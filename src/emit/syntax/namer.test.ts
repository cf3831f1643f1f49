import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Namer } from "./namer.ts";

test.each([
  ["input", "input"],
  ["y0", "y0"],
  ["r.x", "r_x"],
  ["out.0", "out_0"],
  ["größe", "grosse"],
  ["$(rm x)", "rm_x"],
  ["__proto__", "proto_"],
  ["_0", "v0"],
  ["図", "v"],
  ["kernel", "kernel_"],
  ["float4", "float4_"],
  ["floor_div_long", "floor_div_long_"],
  ["cl_mem", "v_cl_mem"],
  ["INT_MAX", "INT_MAX_"],
])("%s becomes %s", (name, identifier) => {
  expect(new Namer().declare(name)).toBe(identifier);
});

test("a collision takes the owner's name before a number", () => {
  const namer = new Namer();
  const names = ["output", "output", "rows"].map((owner) => namer.declare("y", owner));
  expect(names).toEqual(["y", "y_2", "rows_y"]);
});

test("sibling scopes share a name, and inner scopes hide none", () => {
  const outer = new Namer();
  outer.declare("x");
  expect([new Namer(outer).declare("y"), new Namer(outer).declare("y")]).toEqual(["y", "y"]);
  expect(new Namer(outer).declare("x")).toBe("x_2");
});

test("a name that is legal as it stands is not displaced", () => {
  const names = new Namer().declareAll(["out.0", "out_0"], (name) => name);
  expect(Object.fromEntries(names)).toEqual({ "out.0": "out_0_2", out_0: "out_0" });
});

test("a name from a family of the C library's gets a prefix, since no suffix would do", () => {
  expect(new Namer().declareGlobal("pthread_x")).toBe("v_pthread_x");
});

test("file scope keeps clear of the C library and of the command-line program", () => {
  const headers = ["pipeline.h", "process.h"].map((name) =>
    readFileSync(new URL(`../../runtime/tools/${name}`, import.meta.url), "utf8"),
  );
  const declarations = headers.join("").matchAll(/^(?:[a-zF][\w ,]* \*?|\} )(\w+)(?:\(|\[\]|;)/gm);
  const names = [
    "gamma",
    "read",
    "crc32",
    "deflate",
    ...[...declarations].map((match) => match[1]),
  ];
  expect(names).toContain("read_npy");
  for (const name of names) {
    expect(new Namer().declareGlobal(name, "my")).toBe(`my_${name}`);
  }
});
