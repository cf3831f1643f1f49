// Turns an OpenCL status into a message.

#include <string.h>

#include "opencl_internal.h"

#define NAMED(error) {error, #error}

static const struct {
  cl_int error;
  const char *name;
} errors[] = {
    NAMED(CL_DEVICE_NOT_FOUND), NAMED(CL_DEVICE_NOT_AVAILABLE), NAMED(CL_COMPILER_NOT_AVAILABLE),
    NAMED(CL_MEM_OBJECT_ALLOCATION_FAILURE), NAMED(CL_OUT_OF_RESOURCES), NAMED(CL_OUT_OF_HOST_MEMORY),
    NAMED(CL_PROFILING_INFO_NOT_AVAILABLE), NAMED(CL_MEM_COPY_OVERLAP), NAMED(CL_IMAGE_FORMAT_MISMATCH),
    NAMED(CL_IMAGE_FORMAT_NOT_SUPPORTED), NAMED(CL_BUILD_PROGRAM_FAILURE), NAMED(CL_MAP_FAILURE),
    NAMED(CL_MISALIGNED_SUB_BUFFER_OFFSET), NAMED(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST),
    NAMED(CL_KERNEL_ARG_INFO_NOT_AVAILABLE), NAMED(CL_INVALID_VALUE), NAMED(CL_INVALID_DEVICE_TYPE),
    NAMED(CL_INVALID_PLATFORM), NAMED(CL_INVALID_DEVICE), NAMED(CL_INVALID_CONTEXT),
    NAMED(CL_INVALID_QUEUE_PROPERTIES), NAMED(CL_INVALID_COMMAND_QUEUE), NAMED(CL_INVALID_HOST_PTR),
    NAMED(CL_INVALID_MEM_OBJECT), NAMED(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR), NAMED(CL_INVALID_IMAGE_SIZE),
    NAMED(CL_INVALID_SAMPLER), NAMED(CL_INVALID_BINARY), NAMED(CL_INVALID_BUILD_OPTIONS), NAMED(CL_INVALID_PROGRAM),
    NAMED(CL_INVALID_PROGRAM_EXECUTABLE), NAMED(CL_INVALID_KERNEL_NAME), NAMED(CL_INVALID_KERNEL_DEFINITION),
    NAMED(CL_INVALID_KERNEL), NAMED(CL_INVALID_ARG_INDEX), NAMED(CL_INVALID_ARG_VALUE), NAMED(CL_INVALID_ARG_SIZE),
    NAMED(CL_INVALID_KERNEL_ARGS), NAMED(CL_INVALID_WORK_DIMENSION), NAMED(CL_INVALID_WORK_GROUP_SIZE),
    NAMED(CL_INVALID_WORK_ITEM_SIZE), NAMED(CL_INVALID_GLOBAL_OFFSET), NAMED(CL_INVALID_EVENT_WAIT_LIST),
    NAMED(CL_INVALID_EVENT), NAMED(CL_INVALID_OPERATION), NAMED(CL_INVALID_BUFFER_SIZE),
    NAMED(CL_INVALID_GLOBAL_WORK_SIZE), NAMED(CL_INVALID_PROPERTY), NAMED(CL_INVALID_IMAGE_DESCRIPTOR),
    NAMED(CL_INVALID_COMPILER_OPTIONS),
};

static const char *error_name(cl_int error) {
  for (size_t i = 0; i < sizeof errors / sizeof errors[0]; i++) {
    if (errors[i].error == error) return errors[i].name;
  }
  return "an error of the driver's own";
}

// Says which kernel was being launched, and what usually causes the error.
static void explain_launch(offload_context *context, cl_int error) {
  const offload_device *device = context->device;
  const offload_kernel *entry = device->launching;
  size_t limit;
  if (!entry || clGetKernelWorkGroupInfo(entry->handle, device->id, CL_KERNEL_WORK_GROUP_SIZE, sizeof limit, &limit,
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
