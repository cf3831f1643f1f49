// What the runtime's files share with each other. The files named core_*.c call no others, except the
// cache, so a program links only those that it uses.

#ifndef OFFLOAD_INTERNAL_H
#define OFFLOAD_INTERNAL_H

#include <pthread.h>

#include "host.h"

typedef struct offload_device offload_device;
typedef struct offload_workers offload_workers;

// Each has a setter and an environment variable.
typedef enum offload_setting {
  OFFLOAD_PLATFORM_NAME,
  OFFLOAD_DEVICE_TYPE,
  OFFLOAD_DEVICE_INDEX,
  OFFLOAD_BUILD_OPTIONS,
  OFFLOAD_CACHE_FOLDER,
  OFFLOAD_THREAD_COUNT,
  OFFLOAD_SETTING_COUNT
} offload_setting;

struct offload_context {
  pthread_mutex_t lock;  // Guards the error and the pool, which parallel loops also reach.
  char *error;
  char *settings[OFFLOAD_SETTING_COUNT];  // What the setters chose, or NULL.
  int gpu_ratio;
  offload_variant variant;

  offload_device *device;
  struct offload_built *programs;
  struct offload_block *blocks;  // The most recently used comes first.
  size_t peak_bytes[2];          // The most that was in use at once, by side.

  // NULL until threads.c or profile.c has started something.
  offload_workers *workers;
  void (*stop_workers)(offload_context *context);
  const struct offload_profiler *profiler;
  struct offload_record *records, *last_record;  // The oldest comes first.
};

// ---- core_context.c

// A new string, or NULL if memory has run out.
char *offload_format(const char *format, ...) OFFLOAD_PRINTF(1, 2);
offload_status offload_out_of_memory(offload_context *context);

// Replaces a string that the context owns by a copy of `text`, which may be NULL.
offload_status offload_set_text(offload_context *context, char **field, const char *text);

// What the setter chose, or else the environment's value, or else `otherwise`.
const char *offload_get_setting(const offload_context *context, offload_setting setting, const char *otherwise);

// Reads a setting as a whole number that is at least `least`. With no such setting it gives `least`.
offload_status offload_get_number(offload_context *context, offload_setting setting, int least, int *number);
offload_status offload_set_number(offload_context *context, offload_setting setting, int number);

// ---- core_buffer.c

// The offsets of a buffer's lowest and highest element from the one at its mins, in elements.
typedef struct offload_span {
  int64_t low, high;
} offload_span;

offload_span offload_span_of(const offload_buffer *buffer);
bool offload_is_empty(const offload_buffer *buffer);

// Refuses a descriptor that no pipeline could use. `name` is what messages call it.
offload_status offload_check_buffer(offload_context *context, const offload_buffer *buffer, const char *name);

// What takes the place of the device's own check and copy for an image. Only OpenCL has any.
struct offload_image_calls {
  offload_status (*check)(offload_context *context, const offload_buffer *buffer, const char *name);
  offload_status (*copy)(offload_context *context, const offload_buffer *buffer, offload_place to);
};

// ---- core_transfer.c

// Copies whatever `current` says, and makes both sides current.
offload_status offload_copy(offload_context *context, offload_buffer *buffer, offload_place to);

// ---- core_pool.c

typedef enum offload_lease {
  OFFLOAD_IDLE,
  OFFLOAD_FOR_CALL,  // Until it is given back, or the pipeline's call ends.
  OFFLOAD_KEPT       // Until it is given back.
} offload_lease;

typedef struct offload_block {
  struct offload_block *next;
  void *memory;
  size_t bytes;
  offload_place side;  // OFFLOAD_ON_HOST or OFFLOAD_ON_DEVICE.
  offload_lease lease;
  const void *table;  // The constant table of which it is a copy, if any.
  struct {
    int32_t type, dimensions, extents[3];
  } image;  // All 0 for plain memory. An image is used again only for the same shape.
} offload_block;

offload_status offload_pool_take(offload_context *context, offload_place side, size_t bytes, offload_lease lease,
                                 void **memory);
void offload_pool_give_back(offload_context *context, const void *memory);

// The two halves of offload_pool_take. The first gives NULL if no such block is idle. The second takes
// over newly allocated memory, and frees it if it fails.
void *offload_pool_reuse(offload_context *context, const offload_block *wanted);
offload_status offload_pool_add(offload_context *context, const offload_block *block);

// The link to the memory's block, or the null link that ends the list. In a parallel loop, hold the lock.
offload_block **offload_pool_find(offload_context *context, const void *memory);

// ---- core_files.c

// The length of a path up to and including its last separator.
int offload_folder_length(const char *path);

// A new string, or NULL if memory has run out.
char *offload_beside_program(const char *path);

// New memory with the file's bytes and then a 0, or NULL with the cause in errno.
char *offload_read_file(const char *path, size_t *size);
const char *offload_skip_byte_order_mark(const char *text);

// ---- core_programs.c, which a project for the CPU alone lacks

typedef struct offload_kernel {
  struct offload_kernel *next;
  const char *name;
  void *handle;
  size_t local_bytes;  // The most local memory in its arguments that is known to fit.
} offload_kernel;

typedef struct offload_built {
  struct offload_built *next;
  char *path;    // What the setter named, if anything.
  void *handle;  // NULL until it is built.
  offload_kernel *kernels;
  char pipeline[];
} offload_built;

// The first gives NULL until the second has made the kernel.
offload_kernel *offload_find_kernel(offload_context *context, const offload_program *program, const char *name);
offload_status offload_add_kernel(offload_context *context, const offload_program *program, const char *name,
                                  offload_kernel **kernel);

offload_status offload_set_kernel_file(offload_context *context, const char *pipeline, const char *path);
void offload_release_programs(offload_context *context);

// ---- The device: core_opencl_*.c, core_cuda_*.c or core_no_device.c

// Rows of bytes that are laid out alike on both sides.
typedef struct offload_rows {
  char *host;
  size_t device_offset, width, count, pitch;
} offload_rows;

offload_status offload_device_open(offload_context *context);
void offload_device_close(offload_context *context);
offload_status offload_device_allocate(offload_context *context, size_t bytes, void **memory);
void offload_device_free(void *memory);

// Refuses memory that the context's device cannot use, and otherwise gives its size.
offload_status offload_device_measure(offload_context *context, void *memory, const char *name, size_t *bytes);

// Returns once the host's memory may be used again.
offload_status offload_device_copy(offload_context *context, void *memory, offload_rows rows, offload_place to);

// Makes sure that what is queued starts to run, and does not wait for it.
offload_status offload_device_flush(offload_context *context);

// For core_programs.c. `path` is what messages call the text. A missing kernel is OFFLOAD_BUILD_FAILED.
extern const char offload_kernel_file[];
offload_status offload_device_build(offload_context *context, const offload_program *program, const char *path,
                                    const char *text, void **built);
offload_status offload_device_create_kernel(offload_context *context, void *built, const char *name, void **kernel);
void offload_device_release(const offload_built *built);

// ---- intermediates.c

// All of offload_allocate but the device memory.
offload_status offload_allocate_host_side(offload_context *context, offload_buffer *buffer, const char *name,
                                          offload_type type, offload_place place, int dimensions,
                                          const int32_t *extents);

// ---- views.c

// Takes the device memory from a buffer, and from the pool, without freeing it.
void *offload_detach(offload_buffer *buffer);

// ---- profile.c

typedef enum offload_activity {
  OFFLOAD_BUILD,
  OFFLOAD_UPLOAD,
  OFFLOAD_DOWNLOAD,
  OFFLOAD_KERNEL,
  OFFLOAD_HOST_LOOP
} offload_activity;

typedef struct offload_record {
  struct offload_record *next;
  offload_activity activity;
  const char *name;  // NULL, or text that outlives the context.
  size_t bytes;
  double start, end;  // By offload_now.
  void *events[2];    // The device's own, if it is to give the times.
} offload_record;

// Seconds on a clock that never goes back.
double offload_now(void);

// The core reaches profile.c through this alone.
struct offload_profiler {
  double (*now)(void);
  offload_record *(*begin)(offload_context *context, offload_activity activity, const char *name, size_t bytes);
  void (*drop_records)(offload_context *context);
};

// Gives a record that starts and ends now, or NULL if no profile is being recorded.
static inline offload_record *offload_begin_record(offload_context *context, offload_activity activity,
                                                   const char *name, size_t bytes) {
  return context->profiler ? context->profiler->begin(context, activity, name, bytes) : NULL;
}

static inline void offload_end_record(const offload_context *context, offload_record *record) {
  if (record) record->end = context->profiler->now();
}

// Each device's own: sets the times of a record from its events, which are complete, and releases them.
void offload_device_settle(offload_context *context, offload_record *record);

#endif
