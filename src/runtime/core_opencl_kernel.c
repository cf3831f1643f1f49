// Gives host.c its kernels, each checked against the device's limits.

#include "opencl_internal.h"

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
  offload_kernel *entry = context->device->launching;
  if (bytes <= entry->local_bytes) return OFFLOAD_OK;
  TRY(check_local_memory(context, entry->name, entry->handle));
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

offload_status offload_device_create_kernel(offload_context *context, void *built, const char *name, void **kernel) {
  cl_int error;
  *kernel = clCreateKernel(built, name, &error);
  if (error != CL_SUCCESS) {
    offload_cl_fail(context, "clCreateKernel", error);
    return OFFLOAD_BUILD_FAILED;
  }
  const offload_status status = check_local_memory(context, name, *kernel);
  if (status != OFFLOAD_OK) clReleaseKernel(*kernel);
  return status;
}

offload_status offload_cl_get_kernel(offload_context *context, const offload_program *program,
                                     const char *name, const size_t group_size[3], cl_kernel *kernel) {
  offload_kernel *entry = offload_find_kernel(context, program, name);
  if (!entry) {
    TRY(offload_device_open(context));
    TRY(check_group_size(context, name, group_size));
    TRY(offload_add_kernel(context, program, name, &entry));
  }
  context->device->launching = entry;
  *kernel = entry->handle;
  return OFFLOAD_OK;
}
