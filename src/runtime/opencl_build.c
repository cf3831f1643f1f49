// Finds a file of kernels, reads it and builds it.

#define _POSIX_C_SOURCE 200809L

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "opencl_internal.h"

#if defined(_WIN32)
#include <windows.h>
#elif defined(__APPLE__)
#include <mach-o/dyld.h>
#else
#include <unistd.h>
#endif

enum { PATH_BYTES = 4096 };

// Leaves `path`, which starts as zeroes, empty if the system does not tell.
static void get_program_path(char path[PATH_BYTES]) {
#if defined(_WIN32)
  const bool is_known = GetModuleFileNameA(NULL, path, PATH_BYTES - 1) != 0;
#elif defined(__APPLE__)
  const bool is_known = _NSGetExecutablePath(path, &(uint32_t){PATH_BYTES}) == 0;
#else
  const bool is_known = readlink("/proc/self/exe", path, PATH_BYTES - 1) > 0;
#endif
  if (!is_known) path[0] = '\0';
}

// The length of a path up to and including its last separator.
static int folder_length(const char *path) {
  size_t length = strlen(path);
  while (length > 0 && path[length - 1] != '/' && path[length - 1] != '\\') length--;
  return (int)length;
}

char *offload_cl_find_kernel_file(const char *host_file) {
  char program[PATH_BYTES] = {0};
  get_program_path(program);
  char *path =
      offload_format("%.*s%.*skernels.cl", folder_length(program), program, folder_length(host_file), host_file);
  FILE *file = path ? fopen(path, "rb") : NULL;
  if (file) {
    fclose(file);
    return path;
  }
  free(path);
  return offload_format("%.*skernels.cl", folder_length(host_file), host_file);
}

static offload_status read_source(offload_context *context, const char *path, char **source) {
  enum { STEP = 1 << 16 };
  FILE *file = fopen(path, "rb");
  char *text = NULL;
  size_t length = 0;
  while (file && !feof(file) && !ferror(file)) {
    char *longer = realloc(text, length + STEP + 1);
    if (!longer) break;
    text = longer;
    length += fread(text + length, 1, STEP, file);
    text[length] = '\0';
  }
  const int cause = errno;
  const bool is_whole = file && feof(file);
  if (file) fclose(file);
  if (!is_whole) {
    free(text);
    return offload_fail(context, OFFLOAD_BUILD_FAILED, "Cannot read %s: %s.", path, strerror(cause));
  }
  // Editors add byte-order marks, which drivers' compilers refuse.
  if (strncmp(text, "\xEF\xBB\xBF", 3) == 0) memset(text, ' ', 3);
  *source = text;
  return OFFLOAD_OK;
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

static offload_status compile(offload_context *context, const char *path, bool strict_float,
                              const char *extra_options, cl_program program) {
  const offload_device *device = context->device;
  cl_device_fp_config abilities;
  TRY_CL(clGetDeviceInfo(device->id, CL_DEVICE_SINGLE_FP_CONFIG, sizeof abilities, &abilities, NULL));
  const bool rounds_exactly = strict_float && (abilities & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
  const char *chosen = device->build_options ? device->build_options : getenv("HL_OCL_BUILD_OPTIONS");
  // Oclgrind cannot run all that its own optimiser makes, such as a rotate out of two shifts.
  const bool is_oclgrind = strstr(device->name, "Oclgrind") != NULL;
  char *options = offload_format("-cl-std=CL1.2 %s %s %s %s", is_oclgrind ? "-cl-opt-disable" : "",
                                 rounds_exactly ? "-cl-fp32-correctly-rounded-divide-sqrt" : "",
                                 chosen ? chosen : "", extra_options);
  if (!options) return offload_out_of_memory(context);
  const cl_int error = clBuildProgram(program, 1, &device->id, options, NULL, NULL);
  free(options);
  if (error == CL_SUCCESS) return OFFLOAD_OK;

  offload_cl_fail(context, "clBuildProgram", error);
  char *log = offload_cl_build_log(context, program);
  offload_fail(context, OFFLOAD_BUILD_FAILED, "%s does not build on %s. %s\n%s", path, device->name,
               offload_error(context), log ? log : "");
  free(log);
  return OFFLOAD_BUILD_FAILED;
}

offload_status offload_cl_build(offload_context *context, const char *path, bool strict_float,
                                const char *extra_options, cl_program *program) {
  char *source = NULL;
  TRY(read_source(context, path, &source));
  cl_int error;
  cl_program created = clCreateProgramWithSource(context->device->cl, 1, &(const char *){source}, NULL, &error);
  free(source);
  if (error != CL_SUCCESS) return offload_cl_fail(context, "clCreateProgramWithSource", error);

  const offload_status status = compile(context, path, strict_float, extra_options, created);
  if (status == OFFLOAD_OK) {
    *program = created;
  } else {
    clReleaseProgram(created);
  }
  return status;
}

offload_status offload_cl_set_build_options(offload_context *context, const char *options) {
  TRY(offload_cl_prepare(context));
  return offload_cl_set_text(context, &context->device->build_options, options);
}
