import { expect, test } from "vitest";
import { printedBy, python, runProgram } from "../testing/run.ts";

const RAMP = `Buffer<int> b(4, 3); b.fill([](int x, int y) { return x + 10 * y; });\n`;

test.each([
  ["auto c = b.cropped(0, 1, 2); c(1, 0) = 7;", "b(1, 0), c.dim(0).max()", "7 2"],
  ["auto c = b.sliced(1, 2);", "c(3), c.dimensions()", "23 1"],
  ["b.transpose(0, 1);", "b(2, 1), b.width()", "21 3"],
  ["b.set_min(-1, 5);", "b(-1, 6), b.right()", "10 2"],
  ["auto c = b.copy(); c(0, 0) = 5;", "b(0, 0), c(0, 0)", "0 5"],
  ["b.for_each_value([](int &v) { v *= 2; });", "b(3, 2), b.data()[1]", "46 2"],
  ["auto c = Buffer<float>::make_interleaved(4, 2, 3);", "c.stride(0), c.stride(2)", "3 1"],
  ["Var x; Buffer<int> c = lambda(x, b(x, 1) * 2).realize({4});", "c(0), c(3)", "20 26"],
])("%s", async (statements, values, expected) => {
  const source = `${RAMP}${statements} printf("%d %d", ${values});`;
  expect(await printedBy(source, { language: "cpp" })).toBe(expected);
});

test.each([
  ["b(4, 0) = 1;", "b covers (0..3, 0..2), so it has no element at (4, 0)"],
  ["Buffer<float> c = b;", "holds int32 in 2 dimensions"],
  ["Buffer<int> c(100000, 100000);", "bytes in a buffer"],
  ["ImageParam p(Int(32), 1); p.set(b);", "p needs a Buffer of int32 in 1 dimension"],
  ["ImageParam p(Int(32), 1); Var x; lambda(x, p(x)).realize({1});", "Call p.set(buffer)"],
])("%s is refused", async (statements, message) => {
  const { errors } = await runProgram(RAMP + statements, { language: "cpp" });
  expect(errors).toContain(message);
});

test("realize passes large Buffers in, under distinct names, and embeds small ones", async () => {
  const { pipelines } = await runProgram(`
    Buffer<int> make(int size) { Buffer<int> data(size); return data; }
    Var x; lambda(x, make(5000)(x) + make(5000)(x) + make(8)(x)).realize({8});`);
  expect(pipelines[0].inputs.map((input) => input.buffer.name)).toEqual(["data", "data_2"]);
  expect(pipelines[0].tables.map((table) => table.array.elements.length)).toEqual([8]);
});

test("an image that is saved loads again with the same pixels", async () => {
  const files = new Map();
  const environment = {
    readFile: (path) => files.get(path),
    writeFile: (path, bytes) => void files.set(path, bytes),
  };
  const printed = await python(
    `
import numpy as np, imageio
for dtype in np.uint8, np.uint16:
    image = (np.arange(24) * 1000).astype(dtype).reshape(2, 4, 3)
    imageio.imwrite("a.png", image)
    print(np.array_equal(imageio.imread("a.png"), image), hl.imageio.imread("a.png").shape)`,
    { environment },
  );
  expect(printed).toBe("True (3, 2, 4)\nTrue (3, 2, 4)");
  files.set("a.png", files.get("a.png").slice(0, 40));
  await expect(python('hl.imageio.imread("a.png")', { environment })).rejects.toThrow(
    "cannot be read",
  );
});
