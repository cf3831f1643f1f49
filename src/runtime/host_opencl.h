// What a generated host.c calls to launch OpenCL kernels.

#ifndef OFFLOAD_HOST_OPENCL_H
#define OFFLOAD_HOST_OPENCL_H

#include "host.h"
#include "offload_opencl.h"

// Returns from the calling function, which has a `context`, if the OpenCL call fails.
#define TRY_CL(call)                                                                \
  do {                                                                              \
    const cl_int tried_ = (call);                                                   \
    if (tried_ != CL_SUCCESS) return offload_cl_fail(context, #call, tried_);       \
  } while (0)

// Reports the call and the error's name, and for a launch the limit that it may have passed.
offload_status offload_cl_fail(offload_context *context, const char *call, cl_int error);

// Gives a kernel, and refuses one whose work-group is too large for the device.
offload_status offload_cl_get_kernel(offload_context *context, const offload_program *program,
                                     const char *name, const size_t group_size[3], cl_kernel *kernel);

// Refuses the kernel that is being launched if its arguments, which hold `bytes` of local memory, take
// it past the device's limit. Only a size larger than any before costs a query.
offload_status offload_cl_check_local_memory(offload_context *context, size_t bytes);

// Where a launch is to put its event: NULL, unless a profile is being recorded.
cl_event *offload_cl_launch_event(offload_context *context);

// As offload_allocate and offload_reserve_on_device, with an image for device memory.
offload_status offload_cl_allocate_image(offload_context *context, offload_buffer *buffer, const char *name,
                                         offload_type type, offload_place place, int dimensions,
                                         const int32_t *extents);
offload_status offload_cl_reserve_image(offload_context *context, offload_buffer *buffer, const char *name);

// The queue of a context whose device is open.
cl_command_queue offload_cl_queue(const offload_context *context);

#endif
