import { expect, test } from "vitest";
import { rawNpy } from "../../emit/testing/raw-npy.ts";
import { decodeNpy, FileError } from "./npy.ts";

test.for([1, 2, 3])("version %i loads in both orders", (version) => {
  const load = (order) => decodeNpy("a.npy", rawNpy({ version, order }));
  expect([...load("False").elements]).toEqual([0, 1, 2, 3, 4, 5]);
  expect([...load("True").elements]).toEqual([0, 2, 4, 1, 3, 5]);
  expect(load("True").dims).toEqual(load("False").dims);
});

test.for([
  [{ version: 4 }, "has version 4 of the .npy format"],
  [{ type: ">u2" }, "is big-endian; save it with astype('<u2')"],
  [{ type: "<f2" }, "holds elements of type <f2"],
  [{ type: "<U0" }, "holds elements of type <U0"],
  [{ type: "|O" }, "holds elements of type |O"],
  [{ order: "1" }, "has a damaged or truncated header"],
  [{ shape: "(1.5, 4)" }, "has a damaged or truncated header"],
  [{ shape: "(-2, -3)" }, "has a damaged or truncated header"],
  [{ shape: "(65536, 65536)" }, "has the shape (65536, 65536), but holds 6 elements"],
  [{ type: "<u4" }, "is truncated"],
])("%j is refused by name", ([fields, message]) => {
  expect(() => decodeNpy("a.npy", rawNpy(fields))).toThrow(`a.npy ${message}`);
});

test("a file that is cut anywhere is refused", () => {
  const whole = rawNpy({ type: "<u2", shape: "(3,)" });
  for (let length = 0; length < whole.length; length++) {
    expect(() => decodeNpy("a.npy", whole.subarray(0, length))).toThrow(FileError);
  }
});
