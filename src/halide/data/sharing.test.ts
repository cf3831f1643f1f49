// What a change through one name does to another. Each expected text is Halide 14's.

import { expect, test } from "vitest";
import { printedBy, runProgram } from "../testing/run.ts";

test.each([
  [
    `Var x; Func f; f(x) = x;
     Region bounds = {{0, 6}};
     bounds[0].min = 2;
     bounds[0].extent -= 4;
     Buffer<int> o = BoundaryConditions::repeat_edge(f, bounds).realize({6});
     printf("%d %d", o(0), o(5));`,
    "2 3",
  ],
  [
    `Target t("x86-64-linux"); t.os = Target::Windows; t.bits = 32; std::cout << t.to_string();`,
    "x86-32-windows",
  ],
  [
    `int k[2][2] = {{1, 2}, {3, 4}}; Buffer<int> b(k);
     k[0][1] = 7; b(0, 1) = 8;
     printf("%d %d", b(1, 0), k[1][0]);`,
    "7 8",
  ],
  [
    `auto b = Buffer<int>::make_interleaved(2, 2, 3); int next = 0;
     b.for_each_value([&](int &value) { value = next++; });
     printf("%d %d", b(0, 0, 1), b(1, 0, 0));`,
    "1 3",
  ],
  [
    `Runtime::Buffer<int> a(2); a.fill(5); auto b = a; b.allocate(); b.fill(1); printf("%d", a(0));`,
    "5",
  ],
  [
    `Runtime::Buffer<int> a(4, 3); auto b = a.cropped(1, 1, 2);
     printf("%d %d", &b(1, 1) == &a(1, 1), (int)(b.data() - a.data()));`,
    "1 4",
  ],
  [`RDom r(0, 4); printf("%d %d", evaluate<int>(sum(r, 3)), evaluate<int>(sum(r, r)));`, "3 6"],
  [
    `struct G : Generator<G> {
       GeneratorParam<int> n{"n", 2};
       Output<int> out{"out"};
       void generate() { int low = min(n, 1), high = max(1, n); printf("%d %d", low, high); out() = 0; }
     };`,
    "1 2",
  ],
])("case %# prints what Halide does", async (body, printed) => {
  expect(await printedBy(body)).toBe(printed);
});

test.each([
  ["RDom r(0, 2), s(0, 5); r.x = s.x;", "x of an RDom cannot be assigned"],
  ["Buffer<int> b(2); b.raw_buffer()->type = Float(32);", "type of a halide_buffer_t cannot"],
  ["Buffer<int> b(2); Realization r(b); r[0] = Buffer<int>(3);", "cannot be replaced"],
])("%s is refused, not dropped", async (body, message) => {
  expect((await runProgram(body)).errors).toContain(message);
});
