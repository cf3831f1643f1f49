// Users' text stays text in all that is generated, whatever it names.

import { afterAll, describe, expect, test } from "vitest";
import { emitKernels } from "../emit/kernels.ts";
import { buildProject } from "../emit/project.ts";
import { PtxInterpreter } from "../emit/ptx/testing/interpreter.ts";
import { assemble, HAS_PTXAS } from "../emit/ptx/testing/ptxas.ts";
import { emitPtx } from "../emit/ptx.ts";
import { compiled } from "../emit/testing/compile.ts";
import { ProjectFolder, STRICT } from "../emit/testing/project-folder.ts";
import { capturePipeline } from "../frontend/testing/capture.ts";
import { listingText } from "../ir/listing.ts";
import { lower } from "../lower/lower.ts";
import { compileOrThrow } from "../opencl/testing/run.ts";
import { chooseProblem } from "../validate/problem/choose.ts";
import { validate } from "../validate/validate.ts";
import { nodeWebGpu } from "../webgpu/testing/node-gpu.ts";
import { formatKernelPrint } from "./kernel-printf.ts";
import { simulate } from "./simulation.ts";

const NAMES = [
  "a*/",
  "/*",
  "$(touch x)",
  "../x",
  "<img onerror=x>",
  "kernel",
  "größe",
  "__proto__",
  "constructor",
  "'`touch x`\"",
  "a\nb\r",
  "why??/",
  "%s%n\\",
  "A=b:c",
  "context",
  "min",
  "\u202e🙂",
];
const ALL = NAMES.join(" ");

/** JSON's escapes of these names are C++'s too. */
const quoted = (name: string) => JSON.stringify(name).replaceAll("?", "\\?");

/** Each name has another role on each turn. The text of all is printed and required on both sides. */
function source(turn: number) {
  const [input, param, table, host, staged, summed, first, second, x, y, xi, yi, r] = NAMES.map(
    (_, index) => quoted(NAMES[(index + turn) % NAMES.length]),
  );
  return `
    ImageParam input(Int(32), 1, ${input});
    Param<int> limit(${param}, 1, 0, 5);
    Buffer<int> table(4, ${table});
    table.fill(3);
    Var x(${x}), y(${y}), xi(${xi}), yi(${yi});
    RDom r(0, 3, ${r});
    Func host(${host}), staged(${staged}), summed(${summed}), first(${first}), second(${second});
    host(x) = require(limit != 4, print_when(x == 0, input(x) * 0 + 1, ${quoted(ALL)}), ${quoted(ALL)});
    staged(x, y) = host(x) + input(y) * limit + table(x % 4);
    summed(x, y) = 0;
    summed(x, y) += staged(x, y + r);
    first(x, y) = require(limit + x != 5 + x * 2, summed(x, y), ${quoted(ALL)});
    second(x) = Tuple(x, print_when(x == 0, 2, ${quoted(ALL)}));
    host.compute_root().parallel(x);
    first.gpu_tile(x, y, xi, yi, 4, 2);
    staged.compute_at(first, x).gpu_threads(x, y);
    second.gpu_tile(x, xi, 4);
    Pipeline({first, second}).compile_to_file("file", {input, limit}, ${input});
  `;
}

const gpu = nodeWebGpu();
afterAll(() => gpu.dispose());

/** All turns share it, so that the runtime is compiled once. */
const folder = new ProjectFolder();

describe.each([0, 7])("on turn %i", (turn) => {
  async function lowered(target) {
    const pipeline = await capturePipeline(source(turn));
    const { module } = lower(pipeline, { target, offload: "none" });
    return { pipeline, module, problem: chooseProblem(pipeline, module) };
  }

  test("the project builds, passes its check, and says the text as it is", async () => {
    const options = await compiled(source(turn));
    const files = buildProject(options);
    for (const [path, contents] of files) {
      expect(path).toMatch(/^(\w+\/)*\w[\w.]*$/);
      if (!path.startsWith("runtime/") || !folder.has(path)) {
        folder.write(path, contents);
      }
    }
    expect(`${files.get("Makefile")}${files.get("README.md")}`).not.toMatch(
      /touch x|<img|\.\.\/x|[^\0-~]/,
    );
    folder.succeed(`make -s PNG=0 CFLAGS='${STRICT} -O0'`);
    expect(folder.succeed("./pipeline --help")).toContain(`  ${NAMES[turn]}=FILE`);
    const make = "oclgrind make -s check PNG=0";
    const text = folder.succeed(make);
    expect(text).toContain("Verdict: exact");
    expect(text).toContain(`1 ${ALL}\n`);
    expect(text).toContain(`2 ${ALL}\n`);
    const limit = /^\t\.\/pipeline .*?(\w+)=1 /ms.exec(files.get("Makefile"))[1];
    for (const value of [4, 5]) {
      expect(folder.run(`${make} ARGS=${limit}=${value}`).text).toContain(`) ${ALL}\n`);
    }
    expect(folder.has("x")).toBe(false);
  });

  test("JavaScript and WGSL give the right result", async () => {
    const subject = await lowered("opencl");
    const program = compileOrThrow(listingText(emitKernels(subject.module)));
    let printed = "";
    const print = (format, args) => {
      printed += formatKernelPrint(format, args);
    };
    expect(await simulate(subject, program, { print })).toMatchObject({ verdict: "exact" });
    expect(printed).toContain(`2 ${ALL}\n`);
    const device = await gpu.open(program);
    expect(await validate({ ...subject, device })).toMatchObject({ verdict: "exact" });
  });

  test("PTX gives the right result", async () => {
    const subject = await lowered("cuda");
    const text = listingText(emitPtx(subject.module));
    if (HAS_PTXAS) {
      expect(assemble(text, "-O0")).toBe("");
    }
    const device = new PtxInterpreter(text);
    expect(await validate({ ...subject, device })).toMatchObject({ verdict: "exact" });
    expect(device.printed).toBe(`2 ${ALL}\n`);
  });
});
