// A link runs a stranger's program. It can reach neither JavaScript, nor a file, nor the network.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, describe, expect, test } from "vitest";
import { frontendFor } from "../frontend/testing/capture.ts";
import { compileKernels } from "../opencl/compile.ts";
import { DeviceError } from "../opencl/device.ts";
import { check } from "./check.ts";
import { explore } from "./explore.ts";
import { scratchFolder } from "./testing/commands.ts";

async function run(language, source, more = {}) {
  const report = explore({ language, source, ...more }, await frontendFor(language), () => {});
  const printed = report.console.map(({ text }) => text).join("");
  return { ...report, printed, messages: report.diagnostics.map(({ message }) => message).join() };
}

async function simulate(workspace) {
  return check(workspace, await frontendFor(workspace.language), async () => {
    throw new DeviceError("There is no GPU");
  });
}

describe.each(["constructor", "__proto__", "prototype", "toString", "valueOf"])("%s", (name) => {
  test("is an ordinary name in Python", async () => {
    const { printed, messages } = await run(
      "python",
      `import collections, math, numpy
class A: pass
for owner in [A, A(), A.__class__, math, numpy.zeros(1), 1, None, lambda: 0, hl.Int(8), hl.Func]:
  assert not hasattr(owner, "${name}") and getattr(owner, "${name}", 7) == 7
  try: print("{0.${name}}".format(owner))
  except AttributeError: pass
for attempt in [lambda: {}["${name}"], lambda: "{${name}}".format(), lambda: "%(${name})s" % {},
                lambda: ${name}, lambda: hl.Target("${name}"), lambda: hl.Func(${name}=1)]:
  try: print(attempt())
  except Exception: pass
a = A()
setattr(a, "${name}", 1)
print(a.${name}, hasattr(A(), "${name}"), dict(${name}=2))
import ${name}`,
    );
    expect(printed).toBe(`1 False {'${name}': 2}\n`);
    expect(messages).toContain(`The module ${name} is not supported`);
  });

  test("is an ordinary name for a macro, a key and a GeneratorParam", async () => {
    const source = `#ifndef ${name}
      #define ${name} 5
      #endif
      struct G : Generator<G> {
        GeneratorParam<int> p{"${name}", 1};
        Output<Buffer<int, 0>> out{"out"};
        void generate() {
          std::map<std::string, int> m;
          std::cout << m["${name}"] << ${name} << p;
          out() = 0;
        }
      };`;
    expect((await run("cpp", source)).printed).toBe("051");
    const generatorParams = JSON.parse(`{"${name}": 9}`);
    expect((await run("cpp", source, { generatorParams })).printed).toBe("059");
  });

  test("means nothing in a kernel", () => {
    for (const use of [name, `${name}(1)`, `v.${name}`, `(${name})v`, `convert_${name}(v)`]) {
      const { diagnostics } = compileKernels(`kernel void f(int2 v) { v = ${use}; }`);
      expect(diagnostics).toHaveLength(1);
    }
  });
});

test("names and messages never become JavaScript", async () => {
  const text = `\\"'\`*/\${globalThis.reached = 1}\\n; globalThis.reached = 1; //`;
  const source = `#define TEXT "${text}"
    Var x(TEXT "x"), xi(TEXT "i"); Param<int> p(TEXT "p", 3); Func f(TEXT "f"), g(TEXT "g");
    f(x) = require(p > 0, print_when(x < 0, x + p, TEXT), TEXT);
    g(x) = f(x) * 2;
    f.compute_root();
    g.gpu_tile(x, xi, 4);
    printf("%d", Buffer<int>(g.realize({4}))(1));`;
  expect((await run("cpp", source)).printed).toBe("8");
  expect((await simulate({ language: "cpp", source })).verdict).toBe("exact");
  expect(globalThis.reached).toBeUndefined();
});

test("only one module runs generated JavaScript, and no front end names a way out", () => {
  const usersOf = (pattern) =>
    readdirSync("src", { recursive: true, encoding: "utf8" })
      .filter((path) => /\.ts$/.test(path) && !/\.test\.|testing|^(app|cli)/.test(path))
      .filter((path) => pattern.test(readFileSync(join("src", path), "utf8")));
  expect(usersOf(/\bFunction\(|\beval\(/)).toEqual(["javascript/script.ts"]);
  expect(usersOf(/\b(await fetch|XMLHttpRequest|WebSocket|importScripts|globalThis)/)).toEqual([]);
});

describe("a file that exists", () => {
  const folder = scratchFolder({ "a.h": "int a;", "a.png": "not a picture" });
  const [header, picture] = ["a.h", "a.png"].map((name) => join(folder.path, name));
  afterAll(folder.remove);

  test.each([
    ["cpp", `#include "${header}"`, "not among this program's files"],
    ["cpp", `#include <${header}>\nint b = a;`, "a is not declared"],
    ["cpp", `#if !__has_include("${header}")\n#error absent\n#endif`, "absent"],
    ["cpp", `fopen("${header}", "r");`, "fopen"],
    ["cpp", `Buffer<uint8_t> b = Tools::load_image("${picture}");`, "sample picture stands in"],
    ["python", `open("${header}")`, "open is not supported"],
    ["python", `import os\nassert os.path.exists("${header}"), "absent"`, "absent"],
    ["python", `import imageio\nimageio.imread("${picture}")`, "sample picture stands in"],
    ["python", "import socket", "socket is not supported"],
  ])("is not there for %s, case %#", async (language, source, mention) => {
    expect((await run(language, source)).messages).toContain(mention);
  });

  test("is not there for kernels", () => {
    expect(compileKernels(`#include "${header}"`).diagnostics[0].message).toContain("one file");
  });

  test("cannot be overwritten", async () => {
    await run("cpp", `Buffer<uint8_t> b(2, 2); Tools::save_image(b, "${picture}");`);
    expect(readFileSync(picture, "utf8")).toBe("not a picture");
  });
});
