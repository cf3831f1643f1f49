// Builds a program on the open device, from its source or from the cache.

#include <stdlib.h>
#include <string.h>

#include "opencl_internal.h"

offload_status offload_cl_set_build_options(offload_context *context, const char *options) {
  TRY(offload_cl_prepare(context));
  return offload_cl_set_text(context, &context->device->build_options, options);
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

// A caller's cl_context may have several devices, and the program then has an entry for each.
char *offload_cl_binary_of(const offload_device *device, cl_program program, size_t *size) {
  cl_device_id ids[OFFLOAD_MAX_DEVICES];
  size_t sizes[OFFLOAD_MAX_DEVICES], id_bytes;
  char *binaries[OFFLOAD_MAX_DEVICES] = {NULL};
  if (clGetProgramInfo(program, CL_PROGRAM_DEVICES, sizeof ids, ids, &id_bytes) != CL_SUCCESS) return NULL;
  const size_t count = id_bytes / sizeof(cl_device_id);
  size_t own = 0;
  while (own < count && ids[own] != device->id) own++;
  if (own == count) return NULL;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, count * sizeof(size_t), sizes, NULL) != CL_SUCCESS) return NULL;
  *size = sizes[own];
  binaries[own] = *size > 0 ? malloc(*size) : NULL;
  if (!binaries[own]) return NULL;
  if (clGetProgramInfo(program, CL_PROGRAM_BINARIES, count * sizeof(char *), binaries, NULL) == CL_SUCCESS) {
    return binaries[own];
  }
  free(binaries[own]);
  return NULL;
}

// Gives a new string.
static offload_status options_for(offload_context *context, const offload_cl_recipe *recipe, char **options) {
  const offload_device *device = context->device;
  cl_device_fp_config abilities;
  TRY_CL(clGetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof abilities, &abilities, NULL));
  const bool rounds_exactly = recipe->strict_float && (abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  const char *chosen = device->build_options ? device->build_options : getenv("HL_OCL_BUILD_OPTIONS");
  const char *extra = recipe->options ? recipe->options : "";
  const bool has_standard = (chosen && strstr(chosen, "-cl-std=")) || strstr(extra, "-cl-std=");
  // Oclgrind cannot run all that its own optimiser makes, such as a rotate out of two shifts.
  const bool is_oclgrind = strstr(device->name, "Oclgrind") != NULL;
  *options = offload_format("%s %s %s %s %s", has_standard ? "" : "-cl-std=CL1.2",
                            is_oclgrind ? "-cl-opt-disable" : "",
                            rounds_exactly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "", chosen ? chosen : "", extra);
  return *options ? OFFLOAD_OK : offload_out_of_memory(context);
}

static offload_status compile(offload_context *context, const char *path, const char *text, const char *options,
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

offload_status offload_cl_build(offload_context *context, const offload_cl_recipe *recipe, cl_program *program) {
  const offload_device *device = context->device;
  char *options = NULL;
  TRY(options_for(context, recipe, &options));
  offload_record *record = offload_begin_record(context, OFFLOAD_BUILD, "from source", 0);
  char *key = recipe->is_cached ? offload_cl_cache_key(device, recipe->source.text, options) : NULL;
  offload_status status = OFFLOAD_OK;
  *program = key ? offload_cl_cache_load(device, key, options) : NULL;
  if (!*program) {
    status = compile(context, recipe->source.path, recipe->source.text, options, program);
    if (key && status == OFFLOAD_OK) offload_cl_cache_store(device, key, *program);
  } else if (record) {
    record->name = "from the cache";
  }
  offload_end_record(record);
  free(key);
  free(options);
  return status;
}
