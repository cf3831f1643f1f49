// What the cuda_*.c files share with each other.

#ifndef OFFLOAD_CUDA_INTERNAL_H
#define OFFLOAD_CUDA_INTERNAL_H

#include "host_cuda.h"
#include "internal.h"

// Kernels move up to 16 bytes at once, and take every buffer and array to start at a multiple of that.
enum { OFFLOAD_NAME_BYTES = 256, OFFLOAD_VECTOR_BYTES = 16 };

typedef struct offload_cuda_loaded offload_cuda_loaded;

struct offload_device {
  int index;  // -1 until the setter chooses.
  bool traps;
  char *failure_note;  // Mapped host memory, which is empty until a kernel traps. It may be NULL.

  CUcontext cuda;  // The device is open once this is set.
  CUstream stream;
  bool is_own;  // Whether the two are ours to release.
  CUdevice id;
  char name[OFFLOAD_NAME_BYTES];
  int max_pitch, max_shared_bytes;

  offload_cuda_loaded *programs;

  // For a profile: an event whose time is known, and the record of the kernel that is being launched.
  CUevent epoch;
  double epoch_seconds;
  offload_record *launching;
};

// ---- cuda_driver.c

// Loads and starts the driver, and gives the number of devices, which is at least 1.
offload_status offload_cuda_start_driver(offload_context *context, int *count);

// ---- cuda_device.c

// Gives the context its offload_device, which opens nothing.
offload_status offload_cuda_prepare(offload_context *context);

// Makes an event, which completes when all that is now in the stream has.
offload_status offload_cuda_mark(offload_context *context, CUevent *event);

// ---- cuda_kernel.c

// Compiles PTX for the open device. With a `log`, the assembler's report is printed there.
offload_status offload_cuda_load(offload_context *context, const offload_source *source, FILE *log, CUmodule *module);
void offload_cuda_release_programs(offload_device *device);

#endif
