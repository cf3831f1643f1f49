// Builds a program on the open device, from its source or from the cache.

#include <stdlib.h>
#include <string.h>

#include "opencl_internal.h"

#ifdef OFFLOAD_NO_CACHE
#define offload_cl_cache_load(context, text, options) NULL
#define offload_cl_cache_store(context, text, options, program) ((void)0)
#endif

const char offload_kernel_file[] = "kernels.cl";

char *offload_cl_options(const offload_context *context, const char *extra) {
  const char *chosen = offload_get_setting(context, OFFLOAD_BUILD_OPTIONS, "");
  const bool has_standard = strstr(chosen, "-cl-std=") || strstr(extra, "-cl-std=");
  // Oclgrind cannot run all that its own optimiser makes, such as a rotate out of two shifts.
  const bool is_oclgrind = strstr(context->device->name, "Oclgrind") != NULL;
  return offload_format("%s %s %s %s", has_standard ? "" : "-cl-std=CL1.2", is_oclgrind ? "-cl-opt-disable" : "",
                        chosen, extra);
}

char *offload_cl_build_log(const offload_context *context, cl_program program) {
  cl_device_id id = context->device->id;
  size_t bytes = 0;
  cl_int error = clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, 0, NULL, &bytes);
  char *log = calloc(bytes + 1, 1);
  if (log && error == CL_SUCCESS) error = clGetProgramBuildInfo(program, id, CL_PROGRAM_BUILD_LOG, bytes, log, NULL);
  if (error == CL_SUCCESS) return log;
  free(log);
  return offload_format("(The driver gives no build log.)");
}

offload_status offload_cl_compile(offload_context *context, const char *path, const char *text, const char *options,
                                  cl_program *program) {
  const offload_device *device = context->device;
  cl_int error;
  cl_program created = clCreateProgramWithSource(device->cl, 1, &text, NULL, &error);
  if (error != CL_SUCCESS) return offload_cl_fail(context, "clCreateProgramWithSource", error);
  error = clBuildProgram(created, 1, &device->id, options, NULL, NULL);
  if (error == CL_SUCCESS) {
    *program = created;
    return OFFLOAD_OK;
  }
  offload_cl_fail(context, "clBuildProgram", error);
  char *log = offload_cl_build_log(context, created);
  offload_fail(context, OFFLOAD_BUILD_FAILED, "%s does not build on %s. %s\n%s", path, device->name,
               offload_error(context), log ? log : "");
  free(log);
  clReleaseProgram(created);
  return OFFLOAD_BUILD_FAILED;
}

offload_status offload_device_build(offload_context *context, const offload_program *program, const char *path,
                                    const char *text, void **built) {
  cl_device_fp_config abilities;
  TRY_CL(clGetDeviceInfo(context->device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof abilities, &abilities, NULL));
  const bool rounds_exactly = program->strict_float && (abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  char *options = offload_cl_options(context, rounds_exactly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "");
  if (!options) return offload_out_of_memory(context);

  offload_record *record = offload_begin_record(context, OFFLOAD_BUILD, "from the cache", 0);
  offload_status status = OFFLOAD_OK;
  cl_program result = offload_cl_cache_load(context, text, options);
  if (!result) {
    if (record) record->name = "from source";
    status = offload_cl_compile(context, path, text, options, &result);
    if (status == OFFLOAD_OK) offload_cl_cache_store(context, text, options, result);
  }
  offload_end_record(context, record);
  free(options);
  *built = result;
  return status;
}

void offload_device_release(const offload_built *built) {
  for (const offload_kernel *kernel = built->kernels; kernel; kernel = kernel->next) clReleaseKernel(kernel->handle);
  clReleaseProgram(built->handle);
}
