import { expect, test } from "vitest";
import { formatKernelPrint } from "./kernel-printf.ts";

test.each([
  ["%d%% of %5u|%-3x|", [[-7], [-1], [255]], "-7% of 4294967295|ff |"],
  ["%ld %hhd %c%s", [[-(2n ** 60n)], [200], [65], ["b"]], "-1152921504606846976 -56 Ab"],
  ["%.2v2hlf %e", [[0.125, 2], [1500]], "0.12,2.00 1.500000e+03"],
  ["%d %d %d", [[2.5], [Number.NaN]], "2 NaN %d"],
])("%s", (format, args, text) => {
  expect(formatKernelPrint(format, args)).toBe(text);
});
