import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { command, offload, succeeds } from "../driver/testing/commands.ts";
import { adding, folderWith } from "./testing/folder.ts";

const read = (folder, path) => readFileSync(join(folder, path), "utf8");
const compile = (folder, source, ...args) => offload(folder, "compile", source, "-o", "p", ...args);

describe("what is written", () => {
  test("a built project is recompiled in place, and follows the source", async () => {
    const folder = folderWith({ "a.cpp": adding(11), "b.cpp": adding(22) });
    await succeeds(compile(folder, "a.cpp"));
    await succeeds(command(folder, "make", "-C", "p", "check"));
    await succeeds(compile(folder, "b.cpp"));
    expect(read(folder, "p/kernels.cl")).toContain("22");
    await succeeds(command(folder, "make", "-C", "p", "check"));
    expect(readdirSync(folder).sort()).toEqual(["a.cpp", "b.cpp", "p"]);
  });

  test("an edited file stops all writing, until --force", async () => {
    const folder = folderWith({ "a.cpp": adding(11), "b.cpp": adding(22) });
    await succeeds(compile(folder, "a.cpp"));
    appendFileSync(join(folder, "p/host.c"), "// mine\n");
    const refused = await compile(folder, "b.cpp");
    expect(refused.status).toBe(1);
    expect(refused.stderr).toMatch(/p\/host\.c.*--force/);
    expect(read(folder, "p/host.c")).toContain("// mine");
    expect(read(folder, "p/kernels.cl")).not.toContain("22");

    await succeeds(compile(folder, "b.cpp", "--force"));
    expect(read(folder, "p/host.c")).not.toContain("// mine");
  });

  test("a folder's own Makefile is not ours to replace", async () => {
    const folder = folderWith({ "a.cpp": adding(1), "p/Makefile": "all:\n" });
    expect((await compile(folder, "a.cpp")).status).toBe(1);
    expect(readdirSync(join(folder, "p"))).toEqual(["Makefile"]);
  });

  test("our files that are no longer needed go, and the user's stay", async () => {
    const folder = folderWith({ "a.cpp": adding(1), "p/notes.txt": "mine" });
    await succeeds(compile(folder, "a.cpp"));
    await succeeds(compile(folder, "a.cpp", "--target", "cpu"));
    expect(existsSync(join(folder, "p/kernels.cl"))).toBe(false);
    expect(read(folder, "p/notes.txt")).toBe("mine");
  });

  test("a zip unpacks to a project that passes its check, and can be made again", async () => {
    const folder = folderWith({ "a.cpp": adding(1), "b.cpp": adding(2), "other.zip": "mine" });
    await succeeds(offload(folder, "compile", "a.cpp", "-o", "p.zip"));
    await succeeds(offload(folder, "compile", "b.cpp", "-o", "p.zip"));
    await succeeds(command(folder, "unzip", "p.zip", "-d", "p"));
    expect((await succeeds(command(folder, "make", "-C", "p", "check"))).stdout).toMatch(/exact/);

    expect((await offload(folder, "compile", "a.cpp", "-o", "other.zip")).status).toBe(1);
    expect(read(folder, "other.zip")).toBe("mine");
  });

  test("with --no-sample, `make check` fails and says why", async () => {
    const folder = folderWith({ "a.cpp": adding(1) });
    await succeeds(compile(folder, "a.cpp", "--no-sample"));
    const { status, stderr } = await command(folder, "make", "-C", "p", "check");
    expect(status).toBe(2);
    expect(stderr).toContain("without sample data");
  });

  test("a file in the folder's place is refused by name", async () => {
    const folder = folderWith({ "a.cpp": adding(1), p: "mine" });
    const { status, stderr } = await compile(folder, "a.cpp", "--force");
    expect([status, read(folder, "p")]).toEqual([1, "mine"]);
    expect(stderr).toContain("cannot write p");
  });
});

describe("what is read", () => {
  test("a diagnostic has its place and its line, and nothing is written", async () => {
    const folder = folderWith({ "a.cpp": adding(1).replace("input(x)", "inptu(x)") });
    const { status, stderr } = await compile(folder, "a.cpp");
    expect(status).toBe(1);
    expect(stderr).toMatch(/^a\.cpp:4:10: error: .*inptu.*\nout\(x\) = inptu\(x\) \+ 1;\n/);
    expect(readdirSync(folder)).toEqual(["a.cpp"]);
  });

  test("a byte-order mark and CRLF change nothing", async () => {
    const folder = folderWith({ "a.cpp": adding(1) });
    await succeeds(compile(folder, "a.cpp"));
    const clean = read(folder, "p/.offload.json");
    writeFileSync(join(folder, "a.cpp"), `\uFEFF${adding(1).replaceAll("\n", "\r\n")}`);
    await succeeds(compile(folder, "a.cpp"));
    expect(read(folder, "p/.offload.json")).toBe(clean);
  });

  test("a header comes from beside the file that includes it", async () => {
    const folder = folderWith({
      "src/a.cpp": `#include "lib/outer.h"\n${adding("AMOUNT")}`,
      "src/lib/outer.h": '#include "inner.h"\n',
      "src/lib/inner.h": "#define AMOUNT 77\n",
    });
    await succeeds(compile(folder, "src/a.cpp"));
    expect(read(folder, "p/kernels.cl")).toContain("77");
  });

  test("a source without a pipeline says so", async () => {
    const { status, stderr } = await compile(folderWith({ "a.cpp": "int main() {}" }), "a.cpp");
    expect(status).toBe(1);
    expect(stderr).toMatch(/a\.cpp:1:1: error: There is no pipeline/);
  });
});

describe("which pipeline", () => {
  const several = `#include "Halide.h"
using namespace Halide;
int main() {
  Var x("x"), xi("xi");
  Func first("first"), second("second"), third("third");
  first(x) = x;
  second(x) = 2 * x;
  third(x) = 3 * x;
  if (get_jit_target_from_environment().has_gpu_feature()) second.gpu_tile(x, xi, 8);
  else third.parallel(x);
  for (int i = 0; i < 300; i++) first.realize({16});
  second.realize({16});
  third.realize({16});
  printf("ran to the end");
}`;

  test.for([
    [[], "second, with 1 kernel"],
    [["--target", "cpu"], "second, with 0 kernels"],
    [["--offload", "parallel"], "third, with 1 kernel"],
    [["--func", "first"], "first, with 0 kernels"],
    [["--pipeline", "3"], "third, with 0 kernels"],
  ])("%j gives %s", async ([args, expected]) => {
    const { stdout } = await succeeds(compile(folderWith({ "a.cpp": several }), "a.cpp", ...args));
    expect(stdout).toBe(`Wrote p: ${expected}.\n`);
  });

  test.for([
    ["--func", "fourth"],
    ["--pipeline", "4"],
  ])("%s %s lists what there is", async (args) => {
    const { status, stderr } = await compile(folderWith({ "a.cpp": several }), "a.cpp", ...args);
    expect(status).toBe(1);
    expect(stderr).toMatch(/first, second, third/);
  });
});

describe("exit statuses", () => {
  test.for([
    [["compile", "a.cpp"], 2, "--output"],
    [["compile", "a.cpp", "-o", "p", "--target", "fpga"], 2, "opencl, cuda, cpu"],
    [["compile", "a.cpp", "-o", "p", "-g", "tile"], 2, "name=value"],
    [["complie", "a.cpp"], 2, "compile"],
    [["serve", "--port", "http"], 2, "whole number"],
    [["compile", "missing.cpp", "-o", "p"], 1, "cannot read missing.cpp"],
  ])("%j exits with %i", async ([args, expected, words]) => {
    const { status, stderr } = await offload(folderWith({ "a.cpp": adding(1) }), ...args);
    expect(status).toBe(expected);
    expect(stderr).toContain(words);
  });

  test("--help lists the commands", async () => {
    const { stdout } = await succeeds(offload(folderWith(), "--help"));
    expect(stdout).toMatch(/serve.*compile.*run.*exec/s);
  });
});
