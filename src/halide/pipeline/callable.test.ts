import { expect, test } from "vitest";
import { printedBy, runProgram } from "../testing/run.ts";

const PRELUDE = `Var x, xi; Param<int> p("p"); ImageParam in(Int(32), 1, "in");
  Buffer<int> table(4), ones(4), tens(4), out(3);
  table.fill(0); ones.fill(1); tens.fill(10);
  Func f("f"); f(x) = in(x) * p + table(x);
  Callable run = f.compile_to_callable({in, p});
`;

test.each([
  ["leaves Params alone", "p.set(7); in.set(tens); run(ones, 2, out); f.realize(out);", "70"],
  ["has no later update", "f(x) += 5; run(ones, 2, out);", "2"],
  ["has no later schedule", "f.gpu_tile(x, xi, 8, TailStrategy::RoundUp); run(ones, 2, out);", "2"],
  ["reads a Buffer as it is now", "table.fill(100); run(ones, 2, out);", "102"],
  ["takes another Buffer", "f.compile_to_callable({table, in, p})(tens, ones, 2, out);", "12"],
  ["takes raw buffers", "run(tens.raw_buffer(), 2, out.raw_buffer());", "20"],
])("a Callable %s", async (_, body, value) => {
  expect(await printedBy(`${PRELUDE}${body} printf("%d", out(2));`)).toBe(value);
});

test.each([
  ["run(ones, out);", "The Callable f needs 3 arguments: in, p, f."],
  ["run(ones, 2.5f, out);", "p is int32, but it is given float32"],
  ["run(Buffer<float>(4), 2, out);", "in needs a Buffer of int32"],
])("%s is refused", async (body, message) => {
  expect((await runProgram(PRELUDE + body)).errors).toContain(message);
});
