import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeNpy } from "../driver/data/npy.ts";
import { offload } from "../driver/testing/commands.ts";
import { folderWith } from "./testing/folder.ts";

const SOURCE = `Var x("x"), xo("xo"), xi("xi");
Func out("out");
out(x) = x * 3;
out.bound(x, 0, 16).gpu_tile(x, xo, xi, 8);
`;

/** As an editor on Windows saves it. The body is line 3. */
const kernelWith = (body) =>
  `\uFEFFkernel void compute_out(global int *out, int offset) {\r\n\tint x = get_global_id(0);\r\n${body}\r\n}\r\n`;

async function runEdited(kernels, ...options) {
  const folder = folderWith({ "a.cpp": SOURCE, "my.cl": kernels });
  const args = ["--kernels", "my.cl", "--output_extents=[16]", "out=out.npy", ...options];
  return { folder, ...(await offload(folder, "run", "a.cpp", ...args)) };
}

test("an edited kernel that is right passes, and can print", async () => {
  const body = 'out[x] = x + 2 * x; if (x == 9) printf("at %03d\\n", x);';
  const { status, stdout, stderr } = await runEdited(kernelWith(body));
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).toMatch(/^at 009\n.*simulator: exact/);
});

test("a wrong result fails, and is saved", async () => {
  const { folder, status, stderr } = await runEdited(kernelWith("out[x] = x == 5 ? 0 : x * 3;"));
  expect(status).toBe(1);
  expect(stderr).toContain("out(5) is 0, where the reference has 15");
  expect(stderr).toMatch(/^a.cpp:3:1: error: out is the first stage that differs, in 1 of 16/);
  expect(stderr).toMatch(/^my.cl:3:1: note: .* work-item 5 of group 0/m);
  expect(decodeNpy("out.npy", readFileSync(join(folder, "out.npy"))).elements[6]).toBe(18);
});

test.for([
  [
    "out[x] = x * 3 + 0 * out[x + 16];",
    /^my.cl:3:22: error: Work-item 0 of group 0 reads out\[16\]/,
  ],
  ["out[0] = x; out[x] = x * 3;", /^my.cl:3:1: error: .* writes out\[0\].*\nmy.cl:3:13: note: /s],
  ["if (x & 1) barrier(CLK_LOCAL_MEM_FENCE);", /^my.cl:3:12: error: .*barrier/],
  ["out[x] = y;", /^my.cl:3:10: error: .*'y'/],
  ["} kernel void compute_out(int x) {", /^my.cl:3:\d+: error: .*compute_out/],
])("%s is an error in the kernels' file", async ([body, message]) => {
  const { status, stderr } = await runEdited(kernelWith(body));
  expect(stderr).toMatch(message);
  expect(status).toBe(1);
});

test("a signature that does not fit the launch is reported as that", async () => {
  const { status, stderr } = await runEdited("kernel void compute_out(global int *out) {}");
  expect(stderr).toMatch(/^my.cl:1:13: error: 'compute_out' takes 1 argument/);
  expect(status).toBe(1);
});

test("the reference takes no kernels", async () => {
  expect((await runEdited("", "--on", "reference")).status).toBe(2);
});

test("the GPU takes the first rows that --gpu_ratio gives it, and the host the rest", async () => {
  const { folder } = await runEdited(kernelWith("out[x] = -1;"), "--gpu_ratio=3");
  const { elements } = decodeNpy("out.npy", readFileSync(join(folder, "out.npy")));
  expect([...elements.slice(4, 8)]).toEqual([-1, -1, 18, 21]);
});
