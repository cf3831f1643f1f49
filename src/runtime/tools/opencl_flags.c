// The flags that choose an OpenCL device.

#include <string.h>

#include "../offload_opencl.h"
#include "process.h"

const char device_flags_help[] =
    "  --list_devices                list the OpenCL devices\n"
    "  --platform=TEXT               use a platform whose name holds TEXT (HL_OCL_PLATFORM_NAME)\n"
    "  --device_type=cpu|gpu|acc     use a device of this type (HL_OCL_DEVICE_TYPE)\n"
    "  --device=N                    use the Nth device that matches, from 0 (HL_GPU_DEVICE)\n"
    "  --build_options=TEXT          options for the OpenCL compiler (HL_OCL_BUILD_OPTIONS)\n"
    "  --cache=FOLDER                where built kernels are kept; empty for nowhere (OFFLOAD_CACHE_DIR)\n";

bool parse_device_flag(const char *word) {
  offload_context *context = the_context();
  const char *value;
  if (strcmp(word, "--list_devices") == 0) {
    quit_on_failure(offload_cl_list_devices(context, stdout));
    finish(0);
  } else if ((value = after(word, "--platform="))) {
    quit_on_failure(offload_cl_set_platform(context, value));
  } else if ((value = after(word, "--device_type="))) {
    quit_on_failure(offload_cl_set_device_type(context, value));
  } else if ((value = after(word, "--device="))) {
    quit_on_failure(offload_cl_set_device_index(context, parse_count(value, word)));
  } else if ((value = after(word, "--build_options="))) {
    quit_on_failure(offload_cl_set_build_options(context, value));
  } else if ((value = after(word, "--cache="))) {
    quit_on_failure(offload_cl_set_cache_folder(context, value));
  }
  return value != NULL;
}
