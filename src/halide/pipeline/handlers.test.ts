import { expect, test } from "vitest";
import { printedBy, runProgram } from "../testing/run.ts";

const PRELUDE = `
  void complain(JITUserContext *, const char *text) { printf("[%.18s]", text); }
  void old_style(void *, const char *text) { printf("(%s)", text); }
  Var x, xi; Func f("f"); f(x) = print_when(x == 1, x); f.split(x, x, xi, 4);
  Buffer<int> small(2);`;

test.each([
  ["f.jit_handlers().custom_error = complain; f.realize(small);", "[f has an extent of]"],
  ["f.set_custom_print(&old_style); f.realize({4});", "(1\n)"],
  [
    `JITUserContext context; context.handlers.custom_error = complain;
     printf(" %d", f.compile_to_callable({})(&context, small));`,
    "[f has an extent of] -1",
  ],
])("a handler takes over: %s", async (body, printed) => {
  expect(await printedBy(PRELUDE + body)).toBe(printed);
});

test.each([
  ["f.set_error_handler(old_style); f.set_error_handler(nullptr); f.realize(small);", "extent"],
  ["f.set_error_handler(old_style); f.gpu_threads(xi); f.realize({4});", "block loop"],
  ["f.jit_handlers().custom_malloc = nullptr;", "custom_malloc is not supported"],
])("no handler takes the error of %s", async (body, message) => {
  expect((await runProgram(PRELUDE + body)).errors).toContain(message);
});
