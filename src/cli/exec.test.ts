import { expect, test } from "vitest";
import { command, OFFLOAD, offload } from "../driver/testing/commands.ts";
import { folderWith } from "./testing/folder.ts";

const exec = (name, text) => offload(folderWith({ [name]: text }), "exec", name);
const main = (body) => `#include "Halide.h"\nusing namespace Halide;\nint main() {\n${body}\n}`;

test("the output and the exit status are the program's own", async () => {
  const program = main(`printf("out %d\\n", 1); fprintf(stderr, "err\\n"); return 3;`);
  expect(await exec("a.cpp", program)).toEqual({ status: 3, stdout: "out 1\n", stderr: "err\n" });
});

test("realize follows changes to parameters, buffers, definitions and GPU schedules", async () => {
  const program = main(`
    Var x, xi;
    Param<int> offset;
    Buffer<int> table(4);
    table.fill(0);
    Func f;
    f(x) = table(x) + offset;
    for (int i = 1; i <= 4; i++) {
      offset.set(i);
      if (i == 2) table(3) = 10;
      if (i == 3) f(x) *= 2;
      if (i == 4) f.gpu_tile(x, xi, 2);
      Buffer<int> result = f.realize({4});
      printf("%d ", result(3));
    }`);
  expect(await exec("a.cpp", program)).toEqual({ status: 0, stdout: "1 12 26 28 ", stderr: "" });
});

test("an error ends the program after the output so far", async () => {
  const program = main(`printf("before");\nFunc f("f");\nf.realize({4});\nprintf("after");`);
  const { status, stdout, stderr } = await exec("a.cpp", program);
  expect([status, stdout]).toEqual([1, "before"]);
  expect(stderr).toMatch(/^a\.cpp:6:\d+: error: /);
});

test("a program ends quietly when nothing reads its output any more", async () => {
  const folder = folderWith({ "a.cpp": main(`while (true) printf("y\\n");`) });
  const finished = await command(folder, "sh", "-c", '"$0" exec a.cpp | head -1', OFFLOAD);
  expect(finished).toEqual({ status: 0, stdout: "y\n", stderr: "" });
});

test("a Python script runs", async () => {
  const script = `import halide as hl
x = hl.Var("x")
f = hl.Func("f")
f[x] = x * x
print(f.realize([5])[4])
`;
  expect(await exec("a.py", script)).toEqual({ status: 0, stdout: "16\n", stderr: "" });
});

test("an endless loop is refused at its line, and --steps sets the limit", async () => {
  const folder = folderWith({ "a.py": "\nwhile True: pass" });
  const usual = await offload(folder, "exec", "a.py");
  expect(usual.status).toBe(1);
  expect(usual.stderr).toMatch(/^a\.py:2:\d+: error: .* 100,000,000 evaluation steps/);
  const { stderr } = await offload(folder, "exec", "a.py", "--steps", "5000");
  expect(stderr).toContain("5,000 evaluation steps");
});

test("a source and its header may be saved as Windows saves them", async () => {
  const saved = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const folder = folderWith({
    "a.cpp": saved('#include "a.h"\nprintf("%d", größe());\nwrong();'),
    "a.h": saved("void wrong() { b; } // é\nint größe() { return __LINE__; }"),
  });
  const { stdout, stderr } = await offload(folder, "exec", "a.cpp");
  expect([stdout, stderr]).toEqual(["2", expect.stringMatching(/^a\.h:1:16: error/)]);
});
