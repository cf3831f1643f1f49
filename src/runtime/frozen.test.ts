// Programs that were written against a released C API must build, by the documented command, and pass.

import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { compiled } from "../emit/testing/compile.ts";
import { ProjectFolder, STRICT } from "../emit/testing/project-folder.ts";

function testFile(name: string) {
  return readFileSync(new URL(`testing/${name}`, import.meta.url), "utf8");
}

async function built(target: "opencl" | "cuda", library: string) {
  const folder = new ProjectFolder();
  folder.add(await compiled(testFile("frozen/steps.cpp"), target), "steps");
  folder.write("main.c", testFile(`frozen/${target}_program.c`));
  folder.succeed(
    `cc -std=c99 ${STRICT} -pthread main.c steps/host.c steps/runtime/*.c ${library} -lm`,
  );
  return folder;
}

test("a program for version 2 of the API works on OpenCL", async () => {
  const folder = await built("opencl", "-lOpenCL");
  expect(folder.succeed("oclgrind --check-api ./a.out")).toBe("passed\n");
});

test("a program for version 2 of the API works on CUDA", async () => {
  const folder = await built("cuda", "-ldl");
  folder.write("fake_cuda.c", testFile("fake_cuda.c"));
  folder.succeed("cc -shared -fPIC -Isteps/runtime fake_cuda.c -o libcuda.so.1");
  expect(folder.succeed("LD_LIBRARY_PATH=$PWD ./a.out")).toBe("passed\n");
});
