// ./pipeline, `make check` and `make resources`, as a user runs them.

import { beforeAll, describe, expect, test } from "vitest";
import { encodeNpy } from "../../emit/npy.ts";
import { compiled } from "../../emit/testing/compile.ts";
import { ProjectFolder, STRICT } from "../../emit/testing/project-folder.ts";
import { rawNpy } from "../../emit/testing/raw-npy.ts";
import { denseArray } from "../../ir/array.ts";
import { SCALAR_TYPES, typeName } from "../../ir/type.ts";
import { randomArray } from "../../validate/problem/random.ts";

const SCALE = `
  ImageParam input(Float(32), 2, "input");
  Param<float> gain("gain", 2.0f);
  Param<uint64_t> salt("salt");
  Param<bool> flip("flip");
  Var x("x"), y("y"), xi("xi"), yi("yi");
  Func out("out");
  out(x, y) = Tuple(input(x, y) * gain, select(flip, ~salt, salt));
  out.gpu_tile(x, y, xi, yi, 4, 4, TailStrategy::GuardWithIf);
  out.compile_to_file("scale", {input, gain, salt, flip}, "scale");
`;
const SCALARS = "salt=1 flip=false";
const RANDOM = `'input=random:0:[5,3]' ${SCALARS}`;

let folder: ProjectFolder;
let kernels: string;

beforeAll(async () => {
  folder = new ProjectFolder(await compiled(SCALE));
  kernels = folder.read("kernels.cl").toString();
  folder.succeed(`make CC=clang CFLAGS='${STRICT}' pipeline build_kernels`);
});

function withKernels(edited: string, command: string) {
  expect(edited).not.toBe(kernels);
  folder.write("kernels.cl", edited);
  const result = folder.run(command);
  folder.write("kernels.cl", kernels);
  return result;
}

function savedElements(name: string, bytes: number) {
  return new Uint8Array(folder.read(name).subarray(-bytes)).buffer;
}

test("it reads and writes .npy files, takes scalars and defaults, and names its device", () => {
  const input = denseArray("f32", [3, 1]);
  input.elements.set([1, 2, 3.5]);
  folder.write("in.npy", encodeNpy(input));
  const text = folder.succeed(
    "./pipeline input=in.npy salt=18446744073709551614 flip=true out.0=a.npy out_1=b.npy '--output_extents=out:[3,1]'",
  );
  expect(text).toMatch(/^Device: \S/);
  expect(folder.read("a.npy").toString("latin1")).toContain(
    "'descr': '<f4', 'fortran_order': False, 'shape': (1, 3",
  );
  expect([...new Float32Array(savedElements("a.npy", 12))]).toEqual([2, 4, 7]);
  expect([...new BigUint64Array(savedElements("b.npy", 24))]).toEqual([1n, 1n, 1n]);
});

test.each([1, 2, 3])("version %i of .npy loads in Fortran order", (version) => {
  const data = new Uint8Array(Float32Array.of(0, 1, 2, 3, 4, 5).buffer);
  folder.write("in.npy", rawNpy({ version, type: "<f4", order: "True", data }));
  folder.succeed(`./pipeline input=in.npy gain=1 ${SCALARS} out.0=a.npy`);
  expect([...new Float32Array(savedElements("a.npy", 24))]).toEqual([0, 2, 4, 1, 3, 5]);
});

test("it times the pipeline, from any working directory", () => {
  const text = folder.succeed(
    `cd / && ${folder.path}/pipeline ${RANDOM} --benchmarks=all --benchmark_min_time=0`,
  );
  expect(text).toMatch(/Benchmark for scale produces best case of [\d.]+ sec\/iter/);
});

test.each([
  ["input=absent.npy", (bytes: Buffer) => bytes, "Cannot read absent.npy for input"],
  ["input=bad.npy", (bytes: Buffer) => bytes.subarray(0, -1), "bad.npy is truncated"],
  ["input=bad.npy", (bytes: Buffer) => bytes.subarray(0, 20), "bad.npy is truncated"],
  ["input=bad.npy", replacing("(3,5)", "(2,5)"), "holds more data than its shape declares"],
  ["input=bad.npy", (bytes: Buffer) => bytes.subarray(1), "not an .npy file"],
  ["input=bad.npy", replacing("<f4", "<i4"), "input must hold float32, but bad.npy holds int32"],
  ["input=bad.npy", replacing("'<f4'", "[('a'"), "bad.npy holds records"],
  ["input=bad.npy", replacing("<f4", ">f4"), "big-endian"],
  ["input=bad.npy", replacing("False", "Maybe"), "damaged header"],
  ["input=bad.npy", replacing("NUMPY\x01", "NUMPY\x04"), "version 4"],
  ["input=bad.npy", () => rawNpy({ type: "<f4", shape: "(20000,20000)" }), "bad.npy is truncated"],
  ["input=bad.npy", () => rawNpy({ type: "<f4", shape: "(65536,65536)" }), "bad.npy is too large"],
  ["input=runtime", (bytes: Buffer) => bytes, "Cannot read runtime"],
  ["input=bad.npy", replacing("(3,5)", "(15,)"), "input must have 2 dimensions, but bad.npy has 1"],
  ["input=bad.npy", replacing("(3,5)", "(3,x)"), "damaged shape"],
  ["'input=random:0:[65536,65536]'", (bytes: Buffer) => bytes, "input is too large"],
  ["input=bad.npy '--output_extents=[6,3]'", (bytes: Buffer) => bytes, "input"],
  ["input=bad.npy out.0=no/such/folder.npy", (bytes: Buffer) => bytes, "Cannot write"],
  ["input=bad.npy --platform=absent", (bytes: Buffer) => bytes, "No OpenCL device matches"],
])("%s is refused (%#)", (words, damage, message) => {
  folder.write("bad.npy", damage(Buffer.from(encodeNpy(denseArray("f32", [5, 3])))));
  expect(folder.run(`./pipeline ${SCALARS} ${words}`)).toEqual({
    status: 1,
    text: expect.stringContaining(message),
  });
});

function replacing(before: string, after: string) {
  return (bytes: Buffer) => Buffer.from(bytes.toString("latin1").replace(before, after), "latin1");
}

test.each([
  [SCALARS, "The input input is missing"],
  [`${RANDOM} 'input=random:0:[-5,3]'`, "has a negative size"],
  [`${RANDOM} typo=1`, "typo=1 names no argument"],
  [`${RANDOM} --typo`, "no flag --typo"],
  [`${RANDOM} salt=-1`, "salt has type uint64"],
  [`${RANDOM} gain=1.5x`, "gain has type float32"],
  [`${RANDOM} flip=yes`, "flip has type bool"],
  [`${RANDOM} '--output_extents=[5]'`, "has 2 dimensions"],
  [`${RANDOM} --device_type=fpga`, "cpu, gpu or acc"],
  [`input=random:x ${SCALARS}`, "random:SEED:[W,H]"],
])("%s is wrong usage", (words, message) => {
  expect(folder.run(`./pipeline ${words}`)).toEqual({
    status: 2,
    text: expect.stringContaining(message),
  });
});

test.each([
  [6, 5, 7, 0, "exact"],
  [5.5, 5, 7, 0, "within-rounding"],
  [5.5, 7, 5, 0, "inconclusive"],
  [Number.NaN, Infinity, -Infinity, 0, "inconclusive"],
  [5.5, 5, 5.9, 1, "wrong"],
  [5.5, 5.9, 5, 1, "wrong"],
])("6 against %d, from %d to %d, exits %d as %s", (expected, low, high, status, verdict) => {
  for (const [name, value] of Object.entries({
    in: 3,
    want: expected,
    "want.low": low,
    "want.high": high,
  })) {
    const array = denseArray("f32", [1, 1]);
    array.elements[0] = value;
    folder.write(`${name}.npy`, encodeNpy(array));
  }
  expect(folder.run(`./pipeline input=in.npy ${SCALARS} --expect=out.0:want`)).toEqual({
    status,
    text: expect.stringContaining(`Verdict: ${verdict}\n`),
  });
});

test("the environment chooses the device, unless a flag does", () => {
  expect(folder.succeed("./pipeline --list_devices")).toMatch(/^0: .+ \((cpu|gpu|acc), on .+\)/);
  expect(folder.run(`HL_GPU_DEVICE=99 ./pipeline ${RANDOM}`).text).toContain("index 99");
  expect(folder.run(`HL_OCL_DEVICE_TYPE=ACC HL_GPU_DEVICE=9 ./pipeline ${RANDOM}`).text).toContain(
    "type acc",
  );
  expect(folder.run(`HL_OCL_BUILD_OPTIONS=-Dconst=@ ./pipeline ${RANDOM}`).text).toContain(
    "does not build",
  );
  folder.succeed(`HL_OCL_PLATFORM_NAME=absent ./pipeline ${RANDOM} --platform=`);
});

describe("an edited kernel", () => {
  const check = "make -s check";
  test("passes as generated", () => {
    expect(folder.succeed(check)).toContain("Verdict: exact");
  });

  test.each([
    ["* gain", "* gain + 1", 2, /out\.0\(\d+, \d+\) is .*\nout\.1.*\nVerdict: wrong/],
    [/out_1\[[^;]*;/, ";", 2, /out\.1\(0, 0\) is 14829735431805717965/],
    ["* gain", "* undeclared", 2, /CL_BUILD_PROGRAM_FAILURE.*\n.*undeclared/],
    ["void compute_", "void renamed_", 2, /must have a kernel named compute_out/],
    ["ulong salt", "uchar salt", 2, /clSetKernelArg.*CL_INVALID_ARG_SIZE.*host\.c sets/],
    ["size(4, 4, 1)", "size(2, 2, 1)", 2, /CL_INVALID_WORK_GROUP_SIZE.*reqd_work_group_size/],
  ])("%s as %s", (before, after, status, message) => {
    const result = withKernels(kernels.replace(before, after), check);
    expect(result).toEqual({ status, text: expect.stringMatching(message) });
  });

  test("may have a byte-order mark and CRLF", () => {
    expect(withKernels(`\uFEFF${kernels.replaceAll("\n", "\r\n")}`, check).status).toBe(0);
  });
});

test("--profile prints build, copy and kernel times apart", () => {
  const [, first, later] = folder.succeed(`./pipeline ${RANDOM} --profile`).split("Profile of");
  expect(first).toContain("build from source");
  expect(later).toContain("Total build: 0.000 ms");
  expect(later).toMatch(/copy to device, 60 B\n.*kernel compute_out\n.*copy to host, 60 B\n/);
  expect(later).toMatch(/Total copy to host: [\d.]+ ms, 180 B/);
});

describe("the cache of binaries", () => {
  const run = `./pipeline ${RANDOM} --profile --cache=cache/of/kernels`;
  const build = (command = run) => /build from (.*)/.exec(folder.succeed(command))?.[1];

  test("serves a later run, also after several first ones at once", () => {
    folder.succeed(`${run} & ${run} & ${run} && wait`);
    expect(folder.succeed("ls cache/of/kernels")).toMatch(/^\w\w\.bin\n$/);
    expect(folder.succeed(`make -s check ARGS='--profile --cache=cache/of/kernels'`)).toMatch(
      /build from the cache.*Verdict: exact/s,
    );
  });

  test.each([
    ["cut short", "truncate -s -100"],
    ["emptied", "truncate -s 0"],
    ["changed", "sed -i '$s/./?/'"],
  ])("replaces an entry that was %s", (_, damage) => {
    folder.succeed(`${damage} cache/of/kernels/*`);
    expect([build(), build()]).toEqual(["source", "the cache"]);
  });

  test("misses after a change to the source or the options", () => {
    expect(withKernels(`${kernels}\n`, run).text).toContain("build from source");
    expect(build(`${run} --build_options=-DOTHER`)).toBe("source");
  });

  test("does not hide a change to an included file", () => {
    const including = `#include "part.h"\n${kernels}`;
    folder.write("part.h", "");
    expect(withKernels(including, `${run} --build_options=-I.`).status).toBe(0);
    folder.write("part.h", "broken");
    expect(withKernels(including, `${run} --build_options=-I.`).text).toContain("does not build");
  });

  test("is done without if it cannot be written", () => {
    expect(build(`${run} --cache=kernels.cl/folder`)).toBe("source");
  });
});

test("EMBED=1 builds the kernels in, until the next plain make", () => {
  const make = `make CC=clang CFLAGS='${STRICT}'`;
  folder.succeed(`${make} EMBED=1`);
  expect(withKernels("broken", `./pipeline ${RANDOM}`).status).toBe(0);
  folder.succeed(make);
  expect(withKernels("broken", `./pipeline ${RANDOM}`).text).toContain("does not build");
});

test.each([
  ["macOS", "PATH=.:$PATH make", /^cc .* -framework OpenCL/m],
  ["MinGW", "OS=Windows_NT make", /^gcc .* -lOpenCL/m],
])("the Makefile links as %s needs", (_, make, link) => {
  folder.write("uname", "#!/bin/sh\necho Darwin\n");
  expect(folder.succeed(`chmod +x uname && env -u CC ${make} -n -B`)).toMatch(link);
});

test("the build tool takes any file, flags and a device", () => {
  folder.write(
    "own.cl",
    `#warning heed this
     kernel void f(global int *p) {
       local int tile[SIZE];
       tile[p[0]] = 1;
       barrier(CLK_LOCAL_MEM_FENCE);
       p[1] = tile[p[2]];
     }`,
  );
  const tool = "./build_kernels own.cl --flags -DSIZE=32";
  expect(folder.succeed(`${tool} --platform=Portable --device=0`)).toMatch(
    /heed this.*\nf\n {2}local memory +128 B/s,
  );
  expect(folder.run(`${tool} --device=9`).text).toContain("No OpenCL device matches");
  expect(folder.run("./build_kernels absent.cl").status).toBe(1);
});

test("the build tool finds a header beside the file", () => {
  folder.write("other/type.h", "typedef int word;");
  folder.write("other/own.cl", '#include "type.h"\nkernel void f(global word *p) {}');
  expect(folder.succeed("./build_kernels other/own.cl")).toContain("\nf\n");
});

test("make resources reports on each kernel, and fails on a broken file", () => {
  expect(folder.succeed("make -s resources ARGS='-o kernels.bin'")).toMatch(
    /compute_out\n {2}local memory +0 B\n.*\n {2}work-group +4x4x1/,
  );
  expect(folder.read("kernels.bin").length).toBeGreaterThan(0);
  expect(withKernels("broken", "./build_kernels kernels.cl")).toEqual({
    status: 1,
    text: expect.stringContaining("broken"),
  });
});

test("random inputs are those of `offload run`", async () => {
  const halideType = (name: string) =>
    name.replace(
      /^(u?)(\w)([a-z]+)(\d*)$/,
      (_, u, first, rest, bits) => `${(u + first).toUpperCase()}${rest}(${bits})`,
    );
  const inputs = SCALAR_TYPES.map(
    (type) => `ImageParam in_${type}(${halideType(typeName(type))}, 1, "in_${type}");`,
  );
  const values = SCALAR_TYPES.map((type) => `in_${type}(x)`);
  const source = `${inputs.join("\n")} Var x("x"); Func out("out"); out(x) = Tuple(${values.join(", ")});`;
  const copier = new ProjectFolder(await compiled(source, "cpu"));
  const words = SCALAR_TYPES.map(
    (type, index) => `'in_${type}=random:7:[50]' out.${index}=${type}.npy`,
  );
  copier.succeed(`make CFLAGS=-O0 && ./pipeline ${words.join(" ")}`);
  for (const type of SCALAR_TYPES) {
    const expected = Buffer.from(randomArray(type, [50], 7).elements.buffer);
    expect(copier.read(`${type}.npy`).subarray(-expected.length), type).toEqual(expected);
  }
});
