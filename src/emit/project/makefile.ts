// Writes the Makefile, for GNU make. It holds identifiers and numbers, and never a user's own text.

import type { Module } from "../../ir/module.ts";
import { backEndOf } from "../back-end.ts";
import type { Interface } from "../host/interface.ts";
import type { SampleFiles } from "../sample.ts";

const PNG_LIBRARY = `# ./pipeline reads and writes PNG files if a program can be built with libpng. PNG=0 leaves it out.
PNG_LIBS ?= -lpng
ifndef PNG
PNG := $(shell echo 'int main(void) { return !png_access_version_number(); }' | \\
  $(CC) $(CPPFLAGS) $(LDFLAGS) -include png.h -x c - $(PNG_LIBS) -o /dev/null 2>/dev/null && echo 1)
endif
ifeq ($(PNG),1)
runtime/tools/png.o: FEATURES = -DOFFLOAD_HAS_PNG
pipeline: OPTIONAL_LIBS = $(PNG_LIBS)
endif
`;

/** Its name records the settings, so that what depends on them is rebuilt when they change. */
const SETTINGS_STAMP = `STAMP = .embed$(EMBED)-png$(PNG)
host.o runtime/tools/png.o: $(STAMP)
$(STAMP):
\t@rm -f .embed*-png* && touch $@
`;

function embedRule(kernelFile: string): string {
  return `# With EMBED=1 the program holds the text of ${kernelFile}, and does not read the file.
ifeq ($(EMBED),1)
host.o: FEATURES = -DOFFLOAD_EMBED
host.o: kernels.inc
endif
kernels.inc: ${kernelFile}
\tod -An -v -tx1 $< | sed 's/[0-9a-f][0-9a-f]/0x&,/g' > $@
`;
}

function tuneRule(sample: SampleFiles | undefined): string {
  return `# Times each --gpu_ratio and --variant, and saves the fastest in tuning.txt, which ./pipeline reads.
# The best choice depends on the size, so give INPUTS like those that you will really run.
INPUTS ?= ${sample?.tuningInputs.join(" ") ?? ""}
tune: pipeline
\t./pipeline --tune $(INPUTS) $(ARGS)
`;
}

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
  const backEnd = backEndOf(module);
  const contraction = module.strictFloat ? " -ffp-contract=off" : "";
  return `# Builds ./pipeline, which runs ${api.name} from the command line.
# CC, CPPFLAGS, CFLAGS and LDFLAGS are honoured, and ARGS goes to the program that a target runs.

ifeq ($(OS)$(origin CC),Windows_NTdefault)
CC = gcc
endif
${backEnd?.make.settings ?? ""}CFLAGS ?= -Wall -Wextra
OPTIMIZE = -O1
LINK = $(CC) -pthread $(CFLAGS) $(LDFLAGS) -o $@ $^${backEnd ? ` $(${backEnd.make.libraries})` : ""} $(OPTIONAL_LIBS) -lm

RUNTIME = $(patsubst %.c,%.o,$(wildcard runtime/*.c))
TOOLS = $(patsubst %.c,%.o,$(filter-out %build_kernels.c,$(wildcard runtime/tools/*.c)))

pipeline: host.o signature.o $(TOOLS) $(RUNTIME)
\t$(LINK)

host.o: OPTIMIZE = -O3${contraction}
host.o signature.o: ${api.name}.h

%.o: %.c $(wildcard runtime/*.h runtime/tools/*.h)
\t$(CC) -std=c99 -pthread $(OPTIMIZE) $(FEATURES) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

${backEnd ? `${embedRule(backEnd.kernelFile)}\n` : ""}${PNG_LIBRARY}
${SETTINGS_STAMP}
${checkRule(sample)}
${tuneRule(sample)}
${backEnd?.make.resources ?? CPU_RESOURCES}
clean:
\trm -f pipeline pipeline.exe build_kernels build_kernels.exe kernels.inc .embed*-png* *.o runtime/*.o runtime/tools/*.o

.PHONY: check tune resources clean
`;
}
