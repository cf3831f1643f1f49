// What a generated host.c calls. Programs that use a pipeline need only offload.h.

#ifndef OFFLOAD_HOST_H
#define OFFLOAD_HOST_H

#include <inttypes.h>
#include <math.h>

#include "offload.h"

// Returns from the calling function if the call fails. Nothing leaks: offload_end takes back
// whatever memory a call still holds.
#define TRY(call)                                  \
  do {                                             \
    const offload_status tried_ = (call);          \
    if (tried_ != OFFLOAD_OK) return tried_;       \
  } while (0)

#if defined(__GNUC__) && !defined(_WIN32)
#define OFFLOAD_PRINTF(string, first) __attribute__((format(printf, string, first)))
#else
#define OFFLOAD_PRINTF(string, first)
#endif

// `make EMBED=1` lists the bytes of the kernels' file in kernels.inc, and defines this for host.c.
#ifdef OFFLOAD_EMBED
static const unsigned char offload_embedded_bytes[] = {
#include "../kernels.inc"
    0};
#define OFFLOAD_EMBEDDED_KERNELS ((const char *)offload_embedded_bytes)
#else
#define OFFLOAD_EMBEDDED_KERNELS NULL
#endif

// Sets the text that offload_error gives, and returns `status`. Any thread may call it.
offload_status offload_fail(offload_context *context, offload_status status, const char *format, ...)
    OFFLOAD_PRINTF(3, 4);

// One pipeline's kernels.
typedef struct offload_program {
  const char *pipeline;
  const char *host_file;  // Their file lies beside it.
  const char *embedded;   // Their text, if it is built in.
  bool strict_float;
} offload_program;

// Opens the device and builds the kernels, unless the context has done so. A launch does this too.
offload_status offload_build_program(offload_context *context, const offload_program *program);

// ---- One call of a pipeline

enum { OFFLOAD_IS_INPUT = 1, OFFLOAD_IS_OUTPUT = 2, OFFLOAD_USED_ON_HOST = 4, OFFLOAD_IS_IMAGE = 8 };

// A caller's buffer, and what the pipeline expects of it.
typedef struct offload_argument {
  const char *name;
  offload_buffer *buffer;
  offload_type type;
  int dimensions;
  int usage;
  size_t alignment;  // Of the host pointer in bytes, or 0 for the type's own.
} offload_argument;

// Refuses a buffer that is null or of the wrong type or rank, that has a negative extent, or whose
// indices could overflow an int.
offload_status offload_begin(offload_context *context, const offload_argument *arguments, int count);

// Returns the call's memory to the pool, however the call went, and passes its status on.
offload_status offload_end(offload_context *context, const offload_argument *arguments, int count,
                           offload_status status);

// The stride that puts a dimension just outside the given one. It saturates rather than overflow.
int32_t offload_stride_after(const offload_buffer *buffer, int dimension);

// What offload_set_gpu_ratio and offload_set_variant chose.
int offload_gpu_ratio(const offload_context *context);
bool offload_uses_local_variant(const offload_context *context);

// ---- Memory

// Describes a dense buffer, whose `extents` come outermost first, and allocates it in `place`.
offload_status offload_allocate(offload_context *context, offload_buffer *buffer, const char *name,
                                offload_type type, offload_place place, int dimensions, const int32_t *extents);
void offload_free(offload_context *context, offload_buffer *buffer);

// Makes the device's copy current, for this call only unless the caller keeps it.
offload_status offload_upload(offload_context *context, offload_buffer *buffer);

// Gives the buffer device memory, and copies nothing.
offload_status offload_reserve_on_device(offload_context *context, offload_buffer *buffer);

// Copies the rows from `first` to `last` of one dimension, unless that side is current already.
offload_status offload_copy_rows(offload_context *context, offload_buffer *buffer, offload_place to, int dimension,
                                 int32_t first, int32_t last);

// Waits for the rows that the device wrote and copies them to the host, which wrote the others.
offload_status offload_join_rows(offload_context *context, offload_buffer *buffer, int dimension, int32_t first,
                                 int32_t last);

// Gives the device's copy of a constant table, which is made once for each context.
offload_status offload_upload_table(offload_context *context, const void *table, size_t bytes, void **device);

// ---- Threads

typedef offload_status offload_task(offload_context *context, const void *captured, int index);

// Runs a task for each index from `min` to below `min + extent`, and stops early if one fails.
// Kernels that were launched before run meanwhile.
offload_status offload_parallel_for(offload_context *context, int min, int extent, offload_task *task,
                                    const void *captured);

#endif
