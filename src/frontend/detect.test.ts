import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { detectLanguage } from "./detect.ts";

test("every conformance case is told apart", () => {
  const folder = "src/driver/testing/corpus";
  const names = readdirSync(folder, { recursive: true, encoding: "utf8" }).filter((name) =>
    /\.(cpp|py)$/.test(name),
  );
  const detected = names.map((name) => [
    name,
    detectLanguage(readFileSync(join(folder, name), "utf8")),
  ]);
  expect(names.length).toBeGreaterThan(50);
  expect(detected).toEqual(names.map((name) => [name, name.endsWith(".py") ? "python" : "cpp"]));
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
