import { describe, expect, test } from "vitest";
import { listingText } from "../ir/listing.ts";
import { emitHost } from "./host.ts";
import { emitKernels } from "./kernels.ts";
import { buildProject } from "./project.ts";
import { benchmarkSource, compiled } from "./testing/compile.ts";
import { ProjectFolder, SANITIZED, STRICT } from "./testing/project-folder.ts";

const PASSES = /Verdict: (exact|within-rounding)/;

describe("box_blur", () => {
  test("reads as the golden files do, and stays short", async () => {
    const { module } = await compiled(benchmarkSource("box_blur"));
    const [kernels, host] = [emitKernels(module), emitHost(module)];
    await expect(listingText(kernels)).toMatchFileSnapshot("testing/golden/kernels.cl");
    await expect(listingText(host)).toMatchFileSnapshot("testing/golden/host.c");
    expect(kernels.length).toBeLessThanOrEqual(40);
    expect(host.length).toBeLessThanOrEqual(150);
    const store = kernels.find((line) => line.text.trimStart().startsWith("rows["));
    expect(store?.origin?.func?.name).toBe("rows");
  });

  test.each(["gcc", "clang"])("builds without a warning under %s", async (compiler) => {
    const folder = new ProjectFolder(await compiled(benchmarkSource("box_blur")));
    const command = `make -s CC=${compiler} CFLAGS='${STRICT}' check resources`;
    expect(folder.succeed(command)).toMatch(PASSES);
  });

  test("needs no OpenCL for the CPU", async () => {
    const files = buildProject(await compiled(benchmarkSource("box_blur"), "cpu"));
    expect([...files.keys()].filter((path) => /opencl|\.cl$/.test(path))).toEqual([]);
    expect(files.get("Makefile")).not.toContain("OpenCL");
  });

  test("takes an edited kernel, and cannot be checked without a sample", async () => {
    const { module } = await compiled(benchmarkSource("box_blur"));
    const folder = new ProjectFolder({ module, kernels: "// mine" });
    expect(folder.read("kernels.cl").toString()).toBe("// mine");
    expect(folder.run("make -s check")).toEqual({
      status: 2,
      text: expect.stringContaining("without sample data"),
    });
  });
});

test("a pipeline with no kernel runs without a device, in the layout that it asks for", async () => {
  const folder = new ProjectFolder(
    await compiled(`
      ImageParam input(UInt(8), 3, "input");
      Var x("x"), y("y"), c("c");
      Func out("out");
      out(x, y, c) = input(x + 1, y, 2 - c);
      input.dim(0).set_stride(3).dim(2).set_stride(1).set_bounds(0, 3);
      OutputImageParam result = out.output_buffer();
      result.dim(0).set_min(4).dim(2).set_bounds(0, 3);
      result.dim(1).set_stride(result.dim(1).stride() / 16 * 16);
      result.set_host_alignment(64);
    `),
  );
  expect(folder.read("kernels.cl").toString()).toContain("no kernels");
  const text = folder.succeed(`OCL_ICD_VENDORS=/absent make -s check CFLAGS='${STRICT} -O0'`);
  expect(text).toContain("Verdict: exact");
});

test("rows go outside the width, where a single channel shares its stride", async () => {
  const folder = new ProjectFolder(
    await compiled(`Var x, y, c; Func out("out"); out(x, y, c) = x;
      out.output_buffer().dim(2).set_stride(1).set_extent(1);`),
  );
  expect(folder.read("signature.c").toString()).toMatch(/dim\[1\].stride = \w+\(\S+, 0\);/);
});

describe("parallel loops", () => {
  const source = `
    ImageParam input(UInt(8), 2, "input");
    Param<int> limit("limit", 255);
    Var x("x"), y("y"), b("b");
    RDom r(0, input.width(), 0, input.height(), "r");
    Func row("row"), wide("wide"), counts("counts"), sums("sums"), least("least"), out("out");
    Expr value = cast<int>(input(clamp(x, 0, input.width() - 1), clamp(y, 0, input.height() - 1)));
    row(x, y) = require(value <= limit, value, "too bright at 100%:", value);
    wide(x, y) = print_when(x == 0 && y == 0, row(x, y) + row(x + 1, y), "is the corner");
    counts(b) = 0;
    counts(wide(r.x, r.y) % 4) += 1;
    sums(b) = 0.0f;
    sums(wide(r.x, r.y) % 4) += 0.5f;
    least(b) = 1000;
    least(r.x % 4) = min(least(r.x % 4), wide(r.x, r.y));
    out(b) = counts(b % 4) + cast<int>(sums(b % 4)) + least(b % 4);
    wide.compute_root().parallel(y).parallel(x);
    row.compute_at(wide, y);
    counts.compute_root().update().atomic().parallel(r.y);
    sums.compute_root().update().atomic().parallel(r.y);
    least.compute_root().update().atomic().parallel(r.y);
  `;

  test("hold allocations, prints, atomics and checks, and leak nothing when one fails", async () => {
    const folder = new ProjectFolder(await compiled(source, "cpu"));
    const text = folder.succeed(`make -s check CFLAGS='${SANITIZED}' ARGS=--threads=4`);
    expect(text).toMatch(/\d+ is the corner\n/);
    expect(text).toMatch(/Verdict: (exact|within-rounding|inconclusive)/);
    const failed = folder.run(
      "./pipeline 'input=random:0:[99,99]' limit=200 '--output_extents=[4]' --threads=4",
    );
    expect(failed).toEqual({
      status: 1,
      text: expect.stringMatching(/too bright at 100%: 2\d\d\s*$/m),
    });
    expect(failed.text).not.toContain("Sanitizer");
  });
});

test("tables, small arrays, wide atomics and prints reach threads and kernels", async () => {
  const folder = new ProjectFolder(
    await compiled(`
      ImageParam input(UInt(8), 1, "input");
      Buffer<int64_t> steps(20, "steps");
      for (int i = 0; i < 20; i++) steps(i) = (int64_t)i << 33;
      Var x("x"), y("y"), xi("xi");
      RDom r(0, 32, "r");
      RVar ro("ro"), ri("ri");
      Func first("first"), grid("grid"), keys("keys"), wide("wide"), halves("halves"), out("out");
      first() = input(0);
      grid(x, y) = input(x + y) > 99;
      keys(x) = select(grid(x % 2, x % 3), first() % 20, cast<uint8_t>(steps(x % 20) >> 33));
      wide(x) = cast<int64_t>(0);
      wide(r % 2) += steps(keys(r) % 20);
      halves(x) = 0.0f;
      halves(r % 2) += print_when(r == 0, 0.5f, "is 50% of", steps(1), r > 0);
      out(x) = Tuple(wide(x % 2), halves(x % 2));
      first.compute_root();
      grid.compute_root().store_in(MemoryType::Stack);
      keys.compute_root().parallel(x);
      for (Func sum : {wide, halves}) {
        sum.compute_root().update().atomic().split(r, ro, ri, 8).gpu_blocks(ro).gpu_threads(ri);
      }
    `),
  );
  const text = folder.succeed(`make -s check CC=clang CFLAGS='${STRICT} -O0'`);
  expect(text).toMatch(PASSES);
  expect(text).toContain("0.500000 is 50% of 8589934592 false\n");
});

test("a work-group or local memory beyond the device's limits is refused by name", async () => {
  const folder = new ProjectFolder(await compiled(benchmarkSource("box_blur")));
  folder.succeed("make CFLAGS=-O0");
  const run = "./pipeline 'input=random:0:[64,64]'";
  expect(folder.run(`oclgrind --max-wgsize 256 ${run}`)).toEqual({
    status: 1,
    text: expect.stringContaining("compute_output has work-groups of 32x10x1"),
  });
  expect(folder.run(`oclgrind --local-mem-size 1024 ${run}`)).toEqual({
    status: 1,
    text: expect.stringMatching(/compute_output needs \d+ bytes of local memory/),
  });
});
