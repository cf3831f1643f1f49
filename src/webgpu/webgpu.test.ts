import { afterAll, expect, test } from "vitest";
import { listingText } from "../ir/listing.ts";
import { DeviceError } from "../opencl/device.ts";
import { compileOrThrow, runJob } from "../opencl/testing/run.ts";
import { translateForDisplay } from "../wgsl/translate.ts";
import { NODE_GPU, nodeWebGpu } from "./testing/node-gpu.ts";
import { WebGpu } from "./webgpu.ts";

const gpu = nodeWebGpu();
afterAll(() => gpu.dispose());

const kernel = (body: string) =>
  `kernel void k(global int *out) { int id = get_local_id(0); ${body} }`;

async function run(body: string, groups = 2, on = gpu): Promise<number[]> {
  const device = await on.open(compileOrThrow(kernel(body)));
  try {
    const [out] = await runJob(device, {
      kernel: "k",
      groups: [groups, 1, 1],
      groupSize: [4, 1, 1],
      args: [{ kind: "data", type: "i32", elements: new Int32Array(4) }],
    });
    return [...(out as Int32Array)];
  } finally {
    device.dispose();
  }
}

test.each([
  ["while (id < 9) out[id]++;", "runaway-loop", "while (id < 9)"],
  ["for (int i = 0; i < 4; i++) i -= id;", "runaway-loop", "for (int i = 0; i < 4; i++)"],
  [
    "for (uchar i = 250; i < 300; i++) out[id] = i;",
    "runaway-loop",
    "for (uchar i = 250; i < 300; i++)",
  ],
  [
    "for (float f = 1e9f; f < 1e9f + 64; f++) out[id] = f;",
    "runaway-loop",
    "for (float f = 1e9f; f < 1e9f + 64; f++)",
  ],
  ["for (;;) barrier(CLK_LOCAL_MEM_FENCE);", "runaway-loop", "for (;;)"],
  ["barrier(1); if (id) barrier(2);", "divergent-barrier", "barrier(2)"],
  ["if (id == 3) return; barrier(1);", "divergent-barrier", "barrier(1)"],
  ["for (int i = 0; i < id; i++) barrier(1);", "divergent-barrier", "barrier(1)"],
])("%s is stopped and reported", async (body, code, text) => {
  const { diagnostic } = await run(body, 1001).catch((error) => error);
  expect(diagnostic.code).toBe(code);
  expect(kernel(body).slice(diagnostic.span.start, diagnostic.span.end)).toBe(text);
});

test.each([
  ["out[0] = id * 0.1;", /'k'.*double precision/],
  ["atom_inc((global long *)out);", /64-bit atomics/],
  ["id ? barrier(1) : barrier(2);", /barrier from the right of/],
])("%s is refused with a reason", async (body, reason) => {
  const error = await run(body).catch((caught) => caught);
  expect(error).toBeInstanceOf(DeviceError);
  expect(error.message).toMatch(reason);
});

test("a double that is only a constant needs no double precision", async () => {
  expect(await run("float turn = 2 * M_PI; out[id] = turn * id;")).toEqual([0, 6, 12, 18]);
});

const count = (length: number) => Array.from({ length }, (_, index) => index);

test.each([
  ["a long sum", `out[id] = ${"id + ".repeat(900)}0;`, 900],
  ["a large table", `constant int t[] = {${count(20_000)}}; out[id] = t[id * 5000];`, 5000],
  [
    "a large private array",
    "int a[2100]; for (int i = 0; i < 2100; i++) a[i] = i; out[id] = a[id * 500];",
    500,
  ],
  [
    "a long chain of else-ifs",
    `${count(50)
      .map((n) => `if (id * 7 == ${n}) out[id] = ${n}; else`)
      .join(" ")};`,
    7,
  ],
])("%s runs", async (_, body, step) => {
  expect(await run(body)).toEqual(count(4).map((id) => id * step));
});

test("an empty grid launches nothing", async () => {
  expect(await run("out[id] = 1;", 0)).toEqual([0, 0, 0, 0]);
});

test("memory keeps its contents while the heap grows and gaps are reused", async () => {
  const device = await gpu.open(compileOrThrow(kernel("")));
  const filled = (length: number, value: number) => {
    const memory = device.allocate("u8", length);
    device.write(memory, new Uint8Array(length + 1).fill(value).subarray(1));
    return memory;
  };
  const [odd, freed, large] = [filled(3, 1), filled(1000, 2), filled(1 << 20, 3)];
  device.free(freed);
  const all = [odd, large, filled(999, 4), filled(2000, 5), filled(0, 6)];
  const contents = await Promise.all(all.map((memory) => device.read(memory)));
  expect(contents.map((bytes) => [bytes.length, ...new Set(bytes as Uint8Array)])).toEqual([
    [3, 1],
    [1 << 20, 3],
    [999, 4],
    [2000, 5],
    [0],
  ]);
  expect(() => device.allocate("f32", 2 ** 31)).toThrow(DeviceError);
  device.dispose();
});

test("one GPUDevice serves many programs, and a lost one is replaced", async () => {
  const devices: GPUDevice[] = [];
  const watched = new WebGpu({
    async requestAdapter() {
      const adapter = await NODE_GPU.requestAdapter();
      const requestDevice = async (descriptor) => {
        devices.push(await adapter.requestDevice(descriptor));
        return devices.at(-1);
      };
      return { limits: adapter.limits, info: adapter.info, requestDevice };
    },
  } as GPU);
  await run("out[id] = 1;", 1, watched);
  const stale = await watched.open(compileOrThrow(kernel("")));
  const memory = stale.allocate("i32", 4);
  expect(devices).toHaveLength(1);

  devices[0].destroy();
  await devices[0].lost;
  await expect(stale.read(memory)).rejects.toThrow(/device was lost/);
  expect(await run("out[id] = id;", 1, watched)).toEqual([0, 1, 2, 3]);
  expect(devices).toHaveLength(2);
  watched.dispose();
});

test("a browser with no adapter gives a DeviceError", async () => {
  const none = new WebGpu({ requestAdapter: async () => null } as GPU);
  await expect(run("", 1, none)).rejects.toBeInstanceOf(DeviceError);
});

// A software adapter neither fuses nor reorders, so only the text can show these.
test.each([
  ["", "out[0] * 2.5f + 1", /\(.* \* 2\.5f\) \+ 1f|\* 2\.5f \+ 1f/],
  [
    "#pragma OPENCL FP_CONTRACT OFF\n",
    "out[0] * 2.5f + 1",
    /rounded\(rounded\(.* \* 2\.5f\) \+ 1f\)/,
  ],
  ["", "out[0] / -8.0f", /\* \(-0\.125f\)/],
  ["", "out[0] / 6.0f", /div_f32\(.*, 6f\)/],
])("after '%s', %s has the right WGSL", (pragma, value, expected) => {
  const wgsl = listingText(
    translateForDisplay(compileOrThrow(pragma + kernel(`*out = ${value};`))),
  );
  expect(wgsl).toMatch(expected);
  expect(wgsl.includes("rounded(rounded(f32")).toBe(pragma !== "");
});
