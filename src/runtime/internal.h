// What the runtime's files share with each other.

#ifndef OFFLOAD_INTERNAL_H
#define OFFLOAD_INTERNAL_H

#include <pthread.h>

#include "host.h"

typedef struct offload_device offload_device;
typedef struct offload_workers offload_workers;
typedef struct offload_block offload_block;
typedef struct offload_record offload_record;

struct offload_context {
  pthread_mutex_t lock;  // Guards the error and the pool, which parallel loops also reach.
  char *error;
  int thread_count;  // 0 until it is set or first needed.
  offload_workers *workers;
  offload_device *device;
  offload_block *blocks;  // The most recently used comes first.
  size_t peak_bytes[2];   // The most that was in use at once, by side.
  int gpu_ratio;
  offload_variant variant;
  bool is_profiling;
  offload_record *records, *last_record;  // The oldest comes first.
};

// ---- context.c

// A new string, or NULL if memory has run out.
char *offload_format(const char *format, ...) OFFLOAD_PRINTF(1, 2);
offload_status offload_out_of_memory(offload_context *context);

// Reads a whole number that is at least `least` from the environment, if the variable is set.
offload_status offload_number_from_environment(offload_context *context, const char *name, int least, int *number);

// ---- files.c

// The length of a path up to and including its last separator.
int offload_folder_length(const char *path);

// A new string, or NULL if memory has run out.
char *offload_beside_program(const char *path);

// New memory with the file's bytes and then a 0, or NULL with the cause in errno.
char *offload_read_file(const char *path, size_t *size);
const char *offload_skip_byte_order_mark(const char *text);

// The text of some kernels, with no byte-order mark, and the path that messages call it by.
typedef struct offload_source {
  char *path, *text;
} offload_source;

// Reads a file, or a program's own kernels: the text that is built in, or else the file `name` beside
// its host.c. Free the source even if they fail.
offload_status offload_read_source(offload_context *context, const char *path, offload_source *source);
offload_status offload_read_own_source(offload_context *context, const offload_program *program, const char *name,
                                       offload_source *source);
void offload_free_source(offload_source *source);

// ---- profile.c

typedef enum offload_activity {
  OFFLOAD_BUILD,
  OFFLOAD_UPLOAD,
  OFFLOAD_DOWNLOAD,
  OFFLOAD_KERNEL,
  OFFLOAD_HOST_LOOP
} offload_activity;

struct offload_record {
  offload_record *next;
  offload_activity activity;
  const char *name;  // NULL, or text that outlives the context.
  size_t bytes;
  double start, end;  // By offload_now.
  void *events[2];    // The device's own, if it is to give the times.
};

// Seconds on a clock that never goes back.
double offload_now(void);

// Gives a record that starts and ends now, or NULL if no profile is being recorded.
offload_record *offload_begin_record(offload_context *context, offload_activity activity, const char *name,
                                     size_t bytes);
void offload_end_record(offload_record *record);

// The device must be done.
void offload_drop_records(offload_context *context);

// ---- buffer.c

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

// ---- call.c

// All of offload_allocate but the device memory.
offload_status offload_allocate_host_side(offload_context *context, offload_buffer *buffer, const char *name,
                                          offload_type type, offload_place place, int dimensions,
                                          const int32_t *extents);

// ---- pool.c

typedef enum offload_lease {
  OFFLOAD_IDLE,
  OFFLOAD_FOR_CALL,  // Until it is given back, or the pipeline's call ends.
  OFFLOAD_KEPT       // Until it is given back.
} offload_lease;

// `side` is OFFLOAD_ON_HOST or OFFLOAD_ON_DEVICE.
offload_status offload_pool_take(offload_context *context, offload_place side, size_t bytes, offload_lease lease,
                                 void **memory);
void offload_pool_give_back(offload_context *context, const void *memory);

// The bytes of memory that is in use, or 0 if it has been given back.
size_t offload_pool_measure(offload_context *context, const void *memory);

// An image is used again only for the same shape. Plain memory has 0 dimensions here.
typedef struct offload_image_shape {
  offload_type type;
  int32_t dimensions, extents[3];
} offload_image_shape;

// The first gives NULL if no such image is idle. The second frees the image if it fails.
void *offload_pool_take_image(offload_context *context, const offload_image_shape *shape, offload_lease lease);
offload_status offload_pool_add_image(offload_context *context, const offload_image_shape *shape, offload_lease lease,
                                      void *image);

// Lets go of memory without freeing it.
void offload_pool_disown(offload_context *context, const void *memory);
void offload_pool_end_call(offload_context *context);
void offload_pool_destroy(offload_context *context);

// ---- threads.c

void offload_stop_workers(offload_context *context);

// ---- The device: the opencl_*.c files, or no_device.c

// Rows of bytes that are laid out alike on both sides.
typedef struct offload_rows {
  char *host;
  size_t device_offset, width, count, pitch;
} offload_rows;

offload_status offload_device_open(offload_context *context);
offload_status offload_device_allocate(offload_context *context, size_t bytes, void **memory);
void offload_device_free(void *memory);

// Refuses memory that the context's device cannot use, and otherwise gives its size.
offload_status offload_device_measure(offload_context *context, void *memory, const char *name, size_t *bytes);

// Returns once the host's memory may be used again.
offload_status offload_device_copy(offload_context *context, void *memory, offload_rows rows, offload_place to);

// Makes sure that what is queued starts to run, and does not wait for it.
offload_status offload_device_flush(offload_context *context);

// Sets the times of a record from its events, which are complete, and releases them.
void offload_device_settle(offload_context *context, offload_record *record);
void offload_device_close(offload_context *context);

#endif
