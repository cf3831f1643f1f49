// ./build_kernels: has the driver compile any PTX file, and prints what its assembler reports.

#include <string.h>

#include "../cuda_internal.h"
#include "process.h"

int main(int count, char **words) {
  if (count < 2 || words[1][0] == '-') {
    printf("Compiles PTX, and prints each kernel's registers, spills and shared memory.\n\n");
    printf("usage: build_kernels FILE.ptx [FLAG...]\n\n%s", device_flags_help);
    finish(count == 2 && strcmp(words[1], "--help") == 0 ? 0 : EXIT_USAGE);
  }
  for (int i = 2; i < count; i++) {
    if (!parse_device_flag(words[i])) quit(EXIT_USAGE, "%s was not expected.", words[i]);
  }
  CUmodule module;
  quit_on_failure(offload_device_open(the_context()));
  printf("Device: %s\n", offload_device_name(the_context()));
  quit_on_failure(offload_cuda_load(the_context(), words[1], NULL, stdout, &module));
  offload_cuda.cuModuleUnload(module);
  finish(0);
}
