// Builds CUDA projects, and runs them on testing/fake_cuda.c in place of the driver.

import { readFileSync } from "node:fs";
import { beforeAll, expect, test } from "vitest";
import { buildProject } from "../emit/project.ts";
import { HAS_PTXAS } from "../emit/ptx/testing/ptxas.ts";
import { compilePtx } from "../emit/ptx/testing/run.ts";
import { ProjectFolder, SANITIZED } from "../emit/testing/project-folder.ts";
import { slope } from "./testing/pipelines.ts";

const STAGED = `
  ImageParam input(UInt(8), 1, "input");
  Param<int> reach("reach", 2, 0, 100000);
  Param<float> gain("gain", 1.5f);
  Param<bool> doubles("doubles", true);
  Var x("x"), xi("xi");
  Func bytes("bytes"), wide("wide"), out("out");
  bytes(x) = input(clamp(x, 0, 15));
  wide(x) = bytes(x) * gain;
  out(x) = require(gain > 0 || x < 0, wide(x) + wide(x + reach) + select(doubles, bytes(x), 0));
  out.gpu_tile(x, xi, 8);
  for (Func f : {bytes, wide}) f.compute_at(out, x).store_in(MemoryType::GPUShared).gpu_threads(x);
`;

const MAKE = `make -s -C staged PNG=0 CFLAGS='${SANITIZED} -O0'`;
const FAKE = "LD_LIBRARY_PATH=$PWD";
const PIPELINE = `${FAKE} staged/pipeline 'input=random:0:[16]'`;

const folder = new ProjectFolder();

beforeAll(async () => {
  folder.add(await compilePtx(slope("slope")), "slope");
  folder.add(await compilePtx(STAGED), "staged");
  for (const name of ["expect.h", "images.h", "cuda_test.c", "fake_cuda.c"]) {
    folder.write(name, readFileSync(new URL(`testing/${name}`, import.meta.url)));
  }
  folder.succeed(`gcc -shared -fPIC -Islope/runtime fake_cuda.c -o libcuda.so.1 && ${MAKE}`);
});

test("a project holds nothing of OpenCL", async () => {
  const files = buildProject(await compilePtx(STAGED));
  expect([...files.keys()].filter((path) => /opencl|\.cl$/.test(path))).toEqual([]);
  expect(`${files.get("Makefile")}${files.get("host.c")}`).not.toMatch(/opencl/i);
});

test("every call and its errors pass under the sanitizers, with no leak", () => {
  const sources = "cuda_test.c slope/host.c staged/runtime/*.o";
  folder.succeed(`gcc -std=c99 ${SANITIZED} -pthread ${sources} -ldl -lm -o test`);
  expect(folder.succeed(`${FAKE} ./test`)).toBe("passed\n");
});

test("a launch passes what the PTX declares, and lays out its shared memory", () => {
  const text = folder.succeed(`FAKE_CUDA_TRACE=1 ${PIPELINE} reach=3 gain=0.25 doubles=true`);
  expect(text).toMatch(/^grid 2x1x1, block \d+x1x1, shared 60, traps 1:/m);
  const pairs = "input=16B out=64B reach=3 gain=0.25 doubles=1 bytes=0 wide=16";
  for (const pair of pairs.split(" ")) {
    expect(text.split(/\s/)).toContain(pair.replace("=", "_param="));
  }
  expect(folder.run(`${PIPELINE} reach=20000`)).toEqual({
    status: 1,
    text: expect.stringMatching(
      /compute_out needs \d+ bytes of shared memory, but Fake GPU 0 has 65536/,
    ),
  });
});

test("a trap is reported with the require's message, and --no_trap turns it off", () => {
  const failing = `FAKE_CUDA_TRACE=1 FAKE_CUDA_FAILURE='100%n wrong' ${PIPELINE}`;
  for (const flag of ["", "--trap", "--profile"]) {
    expect(folder.run(`${failing} ${flag}`)).toEqual({
      status: 1,
      text: expect.stringContaining("error: 100%n wrong\nThe kernel trapped"),
    });
  }
  expect(folder.succeed(`${failing} --no_trap`)).toContain("traps 0");
});

test("a grid of over 65,535 blocks in y is launched in parts", () => {
  folder.succeed("make -s -C slope PNG=0 CFLAGS=-O0");
  const sizes = "'input=random:0:[2,262148]' '--output_extents=[1,262148]'";
  const text = folder.succeed(`FAKE_CUDA_TRACE=1 ${FAKE} slope/pipeline ${sizes}`);
  const launches = [...text.matchAll(/^grid (\w+),.* first_block_y_param=(\d+)$/gm)];
  expect(launches.map((match) => match.slice(1))).toEqual([
    ["1x65535x1", "0"],
    ["1x2x1", "65535"],
  ]);
});

test("the device is chosen by a flag, or else by the environment", () => {
  expect(folder.succeed(`${PIPELINE} --list_devices`)).toBe("0: Fake GPU 0\n1: Fake GPU 1\n");
  expect(folder.succeed(`HL_GPU_DEVICE=1 ${PIPELINE}`)).toContain("Device: Fake GPU 1");
  expect(folder.succeed(`HL_GPU_DEVICE=1 ${PIPELINE} --device=0`)).toContain("Device: Fake GPU 0");
  expect(folder.run(`${PIPELINE} --device=2`)).toEqual({
    status: 1,
    text: expect.stringContaining("There are:\n  0: Fake GPU 0\n  1: Fake GPU 1"),
  });
});

test("a driver that lacks a function is refused by name", () => {
  folder.succeed(
    "mkdir old && gcc -shared -fPIC -Islope/runtime -DcuMemFree_v2=gone fake_cuda.c -o old/libcuda.so.1",
  );
  expect(folder.run("LD_LIBRARY_PATH=old staged/pipeline --list_devices")).toEqual({
    status: 1,
    text: expect.stringContaining("cuMemFree_v2 cannot be loaded"),
  });
});

test("a profile has the times of the driver's events", () => {
  expect(folder.succeed(`${PIPELINE} --profile`)).toContain("Total kernel: 2.000 ms");
});

test("make resources uses ptxas, and without it the driver", () => {
  expect(folder.succeed(`${FAKE} ${MAKE} resources PTXAS=`)).toContain("The fake log.");
  expect(folder.succeed(`${FAKE} staged/build_kernels --list_devices`)).toContain("1: Fake GPU 1");
  const report = HAS_PTXAS ? /Used \d+ registers/ : /The fake log/;
  expect(folder.succeed(`${FAKE} ${MAKE} resources`)).toMatch(report);
});

test("EMBED=1 builds the kernels in", () => {
  folder.succeed(`${MAKE} EMBED=1 && rm staged/kernels.ptx`);
  expect(folder.succeed(PIPELINE)).toContain("Device: Fake GPU 0");
});
