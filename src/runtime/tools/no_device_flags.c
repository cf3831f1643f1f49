// Stands where opencl_flags.c would, in a project that runs on the CPU alone.

#include "process.h"

const char device_flags_help[] = "";

bool parse_device_flag(const char *word) {
  (void)word;
  return false;
}
