// Builds the C programs in testing/ against generated pipelines, and runs them.

import { readFileSync } from "node:fs";
import { beforeAll, describe, expect, test } from "vitest";
import { compiled } from "../emit/testing/compile.ts";
import { ProjectFolder, SANITIZED, STRICT } from "../emit/testing/project-folder.ts";
import type { Target } from "../ir/module.ts";
import { slope } from "./testing/pipelines.ts";

const PIPELINES = "slope/host.c mixed/host.c slope/runtime/*.c";
const WRAPS = [
  "CreateBuffer",
  "ReleaseMemObject",
  "CreateKernel",
  "ReleaseKernel",
  "Finish",
  "GetDeviceInfo",
]
  .map((name) => `-Wl,--wrap=cl${name}`)
  .join(" ");

async function twoPipelines(target: Target) {
  const folder = new ProjectFolder();
  for (const name of ["slope", "mixed"] as const) {
    folder.add(await compiled(slope(name), target), name);
  }
  for (const name of [
    "expect.h",
    "images.h",
    "buffers_test.c",
    "opencl_test.c",
    "textures_test.c",
  ]) {
    folder.write(name, readFileSync(new URL(`testing/${name}`, import.meta.url)));
  }
  return folder;
}

describe("on the CPU", () => {
  test.each([SANITIZED, `${STRICT} -fsanitize=thread`])(
    "any layout works, under %s",
    async (flags) => {
      const folder = await twoPipelines("cpu");
      folder.succeed(`gcc -std=c99 ${flags} -pthread buffers_test.c ${PIPELINES} -lm -o test`);
      // ThreadSanitizer needs a fixed address space on kernels that randomise many bits.
      expect(folder.succeed("setarch -R ./test threads")).toBe("passed\n");
    },
  );
});

describe("on OpenCL", () => {
  let folder: ProjectFolder;

  beforeAll(async () => {
    folder = await twoPipelines("opencl");
    folder.add(await compiled(slope("textured")), "textured");
    for (const [name, flags] of [
      ["checked", SANITIZED],
      ["plain", STRICT],
    ]) {
      const compile = `gcc -std=c99 ${flags} -pthread`;
      const link = `${name}*.o -lOpenCL -lm`;
      folder.succeed(`${compile} -r ${PIPELINES} -o ${name}.o`);
      folder.succeed(`${compile} buffers_test.c ${link} -o ${name}_buffers`);
      folder.succeed(`${compile} opencl_test.c ${link} ${WRAPS} -o ${name}_opencl`);
      const textured = "textures_test.c textured/host.c -Wl,--wrap=clCreateImage";
      folder.succeed(`${compile} ${textured} ${link} -o ${name}_textures`);
    }
  });

  test.each(["buffers threads", "opencl 1000", "textures 1000"])(
    "%s passes under the sanitizers",
    (program) => {
      // PoCL and its compiler leak, so opencl_test.c counts the OpenCL objects itself.
      folder.write(
        "leaks.txt",
        "leak:libpocl\nleak:libLLVM\nleak:libclang\nleak:libstdc++\nleak:<unknown module>\n",
      );
      const options = "LSAN_OPTIONS=suppressions=leaks.txt:print_suppressions=0";
      // LLVM, inside PoCL, replaces the signal stack of the thread that loads it.
      const stack = "ASAN_OPTIONS=use_sigaltstack=0";
      expect(folder.succeed(`${options} ${stack} ./checked_${program}`)).toBe("passed\n");
    },
  );

  test.each(["buffers", "opencl 3", "textures 3"])(
    "%s gives Oclgrind nothing to report",
    (program) => {
      expect(folder.succeed(`oclgrind --data-races --check-api ./plain_${program}`)).toBe(
        "passed\n",
      );
    },
  );

  test("each pipeline's kernels are found from any working directory", () => {
    expect(folder.succeed(`cd / && ${folder.path}/plain_buffers`)).toBe("passed\n");
  });

  test("the example runs two pipelines on its own queue and memory", async () => {
    const example = (name: string) => readFileSync(new URL(`example/${name}`, import.meta.url));
    for (const name of ["smooth", "threshold"]) {
      folder.add(await compiled(example(`${name}.cpp`).toString()), name);
    }
    folder.write("two_pipelines.c", example("two_pipelines.c"));
    const sources = "two_pipelines.c smooth/host.c threshold/host.c smooth/runtime/*.c";
    folder.succeed(`gcc -std=c99 ${STRICT} -pthread ${sources} -lOpenCL -lm -o example`);
    const [empty, edge, full] = ["................", "...######.......", "..########......"];
    expect(folder.succeed("oclgrind --check-api ./example").trimEnd().split("\n")).toEqual([
      ...[empty, edge, full, full],
      ...[full, full, edge, empty],
    ]);
  });

  test("C++ can call a pipeline, and the core alone is enough for that", () => {
    folder.write(
      "main.cpp",
      `#include "slope/slope.h"
       #include "slope/runtime/offload_opencl.h"
       int main() {
         const int input[] = {1, 5};
         int result = 0;
         offload_context *context = offload_create_context();
         slope_simple(context, input, 2, 1, 3, &result, 1, 1);
         offload_destroy_context(context);
         printf("%d", result);
       }`,
    );
    const sources = "slope/host.c slope/runtime/core_*.c";
    folder.succeed(`clang -std=c99 ${STRICT} -DOFFLOAD_NO_CACHE -r ${sources} -o core.o`);
    folder.succeed(`clang++ -std=c++11 ${STRICT} -pthread main.cpp core.o -lOpenCL -o from_cpp`);
    expect(folder.succeed("./from_cpp")).toBe("12");
  });
});
