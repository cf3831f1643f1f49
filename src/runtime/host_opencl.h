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

// One pipeline's kernels.
typedef struct offload_cl_program {
  const char *pipeline;
  const char *host_file;  // kernels.cl lies beside it.
  bool strict_float;
} offload_cl_program;

// Gives a kernel, and refuses one whose work-group is too large for the device. The first use in a
// context opens the device and builds the program.
offload_status offload_cl_get_kernel(offload_context *context, const offload_cl_program *program,
                                     const char *name, const size_t group_size[3], cl_kernel *kernel);

// Refuses a kernel that, with the arguments that it has now, needs too much local memory.
offload_status offload_cl_check_local_memory(offload_context *context, cl_kernel kernel);

// The queue of a context whose device is open.
cl_command_queue offload_cl_queue(const offload_context *context);

#endif
