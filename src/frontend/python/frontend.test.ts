import { describe, expect, test } from "vitest";
import { evaluateSource } from "../testing/capture.ts";
import arrays from "./testing/arrays.py?raw";
import arraysOutput from "./testing/arrays.txt?raw";
import tour from "./testing/tour.py?raw";
import tourOutput from "./testing/tour.txt?raw";

const run = (source, options = {}) => evaluateSource(source, { language: "python", ...options });

describe("the language", () => {
  test.each([
    ["as it is", tour],
    ["indented as a whole", tour.replace(/^/gm, "  ")],
  ])("prints what CPython prints, %s", async (_, source) => {
    expect(await run(source)).toMatchObject({ errors: "", stdout: tourOutput });
  });

  test("rearranges arrays as NumPy does", async () => {
    expect(await run(arrays)).toMatchObject({ errors: "", stdout: arraysOutput });
  });

  test("random keeps to its ranges, and repeats after a seed", async () => {
    const source = `import random
random.seed(5)
first = [random.randint(2, 4) for _ in range(99)]
random.seed(5)
print(first == [random.randint(2, 4) for _ in range(99)], sorted(set(first)))
print(sorted({random.randrange(9, 0, -4) for _ in range(99)}), random.choice("a"))
items = list(range(20))
random.Random(1).shuffle(items)
print(items != sorted(items) == list(range(20)), len(set(random.sample(items, 7))))
print(all(3 <= random.uniform(3, 4) < 4 for _ in range(99)))`;
    const stdout = "True [2, 3, 4]\n[1, 5, 9] a\nTrue 7\nTrue\n";
    expect(await run(source)).toMatchObject({ errors: "", stdout });
  });

  test("itertools permutes and combines", async () => {
    const source = `from itertools import combinations, permutations
print(*map("".join, [*permutations("abc"), *permutations("abc", 1), *combinations("abc", 2)]))`;
    const stdout = "abc acb bac bca cab cba a b c ab ac bc\n";
    expect(await run(source)).toMatchObject({ errors: "", stdout });
  });

  test("sys.exit sets the status", async () => {
    expect(await run("import sys\nsys.exit(3)")).toMatchObject({ exitStatus: 3, errors: "" });
  });

  test("a Halide error can be caught, but a limit cannot", async () => {
    const guarded = (body) => `try:\n  ${body}\nexcept Exception:\n  print("caught")`;
    expect((await run(guarded("hl.u8(1) + 300"))).stdout).toBe("caught\n");
    expect((await run(guarded("while True: pass"), { stepLimit: 1000 })).errors).toContain(
      "too long",
    );
  });

  test("a Buffer and an array share their memory, with the axes reversed", async () => {
    const { stdout } = await run(`import numpy as np
a = np.zeros((2, 3), np.int16)
b = hl.Buffer(a)
b[2, 1] = 7
print(b.width(), a[1, 2], np.asarray(b).shape, hl.Buffer(a, reverse_axes=False)[1, 2])`);
    expect(stdout).toBe("3 7 (2, 3) 7\n");
  });

  test("a reversed view is copied, with a warning", async () => {
    const { stdout, diagnostics } = await run(
      "import numpy as np\nprint(hl.Buffer(np.arange(3)[::-1])[0])",
    );
    expect(stdout).toBe("2\n");
    expect(diagnostics).toMatchObject([{ severity: "warning", code: "array-copied" }]);
  });

  test.each([
    ["v = f[x]; v *= 2", "0 (f(x)*2)"],
    ["v = f[x]; v += f[x + 1]", "0 (f(x) + f((x + 1)))"],
    ["items = [f[x]]; items[0] -= 1; v = items[0]", "0 (f(x) - 1)"],
    ["class Box: pass\nbox = Box(); box.v = f[x]; box.v /= 2; v = box.v", "0 (f(x)/2)"],
    ["f[x] *= 2; v = f[x]", "1 f(x)"],
    ["f[x] %= 2; v = f[x]", "1 f(x)"],
  ])("only a store to a Func defines an update: %j", async (lines, printed) => {
    const { stdout, errors } = await run(`x, f, out = hl.Var("x"), hl.Func("f"), hl.Func()
f[x] = x
${lines}
out[x] = v
print(f.num_update_definitions(), out.value())`);
    expect([errors, stdout]).toEqual(["", `${printed}\n`]);
  });
});

describe("mistakes are reported at their line", () => {
  test.each([
    ["x = (1 +", "not valid Python"],
    ["  y = 2", "not indented like the others"],
    ["print(“a”)", "curly quote"],
    ["x = 1 + \\ \n  2", "A space follows this backslash"],
    ["'a'.upper() \\\u00a0\r\n  .lower()", "A space follows this backslash"],
    ["[1][3]", "IndexError"],
    ["assert 1 > 2, 'no'", "AssertionError: no"],
    ["import torch", "The module torch is not supported"],
    ["hl.Fnuc()", "Did you mean Func?"],
    ["hl.Func().split(factr=2)", "Did you mean factor?"],
    ["hl.Func()(1)", "square brackets"],
    ["if hl.Var() > 0: pass", "hl.select"],
    ["(lambda: (yield))()", "yield is not supported"],
    ["open('/etc/passwd')", "open is not supported"],
  ])("%s", async (line, message) => {
    const { errors, exitStatus } = await run(`pass\n${line}\n`, { stepLimit: 100_000 });
    expect(errors).toMatch(/^pipeline\.py:2:/);
    expect(errors).toContain(message);
    expect(exitStatus).toBe(1);
  });

  test("a directive in a chain is reported at its own line", async () => {
    const { errors } = await run(
      "x = hl.Var()\n(hl.lambda_func(x, x)\n  .compute_root()\n  .unroll(hl.Var()))",
    );
    expect(errors).toMatch(/^pipeline\.py:4:4:/);
  });

  test("the offered declarations complete a snippet", async () => {
    let source = "blur[x, y] = image[x, y] + image[x + 1, y]\nblur.gpu_tile(x, y, xi, yi, 8, 8)";
    let outcome = await run(source);
    for (let round = 0; round < 10 && outcome.errors !== ""; round++) {
      const { span, replacement } = outcome.diagnostics[0].fix;
      source = source.slice(0, span.start) + replacement + source.slice(span.end);
      outcome = await run(source);
    }
    expect(outcome.pipelines).toMatchObject([
      { name: "blur", inputs: [{ buffer: { name: "image" } }] },
    ]);
  });
});

test.each(["[]", "''", "print", "hl", "hl.Func()", "int", "{}"])(
  "%s has no attribute of JavaScript's",
  async (value) => {
    const names = "['constructor', '__proto__', 'prototype', 'toString', 'kind', 'session']";
    const { stdout } = await run(`print([name for name in ${names} if hasattr(${value}, name)])`);
    expect(stdout).toBe("[]\n");
  },
);
