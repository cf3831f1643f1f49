// What a generated host.c calls to launch PTX kernels.

#ifndef OFFLOAD_HOST_CUDA_H
#define OFFLOAD_HOST_CUDA_H

#include "cuda_driver.h"
#include "host.h"
#include "offload_cuda.h"

// Returns from the calling function, which has a `context`, if the call of the driver fails.
#define TRY_CU(call)                                                            \
  do {                                                                          \
    const CUresult tried_ = offload_cuda.call;                                  \
    if (tried_ != CUDA_SUCCESS) return offload_cuda_fail(context, #call, tried_); \
  } while (0)

// Reports the function and the error's name, or the failed require that has caused the error.
offload_status offload_cuda_fail(offload_context *context, const char *call, CUresult error);

typedef struct offload_cuda_launch {
  const char *name;
  unsigned grid[3], block[3];
  size_t shared_bytes;  // Beyond what the kernel declares itself.
  CUfunction kernel;
  CUstream stream;
  unsigned first[3], part[3];  // The blocks to launch next: all of the grid, if CUDA allows so many.
} offload_cuda_launch;

// Adds an array to the launch's shared memory, and gives its offset there.
uint32_t offload_cuda_add_shared(offload_cuda_launch *launch, size_t bytes);

// Fills in the kernel, the stream and the first part, and refuses a launch that the device cannot take.
offload_status offload_cuda_begin_launch(offload_context *context, const offload_program *program,
                                         offload_cuda_launch *launch);

// Moves on to the next part of the grid, and says whether there is one.
bool offload_cuda_next_part(offload_cuda_launch *launch);

// Marks the kernel's end, if a profile is being recorded.
offload_status offload_cuda_end_launch(offload_context *context);

#endif
