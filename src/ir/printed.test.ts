import { expect, test } from "vitest";
import { printedText } from "./printed.ts";

test.each([
  ["f32", 1234.5, "1234.500000"],
  ["f64", -1234.5, "-1.234500e+03"],
  ["f64", 1e-9, "1.000000e-09"],
  ["f64", 9.9999999e120, "1.000000e+121"],
  ["f64", 0, "0.000000e+00"],
  ["f64", -Infinity, "-inf"],
  ["bool", 1, "true"],
])("the %s %s prints as %s", (type, value, text) => {
  expect(printedText(type, value)).toBe(text);
});
