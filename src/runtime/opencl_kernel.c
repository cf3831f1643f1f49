// The programs and kernels of a context. Each is made once, and checked against the device's limits.

#include <stdlib.h>
#include <string.h>

#include "opencl_internal.h"

struct offload_cl_built {
  offload_cl_built *next;
  char *pipeline;
  char *path;          // What the setter named, if anything.
  cl_program program;  // NULL until it is built.
  offload_cl_kernel *kernels;
};

static offload_status find_program(offload_context *context, const char *pipeline, offload_cl_built **result) {
  offload_cl_built **link = &context->device->programs;
  while (*link && strcmp((*link)->pipeline, pipeline) != 0) link = &(*link)->next;
  if (!*link) {
    offload_cl_built *built = calloc(1, sizeof *built);
    if (built) built->pipeline = offload_format("%s", pipeline);
    if (!built || !built->pipeline) {
      free(built);
      return offload_out_of_memory(context);
    }
    *link = built;
  }
  *result = *link;
  return OFFLOAD_OK;
}

static void unbuild(offload_device *device, offload_cl_built *built) {
  while (built->kernels) {
    offload_cl_kernel *first = built->kernels;
    built->kernels = first->next;
    clReleaseKernel(first->kernel);
    free(first);
  }
  if (built->program) clReleaseProgram(built->program);
  built->program = NULL;
  device->launching = NULL;
}

void offload_cl_release_programs(offload_device *device) {
  while (device->programs) {
    offload_cl_built *first = device->programs;
    device->programs = first->next;
    unbuild(device, first);
    free(first->pipeline);
    free(first->path);
    free(first);
  }
}

offload_status offload_cl_set_kernel_file(offload_context *context, const char *pipeline, const char *path) {
  if (!pipeline) return offload_fail(context, OFFLOAD_BAD_SETTING, "The pipeline's name is a null pointer.");
  TRY(offload_cl_prepare(context));
  offload_cl_built *built = NULL;
  TRY(find_program(context, pipeline, &built));
  unbuild(context->device, built);
  return offload_cl_set_text(context, &built->path, path);
}

static offload_status check_local_memory(offload_context *context, const char *name, cl_kernel kernel) {
  const offload_device *device = context->device;
  cl_ulong needed, limit;
  TRY_CL(clGetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof needed, &needed, NULL));
  TRY_CL(clGetDeviceInfo(device->id, CL_DEVICE_LOCAL_MEM_SIZE, sizeof limit, &limit, NULL));
  if (needed <= limit) return OFFLOAD_OK;
  return offload_fail(context, OFFLOAD_DEVICE_FAILED,
                      "%s needs %" PRIu64 " bytes of local memory, but %s has %" PRIu64 ". Schedule smaller tiles.",
                      name, (uint64_t)needed, device->name, (uint64_t)limit);
}

offload_status offload_cl_check_local_memory(offload_context *context, size_t bytes) {
  offload_cl_kernel *entry = context->device->launching;
  if (bytes <= entry->local_bytes) return OFFLOAD_OK;
  TRY(check_local_memory(context, entry->name, entry->kernel));
  entry->local_bytes = bytes;
  return OFFLOAD_OK;
}

cl_event *offload_cl_launch_event(offload_context *context) {
  return offload_cl_record(context, OFFLOAD_KERNEL, context->device->launching->name, 0);
}

// A kernel's own limit is left to the launch: NVIDIA's driver reports less than it really allows.
static offload_status check_group_size(offload_context *context, const char *name, const size_t size[3]) {
  const offload_device *device = context->device;
  size_t total, each[16];
  TRY_CL(clGetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_GROUP_SIZE, sizeof total, &total, NULL));
  TRY_CL(clGetDeviceInfo(device->id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof each, each, NULL));
  if (size[0] * size[1] * size[2] <= total && size[0] <= each[0] && size[1] <= each[1] && size[2] <= each[2]) {
    return OFFLOAD_OK;
  }
  return offload_fail(context, OFFLOAD_DEVICE_FAILED,
                      "%s has work-groups of %dx%dx%d, but %s allows %d work-items in all, and at most %dx%dx%d. "
                      "Schedule smaller tiles.",
                      name, (int)size[0], (int)size[1], (int)size[2], device->name, (int)total, (int)each[0],
                      (int)each[1], (int)each[2]);
}

static offload_status build(offload_context *context, const offload_program *program, offload_cl_built *built) {
  if (built->program) return OFFLOAD_OK;
  offload_cl_recipe recipe = {.strict_float = program->strict_float, .is_cached = true};
  offload_status status = built->path ? offload_read_source(context, built->path, &recipe.source)
                                      : offload_read_own_source(context, program, "kernels.cl", &recipe.source);
  if (status == OFFLOAD_OK) status = offload_cl_build(context, &recipe, &built->program);
  offload_free_source(&recipe.source);
  return status;
}

offload_status offload_build_program(offload_context *context, const offload_program *program) {
  if (!context) return OFFLOAD_BAD_SETTING;
  TRY(offload_device_open(context));
  offload_cl_built *built = NULL;
  TRY(find_program(context, program->pipeline, &built));
  return build(context, program, built);
}

static offload_status create_kernel(offload_context *context, offload_cl_built *built, const char *name) {
  cl_int error;
  cl_kernel kernel = clCreateKernel(built->program, name, &error);
  if (error != CL_SUCCESS) {
    offload_cl_fail(context, "clCreateKernel", error);
    return offload_fail(context, OFFLOAD_BUILD_FAILED, "%s must have a kernel named %s. %s",
                        built->path ? built->path : "kernels.cl", name, offload_error(context));
  }
  offload_cl_kernel *entry = malloc(sizeof *entry);
  const offload_status status = entry ? check_local_memory(context, name, kernel) : offload_out_of_memory(context);
  if (entry && status == OFFLOAD_OK) {
    *entry = (offload_cl_kernel){.next = built->kernels, .name = name, .kernel = kernel};
    built->kernels = entry;
  } else {
    clReleaseKernel(kernel);
    free(entry);
  }
  return status;
}

offload_status offload_cl_get_kernel(offload_context *context, const offload_program *program,
                                     const char *name, const size_t group_size[3], cl_kernel *kernel) {
  TRY(offload_device_open(context));
  offload_cl_built *built = NULL;
  TRY(find_program(context, program->pipeline, &built));
  offload_cl_kernel *entry = built->kernels;
  while (entry && strcmp(entry->name, name) != 0) entry = entry->next;
  if (!entry) {
    TRY(check_group_size(context, name, group_size));
    TRY(build(context, program, built));
    TRY(create_kernel(context, built, name));
    entry = built->kernels;
  }
  context->device->launching = entry;
  *kernel = entry->kernel;
  return OFFLOAD_OK;
}
