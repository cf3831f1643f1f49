import { expect, test } from "vitest";
import { formatValue } from "./printf.ts";

// What glibc prints.
test.each([
  ["f", 0, 2.5, "2"],
  ["f", 0, 3.5, "4"],
  ["f", 2, 0.125, "0.12"],
  ["f", 2, 2.675, "2.67"],
  ["f", 1, 1e23, "99999999999999991611392.0"],
  ["e", 2, 9.999, "1.00e+01"],
  ["e", 3, 5e-324, "4.941e-324"],
  ["e", 0, 0, "0e+00"],
  ["g", 6, 1e-4, "0.0001"],
  ["g", 6, 1234567, "1.23457e+06"],
  ["g", 6, 1e10, "1e+10"],
  ["g", 0, 150, "2e+02"],
  ["G", 6, Number.NEGATIVE_INFINITY, "-INF"],
  ["d", 4, -12, "-0012"],
  ["x", undefined, 2n ** 64n - 1n, "ffffffffffffffff"],
])("%%%s with precision %s of %s", (letter, precision, value, text) => {
  expect(formatValue({ flags: "", width: 0, precision, letter }, value)).toBe(text);
});
