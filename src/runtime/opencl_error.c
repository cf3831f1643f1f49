// Turns an OpenCL status into a message.

#include <string.h>

#include "opencl_internal.h"

#define NAME(error) \
  case error:       \
    return #error

static const char *error_name(cl_int error) {
  switch (error) {
    NAME(CL_DEVICE_NOT_FOUND);
    NAME(CL_DEVICE_NOT_AVAILABLE);
    NAME(CL_COMPILER_NOT_AVAILABLE);
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAME(CL_OUT_OF_RESOURCES);
    NAME(CL_OUT_OF_HOST_MEMORY);
    NAME(CL_PROFILING_INFO_NOT_AVAILABLE);
    NAME(CL_MEM_COPY_OVERLAP);
    NAME(CL_IMAGE_FORMAT_MISMATCH);
    NAME(CL_IMAGE_FORMAT_NOT_SUPPORTED);
    NAME(CL_BUILD_PROGRAM_FAILURE);
    NAME(CL_MAP_FAILURE);
    NAME(CL_MISALIGNED_SUB_BUFFER_OFFSET);
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAME(CL_KERNEL_ARG_INFO_NOT_AVAILABLE);
    NAME(CL_INVALID_VALUE);
    NAME(CL_INVALID_DEVICE_TYPE);
    NAME(CL_INVALID_PLATFORM);
    NAME(CL_INVALID_DEVICE);
    NAME(CL_INVALID_CONTEXT);
    NAME(CL_INVALID_QUEUE_PROPERTIES);
    NAME(CL_INVALID_COMMAND_QUEUE);
    NAME(CL_INVALID_HOST_PTR);
    NAME(CL_INVALID_MEM_OBJECT);
    NAME(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR);
    NAME(CL_INVALID_IMAGE_SIZE);
    NAME(CL_INVALID_SAMPLER);
    NAME(CL_INVALID_BINARY);
    NAME(CL_INVALID_BUILD_OPTIONS);
    NAME(CL_INVALID_PROGRAM);
    NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    NAME(CL_INVALID_KERNEL_NAME);
    NAME(CL_INVALID_KERNEL_DEFINITION);
    NAME(CL_INVALID_KERNEL);
    NAME(CL_INVALID_ARG_INDEX);
    NAME(CL_INVALID_ARG_VALUE);
    NAME(CL_INVALID_ARG_SIZE);
    NAME(CL_INVALID_KERNEL_ARGS);
    NAME(CL_INVALID_WORK_DIMENSION);
    NAME(CL_INVALID_WORK_GROUP_SIZE);
    NAME(CL_INVALID_WORK_ITEM_SIZE);
    NAME(CL_INVALID_GLOBAL_OFFSET);
    NAME(CL_INVALID_EVENT_WAIT_LIST);
    NAME(CL_INVALID_EVENT);
    NAME(CL_INVALID_OPERATION);
    NAME(CL_INVALID_BUFFER_SIZE);
    NAME(CL_INVALID_GLOBAL_WORK_SIZE);
    NAME(CL_INVALID_PROPERTY);
    NAME(CL_INVALID_IMAGE_DESCRIPTOR);
    NAME(CL_INVALID_COMPILER_OPTIONS);
    default:
      return "an error of the driver's own";
  }
}

// Says which kernel was being launched, and what usually causes the error.
static void explain_launch(offload_context *context, cl_int error) {
  const offload_device *device = context->device;
  const offload_cl_kernel *entry = device->launching;
  size_t limit;
  if (!entry || clGetKernelWorkGroupInfo(entry->kernel, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
                                         NULL) != CL_SUCCESS) {
    return;
  }
  offload_fail(context, OFFLOAD_DEVICE_FAILED, "%s cannot be launched. %s", entry->name, offload_error(context));
  if (error == CL_INVALID_WORK_GROUP_SIZE || error == CL_OUT_OF_RESOURCES) {
    offload_fail(context, OFFLOAD_DEVICE_FAILED,
                 "%s Its work-group must be as reqd_work_group_size says, and %s has room for %d of its work-items.",
                 offload_error(context), device->name, (int)limit);
  } else if (error <= CL_INVALID_ARG_INDEX && error >= CL_INVALID_KERNEL_ARGS) {
    offload_fail(context, OFFLOAD_DEVICE_FAILED, "%s Its parameters must be those that host.c sets.",
                 offload_error(context));
  }
}

offload_status offload_cl_fail(offload_context *context, const char *call, cl_int error) {
  offload_fail(context, OFFLOAD_DEVICE_FAILED, "%s failed with %s (%d).", call, error_name(error), (int)error);
  if (strstr(call, "clSetKernelArg") || strstr(call, "clEnqueueNDRangeKernel")) explain_launch(context, error);
  return OFFLOAD_DEVICE_FAILED;
}
