// The flags that concern the CUDA device.

#include <string.h>

#include "../offload_cuda.h"
#include "process.h"

const char device_flags_help[] =
    "  --list_devices                list the CUDA devices\n"
    "  --device=N                    use the Nth device, from 0 (HL_GPU_DEVICE)\n"
    "  --trap, --no_trap             whether a failed require traps in the kernel; by default it does\n";

bool parse_device_flag(const char *word) {
  const char *index = after(word, "--device=");
  if (index) {
    quit_on_failure(offload_cuda_set_device_index(the_context(), parse_count(index, word)));
  } else if (strcmp(word, "--trap") == 0 || strcmp(word, "--no_trap") == 0) {
    quit_on_failure(offload_cuda_set_trap(the_context(), strcmp(word, "--trap") == 0));
  } else if (strcmp(word, "--list_devices") == 0) {
    quit_on_failure(offload_cuda_list_devices(the_context(), stdout));
    finish(0);
  } else {
    return false;
  }
  return true;
}
