import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { bundle } from "../../scripts/bundle.js";
import { frontendFor } from "../frontend/testing/capture.ts";
import { checkLimit, describeLimit, LIMITS } from "../ir/limits.ts";
import { compileKernels } from "../opencl/compile.ts";
import { DeviceError } from "../opencl/device.ts";
import { check } from "./check.ts";
import { runProgram, selectPipeline } from "./evaluate.ts";
import { explore } from "./explore.ts";
import { command, ROOT, succeeds } from "./testing/commands.ts";
import { EXCESSES } from "./testing/excess/cases.ts";
import { programOf } from "./workspace-program.ts";

const frontend = await frontendFor("cpp");

function program(source: string, more = {}) {
  const { headers, func, ...limits } = more;
  const workspace = { language: "cpp", source, headers, func };
  return { ...programOf(workspace, frontend, () => undefined), ...limits };
}

test("the manual states every limit", () => {
  const manual = readFileSync("docs/limits.md", "utf8");
  const limits = Object.keys(LIMITS).map((name) => describeLimit(name));
  expect(limits.filter((limit) => !manual.includes(`| ${limit} |`))).toEqual([]);
});

test("each excess is refused by its limit, at its line, in 256 MB of heap", async () => {
  const script = await bundle("src/driver/testing/excess/refuse.ts", "dist/test-limits");
  const args = ["--max-old-space-size=256", script, "4000000"];
  const { stdout } = await succeeds(command(ROOT, process.execPath, ...args));
  const refusals = stdout.trim().split("\n").map(JSON.parse);
  expect(refusals).toHaveLength(EXCESSES.length);
  expect(refusals.filter(({ isRight }) => !isRight)).toEqual([]);
  // Buffers lie outside the heap.
  expect(refusals.at(-1).megabytes).toBeLessThan(700);
});

test.each([
  ["includeNesting", '#include "a.h"', '#include "a.h"'],
  ["includes", '#include "a.h"\n'.repeat(2000), "#pragma once"],
  ["includedLength", '#include "a.h"\n'.repeat(20), " ".repeat(100_000)],
])("headers are held to %s", (limit, source, text) => {
  const { diagnostics } = selectPipeline(program(source, { headers: [{ name: "a.h", text }] }));
  expect(diagnostics[0].message).toContain(describeLimit(limit));
});

test.each([
  ["open quotes", '\\"'.repeat(400_000), "found"],
  ["open raw strings", 'R"( '.repeat(200_000), "never ends"],
  ["mistakes", `kernel void f() { ${"unknown_name = 1; ".repeat(2000)} }`, "Unknown"],
])("a kernel file full of %s gives a few errors", (_, text, mention) => {
  const { diagnostics } = compileKernels(text);
  expect(diagnostics.length).toBeLessThanOrEqual(20);
  expect(diagnostics[0].message).toContain(mention);
});

const TOO_LONG = `Var x; Func first, second; RDom r(0, 1 << 30);
first(x) = x; first.realize({4});
second(x) = sum(r * x); second.realize({1000});
Func third; third(x) = x; third.realize({4});`;

test("a program that runs for too long keeps the pipelines that it has marked", () => {
  const report = explore({ language: "cpp", source: TOO_LONG }, frontend, () => undefined);
  expect(report.pipelines).toEqual(["first", "second"]);
  expect(report.generated).toBeDefined();
  expect(report.diagnostics).toMatchObject([{ severity: "warning", start: { line: 3 } }]);
  expect(selectPipeline(program(TOO_LONG)).pipeline.name).toBe("second");
});

test("it is refused if it has not reached the pipeline that is asked for", () => {
  const { pipeline, diagnostics } = selectPipeline(program(TOO_LONG, { func: "third" }));
  expect(pipeline).toBeUndefined();
  expect(diagnostics).toMatchObject([{ severity: "error", code: "running-limit" }]);
});

test("an open-ended loop can have fewer steps than the program", () => {
  const limits = { stepLimit: 1_000_000, loopStepLimit: 10_000 };
  const messages = (source) =>
    runProgram(program(source, limits)).diagnostics.map((d) => d.message);
  expect(messages("for (int i = 0; i < 9999; i++) { int n = 3; while (n) n--; }")).toEqual([]);
  expect(messages("int n = 9999; while (n) n--;")[0]).toContain("10,000 evaluation steps");
});

test("memory is looked at while a long program runs", () => {
  const checkMemory = (span) => checkLimit("objectMemory", Infinity, span, "It is full");
  const source = "for (;;) Buffer<int>(1 << 20);";
  const [{ message }] = runProgram(program(source, { checkMemory })).diagnostics;
  expect(message).toContain(describeLimit("objectMemory"));
});

test("a repeated run prints again, though it is answered from a copy", () => {
  const source = "Var x; Func f; f(x) = print(x); for (int i = 0; i < 3; i++) f.realize({2});";
  const report = explore({ language: "cpp", source }, frontend, () => undefined);
  expect(report.console).toEqual([{ stream: "stdout", text: "0\n1\n".repeat(3) }]);
});

test("a sum of 2,500 terms compiles and is validated", async () => {
  const source = `Var x, xi; ImageParam in(Float(32), 1); Expr sum = 0.0f;
    for (int i = 0; i < 2500; i++) sum += in(x + i % 3);
    lambda(x, sum).gpu_tile(x, xi, 8);`;
  const workspace = { language: "cpp", source, extents: { lambda: [8] } };
  const { verdict } = await check(workspace, frontend, () =>
    Promise.reject(new DeviceError("None")),
  );
  expect(verdict).toBe("exact");
});
