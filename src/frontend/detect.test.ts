import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CASES } from "../driver/testing/cases.ts";
import { detectLanguage } from "./detect.ts";

test.each(CASES)("$name is $language", ({ folder, source, language }) => {
  expect(detectLanguage(readFileSync(join(folder, source), "utf8"))).toBe(language);
});

test.each([
  ["f(x) = x;", "cpp"],
  ["", "cpp"],
  ["    x = hl.Var()\r\n    f[x] = x\r\n", "python"],
  ["```python\nfrom halide import *\n```", "python"],
  ["// import halide as hl\nFunc f;", "cpp"],
])("%j is %s", (text, language) => {
  expect(detectLanguage(text)).toBe(language);
});
