// The kinds of source: Generators, programs and snippets, with their headers.

import { describe, expect, test } from "vitest";
import { capturePipeline, evaluateSource } from "../testing/capture.ts";

const generator = (name: string) => `
struct ${name} : Halide::Generator<${name}> {
  Output<Buffer<int, 1>> out{"out"};
  void generate() { Var x; out(x) = x; }
};`;

async function capturedNames(source: string, func?: string) {
  const { pipelines, errors } = await evaluateSource(source, { func });
  return errors || pipelines.map(({ name }) => name);
}

describe("Generators", () => {
  const two = `${generator("A")}${generator("B")}
    HALIDE_REGISTER_GENERATOR(A, first) HALIDE_REGISTER_GENERATOR(B, second);`;

  test("each registered one is captured, unless one is asked for", async () => {
    expect(await capturedNames(two)).toEqual(["first", "second"]);
    expect(await capturedNames(two, "second")).toEqual(["second"]);
    expect(await capturedNames(two, "A")).toEqual(["first"]);
    expect(await capturedNames(two, "third")).toContain("There are: first, second");
  });

  test("one that is not registered runs under its class's name", async () => {
    expect(await capturedNames(generator("Lone"))).toEqual(["Lone"]);
  });

  test("an alias gets a note", async () => {
    const { diagnostics } = await evaluateSource(
      `${two} HALIDE_REGISTER_GENERATOR_ALIAS(other, first, {{"a", "b"}})`,
    );
    expect(diagnostics).toMatchObject([{ severity: "note", code: "generator-alias" }]);
  });
});

describe("snippets", () => {
  const snippet =
    "Var x; Func f, g; f(x) = 0; g(x) = twice(f(x));\nExpr twice(Expr e) { return 2 * e; }";

  test("the output is the last Func that nothing reads, or the one asked for", async () => {
    expect((await capturePipeline(snippet)).outputs[0].func.name).toBe("g");
    expect((await capturePipeline(snippet, { func: "f" })).outputs[0].func.name).toBe("f");
  });

  test("a later variable does not hide a name from an earlier function", async () => {
    const source = "Expr limit(Expr e) { return clamp(e, 0, 1); }\nFunc clamp; clamp() = limit(2);";
    expect((await capturePipeline(source)).outputs[0].func.name).toBe("clamp");
  });

  test("a lambda copies what it captures by value", async () => {
    const { stdout } = await evaluateSource(
      'int n = 1; auto get = [=] { return n; }; n = 2; printf("%d", get());',
    );
    expect(stdout).toBe("1");
  });

  test("following the fixes declares everything that is missing", async () => {
    let source =
      "using namespace Halide;\nout(x, y) = input(x, y) * gain;\nout.gpu_tile(x, y, xi, yi, 8, 8);";
    for (let round = 0; round < 7; round++) {
      const { span, replacement } =
        (await evaluateSource(source)).diagnostics[0].fix ?? expect.fail("no fix");
      source = source.slice(0, span.start) + replacement + source.slice(span.end);
    }
    expect(source).toMatch(/^using namespace Halide;\n/);
    const { inputs } = await capturePipeline(source);
    expect(inputs.map(({ kind }) => kind).toSorted()).toEqual(["buffer", "scalar"]);
  });
});

describe("programs", () => {
  test.each([
    ["int main() { return 3; }", 3],
    ["int main() { return -1; }", 255],
    ["void quit() { exit(4); } int main() { quit(); return 0; }", 4],
    ["int main() { assert(1 > 2); }", 1],
    ["", 0],
  ])("%s exits with %d", async (source, status) => {
    expect((await evaluateSource(source)).exitStatus).toBe(status);
  });

  test("the streams stay apart", async () => {
    const { stdout, stderr } = await evaluateSource(
      'puts("a"); fprintf(stderr, "b"); std::cerr << "c";',
    );
    expect([stdout, stderr]).toEqual(["a\n", "bc"]);
  });

  test("nothing runs after the environment says stop", async () => {
    const source =
      'Var x; Func f; f(x) = x; try { f.realize({2}); } catch (...) { puts("caught"); } puts("after");';
    const { stdout, errors } = await evaluateSource(source, {
      environment: { capture: () => "stop" },
    });
    expect([stdout, errors]).toEqual(["", ""]);
  });

  test("Halide's errors can be caught, and are still shown", async () => {
    const { stdout, diagnostics } = await evaluateSource(`Var x, y; Func f;
      try { f(x) = y; }
      catch (const Halide::RuntimeError &) { puts("wrong"); }
      catch (const CompileError &e) { std::cout << e.what(); }`);
    expect(stdout).toContain("uses the Var y");
    expect(diagnostics).toMatchObject([{ severity: "warning", code: "unbound-variable" }]);
  });

  test.each(["int a = 1 / 0;", "while (true) {}", "std::thread t;"])(
    "%s cannot be caught",
    async (statement) => {
      const source = `try { ${statement} } catch (...) {}`;
      expect((await evaluateSource(source, { stepLimit: 9999 })).exitStatus).toBe(1);
    },
  );

  test("an argument list can be sized first, and filled afterwards", async () => {
    const { inputs } = await capturePipeline(`Param<int> a, b; Func f; f() = a + b;
      std::vector<Argument> args(2); args[0] = b; args[1] = a;
      f.compile_to_file("f", args, "f");`);
    expect(inputs.map(({ variable }) => variable.name)).toEqual(["b", "a"]);
  });

  test("an Argument describes its input", async () => {
    const source = `Param<float> gain("gain"); ImageParam in(UInt(8), 1, "in");
      Var x; Func f; f(x) = in(x) * gain;
      for (const Argument &one : f.infer_arguments()) {
        printf("%s %d %d %d, ", one.name.c_str(), one.is_buffer(), one.dimensions, one.type.bits());
      }
      f.compile_to_file("f", f.infer_arguments(), "f");`;
    expect(await evaluateSource(source)).toMatchObject({
      errors: "",
      stdout: "in 1 1 8, gain 0 0 32, ",
    });
  });

  test("a function of Halide's has an address", async () => {
    const source = `template <typename F> Expr once(F function, Expr e) { return function(e); }
      Expr (*pointer)(Expr) = &Halide::abs;
      auto chosen = static_cast<Expr (*)(Expr)>(&Halide::floor);
      Param<float> p("p");
      auto twice = [](auto function, Expr e) { return function(function(e)); };
      if (pointer) std::cout << (*pointer)(chosen(twice(&Halide::sin, once(Halide::tanh, p))));`;
    expect(await evaluateSource(source)).toMatchObject({
      errors: "",
      stdout: "abs(floor(sin(sin(tanh(p)))))",
    });
  });

  test("no state passes from one evaluation to the next", async () => {
    const source = "std::cout << rand() << ' ' << 255 << std::hex;";
    expect((await evaluateSource(source)).stdout).toBe("1804289383 255");
    expect((await evaluateSource(source)).stdout).toBe("1804289383 255");
  });

  test("Buffers can be read, written and looped over", async () => {
    const { stdout, errors } = await evaluateSource(`
      int8_t taps[] = {64, 0, 65}; char name[8] = "named";
      Buffer<int8_t> b(taps); Func f(name);
      b(1) += 200; size_t last = 2; b(last)++;
      for (int tap : b) printf("%d ", tap);
      Func funcs[3];
      std::cout << f.name() << sizeof(funcs) / sizeof(funcs[0]);`);
    expect([errors, stdout]).toEqual(["", "64 -56 66 named3"]);
  });
});

describe("headers", () => {
  const headers = {
    "a.h": '#pragma once\n#include "b.h"\nconst int a = B;',
    "b.h": "#define B 2",
    "bad.h": "\nint b = c;",
  };

  test("they are read once, and listed after the main file", async () => {
    const { stdout, files } = await evaluateSource(
      '#include "a.h"\n#include "a.h"\nprintf("%d", a);',
      { headers },
    );
    expect(stdout).toBe("2");
    expect(files.map(({ name }) => name)).toEqual(["pipeline.cpp", "a.h", "b.h"]);
  });

  test("a mistake in one is reported there", async () => {
    expect((await evaluateSource('#include "bad.h"', { headers })).errors).toMatch(/^bad\.h:2:9:/);
  });

  test("the tutorial's clock needs no file", async () => {
    const { stdout } = await evaluateSource(
      '#include "clock.h"\nprintf("%d", current_time() >= 0);',
    );
    expect(stdout).toBe("1");
  });
});
