import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { decodeNpy } from "../driver/data/npy.ts";
import { command, offload, succeeds } from "../driver/testing/commands.ts";
import { encodeNpy } from "../emit/npy.ts";
import { denseArray } from "../ir/array.ts";
import { folderWith } from "./testing/folder.ts";

const SOURCE = `ImageParam input(UInt(8), 1, "input");
Param<uint8_t> gain("gain", 2);
Param<bool> negate("negate");
Var x("x");
Func out("out");
out(x) = {input(x) * gain, select(negate, -1.5f, 1.5f)};
`;

const row = (type, values) => {
  const array = denseArray(type, [values.length]);
  array.elements.set(values);
  return encodeNpy(array);
};

const FILES = {
  "a.cpp": SOURCE,
  "in.npy": row("u8", [1, 2, 200]),
  "float.npy": row("f32", [1, 2, 3]),
  "short.npy": row("u8", [1, 2, 3]).slice(0, -1),
  "text.npy": "this is not an array",
};

const valuesIn = (folder, file) => [...decodeNpy(file, readFileSync(join(folder, file))).elements];

test("runs on files and parameters, and saves each element of a Tuple", async () => {
  const folder = folderWith(FILES);
  const args = ["input=in.npy", "negate=true", "out.0=a.npy", "out.1=b.npy"];
  await succeeds(offload(folder, "run", "a.cpp", "--on", "reference", ...args));
  expect(valuesIn(folder, "a.npy")).toEqual([2, 4, 144]);
  expect(valuesIn(folder, "b.npy")).toEqual([-1.5, -1.5, -1.5]);
});

test("lays buffers out as the source constrains them", async () => {
  const source = `ImageParam in(UInt(8), 2, "in"); Func out("out"); Var x, c;
    out(x, c) = in(x, c) + cast<uint8_t>(c);
    in.dim(0).set_stride(2).dim(1).set_stride(1);
    out.output_buffer().dim(0).set_stride(2).dim(1).set_stride(1);`;
  const planes = denseArray("u8", [3, 2]);
  planes.elements.set([1, 2, 3, 10, 20, 30]);
  const folder = folderWith({ "a.cpp": source, "in.npy": encodeNpy(planes) });
  await succeeds(offload(folder, "run", "a.cpp", "in=in.npy", "out=out.npy"));
  expect(valuesIn(folder, "out.npy")).toEqual([1, 2, 3, 11, 21, 31]);
});

test("a source, a Generator and its arguments may have any names", async () => {
  const file = "a*\\ $(touch x) '\"\n%n größe.py";
  const source = `import halide as hl
@hl.generator(name="../x */ $(touch x)")
class G:
    a = hl.InputBuffer(hl.UInt(8), 1)
    out = hl.OutputBuffer(hl.UInt(8), 1)
    def generate(self):
        self.out[hl._] = self.a[hl._]`;
  const folder = folderWith({
    ...FILES,
    [file]: source,
    "b.cpp": SOURCE.replace('"input"', '"gain=a"'),
  });
  await succeeds(offload(folder, "compile", file, "-o", "p"));
  const written = readdirSync(join(folder, "p"), { recursive: true, withFileTypes: true });
  expect(written.map(({ name }) => name)).toContain("x_touch_x.h");
  for (const { parentPath, name } of written.filter((entry) => entry.isFile())) {
    expect(readFileSync(join(parentPath, name), "utf8")).not.toContain("größe.py");
  }
  await succeeds(
    offload(folder, "run", "b.cpp", "gain=a=in.npy", "gain=3", "negate=0", "out.0=a.npy"),
  );
  expect(valuesIn(folder, "a.npy")).toEqual([3, 6, 88]);
});

test("random inputs are those of the generated program", async () => {
  const folder = folderWith(FILES);
  const args = ["input=random:7:[40]", "gain=3", "negate=false", "--output_extents=out:[40]"];
  await succeeds(offload(folder, "run", "a.cpp", "--on", "reference", ...args, "out.0=a.npy"));
  await succeeds(offload(folder, "compile", "a.cpp", "--target", "cpu", "-o", "p"));
  await succeeds(command(folder, "make", "-C", "p"));
  await succeeds(command(folder, "p/pipeline", ...args, "out.0=b.npy"));
  expect(valuesIn(folder, "a.npy")).toEqual(valuesIn(folder, "b.npy"));
  expect(new Set(valuesIn(folder, "a.npy")).size).toBeGreaterThan(20);
});

test.for([
  ["negate=0 --output_extents=[3]", 2, /input is missing/],
  ["input=in.npy negate=0 --output_extents=3", 2, /list of sizes/],
  ["in.npy", 2, /name=value/],
  ["input=in.npy negate=0 out.0=a.png", 2, /out.0 cannot be saved as a\.png/],
  ["inptu=in.npy", 2, /"inptu".*input, gain, negate/],
  ["input=in.npy negate=0 gain=256 --output_extents=[3]", 2, /gain.*uint8.*256/],
  ["input=in.npy negate=0 --output_extents=[3,3]", 2, /out is 1-dimensional/],
  ["input=in.npy negate=0 --output_extents=[4]", 1, /input/],
  ["input=gone.npy negate=0 --output_extents=[3]", 1, /cannot read gone\.npy/],
  ["input=float.npy negate=0 --output_extents=[3]", 1, /input must hold uint8, not float32/],
  ["input=short.npy negate=0 --output_extents=[3]", 1, /short\.npy.*holds 2 elements/],
  ["input=text.npy negate=0 --output_extents=[3]", 1, /text\.npy is not/],
])("%s exits with %i", async ([args, expected, message]) => {
  const folder = folderWith(FILES);
  const { status, stderr } = await offload(folder, "run", "a.cpp", ...args.split(" "));
  expect(stderr).toMatch(message);
  expect(status).toBe(expected);
});

test("a number too large for its float is refused, and an infinity is not", async () => {
  const source = 'Param<float> gain("gain"); Func out("out"); Var x; out(x) = gain;';
  const folder = folderWith({ "a.cpp": source });
  const run = (gain) => offload(folder, "run", "a.cpp", gain, "--output_extents=[1]", "out=a.npy");
  expect((await run("gain=1e60")).stderr).toMatch(/gain.*float32.*1e60/);
  await succeeds(run("gain=inf"));
  expect(valuesIn(folder, "a.npy")).toEqual([Number.POSITIVE_INFINITY]);
});
