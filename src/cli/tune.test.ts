import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { applyPatch } from "diff";
import { expect, test } from "vitest";
import { offload, succeeds } from "../driver/testing/commands.ts";
import { folderWith } from "./testing/folder.ts";

const GENERATOR = `class Halve : public Generator<Halve> {
  Input<Buffer<uint8_t>> input{"input", 2};
  Output<Buffer<uint8_t>> out{"out", 2};
public:
  void generate() {
    Var x("x"), y("y"), xi("xi"), yi("yi");
    out(x, y) = input(x, y) / (using_autoscheduler() ? 2 : 3);
    if (!using_autoscheduler()) {
      out.gpu_tile(x, y, xi, yi, 16, 16);
    }
  }
};
`;

test("--offload auto takes a size that the written schedule refuses", async () => {
  const folder = folderWith({ "a.cpp": GENERATOR });
  const run = (...flags) => offload(folder, "run", "a.cpp", "input=random:0:[3,2]", ...flags);
  expect((await run()).status).toBe(1);
  expect((await succeeds(run("--offload", "auto"))).stdout).toContain("exact");
  await succeeds(
    offload(folder, "compile", "a.cpp", "--offload", "auto", "--no-sample", "-o", "p"),
  );
  expect(readFileSync(join(folder, "p/kernels.cl"), "utf8")).toMatch(/\/ 2\b|>> 1\b/);
});

test("--offload auto leaves a patch that replaces the schedule which would otherwise run", async () => {
  const folder = folderWith({ "a.cpp": GENERATOR });
  await succeeds(
    offload(folder, "compile", "a.cpp", "--offload", "auto", "--no-sample", "-o", "p"),
  );
  const patched = applyPatch(GENERATOR, readFileSync(join(folder, "p/schedule.diff"), "utf8"));
  expect(patched).toMatch(/if \(!using_autoscheduler\(\)\) \{\s+\/\/ Automatic schedule/);
  expect(patched).not.toContain("16, 16);");
});

test("under --offload auto, no note speaks of the replaced schedule", async () => {
  const source = "Var x, xi; Func f; f(x) = x; f(x) += 1; f.gpu_tile(x, xi, 16);";
  const folder = folderWith({ "a.cpp": source });
  const notes = async (...flags) =>
    (await succeeds(offload(folder, "compile", "a.cpp", "-o", "p", ...flags))).stderr;
  expect(await notes()).toContain("runs on the host");
  expect(await notes("--offload", "auto")).toBe("");
});

test("under --offload auto, a message has the line of the user's own text", async () => {
  const source = `Var x, xi;
Func f, g;
f(x) = x;
f.compute_root();
f.parallel(x);
ImageParam at(Int(32), 1, "at"), table(Int(32), 1, "table");
g(x) = table(at(x)) + f(x);
`;
  const { status, stderr } = await offload(
    folderWith({ "a.cpp": source }),
    "compile",
    "a.cpp",
    "--offload",
    "auto",
    "-o",
    "p",
  );
  expect([status, stderr]).toEqual([
    1,
    expect.stringMatching(/^a\.cpp:7:\d+: error.*\ng\(x\) = table/),
  ]);
});

test("tune times on the device, and writes one file that compiles alone", async () => {
  const main = '#include "halve.h"\nHALIDE_REGISTER_GENERATOR(Halve, halve)\n';
  const folder = folderWith({ "src/a.cpp": main, "src/halve.h": `#pragma once\n${GENERATOR}` });
  // The written schedule refuses this size, and so cannot win.
  const args = ["input=random:0:[64,8]", "out=unwanted.npy", "--budget", "0.1", "-o", "tuned.cpp"];
  const { stdout } = await succeeds(offload(folder, "tune", "src/a.cpp", ...args));
  expect(stdout).toMatch(/ms \* \d+x\d+ work-items.*\nWrote tuned\.cpp: [\d.]+ ms on \w/);
  expect(readFileSync(join(folder, "tuned.cpp"), "utf8")).toContain("// Automatic schedule.");
  expect(existsSync(join(folder, "unwanted.npy"))).toBe(false);
  await succeeds(offload(folder, "run", "tuned.cpp", "input=random:0:[3,2]"));
});

test.each([
  [["--budget", "soon", "-o", "t.cpp"], 2, /Give a number/],
  [["-o", "t.cpp"], 2, /input is missing/],
  [["input=random:0:[8,8]", "-o", "nowhere/t.cpp"], 1, /cannot write nowhere/],
])("tune refuses %j before it searches", async (args, status, message) => {
  const finished = await offload(folderWith({ "a.cpp": GENERATOR }), "tune", "a.cpp", ...args);
  expect(finished).toEqual({ status, stdout: "", stderr: expect.stringMatching(message) });
});
