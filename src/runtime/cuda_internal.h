// What the CUDA files share with each other.

#ifndef OFFLOAD_CUDA_INTERNAL_H
#define OFFLOAD_CUDA_INTERNAL_H

#include "host_cuda.h"
#include "internal.h"

// Kernels move up to 16 bytes at once, and take every buffer and array to start at a multiple of that.
enum { OFFLOAD_NAME_BYTES = 256, OFFLOAD_VECTOR_BYTES = 16 };

struct offload_device {
  bool traps;
  char *failure_note;  // Mapped host memory, which is empty until a kernel traps. It may be NULL.

  CUcontext cuda;  // The device is open once this is set.
  CUstream stream;
  bool is_own;  // Whether the two are ours to release.
  CUdevice id;
  char name[OFFLOAD_NAME_BYTES];
  int max_pitch, max_shared_bytes;

  // For a profile: an event whose time is known, and the record of the kernel that is being launched.
  CUevent epoch;
  double epoch_seconds;
  offload_record *launching;
};

// ---- core_cuda_driver.c

// Loads and starts the driver, and gives the number of devices, which is at least 1.
offload_status offload_cuda_start_driver(offload_context *context, int *count);

// ---- core_cuda_device.c

// Gives the context its offload_device, which opens nothing.
offload_status offload_cuda_prepare(offload_context *context);

// Opens the device in a CUcontext, on the stream that the offload_device has or is to get.
offload_status offload_cuda_enter(offload_context *context, CUcontext cuda);
offload_status offload_cuda_get_name(offload_context *context, int index, char name[OFFLOAD_NAME_BYTES]);

// Makes an event, which completes when all that is now in the stream has.
offload_status offload_cuda_mark(offload_context *context, CUevent *event);

// ---- core_cuda_kernel.c

// Compiles PTX for the open device. With a `log`, the assembler's report is printed there.
offload_status offload_cuda_load(offload_context *context, const char *path, const char *text, FILE *log,
                                 CUmodule *module);

#endif
