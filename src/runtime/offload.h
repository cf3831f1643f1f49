// The interface that every generated pipeline shares: contexts, buffers and statuses.
// offload_opencl.h adds what is particular to OpenCL.

#ifndef OFFLOAD_H
#define OFFLOAD_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

#ifdef __cplusplus
extern "C" {
#endif

// Later versions only add functions, enumerators, and fields at the end of offload_buffer.
#define OFFLOAD_API_VERSION 2

typedef enum offload_status {
  OFFLOAD_OK = 0,
  OFFLOAD_BAD_BUFFER = 1,          // Null, too small, or of the wrong type, rank or layout.
  OFFLOAD_BAD_PARAMETER = 2,       // A scalar is outside its declared range.
  OFFLOAD_REQUIREMENT_FAILED = 3,  // A require() in the pipeline does not hold.
  OFFLOAD_OUT_OF_MEMORY = 4,
  OFFLOAD_BAD_SETTING = 5,  // A setter or an environment variable has a value that cannot be used.
  OFFLOAD_NO_DEVICE = 6,
  OFFLOAD_BUILD_FAILED = 7,  // The kernels cannot be read or compiled.
  OFFLOAD_DEVICE_FAILED = 8
} offload_status;

// ---- Contexts

// Holds the device, the built kernels, the worker threads and pooled memory. One context can serve
// any number of pipelines, but only one calling thread at a time.
typedef struct offload_context offload_context;

// Returns NULL if memory has run out. No device is opened until a pipeline needs one.
offload_context *offload_create_context(void);

// Waits for the device, then frees all that the context holds, buffers' device memory included.
void offload_destroy_context(offload_context *context);

// Says why the last failed call failed. The text is valid until the next call on the context.
const char *offload_error(const offload_context *context);

// Waits until the device has done all that it was given.
offload_status offload_wait(offload_context *context);

// Frees the pooled memory that is not in use.
void offload_trim(offload_context *context);

// How many threads run parallel loops. The default is HL_NUM_THREADS, or else one for each core.
offload_status offload_set_threads(offload_context *context, int count);

// The device's name, or NULL while none has been opened.
const char *offload_device_name(const offload_context *context);

// Records from now on when builds, copies, kernels and parallel loops run. Call it before the device is opened.
offload_status offload_start_profile(offload_context *context);

// Waits for the device, prints what was recorded as a timeline with totals, and forgets it.
offload_status offload_print_profile(offload_context *context, FILE *stream);

// ---- Run-time choices, which hold from the next call on

enum { OFFLOAD_ALL_ON_GPU = 8 };

// For pipelines compiled with --hybrid: how many eighths of each cut stage the GPU takes. The default is 4.
offload_status offload_set_gpu_ratio(offload_context *context, int eighths);

typedef enum offload_variant { OFFLOAD_VARIANT_LOCAL, OFFLOAD_VARIANT_NOLOCAL } offload_variant;

// For pipelines compiled with --local-variants: which version of each stencil kernel runs. The default is the local one.
offload_status offload_set_variant(offload_context *context, offload_variant variant);

// ---- Buffers

#define OFFLOAD_MAX_DIMENSIONS 16

typedef enum offload_type {
  OFFLOAD_BOOL = 1,  // One byte that holds 0 or 1.
  OFFLOAD_INT8,
  OFFLOAD_UINT8,
  OFFLOAD_INT16,
  OFFLOAD_UINT16,
  OFFLOAD_INT32,
  OFFLOAD_UINT32,
  OFFLOAD_INT64,
  OFFLOAD_UINT64,
  OFFLOAD_FLOAT32,
  OFFLOAD_FLOAT64
} offload_type;

// Where a buffer's data is current.
typedef enum offload_place { OFFLOAD_ON_HOST, OFFLOAD_ON_DEVICE, OFFLOAD_ON_BOTH } offload_place;

// The stride counts elements, and may be negative.
typedef struct offload_dim {
  int32_t min, extent, stride;
} offload_dim;

// Describes an array. Start from offload_dense_buffer, or from zeroes.
//
// By default a call reads its inputs from host memory and returns with its outputs there, and there
// is nothing to release. With keep_on_device the device's copy lives on between calls: then use
// offload_copy_to_host before you read the host's, offload_mark_host_written after you change it,
// and offload_release at the end.
typedef struct offload_buffer {
  void *host;  // The element at the mins. It may be NULL if only kernels touch the buffer.
  offload_type type;
  int32_t dimensions;
  offload_dim dim[OFFLOAD_MAX_DIMENSIONS];  // x comes first.
  bool keep_on_device;

  offload_place current;
  void *device;            // The device's handle: for OpenCL, a cl_mem.
  int64_t device_offset;   // Where the element at the mins lies in it, in elements.
  offload_context *owner;  // The context that allocated it; NULL if it is wrapped or shared.

  const struct offload_image_calls *image;  // Set by the runtime while the device memory is an image.
} offload_buffer;

// Describes host memory that has no gaps, with mins of 0 and x varying fastest.
offload_buffer offload_dense_buffer(const void *host, offload_type type, int dimensions,
                                    const int32_t *extents);

// Makes one side current, and copies nothing if it already is. Only elements are copied: what lies
// between rows is left alone. A buffer that is copied to the device is kept there.
offload_status offload_copy_to_host(offload_context *context, offload_buffer *buffer);
offload_status offload_copy_to_device(offload_context *context, offload_buffer *buffer);

// Records that the host alone has the current data.
void offload_mark_host_written(offload_buffer *buffer);

// Gives up the buffer's device memory, without a copy. Memory that it does not own is not freed.
void offload_release(offload_buffer *buffer);

// Make a view of a range of one dimension, or of one coordinate with that dimension removed. A view
// shares the whole's memory on both sides, owns none of it, and has a `current` of its own. An image has no views.
offload_status offload_crop(offload_context *context, const offload_buffer *whole, int dimension,
                            int32_t min, int32_t extent, offload_buffer *view);
offload_status offload_slice(offload_context *context, const offload_buffer *whole, int dimension,
                             int32_t position, offload_buffer *view);

// Give 0 and "an unknown type" for a value that is no offload_type.
size_t offload_type_size(offload_type type);
const char *offload_type_name(offload_type type);

#ifdef __cplusplus
}
#endif

#endif
