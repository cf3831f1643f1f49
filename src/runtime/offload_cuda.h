// What a program can choose and share when its pipelines run on CUDA. It needs no toolkit header,
// and agrees with cuda.h if you include that too.
//
// A call that uses the device leaves the device's CUcontext current on the calling thread.

#ifndef OFFLOAD_CUDA_H
#define OFFLOAD_CUDA_H

#include "offload.h"

#ifdef __cplusplus
extern "C" {
#endif

struct CUctx_st;     // What a CUcontext points to.
struct CUstream_st;  // What a CUstream or a cudaStream_t points to.

// Chooses the device, so call it before that is opened. It overrides HL_GPU_DEVICE. The default is 0.
// Pipelines run in the device's primary context, which the CUDA runtime library uses too.
offload_status offload_cuda_set_device_index(offload_context *context, int index);

// Runs pipelines in your own CUcontext, and on your stream, which may be NULL. Both stay yours, and
// must outlive the offload_context.
offload_status offload_cuda_use_stream(offload_context *context, struct CUctx_st *cuda, struct CUstream_st *stream);

// Opens the device if need be, and gives the stream on which pipelines run.
offload_status offload_cuda_get_stream(offload_context *context, struct CUstream_st **stream);

// Prints every device, one to a line.
offload_status offload_cuda_list_devices(offload_context *context, FILE *stream);

// A require that fails in a kernel gives OFFLOAD_REQUIREMENT_FAILED and its message. By default it also
// traps: the kernel stops at once, and the CUcontext is lost to all who share it. With `false`, kernels
// that are loaded from now on run to their end instead, and the CUcontext stays usable.
offload_status offload_cuda_set_trap(offload_context *context, bool traps);

// Names the file from which a pipeline's kernels are loaded at its next call. The default is the text
// that is built in, or else the kernels.ptx beside its host.c.
offload_status offload_cuda_set_kernel_file(offload_context *context, const char *pipeline, const char *path);

// Makes your device memory the buffer's current copy, laid out by the buffer's strides, with the
// element at the mins `offset` elements after `pointer`. The memory stays yours. The buffer's `device`
// is the pointer rounded down to 16 bytes, and its `device_offset` makes up for that.
void offload_cuda_wrap(offload_buffer *buffer, void *pointer, int64_t offset);

// Takes the device memory from a buffer without freeing it. If a context had allocated it, you now
// own it and must call cuMemFree or cudaFree.
void *offload_cuda_detach(offload_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
