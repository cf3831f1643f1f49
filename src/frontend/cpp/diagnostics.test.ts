// In each source, the error must start where the $ stands.

import { describe, expect, test } from "vitest";
import { LIMITS } from "../../ir/limits.ts";
import { evaluateSource } from "../testing/capture.ts";

const HALIDE = "Var x, y; Func f, blur_x; blur_x(x, y) = x;\n";

async function errorIn(source: string) {
  const { diagnostics, exitStatus } = await evaluateSource(source, {
    language: "cpp",
    stepLimit: 1_000_000,
  });
  expect(exitStatus).toBe(1);
  return diagnostics.at(-1) ?? expect.fail("no diagnostic");
}

function refuses(cases: [string, string][]) {
  test.each(cases)("%s", async (marked, mention) => {
    const { message, span } = await errorIn(marked.replace("$", ""));
    expect(message).toContain(mention);
    expect(span.start).toBe(marked.indexOf("$"));
  });
}

describe("syntax", () => {
  refuses([
    ["Var $x\nFunc f;", 'Expected ";"'],
    [`${HALIDE}f(x) = $x\nf.compute_root();`, 'Expected ";"'],
    ["int main() { int a = $(1 + 2; }", 'no closing ")"'],
    ["int main() ${ int a;", 'no closing "}"'],
    ["int a; $}", "closes nothing"],
    ["Func f($“f”);", "curly quote"],
    ["#include $“Halide.h”", "curly quote"],
    ['puts($"open);', 'no closing "'],
    ["int a = 1 $@ 2;", "U+0040"],
    ['int s; std::cout << "a" $s;', "not valid C++"],
    ["int a = $09;", "not a number"],
    ["$#error too old", "too old"],
    ['$#include "absent.h"', "absent.h"],
    ["#define BAD(e) (e + missing)\nint main() { $BAD(1); }", "missing is not declared"],
  ]);
});

describe("names", () => {
  refuses([
    [`${HALIDE}f(x, y) = $blurx(x, y);`, "Did you mean blur_x?"],
    [`${HALIDE}f(x) = $selct(x < 1, 1, 2);`, "Did you mean select?"],
    [`${HALIDE}blur_x.$compute_rot();`, "Did you mean compute_root?"],
    [`${HALIDE}$blur_y(x, y) = 0;`, 'Add: Func blur_y("blur_y");'],
    ["$vector<int> v;", "Did you mean std::vector?"],
    ["auto t = TailStrategy::$Roundup;", "Did you mean RoundUp?"],
    ["struct A { int width; }; A a; a.$widht = 1;", "A has no member named widht"],
    ["int main() { int a; int $a; }", "already declared"],
    ["int f(); int a = $f();", "has no definition"],
  ]);
});

describe("C++ where Halide was meant", () => {
  refuses([
    [`${HALIDE}if ($x > 0) f(x) = 1;`, "use select"],
    [`${HALIDE}f(x) = $x > 0 ? 1 : 2;`, "use select"],
    [`${HALIDE}f(x) = $(float)x;`, "cast<float>"],
    [`${HALIDE}int table[2]; f(x) = $table[x];`, "use mux"],
  ]);
});

describe("what C++ leaves undefined", () => {
  refuses([
    ["int zero = 0, a = $1 / zero;", "by zero"],
    ["int a = $1 << 32;", "shifted by 32"],
    ["int a[2]; $a[2] = 0;", "outside"],
    ["std::vector<int> v; v.$back();", "outside"],
    ["int *p = nullptr; $*p = 1;", "null"],
    ['$printf("%d", 1.5);', "an integer for %d"],
    ['$printf("%d");', "needs more"],
    ['auto name = $"stage" + 12;', "std::to_string"],
    ["int f() { $} int a = f();", "without returning"],
  ]);
});

describe("failures of the program's own", () => {
  refuses([
    ["int a = 1; $assert(a == 2);", "Assertion failed: a == 2"],
    ['$static_assert(sizeof(int) == 2, "narrow");', "narrow"],
    ['$throw std::runtime_error("broken");', "std::runtime_error: broken"],
    ["void f(int); void f(float) {} void f(char) {} $f(Var());", "cannot take (Var)"],
  ]);
});

describe("what is not supported", () => {
  refuses([
    ["int main() { $goto end; end: return 0; }", "goto"],
    ["union U { int a; $Func f; }; U u;", "only numbers"],
    ["struct A { $union { int a; float b; }; };", "anonymous union"],
    ["struct A { int a $: 3; };", "bit-field"],
    ['struct A { $~A() { puts("x"); } };', "destructor"],
    ["struct A {}; struct B $: virtual A {};", "Virtual"],
    ["void f$(int, ...) {}", "variadic"],
    ["int a; bool b = typeid(a) == $typeid(float);", "typeid is not supported"],
    ["struct A { void f(); } a; auto p = &A::f; (a$.*p)();", "pointer to a member"],
    ["std::$thread t;", "thread"],
    ["int a = $sizeof(Func);", "size of Func"],
    ["std::string s; s.$substr(0, 0, 0);", "not supported"],
    ["$HalideExtern_1(int, count, int);", "count"],
    ["auto e = Halide::Internal::$simplify(1);", "Halide::Internal"],
  ]);
});

describe("JavaScript's objects are out of reach", () => {
  const owners = [
    "Func().",
    "std::string().",
    "std::vector<int>().",
    "A().",
    "std::cout.",
    "std::",
    "A::",
    "Halide::",
    "std::numeric_limits<int>::",
    "std::vector<int>::",
    "::",
  ];
  test.each(["constructor", "__proto__", "toString", "prototype", "globalThis"])(
    "%s",
    async (name) => {
      for (const owner of owners) {
        const { code } = await errorIn(`struct A {}; auto a = ${owner}${name};`);
        expect(code).toBe("no-such-member");
      }
      expect((await errorIn(`int main() { ${name}(); }`)).code).toBe("undeclared");
      expect((await evaluateSource(`int ${name} = 7; printf("%d", ${name});`)).stdout).toBe("7");
    },
  );
});

describe("limits", () => {
  test("programs just inside the limits run", async () => {
    const { stdout, errors } = await evaluateSource(`
      int depth(int n) { return n ? 1 + depth(n - 1) : 0; }
      printf("%d %d", depth(${LIMITS.callDepth.most - 20}), ${"1 + ".repeat(LIMITS.nesting.most - 20)}0);`);
    expect([errors, stdout]).toEqual([
      "",
      `${LIMITS.callDepth.most - 20} ${LIMITS.nesting.most - 20}`,
    ]);
  });
});
