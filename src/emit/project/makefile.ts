// Writes the Makefile, for GNU make. It holds identifiers and numbers, and never a user's own text.

import type { Module } from "../../ir/module.ts";
import type { Interface } from "../host/interface.ts";
import type { SampleFiles } from "../sample.ts";

const OPENCL_LIBRARY = `ifeq ($(shell uname -s),Darwin)
OPENCL_LIBS ?= -framework OpenCL
else
OPENCL_LIBS ?= -lOpenCL
endif
`;

const OPENCL_RESOURCES = `# Builds the kernels alone, and prints the driver's log and what each kernel uses.
resources: build_kernels
\tCUDA_CACHE_DISABLE=1 ./build_kernels kernels.cl $(ARGS)

build_kernels: $(addprefix runtime/tools/,opencl_build_kernels.o opencl_flags.o process.o) $(RUNTIME)
\t$(LINK)
`;

const CPU_RESOURCES = `resources:
\t@echo "This project runs on the CPU alone, so it has no kernels."
`;

function checkRule(sample: SampleFiles | undefined): string {
  if (sample === undefined) {
    return `check:\n\t@echo "This project came without sample data, so it cannot be checked." >&2; exit 1\n`;
  }
  const words = [...sample.inputs, ...sample.expectations, "$(ARGS)"];
  return `# Fails unless the results for the sample data lie within the CPU reference's bounds.
check: pipeline
\t./pipeline ${words.join(" \\\n\t  ")}
`;
}

export function makefileText(
  module: Module,
  api: Interface,
  sample: SampleFiles | undefined,
): string {
  const isOpenCL = module.target === "opencl";
  const contraction = module.strictFloat ? " -ffp-contract=off" : "";
  return `# Builds ./pipeline, which runs ${api.name} from the command line.
# CC, CPPFLAGS, CFLAGS and LDFLAGS are honoured, and ARGS goes to the program that a target runs.

ifeq ($(OS)$(origin CC),Windows_NTdefault)
CC = gcc
endif
${isOpenCL ? OPENCL_LIBRARY : ""}CFLAGS ?= -Wall -Wextra
OPTIMIZE = -O1
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^${isOpenCL ? " $(OPENCL_LIBS)" : ""} -lm

RUNTIME = $(patsubst %.c,%.o,$(wildcard runtime/*.c))
TOOLS = $(patsubst %.c,%.o,$(filter-out %build_kernels.c,$(wildcard runtime/tools/*.c)))

pipeline: host.o signature.o $(TOOLS) $(RUNTIME)
\t$(LINK)

host.o: OPTIMIZE = -O3${contraction}
host.o signature.o: ${api.name}.h

%.o: %.c $(wildcard runtime/*.h runtime/tools/*.h)
\t$(CC) -std=c99 -pthread $(OPTIMIZE) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

${checkRule(sample)}
${isOpenCL ? OPENCL_RESOURCES : CPU_RESOURCES}
clean:
\trm -f pipeline pipeline.exe build_kernels build_kernels.exe *.o runtime/*.o runtime/tools/*.o

.PHONY: check resources clean
`;
}
