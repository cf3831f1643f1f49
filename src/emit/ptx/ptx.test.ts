import { describe, expect, test } from "vitest";
import { chooseProblem } from "../../validate/problem/choose.ts";
import { runOnDevice } from "../../validate/runner/run.ts";
import { emitPtx } from "../ptx.ts";
import { benchmarkSource } from "../testing/compile.ts";
import { PtxInterpreter } from "./testing/interpreter.ts";
import { assemble, HAS_PTXAS } from "./testing/ptxas.ts";
import { compilePtx, verdictOf } from "./testing/run.ts";

function expectToAssemble(text: string) {
  expect(text).toMatch(/^[\n -~]*$/);
  if (HAS_PTXAS) {
    expect(assemble(text, "-O0")).toBe("");
  }
}

test("box_blur reads as the golden file does, and each line has an origin", async () => {
  const { module, text } = await compilePtx(benchmarkSource("box_blur"));
  await expect(text).toMatchFileSnapshot("../testing/golden/kernels.ptx");
  const listing = emitPtx(module);
  const kernel = listing.slice(listing.findIndex((line) => line.text.includes(".entry")));
  expect(kernel.filter(({ text, origin }) => text !== "" && !origin)).toEqual([]);
  const funcAt = (opcode) => kernel.find(({ text }) => text.includes(opcode)).origin.func.name;
  expect(["st.shared", "st.global"].map(funcAt)).toEqual(["rows", "output"]);
});

test("a matrix product keeps its tile in registers, and loads through the read-only cache", async () => {
  const { text } = await compilePtx(benchmarkSource("matmul"));
  expect(text).not.toMatch(/\.local|\bdiv\./);
  expect(text).toMatch(/fma\.rn\.f32 +%acc\$31, %\w+, %[\w$]+, %acc\$31;/);
  expect(text).toMatch(/^ +ld\.global\.nc\.v4\.f32/m);
  expect(text).toMatch(/ld\.global\.nc\.f32 +%\w+, \[%\w+\+12\]/);
  expect(text).toContain(".minnctapersm 4");
});

describe("a private array", () => {
  const source = (index: string) => `
    ImageParam input(Int(32), 1, "input");
    Var x("x"), i("i"), xi("xi");
    RDom r(0, 5, "r");
    Func window("window"), out("out");
    window(i, x) = input(x + i) / 16;
    window(r, x) += window((r + 1) % 5, x) / 2;
    out(x) = window(${index}, x);
    out.gpu_tile(x, xi, 8);
    window.compute_at(out, xi);
  `;

  test.each([
    ["4", "registers", false],
    ["input(x) % 5", "local memory", true],
  ])("that is read at %s lives in %s", async (index, _, isInMemory) => {
    const compiled = await compilePtx(source(index));
    expect(compiled.text.includes("ld.local")).toBe(isInMemory);
    expect(await verdictOf(compiled, [19])).toBe("exact");
  });
});

test.each(["0", "3", "4", "23", "n - 9", "n", "n + 14"])(
  "a sum of %s terms has them all",
  async (count) => {
    const compiled = await compilePtx(`
    ImageParam input(UInt(8), 1, "input");
    Param<int> n("n", 7, 7, 8);
    Var x("x"), xi("xi");
    RDom r(2, ${count}, "r");
    Func out("out");
    out(x) = input(x) + sum(cast<int>(input(x + r)) * r);
    out.gpu_tile(x, xi, 4);
  `);
    expect(await verdictOf(compiled, [9])).toBe("exact");
  },
);

test("strict_float fuses nothing", async () => {
  const source = (wrapper: string) => `
    ImageParam input(Float(32), 1, "input");
    Var x("x"), xi("xi");
    Func out("out");
    out(x) = ${wrapper}(input(x) * 1.1f + input(x + 1));
    out.gpu_tile(x, xi, 4);
  `;
  expect((await compilePtx(source(""))).text).toContain("fma.rn.f32");
  expect((await compilePtx(source("strict_float"))).text).toMatch(/mul\.rn\.f32.*\n.*add\.rn\.f32/);
});

test("names that PTX has a use for, and hostile ones, stay names", async () => {
  const names = [
    "tid",
    "r0",
    "f1",
    "rd2",
    "p0",
    "clock",
    "add",
    "WARP_SZ",
    "größe",
    "a*/",
    "a\\nb",
    "exp_f32",
  ];
  const compiled = await compilePtx(`
    Var x("ctaid"), xi("laneid");
    Expr total = 0;
    ${names.map((name) => `total += ImageParam(UInt(8), 1, "${name}")(x);`).join("\n")}
    Func first("größe/*"), out("ret");
    first(x) = total + cast<int>(exp(x * 0.0f));
    out(x) = first(x) + first(x + 1);
    out.gpu_tile(x, xi, 4);
    first.compute_at(out, x).gpu_threads(x);
  `);
  expectToAssemble(compiled.text);
  expect(await verdictOf(compiled, [9])).toBe("exact");
});

test("a check whose success does nothing takes one branch", async () => {
  const compiled = await compilePtx(`
    ImageParam input(Int(32), 1, "input");
    Var x("x"), xi("xi");
    Func out("out");
    out(x) = require(input(x) < 100000, input(x));
    out.gpu_tile(x, xi, 8).vectorize(xi, 4);
  `);
  expect(compiled.text).toMatch(/if \(!.*\n(.*;\n)+ +\/\/ failed\[0\] = 1/);
  expect(await verdictOf(compiled, [9])).toBe("exact");
});

describe("a kernel that prints and requires", () => {
  const source = `
    Param<int> limit("limit", 100);
    Var x("x"), xi("xi");
    Func out("out");
    std::vector<Expr> shown = {x, x > 1, cast<int8_t>(-x), cast<uint64_t>(x) << 62, x * 0.5f};
    for (int i = 0; i < 30; i++) shown.push_back(x);
    out(x) = require(x < limit, print_when(x == 3, shown), "größe at 100%");
    out(x) += print_when(x == 0, 1, "größe at 100%");
    out.gpu_tile(x, xi, 4).update().gpu_tile(x, xi, 4);
  `;

  async function start(limit: number, traps: boolean, message = "größe at 100%") {
    const { pipeline, module, text } = await compilePtx(source.replace("größe at 100%", message));
    expectToAssemble(text);
    const problem = chooseProblem(pipeline, module, { extents: new Map([["out", [8]]]) });
    const device = new PtxInterpreter(text, { traps });
    const params = new Map([["limit", limit]]);
    return { device, done: runOnDevice(module, { ...problem, params }, device) };
  }

  test("prints values of each kind, and more of them than one call takes", async () => {
    const { device, done } = await start(8, true);
    await done;
    const values = `3 true -3 13835058055282163712 1.500000${" 3".repeat(30)}`;
    expect(device.printed).toBe(`${values}\n1 größe at 100%\n`);
  });

  test.each([
    ["größe at 100%", /größe at 100%$/],
    ["long ".repeat(30), /^.{100}$/],
  ])("leaves as much of its message as fits, and traps", async (message, note) => {
    const { device, done } = await start(7, true, message);
    await expect(done).rejects.toThrow("trapped");
    expect(device.failureNote).toMatch(note);
  });

  test("leaves the failure to host.c, if the host has turned the trap off", async () => {
    const { device, done } = await start(7, false);
    await expect(done).rejects.toThrow("größe at 100%");
    expect(device.failureNote).toBe("");
  });
});

test("a grid that is launched in parts covers y and z once", async () => {
  const compiled = await compilePtx(`
    Var x("x"), y("y"), z("z");
    Func out("out");
    out(x, y, z) = x + 10 * y;
    out(x, y, z) += 100 * z + 1;
    out.gpu_blocks(x, y, z).update().gpu_blocks(x, y, z);
  `);
  expectToAssemble(compiled.text);
  expect(await verdictOf(compiled, [3, 5, 4])).toBe("exact");
});
