// The first stage that differs, as the page is told of it.

import { expect, test } from "vitest";
import { emitKernels } from "../emit/kernels.ts";
import { frontendFor } from "../frontend/testing/capture.ts";
import { listingText } from "../ir/listing.ts";
import { DeviceError } from "../opencl/device.ts";
import { check } from "./check.ts";
import { elementAt, nextWrong } from "./mismatch.ts";
import { rebuild } from "./rebuild.ts";

const NAMES = `Var x("x"), y("y"), c("c"), xi("xi"), yi("yi");
  Func a("a"), b("b"), out("out");`;

const CHAIN = `${NAMES}
  a(x, y) = x * 101 + y;
  b(x, y) = a(x - 1, y) + a(x + 1, y) + 202;
  out(x, y) = b(x, y - 2) + 303;
  b.compute_root().gpu_tile(x, y, xi, yi, 8, 4);
  out.gpu_tile(x, y, xi, yi, 8, 4);`;

const AT_ROOT = "a.compute_root().gpu_tile(x, y, xi, yi, 8, 4);";

async function mismatchAfter(source, from, to, settings = {}) {
  const workspace = { language: "cpp", source, func: "out", ...settings };
  const frontend = await frontendFor("cpp");
  const generated = listingText(emitKernels(rebuild(workspace, frontend).module));
  const kernels = generated.replace(from, to);
  const noGpu = () => Promise.reject(new DeviceError("There is no GPU."));
  const { verdict, summary, mismatch } = await check({ ...workspace, kernels }, frontend, noGpu);
  expect(verdict, summary).toBe("wrong");
  return mismatch;
}

test.for([
  ["101", "a", []],
  ["202", "b", ["a"]],
  ["303", "out", ["a", "b"]],
])("a changed %s is blamed on %s", async ([constant, name, earlier]) => {
  const mismatch = await mismatchAfter(CHAIN + AT_ROOT, constant, "77");
  expect(mismatch).toMatchObject({ name, earlier });
  expect(elementAt(mismatch, mismatch.first).writer).toMatchObject({
    kernel: `compute_${name}`,
    code: expect.stringContaining(`${name}[`),
  });
});

test.for([
  ["in rows", ""],
  ["in columns", "a.reorder_storage(y, x);"],
  ["padded", "a.align_storage(x, 32);"],
])("each element of a stage stored %s has its values and its writer", async ([, layout]) => {
  const mismatch = await mismatchAfter(CHAIN + AT_ROOT + layout, "101", "100");
  expect(mismatch.first).toEqual([-1, -2]);
  expect(elementAt(mismatch, [10, 3])).toMatchObject({
    standing: "wrong",
    expected: 1013,
    actual: 1003,
    writer: { group: [1, 1, 0], local: [3, 1, 0] },
  });
  expect(elementAt(mismatch, [0, 3]).standing).toBe("exact");
  expect(nextWrong(mismatch, mismatch.first)).toEqual([1, -2]);
});

test("what rounded-up tiles compute beyond the need is not compared", async () => {
  const source = `${NAMES}
    a(x, y) = x + y;
    b(x, y) = a(x, y) * 3;
    out(x, y) = b(x, y) + 303;
    a.compute_root().gpu_tile(x, y, xi, yi, 2, 2, TailStrategy::RoundUp);
    b.compute_root().gpu_tile(x, y, xi, yi, 16, 16, TailStrategy::RoundUp);
    out.gpu_tile(x, y, xi, yi, 8, 4);`;
  expect((await mismatchAfter(source, "303", "77")).name).toBe("out");
  const mismatch = await mismatchAfter(source, "* 3", "* 4");
  expect(mismatch).toMatchObject({ name: "b", usedCount: 67 * 45, wrongCount: 67 * 45 - 1 });
  expect(elementAt(mismatch, [70, 0]).standing).toBe("unused");
});

test("a stage within rounding is not blamed", async () => {
  const source = `${NAMES}
    a(x, y) = sqrt(x + y);
    out(x, y) = a(x, y) + 303;
    ${AT_ROOT} out.gpu_tile(x, y, xi, yi, 8, 4);`;
  const mismatch = await mismatchAfter(source, /(sqrt\(.*)303/s, "1.0000001f * $1 304");
  expect(mismatch).toMatchObject({ name: "out", earlier: ["a"] });
});

test("a Func in local memory counts with its kernel's stage", async () => {
  const source = `${CHAIN} a.compute_at(b, x).gpu_threads(x, y);`;
  expect(await mismatchAfter(source, "101", "77")).toMatchObject({ name: "b", earlier: [] });
});

test("a wrapper, an rfactor intermediate and a Tuple's element are stages", async () => {
  const source = `${NAMES}
    RDom r(0, 64, 0, 16);
    a(x, y) = Tuple(x + y, x * 101);
    b() = 0;
    b() += (a(r.x, r.y)[0] + a(r.x, r.y)[1]) * 202;
    out(x) = b() + x;
    ${AT_ROOT}
    a.in().compute_root().gpu_tile(x, y, xi, yi, 8, 4);
    Func partial = b.compute_root().update().rfactor(r.x, c);
    partial.compute_root().update().gpu_tile(c, xi, 8);`;
  expect(await mismatchAfter(source, "101", "77")).toMatchObject({ name: "a.1", earlier: ["a.0"] });
  const { name, earlier } = await mismatchAfter(source, "202", "77");
  expect(name).toMatch(/^b_/);
  expect(earlier).toHaveLength(4);
});

test("an element that nothing wrote, or that the host wrote last, has no work-item", async () => {
  const skipped = await mismatchAfter(CHAIN + AT_ROOT, /^ *out\[/m, "if (x != 5) $&");
  expect(skipped).toMatchObject({ first: [5, 0], writtenOn: "device" });
  expect(elementAt(skipped, [5, 0]).writer).toBeUndefined();

  const source = `${NAMES} out(x, y) = x * 101 + y; out(x, y) += 1;
    out.gpu_tile(x, y, xi, yi, 8, 4);`;
  const updated = await mismatchAfter(source, "101", "77");
  expect(updated.writtenOn).toBe("host");
  expect(elementAt(updated, [1, 0])).toMatchObject({ actual: 78, writer: undefined });
});

test("a large stage is cut to a window around its first wrong element", async () => {
  const source = `${NAMES} out(x, y) = x + y + 303; out.gpu_tile(x, y, xi, yi, 8, 4);`;
  const settings = { extents: { out: [1000, 8] } };
  const mismatch = await mismatchAfter(source, "303", "303 + (x == 600)", settings);
  expect(mismatch).toMatchObject({ isCropped: true, wrongCount: 8, usedCount: 8000 });
  expect(mismatch.actual.dims[0]).toMatchObject({ min: 472, extent: 256 });
  expect(elementAt(mismatch, [600, 7])).toMatchObject({ expected: 910, actual: 911 });
});
