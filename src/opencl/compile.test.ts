import { describe, expect, test } from "vitest";
import { positionAt } from "../ir/source.ts";
import { BUILTINS } from "./check/library.ts";
import { letterType } from "./check/overloads.ts";
import { compileKernels } from "./compile.ts";
import { describeType, numberType } from "./types.ts";

const kernel = (body: string) =>
  `kernel void k(global int *out, global const float *in) { ${body} }`;

/** Each error as its code and the text under its span. */
function errors(text: string) {
  return compileKernels(text).diagnostics.map(({ code, span }) => [
    code,
    text.slice(span.start, span.end),
  ]);
}

describe("errors point at their cause", () => {
  test.each([
    ["out[0] = missing;", "undeclared", "missing"],
    ["out[0] = missing(1);", "undeclared", "missing"],
    ["flaot x = 1; out[0] = x;", "undeclared", "flaot"],
    ["int x; int x;", "redefinition", "x"],
    ["out[0] = (1 + ;", "syntax", ";"],
    ["out[0] = 1 @ 2;", "syntax", "@"],
    ["in[0] = 1;", "not-assignable", "in[0]"],
    ["const int n = 1; n++;", "not-assignable", "n"],
    ["int a[2], b[2]; a = b;", "not-assignable", "a"],
    ["(int)out[0] = 1;", "not-assignable", "(int)out[0]"],
    ["vload4(0, out) = 1;", "not-assignable", "vload4(0, out)"],
    ["int4 v; v.xx = (int2)(1, 2);", "not-assignable", "v.xx"],
    ["int4 v; out[0] = v.s4;", "bad-swizzle", "s4"],
    ["int4 v; int *p = &v.x;", "no-address", "&v.x"],
    ["int4 v = (int4)(1, 2, 3);", "lane-count", "(int4)(1, 2, 3)"],
    ["float4 f = 0; int4 v = f;", "type-mismatch", "f"],
    ["int4 v = 0; v = v * 0.5f;", "type-mismatch", "v * 0.5f"],
    ["int4 v = 0; if (v) {}", "type-mismatch", "v"],
    ["out[0] = in[0] % 2;", "type-mismatch", "in[0] % 2"],
    ["out[in[0]] = 1;", "type-mismatch", "in[0]"],
    ["int *p = out;", "type-mismatch", "out"],
    ["global float *p = out;", "type-mismatch", "out"],
    ["out[0] = as_int((short)1);", "type-mismatch", "as_int((short)1)"],
    ["out[0] = min((uchar)1, 3);", "ambiguous-call", "min((uchar)1, 3)"],
    ["out[0] = sqrt(2);", "ambiguous-call", "sqrt(2)"],
    ["out[0] = dot(in[0]);", "no-overload", "dot(in[0])"],
    ["int x; atomic_inc(&x);", "no-overload", "&x"],
    ["barrier();", "argument-count", "barrier()"],
    ["int n = out[0]; int a[n];", "not-constant", "n"],
    ["int a[-1];", "array-size", "[-1]"],
    ["int a[2] = {1, 2, 3};", "bad-initializer", "3"],
    ["local int a = 1;", "bad-initializer", "1"],
    ["if (out[0]) { local int a[4]; }", "address-space", "a"],
    ["break;", "misplaced-jump", "break"],
    ["switch (out[0]) { case 1: case 2 - 1: break; }", "duplicate-case", "case 2 - 1"],
    ["return 1;", "bad-return", "return 1;"],
    ["struct P { int x; } p; p.y = 1;", "no-member", "y"],
    ["out[0] = 09;", "bad-literal", "09"],
    ["goto end;", "undeclared", "end"],
    ["end: end: return;", "redefinition", "end"],
    ["goto inner; if (out[0]) { inner: out[0] = 1; }", "unsupported", "inner"],
    ["goto test; body: out[0]++; test: if (out[0] < 9) goto body;", "unsupported", "test"],
    ["out[0] = in;", "type-mismatch", "in"],
    ["out[0] = abs(in[0]);", "no-overload", "abs(in[0])"],
    ['char a[2] = "abc";', "bad-initializer", '"abc"'],
    ["half h;", "unsupported", "h"],
    ["half4 h;", "unsupported", "half4"],
    ["out[0] = *(global half *)in;", "type-mismatch", "*(global half *)in"],
    ["out[0] = vload_half(0, in);", "type-mismatch", "in"],
    ["out[0] = read_imagei(in, 0).x;", "type-mismatch", "in"],
    ["image2d_t copy;", "unsupported", "copy"],
    ['__out_of_bounds("");', "undeclared", "__out_of_bounds"],
  ])("%s", (body, code, text) => {
    expect(errors(kernel(body))).toEqual([[code, text]]);
  });

  test.each([
    ["int table[2] = {1, 2};", "address-space", "table"],
    ["kernel void k(int *p) {}", "address-space", "p"],
    ["kernel void k(bool flag) {}", "kernel-parameter", "flag"],
    ["void f(image1d_t a) { write_imagef(a, 0, (float4)1); }", "image-access", "a"],
    ["void f(write_only image1d_t a) { read_imagef(a, 0); }", "image-access", "a"],
    ["void f(image2d_t a) { read_imagef(a, (float2)1); }", "type-mismatch", "(float2)1"],
    ["void f(image2d_t a) { get_image_depth(a); }", "no-overload", "get_image_depth(a)"],
    ["void f(image2d_t a) { global void *p = a; }", "type-mismatch", "a"],
    ["void f(image2d_t a) {} void g(image3d_t b) { f(b); }", "type-mismatch", "b"],
    ["void f(read_write image2d_t a) {}", "unsupported", "read_write"],
    ["void f(read_only int a) {}", "bad-type", "int"],
    ["kernel int k() { return 1; }", "bad-return", "k"],
    ["int f(int n) { return f(n - 1); }", "recursion", "f(n - 1)"],
    ["int f(void); int g(void) { return f(); }", "undefined-function", "f()"],
    ["int f(int n); int f(float n) { return 1; }", "redefinition", "f"],
    ["#define TWICE(x) (2 * (x))\nint f(void) { return TWICE(y); }", "undeclared", "y"],
    ["#define BAD (1 + y)\nint f(void) { return BAD; }", "undeclared", "BAD"],
    ["#if 1\nint f(void);", "bad-directive", "#if 1"],
    ['#include "common.h"', "unsupported", '#include "common.h"'],
    ["void f(void) { if (1) {}", "syntax", "{"],
    ["/* open", "unterminated-comment", "/*"],
  ])("%s", (source, code, text) => {
    expect(errors(source)).toEqual([[code, text]]);
  });
});

test("a missing semicolon is reported where it belongs, with a fix", () => {
  const text = "kernel void k(global int *out) {\n  out[0] = 1\n  out[1] = 2;\n}";
  const [{ span, fix }] = compileKernels(text).diagnostics;
  expect(positionAt(text, span.start)).toEqual({ line: 2, column: 13 });
  expect(fix.replacement).toBe(";");
});

test.each([
  ["int count = 1; out[0] = coun;", "count"],
  ["out[get_globalid(0)] = 1;", "get_global_id"],
  ["floaat4 v;", "float4"],
  ["uint8_t v;", "uchar"],
])("a misspelt name gets a suggestion: %s", (body, meant) => {
  expect(compileKernels(kernel(body)).diagnostics[0].fix.replacement).toBe(meant);
});

test("independent errors are all reported", () => {
  const body = "out[0] = a; for (int i = b; i < 2; i++) { out[i] = 1; } if (out[0]) { in[0] = 1; }";
  expect(errors(kernel(body)).map(([, text]) => text)).toEqual(["a", "b", "in[0]"]);
});

test("deep nesting and macro bombs are refused", () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `#define M${n + 1} M${n} M${n}\n`).join("");
  for (const text of [
    kernel(`out[0] = ${"(".repeat(5000)}1${")".repeat(5000)};`),
    kernel(`out[0] = ${"out[1] + ".repeat(5000)}1;`),
    kernel(`out[0] = ${"- ".repeat(5000)}1;`),
    kernel("{".repeat(5000) + "}".repeat(5000)),
    `${doubling}M40`,
  ]) {
    expect(errors(text)[0][0]).toBe("limit-exceeded");
  }
});

test("a byte-order mark and CRLF change nothing", () => {
  const text = "#define N \\\n 4\n// größe\nkernel void k(global int *out) {\n\tout[0] = N;\n}\n";
  expect(errors(`\ufeff${text.replaceAll("\n", "\r\n")}`)).toEqual([]);
});

test("__LINE__ is that of the macro's use", () => {
  const { program } = compileKernels("#define HERE __LINE__\n\nconstant char line = HERE;", -1);
  expect([...program.constants.values()]).toEqual([Uint8Array.of(3)]);
});

test("__constant variables are laid out as C does", () => {
  const { program } = compileKernels(`
    typedef struct { uchar tag; short pair[2]; } Entry;
    constant Entry entries[] = { 1, 2, -1, [2] = { .pair[1] = 'a' } };`);
  expect([...program.constants.values()].map((bytes) => [...bytes])).toEqual([
    [1, 0, 2, 0, 255, 255, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 97, 0],
  ]);
});

test("every built-in compiles for every type, as a scalar and as a vector", () => {
  const functions = BUILTINS.flatMap(({ name, scalars, signatures }) =>
    scalars.flatMap((scalar) =>
      [1, 4].flatMap((lanes) =>
        signatures.map((signature) => {
          const words = signature.split(" ").slice(1);
          const isScalarOnly = !words.includes("T") && !words.includes("*T");
          const generic = numberType(scalar, name === "cross" ? 4 : isScalarOnly ? 1 : lanes);
          const parameters = words.map((word, index) => {
            const type = describeType(letterType(word.replace("*", ""), generic));
            return `${type} ${word.startsWith("*") ? "*" : ""}p${index}`;
          });
          return `(${parameters}) { ${name}(${words.map((_, index) => `p${index}`)}); }`;
        }),
      ),
    ),
  );
  const text = functions.map((rest, index) => `void f${index}${rest}`).join("\n");
  expect(compileKernels(text).diagnostics.map(({ message }) => message)).toEqual([]);
});
