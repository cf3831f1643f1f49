// ./build_kernels: has the driver compile any PTX file, and prints what its assembler reports.

#include <string.h>

#include "../cuda_internal.h"
#include "process.h"

static const char help[] =
    "Compiles PTX, and prints each kernel's registers, spills and shared memory.\n\n"
    "usage: build_kernels FILE.ptx [FLAG...]\n\n";

static offload_status build(offload_context *context, const char *path) {
  TRY(offload_device_open(context));
  printf("Device: %s\n", offload_device_name(context));
  CUmodule module;
  TRY(offload_cuda_load(context, path, read_text(path), stdout, &module));
  TRY_CU(cuModuleUnload(module));
  return OFFLOAD_OK;
}

int main(int count, char **words) {
  const char *path = NULL;
  for (int i = 1; i < count; i++) {
    if (strcmp(words[i], "--help") == 0) {
      printf("%s%s", help, device_flags_help);
      finish(0);
    } else if (words[i][0] != '-' && !path) {
      path = words[i];
    } else if (!parse_device_flag(words[i])) {
      quit(EXIT_USAGE, "%s was not expected.", words[i]);
    }
  }
  if (!path) quit(EXIT_USAGE, "Name a file of kernels.");
  quit_on_failure(build(the_context(), path));
  finish(0);
}
