// The image files of ./pipeline, under the sanitizers.

import { crc32, deflateSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import { compiled } from "../../emit/testing/compile.ts";
import { ProjectFolder, SANITIZED } from "../../emit/testing/project-folder.ts";

const COPY = `
  ImageParam input(UInt(16), 3, "input");
  Var x("x"), y("y"), c("c");
  Func out("out");
  Expr value = input(x, y, c);
  out(x, y, c) = Tuple(value, cast<uint8_t>(value >> 8), value / 32767.5f, cast<int>(value));
`;

let folder: ProjectFolder;

beforeAll(async () => {
  folder = new ProjectFolder(await compiled(COPY, "cpu"));
  folder.succeed(`make OPTIMIZE= CFLAGS='${SANITIZED}'`);
});

const bytes = (text: string, ...samples: number[]) =>
  Buffer.concat([Buffer.from(text), Buffer.from(samples)]);

function chunk(name: string, data: Uint8Array) {
  const body = Buffer.concat([Buffer.from(name), data]);
  const word = (value: number) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  return Buffer.concat([word(data.length), body, word(crc32(body))]);
}

/** Two pixels, the second colour of a palette and then the first, at one bit each. */
const PALETTE_PNG = Buffer.concat([
  Buffer.from("89504e470d0a1a0a", "hex"),
  chunk("IHDR", Buffer.from([0, 0, 0, 2, 0, 0, 0, 1, 1, 3, 0, 0, 0])),
  chunk("PLTE", Buffer.from([1, 2, 3, 4, 5, 6])),
  chunk("IDAT", deflateSync(Buffer.from([0, 0b1000_0000]))),
  chunk("IEND", Buffer.alloc(0)),
]);

function elementsRead(name: string, contents: Uint8Array, count: number) {
  folder.write(name, contents);
  folder.succeed(`./pipeline input=${name} out.0=out.npy`);
  return [...new Uint16Array(new Uint8Array(folder.read("out.npy").subarray(-2 * count)).buffer)];
}

test.each([
  ["a.pgm", bytes("P5 2 1 255\n", 10, 255), [2570, 65535]],
  ["a.PGM", bytes("P5\n# made by 1 tool\n2 1\n65535\n", 1, 2, 0, 32), [258, 32]],
  ["a.pgm", bytes("P2\r\n2 1# size\r\n3\r\n1\t3\r\n"), [21845, 65535]],
  ["a.ppm", bytes("P6 2 1 255 ", 1, 2, 3, 4, 5, 6), [1, 4, 2, 5, 3, 6].map((n) => n * 257)],
  ["a.ppm", bytes("P3 1 1 65535 300 2 1"), [300, 2, 1]],
  ["a.png", PALETTE_PNG, [4, 1, 5, 2, 6, 3].map((n) => n * 257)],
])("%s is read with its channels last and at full range (%#)", (name, contents, expected) => {
  expect(elementsRead(name, contents, expected.length)).toEqual(expected);
});

test("each type is written at its own depth, and floats are clamped", () => {
  folder.write("in.ppm", "P3 1 1 65535 258 40000 0");
  folder.succeed("./pipeline input=in.ppm out.0=a.ppm out.1=b.ppm out.2=c.ppm");
  expect(folder.read("a.ppm")).toEqual(bytes("P6\n1 1\n65535\n", 1, 2, 156, 64, 0, 0));
  expect(folder.read("b.ppm")).toEqual(bytes("P6\n1 1\n255\n", 1, 156, 0));
  expect(folder.read("c.ppm")).toEqual(bytes("P6\n1 1\n65535\n", 2, 4, 255, 255, 0, 0));
});

test.each([1, 2, 3, 4])("a PNG file of %d channels keeps all 16 bits", (channels) => {
  folder.succeed(`./pipeline 'input=random:1:[5,3,${channels}]' out.0=a.png out.3=a.npy`);
  folder.succeed("./pipeline input=a.png out.3=b.npy");
  expect(folder.read("b.npy")).toEqual(folder.read("a.npy"));
});

test.each([
  ["bad.pgm", bytes("P5 2 1 255\n", 1), "", "bad.pgm is truncated"],
  ["bad.pgm", bytes("P5 2"), "", "bad.pgm is truncated"],
  ["bad.pgm", bytes("P4 8 1\n", 0), "", "not a PGM or PPM file"],
  ["bad.pgm", bytes("P5 -2 1 255\n"), "", "bad.pgm is damaged"],
  ["bad.pgm", bytes("P5 99999999999999999999 1 255\n"), "", "bad.pgm is damaged"],
  ["bad.pgm", bytes("P5 60000 60000 255\n"), "", "bad.pgm is too large"],
  ["bad.pgm", bytes("P2 1 1 9 10"), "", "a number from 0 to 9"],
  ["bad.png", PALETTE_PNG.subarray(0, 55), "", "bad.png cannot be used as a PNG file"],
  ["bad.png", PALETTE_PNG.subarray(0, -1), "", "it is truncated"],
  ["good.pgm", bytes("P2 1 1 1 1"), "out.0=a.jpg", "out.0 cannot be saved as a.jpg"],
  ["good.pgm", bytes("P2 1 1 1 1"), "out.0=a.ppm", "cannot hold the 1 channels of out.0"],
  ["good.pgm", bytes("P2 1 1 1 1"), "out.3=a.pgm", "out.3 is a 3-D buffer of int32"],
  ["good.pgm", bytes("P2 1 1 1 1"), "out.0=no/a.png", "Cannot write no/a.png"],
])("%s is refused (%#)", (name, contents, more, message) => {
  folder.write(name, contents);
  expect(folder.run(`./pipeline input=${name} ${more}`)).toEqual({
    status: 1,
    text: expect.stringContaining(message),
  });
});

test("without libpng it builds, and says what is missing", () => {
  folder.succeed(`make OPTIMIZE= CFLAGS='${SANITIZED}' PNG_LIBS=-labsent`);
  expect(folder.run("./pipeline input=a.png").text).toContain("built without libpng");
});
