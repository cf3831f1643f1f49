import { expect, test } from "vitest";
import type { KernelArgument, KernelLaunch } from "./device.ts";
import { checkLaunch } from "./launch.ts";
import { compileOrThrow } from "./testing/run.ts";

const SOURCE = `kernel __attribute__((reqd_work_group_size(8, 2, 1)))
  void blur(global float4 *pixels, local int *scratch, uchar flag) {}`;

const program = compileOrThrow(SOURCE);
const floats: KernelArgument = { kind: "memory", memory: { type: "f32", length: 4 } };
const shorts: KernelArgument = { kind: "memory", memory: { type: "i16", length: 4 } };
const image: KernelArgument = { ...floats, kind: "image", dims: [{ extent: 4, stride: 1 }] };
const local: KernelArgument = { kind: "local", bytes: 64 };
const flag: KernelArgument = { kind: "scalar", type: "bool", value: 1 };
const count: KernelArgument = { kind: "scalar", type: "i32", value: 1 };

const FITTING: KernelLaunch = {
  kernel: "blur",
  groups: [1, 1, 1],
  groupSize: [8, 2, 1],
  args: [floats, local, flag],
};

test("a launch that fits gives its kernel", () => {
  expect(checkLaunch(program, FITTING).definition).toBe(program.kernels[0]);
});

test.each([
  [{ kernel: "sharpen" }, "blur", /launches 'sharpen', but there is no such kernel/],
  [{ args: [floats, local] }, "blur", /takes 3 arguments, but the host passes 2/],
  [{ args: [shorts, local, flag] }, "pixels", /host passes '__global short \*'/],
  [{ args: [floats, floats, flag] }, "scratch", /'__local int \*', but/],
  [{ args: [floats, local, count] }, "flag", /'uchar', but the host passes 'int'/],
  [{ args: [image, local, flag] }, "pixels", /host passes 'image1d_t'/],
  [{ groupSize: [16, 1, 1] }, "blur", /8x2x1, but the host uses 16x1x1/],
])("misfit %# is reported at its place", (change, name, message) => {
  const start = SOURCE.indexOf(name);
  const diagnostic = expect.objectContaining({
    message: expect.stringMatching(message),
    span: { file: 0, start, end: start + name.length },
  });
  expect(() => checkLaunch(program, { ...FITTING, ...change })).toThrow(
    expect.objectContaining({ diagnostic }),
  );
});
