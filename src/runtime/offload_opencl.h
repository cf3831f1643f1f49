// What a program can choose and share when its pipelines run on OpenCL.

#ifndef OFFLOAD_OPENCL_H
#define OFFLOAD_OPENCL_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif
#ifdef __APPLE__
#define CL_SILENCE_DEPRECATION
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#include "offload.h"

#ifdef __cplusplus
extern "C" {
#endif

// These choose the device, so call them before it is opened. Each overrides the environment variable
// beside it. With no choice made, the first GPU of any platform is taken, or else the first device.
offload_status offload_cl_set_platform(offload_context *context, const char *part_of_name);  // HL_OCL_PLATFORM_NAME
offload_status offload_cl_set_device_type(offload_context *context, const char *cpu_gpu_or_acc);  // HL_OCL_DEVICE_TYPE
offload_status offload_cl_set_device_index(offload_context *context, int index);  // HL_GPU_DEVICE

// Runs pipelines on your own in-order queue, and so on its device and in its cl_context.
offload_status offload_cl_use_queue(offload_context *context, cl_command_queue queue);

// Opens the device if need be, and gives its queue, which the context still owns.
offload_status offload_cl_get_queue(offload_context *context, cl_command_queue *queue);

// Prints every device of every platform, one to a line.
offload_status offload_cl_list_devices(offload_context *context, FILE *stream);

// Options for kernels that are built from now on. They override HL_OCL_BUILD_OPTIONS.
offload_status offload_cl_set_build_options(offload_context *context, const char *options);

// Where built binaries are kept between runs, or "" for nowhere. It overrides OFFLOAD_CACHE_DIR. The
// default is the folder `offload` in the user's cache folder.
offload_status offload_cl_set_cache_folder(offload_context *context, const char *folder);

// Names the file from which a pipeline's kernels are built at its next call. The default is the text
// that is built in, or else the kernels.cl beside its host.c, by the path that the C compiler was
// given; a relative path is tried from the program's own folder and then from the working directory.
offload_status offload_cl_set_kernel_file(offload_context *context, const char *pipeline, const char *path);

// Makes your memory the buffer's current copy, laid out by the buffer's strides, with the element at
// the mins `offset` elements from its start. The memory stays yours.
void offload_cl_wrap(offload_buffer *buffer, cl_mem memory, int64_t offset);

// The same for an image, which a pipeline takes where its schedule says MemoryType::GPUTexture. It must
// have the buffer's dimensions, at least its extents, and one channel (CL_R) of its type.
offload_status offload_cl_wrap_image(offload_context *context, offload_buffer *buffer, cl_mem image);

// Takes the device memory from a buffer without freeing it. If a context had allocated it, you now
// own it and must call clReleaseMemObject.
cl_mem offload_cl_detach(offload_buffer *buffer);

#ifdef __cplusplus
}
#endif

#endif
