// ./build_kernels: builds any OpenCL C file, and prints the driver's log and what each kernel uses.

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "../opencl_internal.h"
#include "process.h"

static const char help[] =
    "Builds OpenCL kernels, and prints the driver's log and their resource use.\n\n"
    "usage: build_kernels FILE.cl [FLAG...]\n\n"
    "  -o FILE                       save the driver's binary, which on NVIDIA is PTX\n"
    "  --flags=TEXT                  further options for the OpenCL compiler\n";

static offload_status print_kernel(offload_context *context, cl_kernel kernel) {
  cl_device_id id = context->device->id;
  char name[OFFLOAD_NAME_BYTES];
  cl_ulong local_bytes, private_bytes;
  size_t required[3], limit, multiple;
  TRY_CL(clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL));
  TRY_CL(clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof(cl_ulong), &local_bytes, NULL));
  TRY_CL(clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_PRIVATE_MEM_SIZE, sizeof(cl_ulong), &private_bytes, NULL));
  TRY_CL(clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, sizeof required, required, NULL));
  TRY_CL(clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit, NULL));
  TRY_CL(clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof multiple,
                                  &multiple, NULL));
  printf("\n%s\n  local memory    %" PRIu64 " B\n  private memory  %" PRIu64 " B\n", name, (uint64_t)local_bytes,
         (uint64_t)private_bytes);
  if (required[0] > 0) printf("  work-group      %dx%dx%d\n", (int)required[0], (int)required[1], (int)required[2]);
  printf("  work-items      at most %d, best in multiples of %d\n", (int)limit, (int)multiple);
  return OFFLOAD_OK;
}

static offload_status print_kernels(offload_context *context, cl_program program) {
  cl_uint count;
  TRY_CL(clCreateKernelsInProgram(program, 0, NULL, &count));
  if (count == 0) {
    printf("There is no kernel.\n");
    return OFFLOAD_OK;
  }
  cl_kernel *kernels = allocate(count * sizeof(cl_kernel));
  TRY_CL(clCreateKernelsInProgram(program, count, kernels, NULL));
  offload_status status = OFFLOAD_OK;
  for (cl_uint i = 0; i < count; i++) {
    if (status == OFFLOAD_OK) status = print_kernel(context, kernels[i]);
    clReleaseKernel(kernels[i]);
  }
  return status;
}

static offload_status save_binary(offload_context *context, cl_program program, const char *path) {
  size_t bytes;
  char *binary = offload_cl_binary_of(context->device, program, &bytes);
  if (!binary) return offload_fail(context, OFFLOAD_BUILD_FAILED, "The driver gives no binary to save in %s.", path);
  FILE *file = fopen(path, "wb");
  const bool is_written = file && fwrite(binary, 1, bytes, file) == bytes;
  free(binary);
  if (file && fclose(file) == 0 && is_written) return OFFLOAD_OK;
  return offload_fail(context, OFFLOAD_BUILD_FAILED, "Cannot write %s: %s.", path, strerror(errno));
}

// NVIDIA's compiler reports registers and spills if asked, unless the build comes from its cache.
static offload_status add_verbose_flag(offload_context *context, const char **flags) {
  size_t bytes;
  TRY_CL(clGetDeviceInfo(context->device->id, CL_DEVICE_EXTENSIONS, 0, NULL, &bytes));
  char *extensions = allocate(bytes + 1);
  TRY_CL(clGetDeviceInfo(context->device->id, CL_DEVICE_EXTENSIONS, bytes, extensions, NULL));
  if (strstr(extensions, "cl_nv_compiler_options")) *flags = adopt(offload_format("-cl-nv-verbose %s", *flags));
  return OFFLOAD_OK;
}

// The driver gets only the text, and so would not find a header beside the file. No quoting of a space suits all drivers.
static const char *with_include_flag(const char *flags, const char *path) {
  const int length = offload_folder_length(path);
  if (length == 0 || memchr(path, ' ', (size_t)length)) return flags;
  return adopt(offload_format("%s -I%.*s", flags, length, path));
}

// A cached binary would come with no log.
static offload_status compile(offload_context *context, const char *path, const char *flags, cl_program *program) {
  TRY(add_verbose_flag(context, &flags));
  const char *options = adopt(offload_cl_options(context, with_include_flag(flags, path)));
  return offload_cl_compile(context, path, read_text(path), options, program);
}

static offload_status build(offload_context *context, const char *path, const char *flags, const char *binary_path) {
  TRY(offload_device_open(context));
  printf("Device: %s\n", offload_device_name(context));
  cl_program program = NULL;
  TRY(compile(context, path, flags, &program));

  char *log = offload_cl_build_log(context, program);
  printf("Build log:%s%s\n", log && log[strspn(log, " \n")] ? "\n" : " empty", log ? log : "");
  free(log);
  offload_status status = print_kernels(context, program);
  if (status == OFFLOAD_OK && binary_path) status = save_binary(context, program, binary_path);
  clReleaseProgram(program);
  return status;
}

int main(int count, char **words) {
  const char *path = NULL, *binary_path = NULL, *flags = "";
  for (int i = 1; i < count; i++) {
    const bool has_next = i + 1 < count;
    if (strcmp(words[i], "--help") == 0) {
      printf("%s%s", help, device_flags_help);
      finish(0);
    } else if (strcmp(words[i], "-o") == 0 && has_next) {
      binary_path = words[++i];
    } else if (strcmp(words[i], "--flags") == 0 && has_next) {
      flags = words[++i];
    } else if (after(words[i], "--flags=")) {
      flags = after(words[i], "--flags=");
    } else if (words[i][0] != '-' && !path) {
      path = words[i];
    } else if (!parse_device_flag(words[i])) {
      quit(EXIT_USAGE, "%s was not expected.", words[i]);
    }
  }
  if (!path) quit(EXIT_USAGE, "Name a file of kernels.");
  quit_on_failure(build(the_context(), path, flags, binary_path));
  finish(0);
}
